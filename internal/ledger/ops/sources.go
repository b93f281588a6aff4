package ops

import (
	"context"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/merge"
	"assync/internal/ledger/store"
	"assync/internal/query"
)

// Sources keeps a ledger level with the backlogs and the shared file in its repository.
type Sources interface {
	// Read runs read on the chosen project as its sources now have it, and stores nothing.
	Read(ctx context.Context, s Service, choose Chooser, read Reader) error
	// Store comes before a write to the service's project. It stores what is committed on
	// the default branch, and the items with these refs as the working tree has them.
	Store(ctx context.Context, s Service, refs func() []string) error
}

// Chooser returns the project that a read is about.
type Chooser func(store.Tx) (store.Project, error)

// Reader is a read. behind says what of the sources tx lacks.
type Reader func(tx store.Tx, behind Behind) error

// Behind is what a read lacks of a project's sources.
type Behind struct {
	// Notice names what was not read.
	Notice string
	// Astray holds the fields whose values came from a commit that the default branch lacks, and has otherwise.
	Astray []merge.Conflict
}

// view runs read on the project that holds a topic, as its sources now have it. For a
// record that the ledger does not know yet, that is the service's own project.
func (s Service) view(ctx context.Context, t topic, read Reader) error {
	if s.Sources == nil {
		return s.Store.View(ctx, func(tx store.Tx) error { return read(tx, Behind{}) })
	}
	choose := func(tx store.Tx) (store.Project, error) {
		if at, err := s.find(tx, t); err == nil {
			return at.project, nil
		}
		return s.Choose(tx, "")
	}
	return s.Sources.Read(ctx, s, choose, read)
}

// refsOf lists the refs of the named records as the sources have them, of the records that
// those belong to, and of those that they link to and the ledger lacks. A name that fits
// none is left for the write to refuse.
func (s Service) refsOf(ctx context.Context, names []string) (refs []string) {
	for seen := map[string]bool{"": true}; len(names) > 0; names = names[1:] {
		if seen[names[0]] {
			continue
		}
		seen[names[0]] = true
		at, err := s.read(ctx, named(anyKind, names[0]), nil)
		if err != nil {
			continue
		}
		refs, names = append(refs, at.record.Ref), append(names, at.record.OwnerID())
		for _, id := range at.record.Links() {
			if linked, _ := s.stored(ctx, named(anyKind, id)); linked.record.ID != id {
				names = append(names, id)
			}
		}
	}
	return refs
}

// DifferingKey names the setting that lists the ids of the records which an import left
// different from their tracker's items. Some may have been settled since.
const DifferingKey = "differing"

// differences lists a record's, each field once. Of history it needs all, or none if no merge is in it.
func (b Behind) differences(r *ledger.Record, history []ledger.Event) (found []query.Difference) {
	for _, c := range slices.Concat(b.Astray, merge.Differences(merge.Copy{Record: *r, History: history})) {
		if c.ID == r.ID && !slices.ContainsFunc(found, func(d query.Difference) bool { return d.Field == c.Field }) {
			found = append(found, query.Difference{Field: c.Field, Here: ledger.Brief(ledger.Join(c.Ours)), Tracker: ledger.Brief(ledger.Join(c.Theirs))})
		}
	}
	return found
}

// addDifferences counts the records that differ from their tracker's items.
func addDifferences(tx store.Tx, status *query.Standing, behind Behind) {
	differing := map[string]bool{}
	for _, c := range behind.Astray {
		differing[c.ID] = true
	}
	for _, r := range tx.Records(strings.Fields(tx.Setting(status.ProjectID, DifferingKey))...) {
		if behind.differences(&r, tx.History(r.ID, -1)) != nil {
			differing[r.ID] = true
		}
	}
	status.Differing = len(differing)
}
