package exchange

import (
	"cmp"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
)

// maxBatch is the most records whose lookups share a round trip.
const maxBatch = 500

// sequence gives each of its items to visit, and stops at the first error.
type sequence[T any] func(visit func(T) error) error

// inBatches shows each batch of the items to prepare before it visits them. If the
// sequence fails, the items that came before that are still visited.
func inBatches[T any](items sequence[T], prepare func([]T) error, visit func(T) error) error {
	var batch []T
	flush := func() error {
		next := batch
		if batch = nil; len(next) == 0 {
			return nil
		}
		err := prepare(next)
		for i := 0; i < len(next) && err == nil; i++ {
			err = visit(next[i])
		}
		return err
	}
	err := items(func(item T) error {
		if batch = append(batch, item); len(batch) < maxBatch {
			return nil
		}
		return flush()
	})
	return cmp.Or(flush(), err)
}

// expect tells the store what merging some lines will look up. What it misses is only slower.
func (p *planner) expect(lines []line) error {
	var next store.Lookups
	project := p.project
	// name expects the record with an id or a ref, and returns the id that it most likely has.
	name := func(kind ledger.Kind, name string) (id string) {
		if id = name; ledger.CheckID(kind, name) != nil {
			id = ledger.RefID(kind, project, name)
			next.Refs, next.Records = append(next.Refs, name), append(next.Records, format1ID(kind, project, name))
		}
		next.Records = append(next.Records, id)
		return id
	}
	for _, l := range lines {
		project = cmp.Or(l.projectID(), project)
		if l.event != nil {
			next.Events = append(next.Events, l.event.ID)
		}
		if l.record == nil {
			continue
		}
		r := &l.record.Record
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
