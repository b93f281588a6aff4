package merge

import (
	"slices"

	"assync/internal/ledger"
)

// mergeList decides each item on its own, so a list has no conflicts. If one copy
// added an item that the other both added and removed, the item stays.
func (m *Result) mergeList(f ledger.Field, a, b *branch) {
	ours, theirs := a.line(f), b.line(f)
	ourItems, theirItems := ours.byItem(), theirs.byItem()
	// With no event to account for a difference, it was typed into the file.
	typed := len(ours.steps) == 0 && len(theirs.steps) == 0
	keep := func(item string) bool {
		x, y := ourItems[item], theirItems[item]
		oursChanged, theirsChanged := x.changedSince(y), y.changedSince(x)
		switch {
		case slices.Equal(x.value, y.value), oursChanged && theirsChanged:
			return true
		case oursChanged:
			return x.value != nil
		}
		typed = typed || !theirsChanged
		return y.value != nil
	}
	// The order of the items is all that the time of a change ever decides.
	merged := weave(theirs.value, ours.value)
	if ours.endsAfter(theirs) {
		merged = weave(ours.value, theirs.value)
	}
	merged = slices.DeleteFunc(merged, func(item string) bool { return !keep(item) })
	f.Set(&m.Record, merged)
	if typed {
		m.Choices = append(m.Choices, ledger.Change{Field: f.Name, Before: ours.value, After: merged})
	}
}

// byItem splits a list's line into one for each item, whose value is the item or nothing.
func (l line) byItem() map[string]line {
	lines := map[string]line{}
	for _, item := range l.value {
		lines[item] = line{value: ledger.Value{item}}
	}
	note := func(item string, s step) { lines[item] = line{lines[item].value, append(lines[item].steps, s)} }
	for _, s := range l.steps {
		for _, item := range without(s.after, s.before) {
			note(item, step{after: ledger.Value{item}, imported: s.imported})
		}
		for _, item := range without(s.before, s.after) {
			note(item, step{before: ledger.Value{item}, imported: s.imported})
		}
	}
	return lines
}

func (l line) endsAfter(other line) bool {
	if len(l.steps) == 0 || len(other.steps) == 0 {
		return len(l.steps) > 0
	}
	return compareEvents(*l.steps[len(l.steps)-1].event, *other.steps[len(other.steps)-1].event) > 0
}

// weave adds to a list the items that only another has, each behind the item
// that it follows there.
func weave(list, other ledger.Value) ledger.Value {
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
