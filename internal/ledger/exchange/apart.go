package exchange

import (
	"math"

	"assync/internal/ledger"
	"assync/internal/ledger/merge"
	"assync/internal/ledger/store"
)

// keepApart takes in a copy that has our record's id but is of another item, and
// reports whether it is such a one.
func (im *importer) keepApart(ours, theirs merge.Copy) (bool, error) {
	may, are := merge.AreTwo(ours, theirs, im.options.IsTitle)
	if !may {
		return false, nil
	}
	oursMoves, moved := ours.GivesWayTo(theirs), theirs.Apart(SuffixMark)
	if oursMoves {
		moved = ours.Apart(SuffixMark)
	}
	// An older file, on a branch whose tracker has only one of them, may still hold the two as one.
	if earlier, err := im.w.Find(moved.ID); err != nil || !are && earlier == nil {
		return false, err
	}
	if err := im.readRecord(&incoming{Copy: moved}); err != nil || !oursMoves {
		return true, err
	}
	// The log loses no event, so those that have moved stay here with nothing in them.
	u := update{Result: merge.Result{Copy: theirs}, before: &ours.Record, arrived: theirs.History}
	for _, event := range ours.History {
		event.Changes = nil
		u.rewritten = append(u.rewritten, event)
	}
	im.report.count(u)
	if err := im.store(&u); err != nil {
		return true, err
	}
	return true, im.moveBelongings(&ours.Record, moved.ID)
}

// moveBelongings gives a record's handoffs, decisions and requests to another.
func (im *importer) moveBelongings(from *ledger.Record, to string) error {
	filter := store.Filter{ProjectID: from.ProjectID, Classes: store.Classes(), Order: store.All, Facets: []store.Facet{store.LinksTo(from.ID)}}
	linking, err := im.w.List(store.Query{Filter: filter, Limit: math.MaxInt32})
	if err != nil {
		return err
	}
	for _, row := range linking[0].Rows {
		before, err := im.w.Get(row.Summary.ID)
		if err != nil {
			return err
		}
		after := before.Clone()
		if after.MissionID == from.ID {
			after.MissionID = to
		} else if after.TargetID == from.ID {
			after.TargetID = to
		}
		if err := im.w.Save(before, &after, ledger.Merge); err != nil {
			return err
		}
	}
	return nil
}
