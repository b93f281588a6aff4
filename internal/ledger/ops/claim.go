package ops

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/shared/fault"
)

// Claim takes a mission.
type Claim struct {
	ID        string `json:"id,omitempty" jsonschema:"Omit for the first ready one"`
	ProjectID string `json:"project_id,omitempty"`
}

// ClaimMission assigns a mission to the actor and starts it. Of callers that
// race for one mission, one wins, even if they all have the same name.
func (s Service) ClaimMission(ctx context.Context, in Claim) (Written, error) {
	if strings.TrimSpace(in.ID) != "" {
		s.ProjectID = cmp.Or(in.ProjectID, s.ProjectID)
		return s.change(ctx, ledger.Mission, in.ID, "claim", (*Write).claim)
	}
	at, err := s.atProject(ctx, in.ProjectID)
	if err != nil {
		return Written{}, err
	}
	return s.commit(ctx, at, func(w *Write) (*ledger.Record, error) {
		id, err := w.firstClaimable(at.project.ID)
		if err != nil {
			return nil, err
		}
		return w.edit(id, "claim", w.claim)
	})
}

// claim takes a mission that is free, or that is reserved for the actor and not yet active.
func (w *Write) claim(r *ledger.Record) error {
	if !r.State.Open() {
		return fault.New(ledger.IllegalTransition, "%s is %s, so there is nothing to claim", r.ID, r.State)
	}
	reservedForActor := r.State != ledger.Active && slices.ContainsFunc(r.Assignees(), sameName(w.Actor.Name))
	if r.Assignee != "" && !reservedForActor {
		return fault.New(ledger.Conflict, "%s is already %s and assigned to %s", r.ID, r.State, ledger.Brief(r.Assignee)).
			WithHint("Claim with no id to take the first ready mission, or edit the assignee to take this one over.")
	}
	r.Assignee = cmp.Or(r.Assignee, w.Actor.Name)
	if r.State == ledger.Active {
		return nil
	}
	waits, err := w.waitsFor(r)
	if err != nil {
		return err
	}
	if len(waits) > 0 {
		return fault.New(ledger.Conflict, "%s is not ready: it waits for %s", r.ID, ledger.Join(waits)).
			WithHint("Claim with no id to take the first ready mission, or move this one to active to start it anyway.")
	}
	return r.Move(ledger.Active, "")
}

// firstClaimable finds the first ready mission that is nobody's, or the actor's.
func (w *Write) firstClaimable(projectID string) (string, error) {
	first := func(whose store.Facet) store.Query {
		filter := readyFilter(projectID)
		filter.Facets = []store.Facet{whose}
		return store.Query{Filter: filter, Limit: 1}
	}
	results, err := w.List(first(store.Assignee(w.Actor.Name)), first(store.Unassigned))
	if err != nil {
		return "", err
	}
	rows := slices.Concat(results[0].Rows, results[1].Rows)
	if len(rows) == 0 {
		return "", fault.New(ledger.NotFound, "no mission of %s is ready and free to claim", projectID).
			WithHint("See what is planned, and who has it: `assync mission list --state planned`.")
	}
	return slices.MaxFunc(rows, func(a, b store.Row) int { return cmp.Compare(a.Facets[store.Ready], b.Facets[store.Ready]) }).Summary.ID, nil
}

func readyFilter(projectID string) store.Filter {
	return store.Filter{ProjectID: projectID, Classes: store.ClassesOf(ledger.Mission, ledger.Planned), Order: store.Ready}
}
