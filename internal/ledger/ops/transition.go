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
	return s.change(ctx, kind, in.ID, "transition", func(w *Write, r *ledger.Record) error {
		if to == ledger.Accepted {
			if err := w.refuseCancelled(r.MissionID); err != nil {
				return err
			}
		}
		return w.moveIfAllowed(r, to, in.Note)
	})
}

// moveIfAllowed moves a record, unless that is a person's call and the actor is an agent.
func (w *Write) moveIfAllowed(r *ledger.Record, to ledger.State, note string) error {
	from := r.State
	if err := r.Move(to, note); err != nil || !w.byAgent() {
		return err
	}
	if !from.Open() {
		return fault.New(ledger.NeedsPerson, "only a person can reopen a %s; %s is still %s", r.Kind, r.ID, from).
			WithHint("Create a mission for new work, or ask the user to run `assync mission reopen %s`.", r.ID)
	}
	if action, guarded := r.Kind.Guard(to); guarded {
		return fault.New(ledger.NeedsPerson, "only a person can %s a %s; %s was not changed", action, r.Kind, r.ID).
			WithHint("Ask for it: call assync_authorization_request with the action %s.", action)
	}
	return nil
}
