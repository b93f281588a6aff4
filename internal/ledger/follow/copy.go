package follow

import (
	"context"
	"slices"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store"
	"assync/internal/ledger/store/sqlite"
)

// copyLedger returns a ledger in memory that holds at least the view's project.
func (v *view) copyLedger(ctx context.Context) (store.Store, error) {
	// A copy of the file holds every project, so a status of them all needs only one.
	for _, other := range v.others {
		if other.store != nil && v.isHeldBy(ctx, other.store) {
			return other.store, nil
		}
	}
	s, id := v.ledger, v.project.ID
	var projects []store.Project
	var wanted, total int
	err := s.Store.View(ctx, func(tx store.Tx) error {
		projects = tx.Projects()
		for _, p := range projects {
			count := tx.Counts(p.ID).Total()
			if total += count; p.ID == id {
				wanted = count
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
				if to.PutProject(p.Project); p.ID == id {
					err = copyProject(from, to, p)
				}
			}
			return err
		})
	})
}

// isHeldBy reports whether a copy has the view's project as the ledger has it now.
func (v *view) isHeldBy(ctx context.Context, copied store.Store) (held bool) {
	err := copied.View(ctx, func(tx store.Tx) error {
		held = v.events > 0 && tx.EventCount(v.project.ID) == v.events
		return nil
	})
	return held && err == nil
}

func copyProject(from, to store.Tx, p store.Project) error {
	ready := map[string]bool{}
	planned := store.Filter{ProjectID: p.ID, Classes: store.ClassesOf(ledger.Mission, ledger.Planned), Order: store.Ready}
	for _, row := range from.List(store.Query{Filter: planned, Limit: maxRecords})[0].Rows {
		ready[row.Summary.ID] = true
	}
	for _, kind := range ledger.Kinds() {
		for page := range from.RecordPages(p.ID, kind) {
			for _, r := range page {
				if err := to.Put(store.NewEntry(&r, ready[r.ID])); err != nil {
					return err
				}
			}
		}
	}
	for _, key := range append(exchange.Settings(), ops.DifferingKey) {
		to.SetSetting(p.ID, key, from.Setting(p.ID, key))
	}
	events := from.Audit(store.AuditQuery{Filter: store.Filter{ProjectID: p.ID}, Limit: -1})
	slices.Reverse(events)
	to.Append(events...)
	to.MarkHead(p.ID, p.ChangedHead)
	return nil
}
