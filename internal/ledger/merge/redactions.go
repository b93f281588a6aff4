package merge

import (
	"slices"

	"assync/internal/ledger"
)

// takeRedactions blanks in b what the other copy has redacted, and returns the
// text that it removed. Whatever b wrote to such a field before it heard of the
// redaction goes too, since an edit of a secret most likely still holds it.
func (b *branch) takeRedactions(other *branch) (removed []ledger.Value) {
	blank := func(value *ledger.Value) {
		if text := *value; value.Redact() {
			removed = append(removed, text)
		}
	}
	b.matchBlanks(other.History, blank)
	for _, event := range other.History {
		if event.Action != ledger.Redaction || !other.unseen[event.ID] {
			continue
		}
		for _, redaction := range event.Changes {
			for own, change := range changesOf(b.History, redaction.Field) {
				if b.unseen[own.ID] {
					blank(&change.Before)
					blank(&change.After)
				}
			}
			// Format 1 passed on a redaction's revision, but not its event.
			value, err := b.Text(redaction.Field)
			if err != nil || slices.Contains(b.Revisions, redaction.Revision) {
				continue
			}
			b.missed[redaction.Field] = true
			// A value that the other copy kept through its redaction is no secret.
			if kept, _ := other.Text(redaction.Field); !slices.Equal(value, kept) || b.redacts(redaction.Field) {
				blank(&value)
				b.SetText(redaction.Field, value)
			}
		}
	}
	return removed
}

// redacts reports whether b holds a redaction of this field that the other copy lacks.
func (b *branch) redacts(name string) bool {
	for event := range changesOf(b.History, name) {
		if event.Action == ledger.Redaction && b.unseen[event.ID] {
			return true
		}
	}
	return false
}

// matchBlanks blanks each value of an event that is blank in the other copy of that event.
func (b *branch) matchBlanks(others []ledger.Event, blank func(*ledger.Value)) {
	byID := make(map[string][]ledger.Change, len(others))
	for _, event := range others {
		byID[event.ID] = event.Changes
	}
	for _, event := range b.History {
		theirs := byID[event.ID]
		for i := range min(len(event.Changes), len(theirs)) {
			if theirs[i].Before.IsRedacted() {
				blank(&event.Changes[i].Before)
			}
			if theirs[i].After.IsRedacted() {
				blank(&event.Changes[i].After)
			}
		}
	}
}

// Redactions lists the fields of a record that its history has redacted.
func Redactions(history []ledger.Event) (names []string) {
	for _, event := range history {
		if event.Action == ledger.Redaction {
			for _, change := range event.Changes {
				names = append(names, change.Field)
			}
		}
	}
	return names
}
