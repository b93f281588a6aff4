package merge

import (
	"slices"

	"assync/internal/ledger"
)

// mergeList decides each item on its own, as a value that is there or is not.
func (m *Result) mergeList(f ledger.Field, a, b *branch, prefer Side) {
	ours, theirs := a.timeline(f), b.timeline(f)
	// The side that changed the list last decides the order. No clock decides anything else.
	all := interleave(theirs.value, ours.value)
	if ours.endsAfter(theirs) {
		all = interleave(ours.value, theirs.value)
	}
	ourItems, theirItems := ours.byItem(), theirs.byItem()
	// rejected is the list as it would be if each choice had gone the other way.
	var merged, rejected ledger.Value
	for _, item := range all {
		kept, chosen := m.mergeItem(f, ourItems[item], theirItems[item], prefer)
		if kept {
			merged = append(merged, item)
		}
		if kept != chosen {
			rejected = append(rejected, item)
		}
	}
	f.Set(&m.Record, merged)
	switch {
	case len(ours.steps) == 0 && len(theirs.steps) == 0:
		// No event accounts for the difference, so it was typed into the file.
		m.Choices = append(m.Choices, ledger.Change{Field: f.Name, Before: ours.value, After: merged})
	case !slices.Equal(rejected, merged):
		m.Choices = append(m.Choices, ledger.Change{Field: f.Name, Before: rejected, After: merged})
	}
}

// mergeItem reports whether an item stays, and whether that was a choice which no
// event accounts for.
func (m *Result) mergeItem(f ledger.Field, ours, theirs timeline, prefer Side) (kept, chosen bool) {
	inOurs, inTheirs := ours.value != nil, theirs.value != nil
	oursChanged, theirsChanged := whoChanged(ours, theirs)
	switch {
	case inOurs == inTheirs, oursChanged && !theirsChanged:
		return inOurs, false
	case !oursChanged:
		return inTheirs, !theirsChanged
	}
	if side := laterImport(ours, theirs); side != Neither {
		prefer = side
	} else {
		m.Conflicts = append(m.Conflicts, Conflict{ID: m.ID, Field: f.Name, Item: true, Ours: ours.value, Theirs: theirs.value, Kept: prefer})
	}
	if prefer == Theirs {
		return inTheirs, true
	}
	return inOurs, prefer == Ours
}

// byItem splits a list's timeline into one for each item, whose value is the item or nothing.
func (t timeline) byItem() map[string]timeline {
	timelines := map[string]timeline{}
	for _, item := range t.value {
		timelines[item] = timeline{value: ledger.Value{item}}
	}
	note := func(item string, s step) {
		timelines[item] = timeline{timelines[item].value, append(timelines[item].steps, s)}
	}
	for _, s := range t.steps {
		for _, item := range without(s.after, s.before) {
			note(item, step{after: ledger.Value{item}, imported: s.imported, event: s.event})
		}
		for _, item := range without(s.before, s.after) {
			note(item, step{before: ledger.Value{item}, imported: s.imported, event: s.event})
		}
	}
	return timelines
}

// endsAfter reports whether t's last step is later than the other's.
func (t timeline) endsAfter(other timeline) bool {
	if len(t.steps) == 0 || len(other.steps) == 0 {
		return len(t.steps) > 0
	}
	return compareEvents(*t.steps[len(t.steps)-1].event, *other.steps[len(other.steps)-1].event) > 0
}

// interleave adds to a list the items that only another has, each behind the item
// that it follows there.
func interleave(list, other ledger.Value) ledger.Value {
	inList := setOf(list)
	followers := map[string]ledger.Value{}
	anchor := "" // No item is empty, so this stands for the start.
	for _, item := range other {
		if inList[item] {
			anchor = item
		} else {
			followers[anchor] = append(followers[anchor], item)
		}
	}
	woven := followers[""]
	for _, item := range list {
		woven = append(append(woven, item), followers[item]...)
		delete(followers, item)
	}
	return woven
}

func without(list, removed ledger.Value) ledger.Value {
	gone := setOf(removed)
	return slices.DeleteFunc(slices.Clone(list), func(item string) bool { return gone[item] })
}

func setOf(items []string) map[string]bool {
	set := make(map[string]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}
