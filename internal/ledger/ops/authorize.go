package ops

import (
	"context"
	"math"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/shared/fault"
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
	at, err := s.atRecord(ctx, in.TargetID, kind)
	if err != nil {
		return Written{}, err
	}
	return s.commit(ctx, at, func(w *Write) (*ledger.Record, error) {
		target, err := w.Get(at.id)
		if err != nil {
			return nil, err
		}
		request := &ledger.Record{
			Kind: ledger.Authorization, ProjectID: target.ProjectID, Action: action, TargetID: target.ID, TargetVersion: target.Fingerprint(),
			RequestedBy: s.Actor.Name, Outcome: in.Outcome, Rationale: in.Rationale,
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
	open, err := w.Requests(target, ledger.Requested)
	if err != nil {
		return nil, err
	}
	for _, earlier := range open {
		if earlier.Action != request.Action || earlier.Outcome != request.Outcome {
			continue
		}
		if request.Rationale == "" || request.Rationale == earlier.Rationale {
			w.notice = "This request was already open, so no second one was made."
			return earlier, nil
		}
		if _, err := w.move(earlier.ID, ledger.Expired, "asked again, with another rationale"); err != nil {
			return nil, err
		}
	}
	return w.create(request)
}

// Requests lists the requests about a record that are in one of the states.
func (w *Write) Requests(target *ledger.Record, states ...ledger.State) (requests []*ledger.Record, err error) {
	rows, err := w.linking(target, math.MaxInt32, store.ClassesOf(ledger.Authorization, states...)...)
	if err != nil {
		return nil, err
	}
	for _, row := range slices.Backward(rows) {
		request, err := w.Get(row.Summary.ID)
		if err != nil {
			return nil, err
		}
		requests = append(requests, request)
	}
	return requests, nil
}

// OpenRequests lists the ids of the requests about a record that await an answer.
func (w *Write) OpenRequests(target *ledger.Record) (ids []string, err error) {
	requests, err := w.Requests(target, ledger.Requested)
	for _, request := range requests {
		ids = append(ids, request.ID)
	}
	return ids, err
}

// Expire closes those of the requests that are still open, because their records changed.
func (w *Write) Expire(requests ...string) error {
	for _, id := range requests {
		_, err := w.edit(id, "transition", func(r *ledger.Record) error {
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
	at, err := s.atRecord(ctx, name, ledger.Authorization)
	if err != nil {
		return Written{}, err
	}
	return s.commit(ctx, at, func(w *Write) (*ledger.Record, error) {
		request, err := w.edit(at.id, "grant", func(r *ledger.Record) error { return w.answerRequest(r, ledger.Granted, note) })
		if err != nil {
			return nil, err
		}
		return request, w.perform(request)
	})
}

func (w *Write) perform(request *ledger.Record) error {
	if request.Action == ledger.Resolve {
		_, err := w.edit(request.TargetID, "resolve", func(r *ledger.Record) error { return w.resolve(r, request.Outcome, request.Rationale) })
		return err
	}
	_, to, err := request.Action.Effect()
	if err != nil {
		return err
	}
	_, err = w.move(request.TargetID, to, request.Rationale)
	return err
}

// Deny closes a request, and leaves its record as it is.
func (s Service) Deny(ctx context.Context, name, note string) (Written, error) {
	return s.change(ctx, ledger.Authorization, name, "deny", func(w *Write, r *ledger.Record) error { return w.answerRequest(r, ledger.Denied, note) })
}

func (w *Write) answerRequest(request *ledger.Record, to ledger.State, note string) error {
	if w.byAgent() {
		return fault.New(ledger.NeedsPerson, "only the command line can grant or deny a request")
	}
	return request.Move(to, note)
}
