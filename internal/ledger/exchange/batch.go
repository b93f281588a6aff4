package exchange

import (
	"cmp"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
)

// A batch is the lines whose lookups share a round trip. They are all in memory at once.
const (
	maxBatch      = 500
	maxBatchBytes = 4 << 20
)

// sequence gives each of its lines to visit, and stops at the first error.
type sequence func(visit func(line) error) error

// inBatches visits lines, and tells the store beforehand what each batch of them will look up. If
// the sequence fails, the lines that came before that are still visited.
func (p *planner) inBatches(lines sequence, visit func(line) error) error {
	var batch []line
	var bytes int
	flush := func() (err error) {
		if len(batch) > 0 {
			p.expect(batch)
		}
		for i := 0; i < len(batch) && err == nil; i++ {
			err = atLine(batch[i].number, visit(batch[i]))
		}
		batch, bytes = nil, 0
		return err
	}
	err := lines(func(l line) error {
		batch, bytes = append(batch, l), bytes+l.bytes
		if len(batch) < maxBatch && bytes < maxBatchBytes {
			return nil
		}
		return flush()
	})
	return cmp.Or(flush(), err)
}

// expect tells the store what merging some lines will look up. What it misses is only slower.
func (p *planner) expect(lines []line) {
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
	p.tx.Expect(next)
}
