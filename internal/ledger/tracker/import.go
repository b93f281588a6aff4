package tracker

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
	"assync/internal/ledger/merge"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store"
	"assync/internal/shared/fault"
)

// Report says what a source held, and what the ledger made of it.
type Report struct {
	Format Format `json:"format"`
	exchange.Report
	Source Summary `json:"source"`
}

// Import merges the source into the service's project, wholly or not at all. Of a field
// that changed on both sides, the ledger's value stays by default. If refs are given,
// only those items are merged.
func (s *Source) Import(ctx context.Context, service ops.Service, at Checkout, options exchange.Options, refs ...string) (Report, error) {
	git := &past{Checkout: at, ctx: ctx, source: s, halfWritten: at.cutShort(ctx), answers: map[string]any{}}
	var known pairs
	err := service.Store.View(ctx, func(tx store.Tx) error {
		project, err := service.Choose(tx, "")
		if err == nil {
			known = s.pairWith(tx, project.ID, git)
		}
		return err
	})
	if err != nil {
		return Report{}, err
	}
	if r := known.stranger; r != nil && options.Prefer != merge.Theirs {
		return Report{}, fault.New(ledger.Conflict, "this looks like a second backlog with the same ids: %s is already %q, with another title and date",
			r.Ref, ledger.Brief(r.Headline())).
			WithHint("Nothing was imported. Import it into a project of its own, or replace those records with `assync import PATH --theirs`.")
	}
	isWanted := func(ref string) bool { return refs == nil || slices.Contains(refs, ref) }
	if !slices.ContainsFunc(known.moves, func(m move) bool { return isWanted(m.to) || isWanted(m.record.Ref) }) {
		known.moves = nil
	}
	if s.Settled == nil || known.moves != nil {
		s.Settled = map[string]string{}
	}
	vanished, missing := git.vanished(known.gone)
	from := exchange.Tracker{Name: string(s.Format), NewRefs: map[string]string{}}
	from.Items = s.news(git, vanished, known.unnamed, isWanted)
	if s.Format == GitHub {
		from.Fill = s.keys.fill
	} else if vanished != nil {
		from.Fill = s.fillVanished
	}
	for _, m := range known.moves {
		from.NewRefs[m.record.ID] = m.to
	}
	merged, err := exchange.ImportTracker(ctx, service, from, options)
	if s.place == "" { // Renumbering is no problem, and the report lists each change of ref.
		s.Summary.noteMoves(known.moves)
	}
	for _, ref := range missing {
		s.Summary.problem(ref, "it is open here, but not in the source; close it if it is over")
	}
	return Report{Format: s.Format, Report: merged, Source: s.Summary}, err
}

// news yields the wanted items that are not settled, and then a bare one for each that vanished.
func (s *Source) news(git *past, vanished []string, ids map[string]string, isWanted func(string) bool) iter.Seq2[exchange.Item, error] {
	return func(yield func(exchange.Item, error) bool) {
		offer := func(it item) bool {
			if !isWanted(it.Ref) || slices.Contains(git.halfWritten, it.file) {
				return true
			}
			it.ID, it.ParentID = ids[it.Ref], cmp.Or(ids[it.ParentID], it.ParentID)
			if it.UpdatedAt.IsZero() {
				git.dateFromGit(&it) // Such an item can get a new date and stay the same.
			}
			return s.settle(it) || yield(s.withPast(git, it), nil)
		}
		for it := range s.items {
			if !offer(it) {
				return
			}
		}
		if s.err != nil {
			yield(exchange.Item{}, s.err)
			return
		}
		for _, file := range git.halfWritten {
			s.Summary.skip(strings.TrimPrefix(file, path.Clean(strings.TrimSuffix(s.Path, s.place))+"/"), errHalfWritten)
		}
		for _, ref := range vanished {
			if !offer(item{Record: ledger.Record{Kind: ledger.Mission, Ref: ref, Title: ref, State: ledger.Cancelled, Note: vanishedNote}}) {
				return
			}
		}
	}
}

// settle adds an item to [Source.Settled], and reports whether it was there already.
func (s *Source) settle(it item) bool {
	was := s.Settled[it.Ref]
	s.Settled[it.Ref] = ledger.DerivedID("", it.Fingerprint(), fmt.Sprint(it.Comments, it.CreatedAt.Unix(), it.UpdatedAt.Unix(), it.ClosedAt.Unix()))
	return s.Settled[it.Ref] == was
}

// withPast adds what git knows of an item. It is not settled if it is an edit that has
// yet to get its date, or is old today and may count after a merge.
func (s *Source) withPast(git *past, it item) exchange.Item {
	unsettle := func(when bool) bool {
		if when {
			delete(s.Settled, it.Ref)
		}
		return when
	}
	unsettle(git.isEdited(it.file) || it.Note == vanishedNote)
	git.dateFromGit(&it)
	return exchange.Item{
		Record: it.Record, Origin: ledger.Origin{At: it.UpdatedAt, Commit: git.Commit, Edited: git.isEdited(it.file)},
		Ancestor: func(f ledger.Field, read ledger.Origin, last, now *ledger.Record) *ledger.Record {
			ancestor := git.ancestor(it.file, f, read, last, now)
			unsettle(ancestor != last)
			return ancestor
		},
		IsAstray:   git.isAstray,
		IsObsolete: func() bool { return unsettle(git.isObsolete(&it.Record)) },
	}
}

const vanishedNote = "It is no longer in its tracker."

// fillVanished makes a bare record what its file last said, and cancels it if that was open.
// A box does not change if it never came from a file, or if that file cannot be read now.
func (s *Source) fillVanished(now, last *ledger.Record) {
	if now.Note != vanishedNote {
		return
	}
	for _, f := range now.Kind.Fields() {
		f.Set(now, f.Get(last))
	}
	file := s.fileOf(last)
	isLost := !s.CancelsVanished || file != "" && s.Summary.unread[file] == nil
	if isLost && last.State.Open() {
		now.State, now.Note = ledger.Cancelled, vanishedNote
	}
}

// IsImported reports whether a project has imported any of the source's items.
func (s *Source) IsImported(tx store.Tx, projectID string) bool {
	return slices.ContainsFunc(s.index.entries, func(e *entry) bool {
		r := tx.FindRef(projectID, e.kind, e.ref)
		return r != nil && slices.ContainsFunc(tx.History(r.ID, -1), func(e ledger.Event) bool { return e.Action == ledger.Import })
	})
}
