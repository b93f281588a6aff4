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
	return w.Put(store.NewEntry(r, isReady(r, w.dependencies(r))))
}

// dependencies reads what a mission could be waiting for, if it has yet to start.
func (w *Write) dependencies(r *ledger.Record) []store.Row {
	if len(r.DependsOn) == 0 || r.State == ledger.Active || !r.State.Open() {
		return nil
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
	w.noteLinks(before, after)
	wasClosed, isClosed := before.ID != "" && !before.State.Open(), !after.State.Open()
	if after.Kind != ledger.Mission || wasClosed == isClosed {
		return nil
	}
	for _, dependent := range Linking(w.Tx, after.ProjectID, store.ClassesOf(ledger.Mission, ledger.Planned), after.ID) {
		if err := w.index(&dependent); err != nil {
			return err
		}
	}
	return nil
}

// place is a record's id within a project.
type place struct{ projectID, id string }

// noteLinks remembers each new link that is not sound yet. It forgets those that
// only waited for this record, so that an import need not check them again.
func (w *Write) noteLinks(before, after *ledger.Record) {
	// Nothing can lead back to a new record, unless it was named before it came.
	own := place{after.ProjectID, after.ID}
	isNamed := before.ID != "" || w.unsound[own] != nil
	delete(w.unsound, own)
	for _, f := range ledger.Fields() {
		for _, to := range f.Get(after) {
			if f.Role != ledger.Link || slices.Contains(f.Get(before), to) {
				continue
			}
			problem := w.checkLink(after, f, to, isNamed || to == after.ID)
			if problem == nil {
				continue
			}
			var awaited place
			if problem.Code == ledger.NotFound {
				awaited = place{after.ProjectID, to}
			}
			w.unsound[awaited] = append(w.unsound[awaited], BrokenLink{ID: after.ID, Field: f.Name, Target: to})
		}
	}
}

// checkLink says what is wrong with one of r's links, if anything.
func (w *Write) checkLink(r *ledger.Record, f ledger.Field, to string, mayLoop bool) *fault.Error {
	if rows := w.Rows(to); len(rows) == 0 || rows[0].ProjectID != r.ProjectID {
		return fault.New(ledger.NotFound, "%s of %s names %s, which is not in %s", f.Name, r.ID, to, r.ProjectID)
	}
	if !mayLoop || ledger.KindOf(to) != r.Kind {
		return nil
	}
	path := w.shortestPath(f, to, r.ID)
	if path == nil {
		return nil
	}
	return fault.New(ledger.Conflict, "%s makes a cycle: %s -> %s", f.Name, r.Summary().Name(), strings.Join(path, " -> ")).
		WithHint("Remove one of those links.")
}

// shortestPath names the records from start to goal along a field's links. It is nil if there is no such way.
func (w *Write) shortestPath(f ledger.Field, start, goal string) (path []string) {
	reachedFrom, names := map[string]string{start: ""}, map[string]string{}
	for queue := []string{start}; len(queue) > 0 && names[goal] == ""; queue = queue[1:] {
		record := w.Find(queue[0])
		if record == nil {
			continue
		}
		names[record.ID] = record.Summary().Name()
		for _, next := range f.Get(record) {
			if _, seen := reachedFrom[next]; !seen {
				reachedFrom[next], queue = record.ID, append(queue, next)
			}
		}
	}
	for id := goal; names[id] != ""; id = reachedFrom[id] {
		path = append(path, names[id])
	}
	slices.Reverse(path)
	return path
}

// BrokenLinks lists the links that this transaction made and that are still
// broken. Once listed, they no longer fail the transaction, so the caller must
// mend or report them. Reads cope with such links.
func (w *Write) BrokenLinks() (broken []BrokenLink) {
	links := slices.Concat(slices.Collect(maps.Values(w.unsound))...)
	clear(w.unsound)
	slices.SortFunc(links, func(a, b BrokenLink) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Field, b.Field), cmp.Compare(a.Target, b.Target))
	})
	for _, link := range slices.Compact(links) {
		f, _ := ledger.KindOf(link.ID).Field(link.Field)
		if record := w.Find(link.ID); record != nil && slices.Contains(f.Get(record), link.Target) {
			link.Err = w.checkLink(record, f, link.Target, true)
		}
		if link.Err != nil {
			broken = append(broken, link)
		}
	}
	return broken
}

// RecheckLinks makes [Write.BrokenLinks] also judge the links that a record had already.
func (w *Write) RecheckLinks(id string) {
	if record := w.Find(id); record != nil {
		w.noteLinks(&ledger.Record{ID: id}, record)
	}
}
