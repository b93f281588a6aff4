package merge

import (
	"slices"

	"assync/internal/ledger"
)

// Source merges what another tracker now says of a record. A tracker brings no
// history, so its changes are those since it was last imported. It speaks only
// of the fields that gives accepts, and never sets one that was redacted.
//
// heard holds the source's changes. The caller logs them as an import, ahead of
// the result's choices, and the next merge starts from them.
func Source(ours Copy, theirs *ledger.Record, gives func(field string) bool, prefer Side) (m Result, heard []ledger.Change) {
	m.Copy = ours.clone()
	SortHistory(m.History)
	redacted := Redactions(m.History)
	if slices.Contains(redacted, "acceptance_criteria") {
		// A criterion that the source ticks off would come back by its text.
		redacted = append(redacted, "criteria_met")
	}
	for _, f := range ours.Kind.Fields() {
		base, now := m.lastHeard(f), f.Get(theirs)
		if !gives(f.Name) || slices.Contains(redacted, f.Name) || slices.Equal(base, now) {
			continue
		}
		heard = append(heard, ledger.Change{Field: f.Name, Before: base, After: now, FromSource: true})
		m.threeWay(f, base, f.Get(&ours.Record), now, prefer)
	}
	m.Comments = mergeComments(m.Comments, theirs.Comments)
	return m, append(heard, m.unloggedComments(&ours.Record)...)
}

// lastHeard is the value that the source last gave a field, else its first value.
func (m *Result) lastHeard(f ledger.Field) ledger.Value {
	value, first := f.Get(&m.Record), true
	for event, change := range changesOf(m.History, f.Name) {
		createdIt := event.Action == ledger.Creation || event.Action == ledger.Import && event == &m.History[0]
		switch {
		case change.FromSource, first && createdIt:
			value = change.After
		case first:
			value = change.Before
		}
		first = false
	}
	return value
}

// threeWay merges two values of a field that both come from a known base.
func (m *Result) threeWay(f ledger.Field, base, ours, theirs ledger.Value, prefer Side) {
	switch side := m.sideToFollow(f); {
	case slices.Equal(ours, theirs), slices.Equal(theirs, base):
	case side != Neither:
		m.choose(f, ours, theirs, side)
	case slices.Equal(ours, base):
		f.Set(&m.Record, theirs)
	case f.IsList():
		removed := slices.Concat(without(base, ours), without(base, theirs))
		f.Set(&m.Record, without(interleave(theirs, ours), removed))
	default:
		m.conflict(f, ours, theirs, prefer)
	}
}
