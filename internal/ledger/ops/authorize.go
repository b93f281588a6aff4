package ops

import (
	"context"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/shared/fault"
)

// Request asks a person for one action on one record.
type Request struct {
	Action    ledger.Action `json:"action" jsonschema:"complete or cancel a mission; resolve a decision"`
	TargetID  string        `json:"target_id"`
	Outcome   string        `json:"outcome,omitempty" jsonschema:"Required to resolve"`
	Rationale string        `json:"rationale,omitempty" jsonschema:"What the person needs in order to judge"`
}

// RequestAuthorization files a request for an action that is legal now. Asking
// again for the same thing returns the open request, or replaces it if the
// rationale is new.
func (s Service) RequestAuthorization(ctx context.Context, in Request) (*ledger.Record, error) {
	request := &ledger.Record{
		Kind: ledger.Authorization, Action: ledger.Action(strings.ToLower(string(in.Action))), TargetID: in.TargetID,
		RequestedBy: s.Actor.Name, Outcome: in.Outcome, Rationale: in.Rationale,
	}
	request.Tidy()
	kind, to, err := request.Action.Effect()
	if err == nil && request.Action == ledger.Resolve {
		err = needOutcome(in.Outcome)
	}
	if err != nil {
		return nil, err
	}
	return s.update(ctx, func(w *write) (*ledger.Record, error) {
		target, err := w.Get(kind, request.TargetID)
		if err != nil {
			return nil, err
		}
		if err := target.Move(to, ""); err != nil {
			return nil, err
		}
		open, err := w.Authorizations(target.ID, true)
		if err != nil {
			return nil, err
		}
		for _, earlier := range open {
			if earlier.Action != request.Action || earlier.Outcome != request.Outcome {
				continue
			}
			if request.Rationale == "" || request.Rationale == earlier.Rationale {
				return &earlier, nil
			}
			if _, err := w.move(ledger.Authorization, earlier.ID, ledger.Expired, "asked again, with another rationale"); err != nil {
				return nil, err
			}
		}
		request.ProjectID = target.ProjectID
		return request, w.create(request)
	})
}

// Grant performs a requested action, in the transaction that closes the request.
// Of two that race, the second finds it closed.
func (s Service) Grant(ctx context.Context, id, note string) (*ledger.Record, error) {
	return s.update(ctx, func(w *write) (*ledger.Record, error) {
		request, err := w.answer(id, "grant", ledger.Granted, note)
		if err != nil {
			return nil, err
		}
		kind, to, err := request.Action.Effect()
		switch {
		case err != nil:
		case request.Action == ledger.Resolve:
			_, err = w.resolve(request.TargetID, request.Outcome, request.Rationale)
		default:
			_, err = w.move(kind, request.TargetID, to, request.Rationale)
		}
		return request, err
	})
}

// Deny closes a request, and leaves its record as it is.
func (s Service) Deny(ctx context.Context, id, note string) (*ledger.Record, error) {
	return s.update(ctx, func(w *write) (*ledger.Record, error) { return w.answer(id, "deny", ledger.Denied, note) })
}

func (w *write) answer(id, action string, to ledger.State, note string) (*ledger.Record, error) {
	if w.byAgent() {
		return nil, fault.New(ledger.NeedsPerson, "only the command line can %s a request", action)
	}
	return w.edit(ledger.Authorization, id, action, func(r *ledger.Record) error { return r.Move(to, note) })
}

// Expire closes those of the requests that are still open, in a transaction
// that has changed their records.
func (s Service) Expire(tx *store.Tx, requests []string) error {
	return (&write{Tx: tx, actor: s.Actor, now: ledger.Now()}).expire(requests)
}

func (w *write) expire(requests []string) error {
	for _, id := range requests {
		_, err := w.edit(ledger.Authorization, id, "transition", func(r *ledger.Record) error {
			if r.State != ledger.Requested {
				return nil
			}
			return r.Move(ledger.Expired, r.TargetID+" changed after the request")
		})
		if err != nil {
			return err
		}
	}
	return nil
}
