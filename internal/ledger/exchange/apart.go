package exchange

import (
	"assync/internal/ledger"
	"assync/internal/ledger/merge"
	"assync/internal/ledger/ops"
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
	if !are && im.w.Find(moved.ID) == nil {
		return false, nil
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
	for _, before := range ops.Linking(im.w.Tx, from.ProjectID, store.Classes(), from.ID) {
		after := before.Clone()
		if after.MissionID == from.ID {
			after.MissionID = to
		} else if after.TargetID == from.ID {
			after.TargetID = to
		}
		if err := im.w.Save(&before, &after, ledger.Merge); err != nil {
			return err
		}
	}
	return nil
}
