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
	if s = s.in(in.ProjectID); strings.TrimSpace(in.ID) != "" {
		return s.change(ctx, named(ledger.Mission, in.ID), "claim", (*Write).claim)
	}
	// The sources may know of work that the ledger lacks, or know that its first mission is done.
	var id string
	_, err := s.read(ctx, topic{}, func(tx store.Tx, at site) error {
		id = s.firstFree(tx, at.project.ID, map[string]bool{})
		return nil
	})
	if err != nil {
		return Written{}, err
	}
	return s.write(ctx, topic{links: []string{id}}, func(w *Write, at site) (*ledger.Record, error) {
		if r := w.Find(id); id != "" && (r == nil || r.State != ledger.Planned) {
			id = s.firstFree(w.Tx, at.project.ID, map[string]bool{})
		}
		if id == "" {
			return nil, fault.New(ledger.NotFound, "no mission of %s is ready and free to claim", at.project.ID).
				WithHint("See what is planned, and who has it: `assync mission list --state planned`.")
		}
		return w.edit(id, "claim", (*Write).claim)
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
	if waits := unfinished(r, w.dependencies(r)); len(waits) > 0 {
		return fault.New(ledger.Conflict, "%s is not ready: it waits for %s", r.ID, ledger.Join(waits)).
			WithHint("Claim with no id to take the first ready mission, or move this one to active to start it anyway.")
	}
	return r.Move(ledger.Active, "")
}

// firstFree finds the first ready mission with these facets that is nobody's or the actor's, or "".
// The work of a mission with open children is theirs, so it looks among those instead. It looks
// at each mission once, since an import can leave a cycle of parents.
func (s Service) firstFree(tx store.Tx, projectID string, seen map[string]bool, facets ...store.Facet) string {
	free := store.Query{Filter: readyFilter(projectID), Limit: 1}
	free.Facets, free.OneOf = facets, []store.Facet{store.Assignee(s.Actor.Name), store.Unassigned}
	open := store.ClassesOf(ledger.Mission, ledger.Active, ledger.Blocked, ledger.Planned)
	for {
		rows := listRows(tx, free)
		if len(rows) == 0 {
			return ""
		}
		id := rows[0].Summary.ID
		if free.After = rows[0].Position(store.Ready); seen[id] {
			continue
		}
		seen[id] = true
		children := listRows(tx, store.Query{Filter: filterOf(projectID, open, store.Parent(id)), Limit: 1})
		if len(children) > 0 {
			id = s.firstFree(tx, projectID, seen, store.Parent(id))
		}
		if id != "" {
			return id
		}
	}
}
