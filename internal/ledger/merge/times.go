package merge

import (
	"cmp"
	"slices"
	"time"

	"assync/internal/ledger"
)

// TakeDates gives a merged record its tracker's dates. They only move forward, and one
// that the tracker does not give stays unknown.
func (m *Result) TakeDates(before, item *ledger.Record) {
	// An earlier release gave an item with no date the time of its import.
	known := func(at time.Time) time.Time {
		isImportTime := slices.ContainsFunc(m.History, func(e ledger.Event) bool {
			_, hasOrigin := e.Origin()
			return e.Action == ledger.Import && !hasOrigin && e.At.Equal(at)
		})
		if isImportTime || ledger.Foreseen(at) {
			return time.Time{}
		}
		return at
	}
	m.CreatedAt = cmp.Or(known(m.CreatedAt), item.CreatedAt)
	m.UpdatedAt = Latest(known(m.UpdatedAt), item.UpdatedAt)
	if m.State != before.State {
		m.ClosedAt = item.ClosedAt
	} else if m.State == item.State && m.closedBySource() {
		m.ClosedAt = Latest(known(m.ClosedAt), item.ClosedAt)
	}
}

// After returns a time for an event of these changes that is no earlier than at, and
// comes after the record's first event and all that changed one of the same fields.
func (c Copy) After(at time.Time, changes []ledger.Change) time.Time {
	for i, event := range c.History {
		related := i == 0 || slices.ContainsFunc(event.Changes, func(old ledger.Change) bool {
			return slices.ContainsFunc(changes, func(change ledger.Change) bool { return change.Field == old.Field })
		})
		if related {
			at = Latest(at, event.At.Add(ledger.Tick))
		}
	}
	return at
}

// mergeTimes gives the same result whichever copy is ours.
func (m *Result) mergeTimes(a, b *ledger.Record) {
	m.CreatedAt = earliest(a.CreatedAt, b.CreatedAt)
	m.UpdatedAt = Latest(a.UpdatedAt, b.UpdatedAt)
	switch {
	case a.State == b.State:
		m.ClosedAt = Latest(a.ClosedAt, b.ClosedAt)
	case m.State == b.State:
		m.ClosedAt = b.ClosedAt
	}
}

// earliest returns the earlier of two times, unless that one is not set.
func earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// Latest returns the later of two times.
func Latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
