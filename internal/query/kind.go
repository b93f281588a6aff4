// Package query is the language in which a backlog is asked: the typed query, its
// parser and printer, what each filter means, and the results. The agent and the
// ledger both import it, so that they mean the same by each word.
package query

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"assync/internal/shared/fault"
	"assync/internal/shared/secret"
	"assync/internal/shared/termtext"
)

// Invalid is the code of a query, or of any other input to the ledger, that cannot be used.
const Invalid fault.Code = "INVALID_INPUT"

// Kind is a type of record, and the prefix of its ids.
type Kind string

// The kinds of record.
const (
	Mission       Kind = "mission"
	Handoff       Kind = "handoff"
	Decision      Kind = "decision"
	Authorization Kind = "authorization"
)

// Kinds lists the kinds that the read tools give.
func Kinds() []Kind { return []Kind{Mission, Handoff, Decision} }

// KindOf returns the kind that an id starts with, or "" if it is no record's id.
func KindOf(id string) Kind {
	prefix, suffix, _ := strings.Cut(strings.ToLower(id), "_")
	if suffix == "" || strings.ContainsAny(suffix, " \t\n") || Kind(prefix).States() == nil {
		return ""
	}
	return Kind(prefix)
}

// State is where a record stands.
type State string

// The states of all kinds of record.
const (
	Planned    State = "planned"
	Active     State = "active"
	Blocked    State = "blocked"
	Completed  State = "completed"
	Cancelled  State = "cancelled"
	Pending    State = "pending"
	Accepted   State = "accepted"
	Rejected   State = "rejected"
	Resolved   State = "resolved"
	Superseded State = "superseded"
	Requested  State = "requested"
	Granted    State = "granted"
	Denied     State = "denied"
	Expired    State = "expired"
)

// Open reports whether a record in this state still needs work or an answer.
func (s State) Open() bool {
	return slices.Contains([]State{Planned, Active, Blocked, Pending, Accepted, Requested}, s)
}

// States lists a kind's states in the order of its lists, the open ones first.
func (k Kind) States() []State {
	switch k {
	case Mission:
		return []State{Active, Blocked, Planned, Completed, Cancelled}
	case Handoff:
		return []State{Pending, Accepted, Completed, Rejected}
	case Decision:
		return []State{Pending, Resolved, Superseded}
	case Authorization:
		return []State{Requested, Granted, Denied, Expired}
	default:
		return nil
	}
}

// State returns the state of this kind that a word stands for, as "done" does for
// completed, or "" if it stands for none.
func (k Kind) State(word string) State {
	word = strings.NewReplacer("_", " ", "-", " ").Replace(strings.ToLower(strings.TrimSpace(word)))
	meant := []State{State(word)}
	switch word {
	case "done", "complete", "finished", "completed":
		meant = []State{Completed, Resolved}
	case "in progress", "doing", "started":
		meant = []State{Active, Accepted}
	case "todo", "to do", "proposed":
		meant = []State{Planned, Pending}
	case "canceled":
		meant = []State{Cancelled}
	case "accepted", "decided":
		meant = []State{Accepted, Resolved}
	}
	for _, state := range meant {
		if slices.Contains(k.States(), state) {
			return state
		}
	}
	return ""
}

// Priority runs from 0, the most urgent, to 4.
type Priority int

// The priorities. A mission that has none is ordered as Medium.
const (
	Critical Priority = iota
	High
	Medium
	Low
	Backlog
)

func priorityNames() []string { return []string{"critical", "high", "medium", "low", "backlog"} }

// ParsePriority reads "1", "P1" or "high", in any letter case.
func ParsePriority(text string) (Priority, error) {
	word := strings.ToLower(strings.TrimSpace(text))
	if at := slices.Index(priorityNames(), word); at >= 0 {
		return Priority(at), nil
	}
	number, err := strconv.Atoi(strings.TrimPrefix(word, "p"))
	if err != nil || number < int(Critical) || number > int(Backlog) {
		return 0, fault.New(Invalid, "%q is no priority; use 0 (most urgent) to 4, or %s", Brief(text), Join(priorityNames(), "or"))
	}
	return Priority(number), nil
}

// String is the priority's number.
func (p Priority) String() string { return strconv.Itoa(int(p)) }

// Name is the word for a priority, or "" for none.
func (p *Priority) Name() string {
	if p == nil {
		return ""
	}
	return priorityNames()[*p]
}

// UnmarshalJSON takes a number, or any text that [ParsePriority] reads.
func (p *Priority) UnmarshalJSON(data []byte) (err error) {
	var text string
	if json.Unmarshal(data, &text) != nil {
		text = string(data)
	}
	*p, err = ParsePriority(text)
	return err
}

// NameKey is the form in which people's names and labels are compared, so that
// "@Codex" and "codex" are the same.
func NameKey(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.TrimSpace(name), "@"))
}

// Brief is text on one line of at most 120 characters. It hides credentials first,
// because one that has been cut short could no longer be recognised.
func Brief(text string) string { return termtext.Shorten(termtext.Line(secret.Hide(text)), 120) }

// Join writes "planned, active or blocked".
func Join[S ~string](names []S, conjunction string) string {
	var text strings.Builder
	for i, name := range names {
		switch {
		case i == 0:
		case i == len(names)-1:
			text.WriteString(" " + conjunction + " ")
		default:
			text.WriteString(", ")
		}
		text.WriteString(string(name))
	}
	return text.String()
}
