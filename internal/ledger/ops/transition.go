package ops

import (
	"context"

	"assync/internal/ledger"
	"assync/internal/shared/fault"
)

// Transition moves a mission or a handoff to another state.
type Transition struct {
	ID    string `json:"id"`
	State string `json:"state"`
	Note  string `json:"note,omitempty" jsonschema:"Why"`
}

// Transition applies a legal move that is the actor's to make.
func (s Service) Transition(ctx context.Context, kind ledger.Kind, in Transition) (Written, error) {
	to, err := kind.ParseState(in.State)
	if err != nil {
		return Written{}, err
	}
	return s.change(ctx, named(kind, in.ID), "transition", moveTo(to, in.Note))
}

// ReopenMission moves a completed or cancelled mission back to planned.
func (s Service) ReopenMission(ctx context.Context, name, note string) (Written, error) {
	return s.change(ctx, named(ledger.Mission, name), "transition", func(w *Write, r *ledger.Record) error {
		if r.State.Open() {
			return fault.New(ledger.IllegalTransition, "%s is %s, so it is already open", r.ID, r.State)
		}
		return moveTo(ledger.Planned, note)(w, r)
	})
}

// moveTo moves a record, unless that is a person's call and the actor is an agent.
func moveTo(to ledger.State, note string) editor {
	return func(w *Write, r *ledger.Record) error {
		from := r.State
		if err := r.Move(to, note); err != nil {
			return err
		}
		switch action, guarded := r.Kind.Guard(to); {
		case to == ledger.Accepted:
			return w.refuseCancelled(r.MissionID)
		case !w.byAgent():
		case to == ledger.Granted, to == ledger.Denied:
			return fault.New(ledger.NeedsPerson, "only the command line can grant or deny a request")
		case !from.Open():
			return fault.New(ledger.NeedsPerson, "only a person can reopen a %s; %s is still %s", r.Kind, r.ID, from).
				WithHint("Create a mission for new work, or ask the user to run `assync mission reopen %s`.", r.ID)
		case guarded:
			return fault.New(ledger.NeedsPerson, "only a person can %s a %s; %s was not changed", action, r.Kind, r.ID).
				WithHint("Ask for it: call assync_authorization_request with the action %s.", action)
		}
		return nil
	}
}
