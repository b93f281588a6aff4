package ops

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/shared/fault"
)

// link is one record's mention of another, in one field.
type link struct {
	project, from, field, to string
	// looped is set if the link closed a cycle when it was made.
	looped bool
}

// BrokenLink is a link that names no record of its project, or that is part of a cycle.
type BrokenLink struct {
	ID, Field, Target string
	// Err says which, and gives a cycle's path.
	Err *fault.Error
}

// isReady is the one rule for whether a mission can start: it is planned, it is not
// shelved, and it waits for nothing. linked holds the rows of its dependencies.
func isReady(r *ledger.Record, linked []store.Row) bool {
	return r.State == ledger.Planned && !r.IsShelved() && len(unfinished(r, linked)) == 0
}

// index stores a record, and whether it is ready.
func (w *Write) index(r *ledger.Record) error {
	rows, err := w.dependencies(r)
	if err != nil {
		return err
	}
	return w.Put(store.NewEntry(r, isReady(r, rows)))
}

// dependencies reads what a mission could be waiting for, if it has yet to start.
func (w *Write) dependencies(r *ledger.Record) ([]store.Row, error) {
	if len(r.DependsOn) == 0 || r.State == ledger.Active || !r.State.Open() {
		return nil, nil
	}
	return w.Rows(r.DependsOn...)
}

// unfinished lists the dependencies of r that are not among the closed rows.
func unfinished(r *ledger.Record, rows []store.Row) []string {
	closed := map[string]bool{}
	for _, row := range rows {
		closed[row.Summary.ID] = !row.Summary.State.Open()
	}
	return slices.DeleteFunc(slices.Clone(r.DependsOn), func(id string) bool { return closed[id] })
}

// followLinks checks a record's new links. If a mission was closed or reopened, it
// also works out anew whether those that depend on it are ready.
func (w *Write) followLinks(before, after *ledger.Record) error {
	if err := w.noteLinks(before, after); err != nil {
		return err
	}
	wasClosed, isClosed := before.ID != "" && !before.State.Open(), !after.State.Open()
	if after.Kind != ledger.Mission || wasClosed == isClosed {
		return nil
	}
	dependents, err := linking(w.Tx, after.ProjectID, store.ClassesOf(ledger.Mission, ledger.Planned), after.ID)
	for _, dependent := range dependents {
		if err := w.index(&dependent); err != nil {
			return err
		}
	}
	return err
}

// noteLinks remembers each new link that is not sound yet. It forgets those that
// only waited for this record, so that an import's memory does not grow with the file.
func (w *Write) noteLinks(before, after *ledger.Record) error {
	for _, f := range ledger.Fields() {
		if f.Role != ledger.Link {
			continue
		}
		for _, to := range f.Get(after) {
			if slices.Contains(f.Get(before), to) {
				continue
			}
			made := link{project: after.ProjectID, from: after.ID, field: f.Name, to: to}
			// Nothing can lead back to a new record, unless it was named before it came.
			mayLoop := before.ID != "" || len(w.unsound[after.ID]) > 0 || to == after.ID
			problem, err := w.checkLink(after, made, mayLoop)
			if err != nil {
				return err
			}
			if problem != nil {
				made.looped = problem.Code != ledger.NotFound
				w.unsound[to] = append(w.unsound[to], made)
			}
		}
	}
	if before.ID != "" {
		return nil
	}
	w.unsound[after.ID] = slices.DeleteFunc(w.unsound[after.ID], func(l link) bool { return l.project == after.ProjectID && !l.looped })
	if len(w.unsound[after.ID]) == 0 {
		delete(w.unsound, after.ID)
	}
	return nil
}

// checkLink says what is wrong with one of r's links, if anything.
func (w *Write) checkLink(r *ledger.Record, l link, mayLoop bool) (*fault.Error, error) {
	rows, err := w.Rows(l.to)
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 || rows[0].ProjectID != r.ProjectID {
		return fault.New(ledger.NotFound, "%s of %s names %s, which is not in %s", l.field, r.ID, l.to, r.ProjectID), nil
	}
	if !mayLoop || ledger.KindOf(l.to) != r.Kind {
		return nil, nil
	}
	field, _ := r.Kind.Field(l.field)
	path, err := w.path(field, l.to, r.ID, map[string]bool{})
	if path == nil {
		return nil, err
	}
	path = append(path, r.Summary().Name())
	slices.Reverse(path)
	return fault.New(ledger.Conflict, "%s makes a cycle: %s", l.field, strings.Join(path, " -> ")).WithHint("Remove one of those links."), nil
}

// path names the records on a way along a field's links, from the goal back to the start.
// It is nil if there is no such way.
func (w *Write) path(field ledger.Field, start, goal string, seen map[string]bool) (names []string, err error) {
	seen[start] = true
	record, err := w.Find(start)
	if err != nil || record == nil {
		return nil, err
	}
	if start == goal {
		return []string{record.Summary().Name()}, nil
	}
	for _, next := range field.Get(record) {
		if seen[next] {
			continue
		}
		if names, err = w.path(field, next, goal, seen); err != nil {
			return nil, err
		} else if names != nil {
			return append(names, record.Summary().Name()), nil
		}
	}
	return nil, nil
}

// BrokenLinks lists the links that this transaction made and that are still
// broken. Once listed, they no longer fail the transaction, so the caller must
// mend or report them. Reads cope with such links.
func (w *Write) BrokenLinks() (broken []BrokenLink, err error) {
	links := slices.Concat(slices.Collect(maps.Values(w.unsound))...)
	clear(w.unsound)
	slices.SortFunc(links, func(a, b link) int {
		return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.field, b.field), cmp.Compare(a.to, b.to))
	})
	for _, l := range slices.Compact(links) {
		record, err := w.Get(l.from)
		if err != nil {
			return nil, err
		}
		if field, _ := record.Kind.Field(l.field); !slices.Contains(field.Get(record), l.to) {
			continue
		}
		problem, err := w.checkLink(record, l, true)
		if err != nil {
			return nil, err
		}
		if problem != nil {
			broken = append(broken, BrokenLink{l.from, l.field, l.to, problem})
		}
	}
	return broken, nil
}

// RecheckLinks makes [Write.BrokenLinks] also judge the links that a record had already.
func (w *Write) RecheckLinks(id string) error {
	record, err := w.Get(id)
	if err != nil {
		return err
	}
	return w.noteLinks(&ledger.Record{ID: id}, record)
}
