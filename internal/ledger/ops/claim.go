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
	// The sources may know of work that the ledger lacks, or know that its first mission is done.
	var first string
	if s.Sources != nil {
		_ = s.read(ctx, s.project(in.ProjectID, ""), func(tx store.Tx) error { // The write meets any failure too.
			project, _, err := s.Choose(tx, in.ProjectID)
			if err == nil {
				first, err = (&Write{Tx: tx, Actor: s.Actor}).firstClaimable(project.ID, map[string]bool{})
			}
			s.named = []string{first}
			return err
		})
	}
	at, err := s.atProject(ctx, in.ProjectID)
	if err != nil {
		return Written{}, err
	}
	return s.commit(ctx, at, func(w *Write) (*ledger.Record, error) {
		id, err := w.firstClaimable(at.project.ID, map[string]bool{})
		if err != nil {
			return nil, err
		}
		if r, _ := w.Find(first); r != nil && r.State == ledger.Planned {
			id = first
		}
		if id == "" || first == "" && s.Sources != nil {
			return nil, fault.New(ledger.NotFound, "no mission of %s is ready and free to claim", at.project.ID).
				WithHint("See what is planned, and who has it: `assync mission list --state planned`.")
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
	rows, err := w.dependencies(r)
	if err != nil {
		return err
	}
	if waits := unfinished(r, rows); len(waits) > 0 {
		return fault.New(ledger.Conflict, "%s is not ready: it waits for %s", r.ID, ledger.Join(waits)).
			WithHint("Claim with no id to take the first ready mission, or move this one to active to start it anyway.")
	}
	return r.Move(ledger.Active, "")
}

// firstClaimable finds the first free mission with these facets, or "" if there is none.
// The work of a mission with open children is theirs, so it looks among those instead.
func (w *Write) firstClaimable(projectID string, seen map[string]bool, facets ...store.Facet) (string, error) {
	for limit := 1; ; limit *= 8 {
		rows, err := w.free(projectID, limit, facets)
		if err != nil {
			return "", err
		}
		for _, row := range rows {
			if id, err := w.selfOrChild(projectID, row.Summary.ID, seen); id != "" || err != nil {
				return id, err
			}
		}
		if len(rows) < limit {
			return "", nil
		}
	}
}

// selfOrChild looks at each mission once, since an import can leave a cycle of parents.
func (w *Write) selfOrChild(projectID, id string, seen map[string]bool) (string, error) {
	if seen[id] {
		return "", nil
	}
	seen[id] = true
	open := store.ClassesOf(ledger.Mission, ledger.Active, ledger.Blocked, ledger.Planned)
	filter := store.Filter{ProjectID: projectID, Classes: open, Order: store.All, Facets: []store.Facet{store.Parent(id)}}
	children, err := w.List(store.Query{Filter: filter, Limit: 1})
	if err != nil || len(children[0].Rows) == 0 {
		return id, err
	}
	return w.firstClaimable(projectID, seen, store.Parent(id))
}

// free lists the first ready missions that are nobody's, or the actor's.
func (w *Write) free(projectID string, limit int, facets []store.Facet) ([]store.Row, error) {
	first := func(whose store.Facet) store.Query {
		filter := readyFilter(projectID)
		filter.Facets = append([]store.Facet{whose}, facets...)
		return store.Query{Filter: filter, Limit: limit}
	}
	results, err := w.List(first(store.Assignee(w.Actor.Name)), first(store.Unassigned))
	if err != nil {
		return nil, err
	}
	rows := slices.Concat(results[0].Rows, results[1].Rows)
	slices.SortStableFunc(rows, func(a, b store.Row) int { return cmp.Compare(b.Facets[store.Ready], a.Facets[store.Ready]) })
	return rows[:min(len(rows), limit)], nil
}

func readyFilter(projectID string) store.Filter {
	return store.Filter{ProjectID: projectID, Classes: store.ClassesOf(ledger.Mission, ledger.Planned), Order: store.Ready}
}
