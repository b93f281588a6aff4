package store

import "assync/internal/ledger"

// Counter names the number of a project's records of one class that have a facet.
type Counter struct {
	ProjectID string
	Facet     Facet
	Class     Class
}

// Totals collects a transaction's changes to the counts and to each project's time
// of last change. Many records share those rows, so a store writes each of them
// once, and not once for each record. The zero value is empty.
type Totals struct {
	// Counts holds the amount to add to each counter.
	Counts map[Counter]int
	// Changed holds the time of each project's newest record, in Unix milliseconds.
	Changed map[string]int64
}

// Add counts a record in, if change is 1, or out, if it is -1.
func (t *Totals) Add(projectID string, class Class, facets Facets, change int) {
	if t.Counts == nil {
		t.Counts = map[Counter]int{}
	}
	for facet := range facets {
		t.Counts[Counter{projectID, facet, class}] += change
	}
}

// Touch notes when a record last changed.
func (t *Totals) Touch(r *ledger.Record) {
	if t.Changed == nil {
		t.Changed = map[string]int64{}
	}
	t.Changed[r.ProjectID] = max(t.Changed[r.ProjectID], r.UpdatedAt.UnixMilli())
}
