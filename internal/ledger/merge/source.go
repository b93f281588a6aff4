package merge

import (
	"slices"

	"assync/internal/ledger"
)

// Statement is what a source with no history now says of a record.
type Statement struct {
	ledger.Record
	// Fill is nil if the source speaks of every field.
	Fill Fill
	// FromTracker is set if the source is another tracker, and not a line that someone
	// wrote for the ledger. A tracker never saw what a person typed to create the record.
	FromTracker bool
}

// Fill completes what a source says now with what it said last, wherever it is now silent.
type Fill func(now, last *ledger.Record)

// Source merges a statement into our copy. The source's changes are those since it
// was last imported. It never sets a field that was redacted.
//
// The caller logs imported as an import, ahead of the result's choices, and the next
// merge starts from those values.
func Source(ours Copy, theirs Statement, prefer Side) (m Result, imported []ledger.Change) {
	m.Copy = ours.clone()
	SortHistory(m.History)
	redacted := Redactions(m.History)
	if slices.Contains(redacted, "acceptance_criteria") {
		// A criterion that the source ticks off would come back by its text.
		redacted = append(redacted, "criteria_met")
	}
	fields := ours.Kind.Fields()
	var last ledger.Record
	for _, f := range fields {
		f.Set(&last, m.lastImported(f, theirs.FromTracker))
	}
	if theirs.Fill != nil {
		theirs.Fill(&theirs.Record, &last)
	}
	for _, f := range fields {
		base, now := f.Get(&last), f.Get(&theirs.Record)
		if slices.Contains(redacted, f.Name) || slices.Equal(base, now) {
			continue
		}
		imported = append(imported, ledger.Change{Field: f.Name, Before: base, After: now, FromSource: true})
		m.threeWay(f, base, f.Get(&ours.Record), now, prefer)
	}
	m.Comments = mergeComments(m.Comments, theirs.Comments)
	m.ClosePlaces(redacted, m.History)
	return m, append(imported, m.unloggedComments(&ours.Record)...)
}

// lastImported is the value that the source last gave a field. If it never gave one,
// it is the value that the record started with, as far as the source can know it.
func (m *Result) lastImported(f ledger.Field, fromTracker bool) ledger.Value {
	knowsTypedValue := !fromTracker || f.Name == stateField
	value, first := f.Get(&m.Record), true
	for event, change := range changesOf(m.History, f.Name) {
		typedFirst := event.Action == ledger.Creation && knowsTypedValue
		importedFirst := event.Action == ledger.Import && event == &m.History[0]
		switch {
		case change.FromSource, first && (typedFirst || importedFirst):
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
