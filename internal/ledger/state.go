package ledger

import (
	"fmt"
	"slices"
	"strings"

	"assync/internal/query"
	"assync/internal/shared/fault"
)

// Kind is a type of record, with the ledger's rules for it.
type Kind query.Kind

// The kinds of record.
const (
	Mission       = Kind(query.Mission)
	Handoff       = Kind(query.Handoff)
	Decision      = Kind(query.Decision)
	Authorization = Kind(query.Authorization)
)

// Kinds lists the kinds of record, each after those that it can belong to.
func Kinds() []Kind { return []Kind{Mission, Handoff, Decision, Authorization} }

// KindOf is the prefix of an id.
func KindOf(id string) Kind {
	prefix, _, _ := strings.Cut(id, "_")
	return Kind(prefix)
}

// State is where a record stands.
type State = query.State

// The states of all kinds of record.
const (
	Planned    = query.Planned
	Active     = query.Active
	Blocked    = query.Blocked
	Completed  = query.Completed
	Cancelled  = query.Cancelled
	Pending    = query.Pending
	Accepted   = query.Accepted
	Rejected   = query.Rejected
	Resolved   = query.Resolved
	Superseded = query.Superseded
	Requested  = query.Requested
	Granted    = query.Granted
	Denied     = query.Denied
	Expired    = query.Expired
)

// States lists a kind's states in the order of its lists, the open ones first.
func (k Kind) States() []State { return query.Kind(k).States() }

// Initial is the state of a new record.
func (k Kind) Initial() State {
	switch k {
	case Mission:
		return Planned
	case Authorization:
		return Requested
	default:
		return Pending
	}
}

// moves is never changed.
var moves = map[Kind]map[State][]State{
	Mission: {
		Planned:   {Active, Blocked, Completed, Cancelled},
		Active:    {Completed, Blocked, Planned, Cancelled},
		Blocked:   {Active, Planned, Cancelled},
		Completed: {Planned, Active},
		Cancelled: {Planned, Active},
	},
	Handoff:       {Pending: {Accepted, Rejected}, Accepted: {Completed}},
	Decision:      {Pending: {Resolved, Superseded}, Resolved: {Superseded}},
	Authorization: {Requested: {Granted, Denied, Expired}},
}

// Next lists the states that a record can move to.
func (k Kind) Next(from State) []State { return slices.Clone(moves[k][from]) }

// ParseState reads one of the kind's states, in any letter case.
func (k Kind) ParseState(text string) (State, error) {
	state := query.Kind(k).State(text)
	if state == "" {
		return "", fault.New(Invalid, "%q is no %s state; the states are %s", Brief(text), k, Join(k.States()))
	}
	return state, nil
}

// Move puts the record in another state, if the rules allow it.
func (r *Record) Move(to State, note string) error {
	legal := r.Kind.Next(r.State)
	if slices.Contains(legal, to) {
		r.State, r.Note = to, note
		return nil
	}
	cause := fmt.Sprintf("%s is %s and cannot become %s", r.ID, r.State, to)
	if r.State == to {
		cause = fmt.Sprintf("%s is already %s", r.ID, to)
	}
	if len(legal) == 0 {
		return fault.New(IllegalTransition, "%s; %s is final", cause, r.State)
	}
	return fault.New(IllegalTransition, "%s; it can become: %s", cause, Join(legal))
}

// Action is a step that an agent can only ask a person for.
type Action string

// The actions that need an authorization over MCP.
const (
	Complete Action = "complete"
	Cancel   Action = "cancel"
	Resolve  Action = "resolve"
)

// Effect is the kind of record that the action applies to, and the state that
// it leads to.
func (a Action) Effect() (Kind, State, error) {
	switch a {
	case Complete:
		return Mission, Completed, nil
	case Cancel:
		return Mission, Cancelled, nil
	case Resolve:
		return Decision, Resolved, nil
	default:
		return "", "", fault.New(Invalid, "%q is no action; the actions are complete, cancel, resolve", Brief(string(a)))
	}
}

// Guard returns the action that must be authorized for an agent to move a
// record of this kind to a state, if there is one.
func (k Kind) Guard(to State) (Action, bool) {
	for _, action := range []Action{Complete, Cancel, Resolve} {
		if kind, state, _ := action.Effect(); kind == k && state == to {
			return action, true
		}
	}
	return "", false
}

// Join lists names for a message.
func Join[S ~string](names []S) string {
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = string(name)
	}
	return strings.Join(words, ", ")
}
