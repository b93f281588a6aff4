package tracker

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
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
	p := newPast(ctx, s, at)
	known, err := s.compare(ctx, service, p)
	if err != nil {
		return Report{}, err
	}
	if known.isOtherBacklog() {
		if options.Prefer != merge.Theirs {
			return Report{}, fault.New(ledger.Conflict, "this looks like a second backlog with the same ids: %s is already %q, with another title and date",
				known.example.Ref, ledger.Brief(known.example.Headline())).
				WithHint("Nothing was imported. Import it into a project of its own, or replace those records with `assync import PATH --theirs`.")
		}
		known.moves = nil // The user has asked to replace the records.
	}
	from := exchange.Tracker{Name: string(s.Format), NewRefs: map[string]string{}}
	isWanted := func(ref string) bool { return refs == nil || slices.Contains(refs, ref) }
	if !slices.ContainsFunc(known.moves, func(m move) bool { return isWanted(m.to) || isWanted(m.record.Ref) }) {
		known.moves = nil
	}
	for _, m := range known.moves {
		from.NewRefs[m.record.ID] = m.to
	}
	if s.Settled == nil || known.moves != nil {
		s.Settled = map[string]string{}
	}
	var vanished []string
	if s.Format == GitHub {
		from.Fill = s.keys.fill
	} else if s.CancelsVanished {
		vanished, from.Fill, known.gone = known.gone, s.fillVanished, nil
	} else if vanished = p.deleted(known.gone); vanished != nil {
		from.Fill = s.fillVanished
		known.gone = slices.DeleteFunc(known.gone, func(ref string) bool { return slices.Contains(vanished, ref) })
	}
	from.Items = s.itemsAt(p, vanished, known.unnamed, isWanted)
	merged, err := exchange.ImportTracker(ctx, service, from, options)
	// A move is reported only once, so it goes ahead of the problems that every import repeats.
	var moved Summary
	for _, m := range known.moves {
		if s.place != "" {
			break // Renumbering is no problem, and the report lists each change of ref.
		}
		moved.problem(m.record.Ref, "several items have had this id, so the record of %q is now %s", ledger.Brief(m.record.Headline()), m.to)
	}
	s.Summary.prependProblems(moved)
	for _, ref := range known.gone {
		s.Summary.problem(ref, "it is open here, but not in the source; close it if it is over")
	}
	return Report{Format: s.Format, Report: merged, Source: s.Summary}, err
}

// itemsAt yields the wanted items that are not settled, and then a bare one for each that vanished.
func (s *Source) itemsAt(p *past, vanished []string, ids map[string]string, isWanted func(ref string) bool) iter.Seq2[exchange.Item, error] {
	return func(yield func(exchange.Item, error) bool) {
		offer := func(it item) bool {
			if !isWanted(it.Ref) || slices.Contains(p.halfWritten, it.file) {
				return true
			}
			it.ID, it.ParentID = ids[it.Ref], cmp.Or(ids[it.ParentID], it.ParentID)
			if it.UpdatedAt.IsZero() {
				p.dateFromGit(&it) // Such an item can get a new date and stay the same.
			}
			return s.settle(it) || yield(s.withPast(p, it), nil)
		}
		for it, err := range s.items() {
			if err != nil {
				yield(exchange.Item{}, err)
			}
			if err != nil || !offer(it) {
				return
			}
		}
		for _, file := range p.halfWritten {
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
func (s *Source) withPast(p *past, it item) exchange.Item {
	unsettle := func(when bool) bool {
		if when {
			delete(s.Settled, it.Ref)
		}
		return when
	}
	unsettle(p.isEdited(it.file) || it.Note == vanishedNote)
	p.dateFromGit(&it)
	return exchange.Item{
		Record: it.Record, Origin: ledger.Origin{At: it.UpdatedAt, Commit: p.Commit, Edited: p.isEdited(it.file)},
		Ancestor: func(f ledger.Field, read ledger.Origin, last, now *ledger.Record) *ledger.Record {
			ancestor := p.ancestor(it.file, f, read, last, now)
			unsettle(ancestor != last)
			return ancestor
		},
		IsAstray:   p.isAstray,
		IsObsolete: func() bool { return unsettle(p.isObsolete(&it.Record)) },
	}
}

// IsImported reports whether a project has imported any of the source's items.
func (s *Source) IsImported(tx store.Tx, projectID string) (bool, error) {
	for it, err := range s.read(&Summary{}) {
		if err != nil {
			return false, err
		}
		r, err := tx.FindRef(projectID, it.Kind, it.Ref)
		if r != nil {
			var history []ledger.Event
			if history, err = tx.History(r.ID, -1); slices.ContainsFunc(history, func(e ledger.Event) bool { return e.Action == ledger.Import }) {
				return true, nil
			}
		}
		if err != nil {
			return false, err
		}
	}
	return false, nil
}

// comparison is what a project's records have in common with a source, by their refs.
type comparison struct {
	source *Source
	// shared counts the records whose id the source has too.
	shared int
	// unlike counts those of them that are like no item with their id. example is one.
	unlike  int
	example ledger.Record
	// gone lists the refs of the open records that the source seems to have lost.
	gone  []string
	moves []move
	// unnamed holds the ids of the records whose refs are redacted, by their items' refs.
	unnamed map[string]string
}

// move gives a record the ref that its item now has.
type move struct {
	record ledger.Record
	to     string
}

// isOtherBacklog tells the issues of a second repository from a few that were rewritten.
func (c *comparison) isOtherBacklog() bool { return c.unlike > c.shared/2 }

func (s *Source) compare(ctx context.Context, service ops.Service, p *past) (*comparison, error) {
	c := &comparison{source: s, unnamed: map[string]string{}}
	err := service.Store.View(ctx, func(tx store.Tx) error {
		project, err := service.Choose(tx, "")
		if err != nil {
			return err
		}
		if s.place != "" {
			return c.followTitles(tx, project.ID, p)
		}
		return c.readProject(tx, project.ID)
	})
	return c, err
}

func (c *comparison) readProject(tx store.Tx, projectID string) error {
	// reused holds the missions whose id may have named several items, by that id.
	reused := map[string][]ledger.Record{}
	for _, kind := range []ledger.Kind{ledger.Mission, ledger.Decision} {
		err := tx.EachRecord(projectID, kind, func(r ledger.Record) error {
			if err := c.source.index.undateIfTyped(tx, &r); err != nil {
				return err
			}
			if id := exchange.TrackerID(r.Ref); c.source.mayHaveReused(r) {
				reused[id] = append(reused[id], r)
			} else if ref := c.source.newRefOfDecision(r); ref != "" {
				c.count(r, true)
				c.moves = append(c.moves, move{r, ref})
			} else {
				c.count(r, c.source.index.likeness(r, r.Ref) > unlike)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	for _, id := range slices.Sorted(maps.Keys(reused)) {
		// The record with the plain id was passed over if it still fits its item.
		plain, err := tx.FindRef(projectID, ledger.Mission, id)
		if plain != nil {
			err = c.source.index.undateIfTyped(tx, plain)
		}
		if err != nil {
			return err
		}
		records := reused[id]
		if plain != nil && !c.source.mayHaveReused(*plain) {
			records = append(records, *plain)
		}
		if err := c.followItems(tx, records); err != nil {
			return err
		}
	}
	return nil
}

// mayHaveReused reports whether the source may have given a record's id to several items.
// GitHub never does, and a decision's title and date can both change as it is accepted.
func (s *Source) mayHaveReused(r ledger.Record) bool {
	id := exchange.TrackerID(r.Ref)
	if s.Format == GitHub || r.Kind != ledger.Mission || !s.index.has(id) {
		return false
	}
	return hasSuffix(r.Ref) || len(s.index.suffixed[id]) > 0 || s.index.likeness(r, r.Ref) == unlike
}

// newRefOfDecision returns the ref that has a decision's title, if its own has gone to another title.
func (s *Source) newRefOfDecision(r ledger.Record) string {
	if likeness := s.index.likeness(r, r.Ref); r.Kind != ledger.Decision || r.Ref == "" || likeness == sameTitle || likeness == sameTitleAndDate {
		return ""
	}
	for it := range readable(s.read(&Summary{})) {
		// The two refs of one record are its number, and its whole name.
		own, other := exchange.TrackerID(r.Ref)+"-", ledger.RefKey(it.Ref)+"-"
		if it.Question == r.Question && (strings.HasPrefix(other, own) || strings.HasPrefix(own, other)) {
			return it.Ref
		}
	}
	return ""
}

// followItems keeps each of the records that share an id with its own item.
func (c *comparison) followItems(tx store.Tx, records []ledger.Record) (err error) {
	x := c.source.index
	for i, ref := range x.pairUp(records) {
		r := records[i]
		if ref == "" {
			if ref, err = c.source.renumbered(tx, r); err != nil {
				return err
			}
		}
		if c.source.mayHaveReused(r) { // Any other is counted already.
			c.count(r, ref != "")
		}
		if ref == "" && x.has(r.Ref) {
			ref = x.spareRef(r, records)
		}
		if ref != "" && !strings.EqualFold(ref, r.Ref) {
			c.moves = append(c.moves, move{r, ref})
		}
	}
	return nil
}

// count notes one record, and whether the source has an item like it.
func (c *comparison) count(r ledger.Record, hasItem bool) {
	switch isOfSource := r.Ref != "" && c.source.series[seriesOf(r.Ref)]; {
	case hasItem:
		c.shared++
	case c.source.index.has(r.Ref):
		c.shared++
		c.unlike++
		c.example = r
	case isOfSource && r.State.Open():
		c.gone = append(c.gone, r.Ref)
	}
}

// seriesOf is a ref without its last part.
func seriesOf(ref string) string {
	if list := strings.LastIndex(ref, "/"); list >= 0 {
		return strings.ToLower(ref[:list+1])
	}
	return strings.ToLower(ref[:strings.LastIndexAny(ref, "-#")+1])
}
