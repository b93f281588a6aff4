package merge

import (
	"slices"

	"assync/internal/ledger"
)

// takeRedactions blanks in b what the other copy has redacted.
func (b *branch) takeRedactions(other *branch) {
	b.matchBlanks(other.History)
	for _, event := range other.History {
		if event.Action == ledger.Redaction && other.unseen[event.ID] {
			for _, redaction := range event.Changes {
				b.takeRedaction(redaction, other)
			}
		}
	}
}

// takeRedaction applies one redaction to b. It also blanks whatever b wrote to the field
// before the redaction arrived, since an edit of a secret most likely still holds it.
func (b *branch) takeRedaction(redaction ledger.Change, other *branch) {
	name := redaction.Field
	value, err := b.Text(name)
	if err != nil {
		return // This copy lacks the comment, so it has nothing to blank.
	}
	// A file of format 1 passed on a redaction's revision, but not its event. A copy that
	// has the revision wrote its present value after the redaction, so that value stays.
	heard := slices.Contains(b.Revisions, redaction.Revision)
	for event, change := range changesOf(b.History, name) {
		if !b.unseen[event.ID] {
			continue
		}
		b.blank(name, &change.Before)
		if (!heard || !slices.Equal(change.After, value)) && b.blank(name, &change.After) && event.Action != ledger.Import {
			b.rewrote[name] = true
		}
	}
	if heard {
		return
	}
	b.missed[name] = true
	// A value that the other copy kept through its redaction is no secret.
	if kept, _ := other.Text(name); !slices.Equal(value, kept) || b.redacts(name) {
		b.blank(name, &value)
		b.SetText(name, value)
	}
}

func (b *branch) blank(name string, value *ledger.Value) bool {
	text := *value
	if !value.Redact() {
		return false
	}
	b.blanked[name] = append(b.blanked[name], text...)
	return true
}

// Lost is text that its author can be shown once, since no ledger keeps it.
type Lost struct {
	ID    string       `json:"id"`
	Field string       `json:"field"`
	Text  ledger.Value `json:"text"`
}

// noteRewrites finds our text that was written unaware of a redaction. Another copy
// may be the first to blank it, so that is logged as a choice, which reaches its author.
func (m *Result) noteRewrites(ours *ledger.Record, a, b *branch) {
	for _, f := range ours.Kind.Fields() {
		overruled := a.rewrote[f.Name] || b.rewrote[f.Name]
		if overruled {
			m.Choices = append(m.Choices, ledger.Change{Field: f.Name, After: ledger.Value{ledger.Redacted}})
		}
		for event, change := range changesOf(b.History, f.Name) {
			overruled = overruled || b.unseen[event.ID] && event.Action == ledger.Merge && change.After.IsRedacted()
		}
		if own := f.Get(ours); overruled && len(own) > 0 && len(without(own, a.blanked[f.Name])) == 0 {
			m.Lost = append(m.Lost, Lost{m.ID, f.Name, own})
		}
	}
}

// removedText lists the text that redactions took from either copy. It leaves out
// what was written to those fields again afterwards, such as the harmless items of a list.
func (m *Result) removedText(a, b *branch) (removed []string) {
	var rewritten []string
	for _, blanked := range []map[string][]string{a.blanked, b.blanked} {
		for name, text := range blanked {
			removed = append(removed, text...)
			for _, change := range changesOf(m.History, name) {
				rewritten = append(rewritten, change.After...)
			}
		}
	}
	return without(removed, rewritten)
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
func (b *branch) matchBlanks(others []ledger.Event) {
	byID, redacted := make(map[string][]ledger.Change, len(others)), Redactions(others)
	for _, event := range others {
		byID[event.ID] = event.Changes
	}
	for _, event := range b.History {
		theirs := byID[event.ID]
		for i := range min(len(event.Changes), len(theirs)) {
			if event.Changes[i].Revision == ledger.Unshared && !slices.Contains(redacted, theirs[i].Field) {
				continue // It was only withheld.
			}
			if theirs[i].Before.IsRedacted() {
				b.blank(event.Changes[i].Field, &event.Changes[i].Before)
			}
			if theirs[i].After.IsRedacted() {
				b.blank(event.Changes[i].Field, &event.Changes[i].After)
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
