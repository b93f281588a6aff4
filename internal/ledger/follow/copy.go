package follow

import (
	"cmp"
	"context"
	"slices"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store"
	"assync/internal/ledger/store/sqlite"
)

// copyLedger returns a ledger in memory that holds at least the project that a read is about.
func copyLedger(ctx context.Context, s ops.Service, id string) (store.Store, error) {
	var projects []store.Project
	var wanted, total int
	err := s.Store.View(ctx, func(tx store.Tx) (err error) {
		if projects, err = tx.Projects(); err != nil {
			return err
		}
		for _, p := range projects {
			counts, err := tx.Counts(p.ID)
			if err != nil {
				return err
			}
			if total += counts[0].Total(); p.ID == id {
				wanted = counts[0].Total()
			}
		}
		return nil
	})
	if wanted > maxRecords {
		err = tooLarge(maxRecords, "records")
	}
	if err != nil {
		return nil, err
	}
	// Copying a file's pages is some twenty times as quick, for each record, as indexing it anew.
	if file, isFile := s.Store.(*sqlite.Store); isFile && total <= min(20*wanted, maxRecords) {
		if pages, err := file.Copy(ctx); err == nil {
			return pages, nil
		}
	}
	view := sqlite.Scratch()
	return view, s.Store.View(ctx, func(from store.Tx) error {
		return view.Update(ctx, func(to store.Tx) (err error) {
			for _, p := range projects {
				if err = cmp.Or(err, to.PutProject(p.Project)); err == nil && p.ID == id {
					err = copyProject(from, to, p)
				}
			}
			return err
		})
	})
}

func copyProject(from, to store.Tx, p store.Project) error {
	ready := map[string]bool{}
	planned := store.Filter{ProjectID: p.ID, Classes: store.ClassesOf(ledger.Mission, ledger.Planned), Order: store.Ready}
	lists, err := from.List(store.Query{Filter: planned, Limit: maxRecords})
	if err != nil {
		return err
	}
	for _, row := range lists[0].Rows {
		ready[row.Summary.ID] = true
	}
	for _, kind := range ledger.Kinds() {
		if err := from.EachRecord(p.ID, kind, func(r ledger.Record) error { return to.Put(store.NewEntry(&r, ready[r.ID])) }); err != nil {
			return err
		}
	}
	for _, key := range append(exchange.Settings(), ops.DifferingKey) {
		value, err := from.Setting(p.ID, key)
		if err := cmp.Or(err, to.SetSetting(p.ID, key, value)); err != nil {
			return err
		}
	}
	events, err := from.Audit(store.AuditQuery{Filter: store.Filter{ProjectID: p.ID}, Limit: -1})
	slices.Reverse(events)
	return cmp.Or(err, to.Append(events...), to.MarkHead(p.ID, p.ChangedHead))
}
