package ops

import (
	"context"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
)

// Request asks a person for one action on one record.
type Request struct {
	Action    ledger.Action `json:"action" jsonschema:"complete, cancel or resolve"`
	TargetID  string        `json:"target_id"`
	Outcome   string        `json:"outcome,omitempty" jsonschema:"Required to resolve"`
	Rationale string        `json:"rationale,omitempty" jsonschema:"What the person needs to judge"`
}

// RequestAuthorization files a request for an action that is legal now. Asking
// again for the same thing returns the open request, or replaces it if the
// rationale is new.
func (s Service) RequestAuthorization(ctx context.Context, in Request) (Written, error) {
	action := ledger.Action(strings.ToLower(strings.TrimSpace(string(in.Action))))
	kind, to, err := action.Effect()
	if err == nil && action == ledger.Resolve {
		err = needOutcome(in.Outcome)
	}
	if err != nil {
		return Written{}, err
	}
	return s.write(ctx, named(kind, in.TargetID), func(w *Write, at site) (*ledger.Record, error) {
		target, err := w.Get(at.record.ID)
		if err != nil {
			return nil, err
		}
		request := &ledger.Record{
			Kind: ledger.Authorization, ProjectID: target.ProjectID, Action: action, TargetID: target.ID,
			TargetVersion: target.Fingerprint(), RequestedBy: s.Actor.Name, Outcome: in.Outcome, Rationale: in.Rationale,
		}
		if err := target.Move(to, ""); err != nil {
			return nil, err
		}
		return w.fileRequest(request, target)
	})
}

// fileRequest creates a request, unless the same one is already open.
func (w *Write) fileRequest(request, target *ledger.Record) (*ledger.Record, error) {
	request.Tidy()
	for _, earlier := range w.requests(target, ledger.Requested) {
		if earlier.Action != request.Action || earlier.Outcome != request.Outcome {
			continue
		}
		if request.Rationale == "" || request.Rationale == earlier.Rationale {
			w.notice = "This request was already open, so no second one was made."
			return &earlier, nil
		}
		if _, err := w.edit(earlier.ID, "transition", moveTo(ledger.Expired, "asked again, with another rationale")); err != nil {
			return nil, err
		}
	}
	return w.create(request)
}

// requests lists the requests about a record that are in one of the states.
func (w *Write) requests(target *ledger.Record, states ...ledger.State) []ledger.Record {
	return Linking(w.Tx, target.ProjectID, store.ClassesOf(ledger.Authorization, states...), target.ID)
}

// OpenRequests lists the ids of the requests about a record that await an answer.
func (w *Write) OpenRequests(target *ledger.Record) (ids []string) {
	for _, request := range w.requests(target, ledger.Requested) {
		ids = append(ids, request.ID)
	}
	return ids
}

// Expire closes those of the requests that are still open, because their records changed.
func (w *Write) Expire(requests ...string) error {
	for _, id := range requests {
		_, err := w.edit(id, "transition", func(_ *Write, r *ledger.Record) error {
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

// Grant performs a requested action, in the transaction that closes the request.
// If two grants race, the second finds the request closed.
func (s Service) Grant(ctx context.Context, name, note string) (Written, error) {
	return s.write(ctx, named(ledger.Authorization, name), func(w *Write, at site) (*ledger.Record, error) {
		request, err := w.edit(at.record.ID, "grant", moveTo(ledger.Granted, note))
		if err != nil {
			return nil, err
		}
		if _, to, _ := request.Action.Effect(); to == ledger.Resolved {
			_, err = w.edit(request.TargetID, "resolve", resolveAs(request.Outcome, request.Rationale))
		} else {
			_, err = w.edit(request.TargetID, "transition", moveTo(to, request.Rationale))
		}
		return request, err
	})
}

// Deny closes a request, and leaves its record as it is.
func (s Service) Deny(ctx context.Context, name, note string) (Written, error) {
	return s.change(ctx, named(ledger.Authorization, name), "deny", moveTo(ledger.Denied, note))
}
