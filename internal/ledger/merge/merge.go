// Package merge brings two copies of a record together. It reads no clock and
// no database.
//
// A record's history is a set of events that only grows. For each field, and for
// each item of a list, the copy that holds changes which the other has not seen
// wins. If both do, and their values differ, that is a conflict. Settling it is
// one more event, so the result wins wherever it goes next.
package merge

import (
	"cmp"
	"slices"
	"strings"

	"assync/internal/ledger"
)

const stateField = "state"

// Side is one of the two copies.
type Side string

// Ours is the ledger's copy, and Theirs is the one that comes in.
const (
	Neither Side = ""
	Ours    Side = "ours"
	Theirs  Side = "theirs"
)

// Copy is a record as one ledger has it, with the events that led there.
type Copy struct {
	ledger.Record
	History []ledger.Event
}

// Conflict is one field that two copies changed to different values.
type Conflict struct {
	ID    string `json:"id"`
	Field string `json:"field"`
	// Item is set if the field is a list. One value is then an item, and the other is empty.
	Item   bool         `json:"item,omitempty"`
	Ours   ledger.Value `json:"ours"`
	Theirs ledger.Value `json:"theirs"`
	// Kept is Neither until a person has chosen.
	Kept Side `json:"kept,omitempty"`
}

// Result is a merged copy. A field whose conflict is open keeps our value.
type Result struct {
	Copy
	Conflicts []Conflict
	// Choices are the values that no event in the history accounts for, such as
	// the winner of a conflict. The caller logs them as one event.
	Choices []ledger.Change
	// Blanked holds the text that redactions removed from either copy.
	Blanked []ledger.Value
	// stateFrom is the side that won a conflict over the state.
	stateFrom Side
}

// Copies merges two copies that both carry their history. Conflicts go to the
// preferred side, if there is one.
func Copies(ours, theirs Copy, prefer Side) Result {
	a, b := newBranch(ours, theirs), newBranch(theirs, ours)
	a.takeRedactions(b)
	b.takeRedactions(a)
	m := &Result{Copy: Copy{Record: a.Clone(), History: slices.Concat(a.History, b.unseenEvents())}}
	m.Blanked = slices.Concat(a.blanked, b.blanked)
	SortHistory(m.History)
	for _, f := range ours.Kind.Fields() {
		m.mergeField(f, a, b, prefer)
	}
	m.Comments = mergeComments(a.Comments, b.Comments)
	m.Choices = append(m.Choices, m.untoldComments(&a.Record)...)
	m.Revisions = mergeRevisions(a.Revisions, b.Revisions)
	m.mergeTimes(&a.Record, &b.Record)
	return *m
}

func (m *Result) mergeField(f ledger.Field, a, b *branch, prefer Side) {
	ours, theirs := f.Get(&a.Record), f.Get(&b.Record)
	switch {
	case slices.Equal(ours, theirs):
	case a.missed[f.Name] && b.missed[f.Name]:
		f.Set(&m.Record, ledger.Value{ledger.Redacted})
	case a.missed[f.Name]:
		f.Set(&m.Record, theirs)
	case b.missed[f.Name]:
	case f.IsList():
		m.mergeList(f, a, b, prefer)
	default:
		m.mergeValue(f, a, b, prefer)
	}
}

func (m *Result) mergeValue(f ledger.Field, a, b *branch, prefer Side) {
	ours, theirs := a.line(f), b.line(f)
	oursChanged, theirsChanged := ours.changedSince(theirs), theirs.changedSince(ours)
	// A value that no event tells of was typed into the file.
	theirsTyped := !m.tellsOf(f.Name, theirs.value) || !oursChanged && !theirsChanged
	oursChanged = oursChanged || theirsChanged && !m.tellsOf(f.Name, ours.value)
	switch side := m.sideOfNote(f); {
	case side != Neither:
		m.choose(f, ours.value, theirs.value, side)
	case oursChanged && (theirsChanged || theirsTyped):
		m.conflict(f, ours.value, theirs.value, prefer)
	case theirsTyped:
		m.choose(f, ours.value, theirs.value, Theirs)
	case theirsChanged:
		f.Set(&m.Record, theirs.value)
	}
}

// tellsOf reports whether the history shows that a field ever had this value.
func (m *Result) tellsOf(name string, value ledger.Value) bool {
	if len(value) == 0 || value.IsRedacted() {
		return true
	}
	for _, change := range changesOf(m.History, name) {
		if slices.Equal(change.Before, value) || slices.Equal(change.After, value) {
			return true
		}
	}
	return false
}

// sideOfNote makes a note follow a state that had to be chosen, since the note
// says why the record is in that state.
func (m *Result) sideOfNote(f ledger.Field) Side {
	if f.Name != "note" {
		return Neither
	}
	return m.stateFrom
}

func (m *Result) conflict(f ledger.Field, ours, theirs ledger.Value, prefer Side) {
	// A request expires by itself, so a person's answer to it is no conflict.
	expired := ledger.Value{string(ledger.Expired)}
	switch {
	case f.Name == stateField && slices.Equal(ours, expired):
		prefer = Theirs
	case f.Name == stateField && slices.Equal(theirs, expired):
		prefer = Ours
	default:
		m.Conflicts = append(m.Conflicts, Conflict{ID: m.ID, Field: f.Name, Ours: ours, Theirs: theirs, Kept: prefer})
	}
	if f.Name == stateField {
		m.stateFrom = cmp.Or(prefer, Ours)
	}
	if prefer != Neither {
		m.choose(f, ours, theirs, prefer)
	}
}

// choose takes one side's value, and notes the other's as the one that it replaced.
func (m *Result) choose(f ledger.Field, ours, theirs ledger.Value, side Side) {
	change := ledger.Change{Field: f.Name, Before: ours, After: theirs}
	if side == Ours {
		change.Before, change.After = theirs, ours
	}
	f.Set(&m.Record, change.After)
	m.Choices = append(m.Choices, change)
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

// mergeComments is the union of two sets of comments, oldest first.
func mergeComments(ours, theirs []ledger.Comment) []ledger.Comment {
	merged := slices.Clone(ours)
	index := make(map[string]int, len(ours))
	for i, comment := range ours {
		index[comment.ID] = i
	}
	for _, comment := range theirs {
		i, known := index[comment.ID]
		if !known {
			index[comment.ID] = len(merged)
			merged = append(merged, comment)
			continue
		}
		// Two imports of one comment that had no date each gave it their own.
		merged[i].At = earliest(merged[i].At, comment.At)
		if comment.Text == ledger.Redacted {
			merged[i].Text = ledger.Redacted
		}
	}
	slices.SortFunc(merged, func(a, b ledger.Comment) int { return cmp.Or(a.At.Compare(b.At), strings.Compare(a.ID, b.ID)) })
	return merged
}

// untoldComments lists, as changes, the comments that are new to us and that no
// event tells of.
func (m *Result) untoldComments(ours *ledger.Record) (changes []ledger.Change) {
	told := map[string]bool{}
	for _, comment := range ours.Comments {
		told[comment.ID] = true
	}
	for _, event := range m.History {
		for _, change := range event.Changes {
			told[change.Field] = true
		}
	}
	for _, comment := range m.Comments {
		if !told[comment.ID] {
			changes = append(changes, ledger.Change{Field: comment.ID})
		}
	}
	return changes
}

// SortHistory puts events in the one order that every ledger agrees on.
func SortHistory(events []ledger.Event) { slices.SortFunc(events, compareEvents) }

func compareEvents(a, b ledger.Event) int {
	return cmp.Or(a.At.Compare(b.At), strings.Compare(a.ID, b.ID))
}
