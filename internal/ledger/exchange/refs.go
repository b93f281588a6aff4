package exchange

import (
	"cmp"

	"assync/internal/ledger"
	"assync/internal/ledger/merge"
)

// deferTakenRef leaves a record with no ref for now, if another record has its new one.
// A later line may free it.
func (im *importer) deferTakenRef(u *update) {
	if u.before != nil && u.Ref == u.before.Ref {
		return
	}
	delete(im.refs, u.ID) // An earlier line may have been of an older version.
	if u.ClashesWith(im.w.FindRef(u.ProjectID, u.Kind, u.Ref)) {
		im.refs[u.ID], u.Ref = u.Ref, ""
	}
}

func (im *importer) settleRefs() error {
	for _, id := range sortedKeys(im.refs) {
		if err := im.settleRef(id, im.refs[id]); err != nil {
			return err
		}
	}
	clear(im.refs)
	return nil
}

// settleRef gives a record the ref that was deferred. If another record still has
// it, that is a conflict, and the loser goes on without the ref.
func (im *importer) settleRef(id, ref string) error {
	record, err := im.w.Get(id)
	if err != nil {
		return err
	}
	after, twin := record.Clone(), im.w.FindRef(record.ProjectID, record.Kind, ref)
	if after.Ref = ref; after.ClashesWith(twin) {
		kept := im.options.Prefer
		if im.tracker != nil {
			kept = cmp.Or(kept, merge.Ours)
		}
		im.listConflicts(merge.Conflict{
			ID: ledger.Brief(ref), Field: "ref", Ours: ledger.Value{twin.ID}, Theirs: ledger.Value{id}, Kept: kept,
		})
		if kept != merge.Theirs {
			return im.dropRef(&after)
		}
		if err := im.dropRef(twin); err != nil {
			return err
		}
	}
	return im.w.Carry(record, &after)
}

func (im *importer) dropRef(record *ledger.Record) error {
	after := record.Clone()
	after.Ref = ""
	return im.w.Save(record, &after, ledger.Merge)
}

// changeRef gives a record the ref that its tracker's item now has.
func (im *importer) changeRef(id, ref string) error {
	record, err := im.w.Get(id)
	if err != nil {
		return err
	}
	u := update{before: record, item: &Item{}}
	u.History = im.w.History(id, -1)
	merge.SortHistory(u.History)
	u.Record = record.Clone()
	u.Ref = ref
	u.imported = []ledger.Change{{Field: "ref", Before: ledger.Value{record.Ref}, After: ledger.Value{ref}, FromSource: true}}
	err = im.store(&u)
	im.watchRequests(u)
	return err
}
