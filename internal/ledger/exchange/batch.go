package exchange

import (
	"cmp"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
)

// maxBatch is the most records or events whose lookups share a round trip.
const maxBatch = 500

// batch gathers items for visit. The first goes alone, since it tells the project
// of the rest, or may be all that is wanted.
type batch[T any] struct {
	visit func([]T) error
	items []T
	begun bool
}

func (b *batch[T]) add(item T) error {
	if b.items = append(b.items, item); b.begun && len(b.items) < maxBatch {
		return nil
	}
	return b.flush()
}

func (b *batch[T]) flush() error {
	items := b.items
	if b.items, b.begun = nil, true; len(items) == 0 {
		return nil
	}
	return b.visit(items)
}

// expect tells the store what merging some lines will look up. What it misses is only slower.
func (p *planner) expect(lines []line) error {
	var next store.Lookups
	for _, l := range lines {
		if l.event != nil {
			next.Events = append(next.Events, l.event.ID)
		}
		if l.record == nil {
			continue
		}
		r := &l.record.Record
		name := func(kind ledger.Kind, name string) (id string) {
			if id = name; ledger.CheckID(kind, name) != nil {
				project := cmp.Or(r.ProjectID, p.project)
				id = ledger.RefID(kind, project, name)
				next.Refs, next.Records = append(next.Refs, name), append(next.Records, format1ID(kind, project, name))
			}
			next.Records = append(next.Records, id)
			return id
		}
		id := name(r.Kind, cmp.Or(r.ID, r.Ref))
		next.Refs, next.Histories, next.Linking = append(next.Refs, r.Ref), append(next.Histories, id), append(next.Linking, id)
		for _, f := range ledger.Fields() {
			if f.Role == ledger.Link {
				for _, target := range f.Get(r) {
					name(cmp.Or(f.Target, ledger.KindOf(target)), target)
				}
			}
		}
	}
	return p.tx.Expect(next)
}
