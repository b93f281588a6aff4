package exchange

import (
	"cmp"
	"context"
	"iter"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/merge"
	"assync/internal/ledger/ops"
	"assync/internal/shared/fault"
	"assync/internal/shared/secret"
)

// Tracker is the backlog of another tool, as [ImportTracker] takes it.
type Tracker struct {
	// Name is the actor of its changes.
	Name  string
	Items iter.Seq2[Item, error]
	// Fill is set if the records lack parts that an earlier import may have had.
	Fill merge.Fill
	// NewRefs holds, by record id, the refs that have changed since the last import.
	NewRefs map[string]string
}

// Item is a record of a tracker. It needs a ref and no id, and its links hold refs.
type Item struct {
	ledger.Record
	Origin ledger.Origin
	// Ancestor, IsAstray and IsObsolete may be nil. An obsolete item gets no new record.
	Ancestor   merge.Ancestor
	IsAstray   func(ledger.Origin) bool
	IsObsolete func() bool
}

// SuffixMark starts the suffix that tells apart the items to which a tracker gave one id.
const SuffixMark = "~"

// TrackerID is a ref without such a suffix, in the form in which refs are compared.
func TrackerID(ref string) string {
	id, _, _ := strings.Cut(ledger.RefKey(ref), SuffixMark)
	return id
}

// ImportTracker merges a backlog into the service's project. Importing it again picks
// up what the tracker has changed since, and keeps what was changed here. A record
// that is not valid is named in the report and left out.
func ImportTracker(ctx context.Context, service ops.Service, from Tracker, options Options) (Report, error) {
	return run(ctx, service, options, func(im *importer) error {
		im.fromTracker, im.tracker = true, from.Name
		if err := im.changeRefs(from.NewRefs); err != nil {
			return err
		}
		ahead := batch[line]{visit: im.readItems}
		for item, err := range from.Items {
			if err == nil {
				err = ahead.add(line{record: &incoming{Copy: merge.Copy{Record: item.Clone()}, fill: from.Fill, item: &item}})
			}
			if err != nil {
				return err
			}
		}
		if err := ahead.flush(); err != nil {
			return err
		}
		return im.finish()
	})
}

func (im *importer) readItems(items []line) error {
	if err := im.expect(items); err != nil {
		return err
	}
	for _, item := range items {
		ref := item.record.Ref
		if err := im.readRecord(item.record); fault.Is(err, ledger.Invalid) {
			addToList(&im.report, &im.report.Problems, secret.Hide(ledger.Brief(ref)+" was left out: "+ledger.Fault(err).Message))
		} else if err != nil {
			return err
		}
	}
	return nil
}

// changeRefs frees all the old refs first, since two records may swap theirs.
func (im *importer) changeRefs(newRefs map[string]string) error {
	var records []*ledger.Record
	for _, id := range sortedKeys(newRefs) {
		record, err := im.w.Get(id)
		if err != nil {
			return err
		}
		freed := record.Clone()
		freed.Ref = ""
		if err := im.w.Carry(record, &freed); err != nil {
			return err
		}
		records = append(records, record)
	}
	for _, record := range records {
		renamed := record.Clone()
		renamed.Ref = newRefs[record.ID]
		history, err := im.w.History(record.ID, -1)
		if err != nil {
			return err
		}
		u := update{Result: merge.Result{Copy: merge.Copy{Record: renamed, History: history}}, before: record, item: &Item{}}
		u.imported = []ledger.Change{{Field: "ref", Before: ledger.Value{record.Ref}, After: ledger.Value{renamed.Ref}, FromSource: true}}
		merge.SortHistory(u.History)
		if err := cmp.Or(im.store(&u), im.deferChecks(u)); err != nil {
			return err
		}
	}
	return nil
}
