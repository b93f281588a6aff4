package store

import (
	"math"
	"slices"
	"time"

	"assync/internal/ledger"
	"assync/internal/shared/fault"
)

// Bounds turns a filter's times into keys. The high one is not included.
func (f Filter) Bounds() (low, high int64) {
	low, high = math.MinInt64, math.MaxInt64
	if !f.Since.IsZero() {
		low = f.Since.UnixMilli()
	}
	if !f.Until.IsZero() {
		high = f.Until.UnixMilli()
	}
	return low, high
}

// Walk says how to answer a filter: walk any one of the facets, best the smallest,
// from the high key down to the low one, and check the rest on each record met.
func (f Filter) Walk() (facets []Facet, low, high int64, rest Filter) {
	facets, low, high = []Facet{f.Order}, math.MinInt64, math.MaxInt64
	// Every other facet has the order of All, and so can stand for it.
	if f.Order == All && len(f.Facets) > 0 {
		facets = f.Facets
	}
	if f.Order != Ready {
		low, high = f.Bounds()
		f.Since, f.Until = time.Time{}, time.Time{}
	}
	return facets, low, high, f
}

// Without returns a filter that no longer asks for this facet.
func (f Filter) Without(facet Facet) Filter {
	f.Facets = slices.DeleteFunc(slices.Clone(f.Facets), func(other Facet) bool { return other == facet })
	return f
}

// SpelledAs picks from records whose refs differ only in letter case: the one
// with exactly this ref, else the first, else nil.
func SpelledAs(ref string, records []ledger.Record) *ledger.Record {
	if len(records) == 0 {
		return nil
	}
	return &records[max(0, slices.IndexFunc(records, func(r ledger.Record) bool { return r.Ref == ref }))]
}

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

// ErrReadOnly is a store's answer to a change under ASSYNC_READ_ONLY.
func ErrReadOnly() error {
	return fault.New(ledger.ReadOnly, "the ledger is open read-only, because ASSYNC_READ_ONLY is set").
		WithHint("A person can make the change with the assync command.")
}
