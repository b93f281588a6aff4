package merge

import (
	"iter"
	"slices"
	"time"

	"assync/internal/ledger"
)

// branch is one copy, seen against the other.
type branch struct {
	Copy
	// unseen holds the ids of the events that the other copy lacks.
	unseen map[string]bool
	// missed holds the fields whose redaction this copy had not heard of.
	missed map[string]bool
	// blanked holds the text that the other copy's redactions removed from this one.
	blanked []ledger.Value
}

func newBranch(own, other Copy) *branch {
	b := &branch{Copy: own.clone(), unseen: map[string]bool{}, missed: map[string]bool{}}
	SortHistory(b.History)
	b.History = slices.CompactFunc(b.History, func(x, y ledger.Event) bool { return x.ID == y.ID })
	for _, event := range b.History {
		b.unseen[event.ID] = true
	}
	for _, event := range other.History {
		delete(b.unseen, event.ID)
	}
	return b
}

func (c Copy) clone() Copy {
	c.Record, c.History = c.Clone(), slices.Clone(c.History)
	for i := range c.History {
		c.History[i].Changes = slices.Clone(c.History[i].Changes)
	}
	return c
}

func (b *branch) unseenEvents() []ledger.Event {
	return slices.DeleteFunc(slices.Clone(b.History), func(e ledger.Event) bool { return !b.unseen[e.ID] })
}

// changesOf yields each change of one field, with its event.
func changesOf(history []ledger.Event, name string) iter.Seq2[*ledger.Event, *ledger.Change] {
	return func(yield func(*ledger.Event, *ledger.Change) bool) {
		for i := range history {
			for j := range history[i].Changes {
				if change := &history[i].Changes[j]; change.Field == name && !yield(&history[i], change) {
					return
				}
			}
		}
	}
}

// step is one change of a value.
type step struct {
	before, after ledger.Value
	// imported is set if the change was copied from a tracker or from a file of format 1.
	imported bool
	event    *ledger.Event
}

// line is a value in one copy, with the steps to it that the other has not seen.
type line struct {
	value ledger.Value
	steps []step
}

// line leaves out the changes that a redaction has overruled.
func (b *branch) line(f ledger.Field) line {
	l := line{value: f.Get(&b.Record)}
	if l.value.IsRedacted() {
		return l
	}
	for event, change := range changesOf(b.History, f.Name) {
		if b.unseen[event.ID] && event.Action != ledger.Redaction && !change.After.IsRedacted() {
			l.steps = append(l.steps, step{change.Before, change.After, event.Action == ledger.Import, event})
		}
	}
	return l
}

// changedSince reports whether l holds a change that the other line has not seen.
//
// Each ledger logs its own event for what it imports, so one change can have
// two ids. It counts as seen if the other line has moved on from that very value.
func (l line) changedSince(other line) bool {
	if len(l.steps) == 0 {
		return false
	}
	movedOn := slices.ContainsFunc(other.steps, func(s step) bool { return slices.Equal(s.before, l.value) })
	return !movedOn || !l.copiedBy(other)
}

// copiedBy reports whether all that l did was to import, or else the other line
// imported l's last own value as often as l wrote it.
func (l line) copiedBy(other line) bool {
	for _, last := range slices.Backward(l.steps) {
		if !last.imported {
			return other.count(last.after, true) >= l.count(last.after, false)
		}
	}
	return true
}

func (l line) count(value ledger.Value, imported bool) (count int) {
	for _, s := range l.steps {
		if s.imported == imported && slices.Equal(s.after, value) {
			count++
		}
	}
	return count
}

// earliest passes over a time that is not set.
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
