package answer

import (
	"context"
	"strings"

	"assync/internal/agent/evidence"
	"assync/internal/shared/fault"
)

// Brief is a project at a glance, which needs no model.
type Brief struct {
	Status evidence.Status
	// Lists has no entry for a kind that the server does not list.
	Lists map[evidence.Kind]evidence.List
	// Gaps say why not.
	Gaps []string
	Text string
}

// Brief reads the state of the repository, and the first records of each kind.
func (t *Teller) Brief(ctx context.Context) (Brief, error) {
	facts := []Fact{{Op: Status}}
	for _, kind := range recordKinds() {
		facts = append(facts, Fact{Op: List, Kind: string(kind)})
	}
	all, err := t.tellAll(ctx, facts, forPeople())
	if err != nil {
		return Brief{}, err
	}
	brief := Brief{Status: evidence.Status{ProjectID: t.Project}, Lists: map[evidence.Kind]evidence.List{}}
	if _, hasStatus := t.statusQuery(t.Project); all[0].status == nil && (hasStatus || t.Project == "") {
		cause := strings.Replace(all[0].cause, string(fault.ProjectNotFound)+": ", "", 1) // our server gives the same code
		return brief, fault.New(fault.ProjectNotFound, "no project resolves. %s", cause).
			WithHint("Name one with --project-id, or register this repository: assync init")
	}
	if all[0].status != nil {
		// The lists below hold the rest of the status.
		brief.Status, all[0].lines = *all[0].status, all[0].lines[:1]
		brief.Status.ProjectID = t.ProjectID()
	}
	for i, told := range all {
		switch {
		case told.list != nil:
			brief.Lists[evidence.Kind(told.Kind)] = *told.list
		case told.untold && told.Op == List:
			brief.Gaps = append(brief.Gaps, told.Kind+"s: "+told.cause)
			all[i].lines = []line{{text: "The " + told.Kind + "s are not available from this server."}}
		}
		all[i].untold = false
	}
	brief.Text = newSheet(all, t.staleness()).Text
	return brief, nil
}
