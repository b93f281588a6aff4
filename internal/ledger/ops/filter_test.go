package ops

import (
	"slices"
	"testing"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
)

// Any other way to the same records would read them all to count them.
func TestTheTwoHighestPrioritiesAreOneFacetHoweverTheyAreSpelled(t *testing.T) {
	t.Parallel()
	for _, priority := range []string{"urgent", "critical,high", "high,critical", "1,0"} {
		asked := Query{Kind: ledger.Mission, Priority: priority, Limit: 1}
		built, err := asked.build()
		l := listing{Query: built, asked: asked}
		if l.narrow(); err != nil || !l.isWhole || !slices.Equal(l.filter.Facets, []store.Facet{store.Urgent}) {
			t.Errorf("%s gave %+v, %v", priority, l.filter, err)
		}
	}
}
