package tracker

import (
	"slices"
	"strings"
	"time"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
	"assync/internal/ledger/store"
)

// Backlog.md gives the id of an archived task, or of a promoted draft, to the next new
// one. A record holds people's comments and handoffs, so it must stay with its item. It
// takes that item's present ref, and the new item gets a record of its own.

// likeness says how well a record and an item match, by their titles and creation times.
type likeness int

const (
	// unlike means that both differ, so these are two items.
	unlike likeness = iota
	// uncertain means that the titles differ, and one of the two has no date to go by.
	uncertain
	sameTitle
	sameDate
	sameTitleAndDate
)

// likeness compares a record with the item that has this ref.
func (x index) likeness(r ledger.Record, ref string) likeness {
	known, found := x.get(ref)
	theirs := known.identity
	live, archived := (&item{Record: r}).identity(), (&item{Record: r, archived: true}).identity()
	titled := theirs.title == live.title || theirs.title == archived.title
	switch dated := theirs.created == live.created; {
	case !found:
		return unlike
	case titled && dated:
		return sameTitleAndDate
	case dated:
		return sameDate
	case titled:
		return sameTitle
	case time.UnixMilli(theirs.created).IsZero(), r.CreatedAt.IsZero():
		return uncertain
	}
	return unlike
}

// undateIfTyped clears the creation time of a record that a person made and gave an
// item's ref. That time is not the item's, so it cannot show that the two are different.
func (x index) undateIfTyped(tx store.Tx, r *ledger.Record) error {
	if !x.has(exchange.TrackerID(r.Ref)) || x.likeness(*r, r.Ref) > unlike {
		return nil // The date decides nothing, which saves reading the history.
	}
	history, err := tx.History(r.ID, -1)
	if slices.ContainsFunc(history, func(e ledger.Event) bool { return e.Action == ledger.Creation }) {
		r.CreatedAt = time.Time{}
	}
	return err
}

// pairUp finds the items of some records that share one id in the tracker, the best
// matches first. It returns the ref of each record's item, or "" if it has none.
func (x index) pairUp(records []ledger.Record) []string {
	id, _, _ := strings.Cut(records[0].Ref, exchange.SuffixMark)
	free := append([]string{id}, x.suffixed[exchange.TrackerID(id)]...)
	refs := make([]string, len(records))
	pair := func(matches func(r ledger.Record, ref string) bool) {
		for i, r := range records {
			at := slices.IndexFunc(free, func(ref string) bool { return matches(r, ref) })
			if refs[i] == "" && at >= 0 {
				refs[i] = free[at]
				free = slices.Delete(free, at, at+1)
			}
		}
	}
	for wanted := sameTitleAndDate; wanted > unlike; wanted-- {
		pair(func(r ledger.Record, ref string) bool {
			return strings.EqualFold(r.Ref, ref) && x.likeness(r, ref) == wanted
		})
		if wanted > uncertain {
			pair(func(r ledger.Record, ref string) bool { return x.likeness(r, ref) == wanted })
		}
	}
	return refs
}

// renumbered returns the ref that a record's item was given when it lost its number to
// another, provided that no record has that ref.
func (s *Source) renumbered(tx store.Tx, r ledger.Record) (string, error) {
	if !s.index.titles[digest(r.Title)] {
		return "", nil
	}
	for it := range readable(s.read(&Summary{})) {
		if it.Title == r.Title && (it.CreatedAt.IsZero() || it.CreatedAt.Equal(r.CreatedAt)) && exchange.TrackerID(it.Ref) != exchange.TrackerID(r.Ref) {
			if holder, err := tx.FindRef(r.ProjectID, r.Kind, it.Ref); holder == nil {
				return it.Ref, err
			}
		}
	}
	return "", nil
}

// spareRef is for a record whose item is gone, and whose ref another item now has.
func (x index) spareRef(r ledger.Record, others []ledger.Record) string {
	ref, _, _ := strings.Cut(r.Ref, exchange.SuffixMark)
	hasRef := func(other ledger.Record) bool { return strings.EqualFold(other.Ref, ref) }
	for x.has(ref) || slices.ContainsFunc(others, hasRef) {
		ref += (&item{Record: r}).identity().suffix()
	}
	return ref
}
