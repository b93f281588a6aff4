package merge

import (
	"iter"
	"slices"

	"assync/internal/ledger"
)

// branch is one of the two copies in a merge, with what the other copy lacks of it.
type branch struct {
	Copy
	// unseen holds the ids of the events that the other copy lacks.
	unseen map[string]bool
	// missed holds the fields that the other copy redacted without this one knowing.
	missed map[string]bool
	// rewrote holds those of them to which someone wrote meanwhile.
	rewrote map[string]bool
	// blanked holds, by field, the text that the other copy's redactions removed from this one.
	blanked map[string][]string
}

func newBranch(own, other Copy) *branch {
	b := &branch{Copy: own.clone(), unseen: map[string]bool{}, missed: map[string]bool{}, rewrote: map[string]bool{}, blanked: map[string][]string{}}
	b.History = slices.CompactFunc(b.History, func(x, y ledger.Event) bool { return x.ID == y.ID })
	for _, event := range b.History {
		b.unseen[event.ID] = true
	}
	for _, event := range other.History {
		delete(b.unseen, event.ID)
	}
	return b
}

// clone also sorts the history.
func (c Copy) clone() Copy {
	c.Record, c.History = c.Clone(), slices.Clone(c.History)
	for i := range c.History {
		c.History[i].Changes = slices.Clone(c.History[i].Changes)
	}
	SortHistory(c.History)
	return c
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

// timeline is a value in one copy, with the steps to it that the other has not seen.
type timeline struct {
	value ledger.Value
	steps []step
}

// timeline returns the timeline of one field, without the changes that a redaction has blanked.
func (b *branch) timeline(f ledger.Field) timeline {
	t := timeline{value: f.Get(&b.Record)}
	if t.value.IsRedacted() {
		return t
	}
	for event, change := range changesOf(b.History, f.Name) {
		if b.unseen[event.ID] && event.Action != ledger.Redaction && !change.After.IsRedacted() {
			t.steps = append(t.steps, step{change.Before, change.After, event.Action == ledger.Import || change.FromSource, event})
		}
	}
	return t
}

// whoChanged reports which of two timelines hold a change that the other has not
// seen. If each has moved on from the other's value, nothing says which came last.
func whoChanged(ours, theirs timeline) (oursChanged, theirsChanged bool) {
	oursChanged, theirsChanged = ours.changedSince(theirs), theirs.changedSince(ours)
	if oursChanged || theirsChanged {
		return oursChanged, theirsChanged
	}
	bothMoved := len(ours.steps) > 0 && len(theirs.steps) > 0
	return bothMoved, bothMoved
}

// changedSince reports whether t holds a change that the other timeline has not seen.
//
// Each ledger logs its own event for what it imports, so one change can have
// two ids. It counts as seen if the other timeline has moved on from that very value.
func (t timeline) changedSince(other timeline) bool {
	if len(t.steps) == 0 {
		return false
	}
	// A value that was withheld is taken to be the one that t imported from its author.
	onlyImported := t.onlyImported()
	movedOn := slices.ContainsFunc(other.steps, func(s step) bool { return slices.Equal(s.before, t.value) || onlyImported && s.before.IsRedacted() })
	return !movedOn || !t.copiedBy(other)
}

// copiedBy reports whether the other timeline can hold t's changes under other event
// ids. It can if t only imported them, or if it has imported the last value that was
// written in t. That value may have been written several times, so the counts must match.
func (t timeline) copiedBy(other timeline) bool {
	for _, last := range slices.Backward(t.steps) {
		if !last.imported {
			return other.count(last.after, true) >= t.count(last.after, false)
		}
	}
	return true
}

// isTracked reports whether a step came from a tracker, and not from a line that someone wrote.
func (t timeline) isTracked() bool {
	return slices.ContainsFunc(t.steps, func(s step) bool {
		_, hasOrigin := s.event.Origin()
		return hasOrigin || s.imported && s.event.Action == ledger.Merge
	})
}

// onlyImported reports whether each of the steps was copied from a source.
func (t timeline) onlyImported() bool {
	return !slices.ContainsFunc(t.steps, func(s step) bool { return !s.imported })
}

// laterImport returns the side that imported last, if neither did anything else.
func laterImport(ours, theirs timeline) Side {
	switch {
	case len(ours.steps) == 0 || len(theirs.steps) == 0, !ours.onlyImported() || !theirs.onlyImported() || !ours.isTracked() && !theirs.isTracked():
		return Neither
	case ours.endsAfter(theirs):
		return Ours
	}
	return Theirs
}

// closes reports whether a tracker has closed t, while the other state was open all along.
func (t timeline) closes(other timeline) bool {
	isClosed := func(v ledger.Value) bool { return len(v) > 0 && !ledger.State(v[0]).Open() }
	return isClosed(t.value) && t.steps[len(t.steps)-1].imported && t.isTracked() && !isClosed(other.value) &&
		!slices.ContainsFunc(other.steps, func(s step) bool { return isClosed(s.before) })
}

// count is the number of steps that imported this value, or of those that wrote it.
func (t timeline) count(value ledger.Value, imported bool) (count int) {
	for _, s := range t.steps {
		if s.imported == imported && slices.Equal(s.after, value) {
			count++
		}
	}
	return count
}
