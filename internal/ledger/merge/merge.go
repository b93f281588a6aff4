// Package merge brings two copies of a record together. It reads no database, and
// no clock decides between two people.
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
	Blanked ledger.Value
	// Lost holds our text that a redaction blanked without having seen it.
	Lost []Lost
	// Astray holds the fields in which a source's value was passed over for one that [Statement.IsAstray].
	Astray []Conflict
	// winners holds, by field, the side that won a conflict over it.
	winners map[string]Side
}

// startFrom is the result of a merge that has yet to take anything from the other side.
func startFrom(ours Copy) Result { return Result{Copy: ours.clone(), winners: map[string]Side{}} }

// Copies merges two copies that both carry their history. Conflicts go to the
// preferred side, if there is one.
func Copies(ours, theirs Copy, prefer Side) Result {
	a, b := newBranch(ours, theirs), newBranch(theirs, ours)
	a.takeRedactions(b)
	b.takeRedactions(a)
	news := slices.DeleteFunc(slices.Clone(b.History), func(e ledger.Event) bool { return !b.unseen[e.ID] })
	m := startFrom(Copy{Record: a.Record, History: slices.Concat(a.History, news)})
	for _, f := range ours.Kind.Fields() {
		m.mergeField(f, a, b, prefer)
	}
	m.Blanked = m.removedText(a, b)
	for _, edited := range m.addComments(b.Comments) {
		m.commentConflict(edited, prefer)
	}
	for _, comment := range m.ClosePlaces(Redactions(m.History), m.History) {
		m.Blanked = append(m.Blanked, comment.Text)
	}
	m.noteRewrites(&ours.Record, a, b)
	m.Choices = append(m.Choices, m.unloggedComments(&a.Record)...)
	m.Revisions = mergeRevisions(a.Revisions, b.Revisions)
	m.mergeTimes(&a.Record, &b.Record)
	return m
}

// mergeField settles one field. m starts with our value, so a case that keeps it is empty.
func (m *Result) mergeField(f ledger.Field, a, b *branch, prefer Side) {
	ours, theirs := f.Get(&a.Record), f.Get(&b.Record)
	switch {
	case slices.Equal(ours, theirs):
	case a.missed[f.Name] && b.missed[f.Name]:
		f.Set(&m.Record, ledger.Value{ledger.Redacted})
	case a.missed[f.Name]: // The side that redacted a field wins it.
		f.Set(&m.Record, theirs)
	case b.missed[f.Name]:
	case f.IsList():
		m.mergeList(f, a, b, prefer)
	default:
		m.mergeValue(f, a, b, prefer)
	}
	m.noteImported(f, a.timeline(f), b.timeline(f))
}

// noteImported logs the merged value as the tracker's, if both sides only imported and
// the later one lost. The next import starts from the last value in the history.
func (m *Result) noteImported(f ledger.Field, ours, theirs timeline) {
	side := laterImport(ours, theirs)
	if side == Neither {
		return
	}
	if side == Theirs {
		ours = theirs
	}
	m.Choices = slices.DeleteFunc(m.Choices, func(c ledger.Change) bool { return c.Field == f.Name })
	if merged := f.Get(&m.Record); !slices.Equal(merged, ours.value) {
		m.Choices = append(m.Choices, ledger.Change{Field: f.Name, Before: ours.value, After: merged, FromSource: true})
	}
}

func (m *Result) mergeValue(f ledger.Field, a, b *branch, prefer Side) {
	ours, theirs := a.timeline(f), b.timeline(f)
	oursChanged, theirsChanged := whoChanged(ours, theirs)
	// A value that no event accounts for was typed into a file.
	neitherChanged := !oursChanged && !theirsChanged
	oursTyped := !m.hasLogged(f.Name, ours.value)
	theirsTyped := neitherChanged || !m.hasLogged(f.Name, theirs.value)
	switch side := m.sideToFollow(f); {
	case side != Neither:
		m.choose(f, ours.value, theirs.value, side)
	case oursChanged && theirsChanged && m.followSource(f, ours, theirs):
	case oursChanged && theirsChanged, oursChanged && theirsTyped, oursTyped && theirsChanged:
		m.conflict(f, ours.value, theirs.value, prefer)
	case theirsTyped:
		m.choose(f, ours.value, theirs.value, Theirs)
	case theirsChanged:
		f.Set(&m.Record, theirs.value)
	}
}

// followSource settles a field that both sides changed, if the tracker can. One that
// closes an item wins unless the other side has reopened it. Between two sides that only
// imported, the later version wins; if that is wrong, the next import mends it.
func (m *Result) followSource(f ledger.Field, ours, theirs timeline) bool {
	var side Side
	switch {
	case f.Name == stateField && ours.closes(theirs):
		side = Ours
	case f.Name == stateField && theirs.closes(ours):
		side = Theirs
	default:
		side = laterImport(ours, theirs)
	}
	if side == Neither {
		return false
	}
	m.winners[f.Name] = side
	m.choose(f, ours.value, theirs.value, side)
	m.Choices[len(m.Choices)-1].FromSource = true
	return true
}

// hasLogged reports whether the history shows that a field ever had this value.
func (m *Result) hasLogged(name string, value ledger.Value) bool {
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

// sideToFollow returns the side that won a conflict over the field which f explains,
// if any. f goes with it, or one side's outcome could stand beside the other's reasons.
func (m *Result) sideToFollow(f ledger.Field) Side {
	switch f.Name {
	case "note", "superseded_by":
		return m.winners[stateField]
	case "rationale":
		return m.winners["outcome"]
	}
	return Neither
}

// conflict notes that both sides changed a field, and takes the preferred side's value.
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
	m.winners[f.Name] = cmp.Or(prefer, Ours)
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

// SortHistory puts events in the one order that every ledger agrees on.
func SortHistory(events []ledger.Event) { slices.SortFunc(events, compareEvents) }

func compareEvents(a, b ledger.Event) int {
	return cmp.Or(a.At.Compare(b.At), strings.Compare(a.ID, b.ID))
}
