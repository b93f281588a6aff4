package store

import "assync/internal/ledger"

// Counter names the number of a project's records of one class that have a facet.
type Counter struct {
	ProjectID string
	Facet     Facet
	Class     Class
}

// Totals gathers what a transaction's records change in the figures that many of
// them share, so that a store writes each figure once. The zero value is empty.
type Totals struct {
	// Counts holds what to add to each.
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
