package store

import (
	"math"
	"slices"
	"time"
)

// Filter selects records of a project.
type Filter struct {
	ProjectID string
	// Classes are listed in this order.
	Classes []Class
	// Order is All, Changed or Ready. Within a class, records are listed by that
	// facet's key, the greatest first, and those that lack it are left out.
	Order Facet
	// Facets are those that a record must have as well.
	Facets []Facet
	// OneOf, unless it is empty, holds facets of which a record must have one.
	OneOf []Facet
	// Since and Until bound the key of the facet that [Filter.Clock] names. Since
	// is included and Until is not. Zero means no bound.
	Since, Until time.Time
}

// Clock is the facet whose key is the time that Since and Until bound.
func (f Filter) Clock() Facet {
	if f.Order == All {
		return All
	}
	return Changed
}

// Timed reports whether the filter has a bound in time.
func (f Filter) Timed() bool { return !f.Since.IsZero() || !f.Until.IsZero() }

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

// Walk says how to answer a filter. A store reads the records of any one of the
// facets, ideally the smallest, from the high key down to the low one. It then
// checks each record against rest.
func (f Filter) Walk() (facets []Facet, low, high int64, rest Filter) {
	facets, low, high = []Facet{f.Order}, math.MinInt64, math.MaxInt64
	// The other facets have the same order as All, and fewer records.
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
