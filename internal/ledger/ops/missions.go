package ops

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/query"
	"assync/internal/shared/fault"
)

// MissionFields are what both creating and editing a mission can set. A blank
// one changes nothing. Labels and dependencies are added to those that it has.
type MissionFields struct {
	Goal               string   `json:"goal,omitempty"`
	AcceptanceCriteria []string `json:"acceptance_criteria,omitempty"`
	Assignee           string   `json:"assignee,omitempty"`
	Priority           string   `json:"priority,omitempty" jsonschema:"0 (most urgent) to 4"`
	Labels             []string `json:"labels,omitempty"`
	DependsOn          []string `json:"depends_on,omitempty"`
	ParentID           string   `json:"parent_id,omitempty"`
	Ref                string   `json:"ref,omitempty"`
}

// links names the missions that the fields link to.
func (in MissionFields) links() []string { return append(splitAll(in.DependsOn), in.ParentID) }

func (s Service) setFields(w *Write, r *ledger.Record, in MissionFields) error {
	if query.MeansNobody(in.Assignee) {
		// The word may be a model's filler, so it does not take a mission from anyone.
		if r.Assignee != "" {
			return fault.New(ledger.Invalid, "%q is no name, and %s is assigned to %s", in.Assignee, r.ID, ledger.Brief(r.Assignee)).
				WithHint("To leave it with nobody, use --clear assignee (clear over MCP).")
		}
		in.Assignee = ""
	}
	overlay(r, &ledger.Record{Goal: in.Goal, AcceptanceCriteria: in.AcceptanceCriteria, Assignee: s.expandMe(in.Assignee), Ref: in.Ref})
	if strings.TrimSpace(in.Priority) != "" {
		priority, err := query.ParsePriority(in.Priority)
		if err != nil {
			return err
		}
		r.Priority = &priority
	}
	for _, label := range splitAll(in.Labels) {
		if !slices.ContainsFunc(r.Labels, sameName(label)) {
			r.Labels = append(r.Labels, label)
		}
	}
	for _, name := range splitAll(in.DependsOn) {
		dependency, err := linkTo(w.Tx, r.ProjectID, ledger.Mission, name)
		if err != nil {
			return err
		}
		r.DependsOn = append(r.DependsOn, dependency.ID)
	}
	if strings.TrimSpace(in.ParentID) == "" {
		return nil
	}
	parent, err := linkTo(w.Tx, r.ProjectID, ledger.Mission, in.ParentID)
	r.ParentID = parent.ID
	return err
}

// splitAll reads names that were given one by one, or with commas between them.
func splitAll(names []string) []string { return ledger.SplitList(strings.Join(names, ",")) }

// NewMission is a piece of work to plan.
type NewMission struct {
	ProjectID string `json:"project_id,omitempty"`
	Title     string `json:"title"`
	MissionFields
}

// CreateMission adds a planned mission.
func (s Service) CreateMission(ctx context.Context, in NewMission) (Written, error) {
	return s.in(in.ProjectID).write(ctx, topic{links: in.links()}, func(w *Write, at site) (*ledger.Record, error) {
		mission := &ledger.Record{Kind: ledger.Mission, ProjectID: at.project.ID, Title: in.Title}
		if err := s.setFields(w, mission, in.MissionFields); err != nil {
			return nil, err
		}
		return w.create(mission)
	})
}

// MissionEdit changes a mission.
type MissionEdit struct {
	ID    string `json:"id"`
	Title string `json:"title,omitempty"`
	MissionFields
	Note        string   `json:"note,omitempty"`
	AddCriteria []string `json:"add_criteria,omitempty"`
	Met         []int    `json:"met,omitempty" jsonschema:"Numbers of criteria, from 1"`
	Unmet       []int    `json:"unmet,omitempty"`
	Remove      []string `json:"remove,omitempty" jsonschema:"Labels or dependencies"`
	Clear       []string `json:"clear,omitempty" jsonschema:"Fields to empty"`
}

// EditMission changes a mission's fields. An agent cannot reword what a person has closed.
func (s Service) EditMission(ctx context.Context, in MissionEdit) (Written, error) {
	if err := refuseBlank(in); err != nil {
		return Written{}, err
	}
	return s.change(ctx, named(ledger.Mission, in.ID, in.links()...), "edit", func(w *Write, r *ledger.Record) error {
		if w.byAgent() && !r.State.Open() {
			return fault.New(ledger.NeedsPerson, "%s is %s, so only a person can edit it", r.ID, r.State).
				WithHint("Add a comment or a new mission, or ask the user to run `assync mission edit %s`.", r.ID)
		}
		if err := clearFields(r, in.Clear); err != nil {
			return err
		}
		criteria := r.AcceptanceCriteria
		if err := cmp.Or(w.removeItems(r, in.Remove), s.setFields(w, r, in.MissionFields)); err != nil {
			return err
		}
		overlay(r, &ledger.Record{Title: in.Title, Note: in.Note})
		r.AcceptanceCriteria = slices.Concat(r.AcceptanceCriteria, missingFrom(r.AcceptanceCriteria, in.AddCriteria))
		r.Tidy()
		if gone := missingFrom(r.AcceptanceCriteria, criteria); len(gone) > 0 {
			w.notice = fmt.Sprintf("These criteria were replaced: %s. To add one instead, use --add-criterion (add_criteria over MCP).", quoteSome(gone))
		}
		return markCriteria(r, in.Met, in.Unmet)
	})
}

// missingFrom returns those of the items that list lacks.
func missingFrom(list, items []string) []string {
	has := setOf(list)
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return has[strings.TrimSpace(item)] })
}

// quoteSome quotes the first few texts for a notice, and counts the rest.
func quoteSome(texts []string) string {
	const named = 10
	var quoted []string
	for _, text := range texts[:min(len(texts), named)] {
		quoted = append(quoted, fmt.Sprintf("%q", ledger.Brief(text)))
	}
	if len(texts) > named {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(texts)-named))
	}
	return ledger.Join(quoted)
}

// markCriteria keeps the met criteria in the order of the list, and drops any
// that is no longer in it.
func markCriteria(r *ledger.Record, met, unmet []int) error {
	for _, number := range slices.Concat(met, unmet) {
		if number < 1 || number > len(r.AcceptanceCriteria) {
			return fault.New(ledger.Invalid, "%s has no criterion %d; it has %d, counted from 1", r.ID, number, len(r.AcceptanceCriteria))
		}
		if slices.Contains(met, number) && slices.Contains(unmet, number) {
			return fault.New(ledger.Invalid, "criterion %d is given as both met and unmet", number)
		}
	}
	var marked []string
	for i, criterion := range r.AcceptanceCriteria {
		isMet := slices.Contains(met, i+1) || r.IsMet(criterion)
		if isMet && !slices.Contains(unmet, i+1) {
			marked = append(marked, criterion)
		}
	}
	r.CriteriaMet = marked
	return nil
}

// removeItems takes labels and dependencies off a mission, by their names.
func (w *Write) removeItems(r *ledger.Record, names []string) error {
	for _, name := range splitAll(names) {
		if slices.ContainsFunc(r.Labels, sameName(name)) {
			r.Labels = slices.DeleteFunc(r.Labels, sameName(name))
			continue
		}
		// A whole id also serves for a dependency that no longer leads anywhere.
		dependency, err := lookUp(w.Tx, r.ProjectID, ledger.Mission, name)
		if err != nil && !fault.Is(err, ledger.NotFound) {
			return err
		}
		id := cmp.Or(dependency.ID, name)
		if !slices.Contains(r.DependsOn, id) {
			return fault.New(ledger.Invalid, "%q is neither a label nor a dependency of %s", ledger.Brief(name), r.ID)
		}
		r.DependsOn = slices.DeleteFunc(r.DependsOn, sameName(id))
	}
	return nil
}
