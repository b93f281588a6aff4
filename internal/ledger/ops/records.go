package ops

import (
	"cmp"
	"context"
	"strings"

	"assync/internal/ledger"
	"assync/internal/shared/fault"
)

// NewMission is a piece of work to plan.
type NewMission struct {
	ProjectID          string   `json:"project_id,omitempty"`
	Title              string   `json:"title"`
	Goal               string   `json:"goal,omitempty"`
	AcceptanceCriteria []string `json:"acceptance_criteria,omitempty"`
}

// CreateMission adds a planned mission.
func (s Service) CreateMission(ctx context.Context, in NewMission) (*ledger.Record, error) {
	return s.update(ctx, func(w *write) (*ledger.Record, error) {
		project, _, err := s.Choose(w.Tx, in.ProjectID)
		if err != nil {
			return nil, err
		}
		mission := &ledger.Record{
			Kind: ledger.Mission, ProjectID: project.ID,
			Title: in.Title, Goal: in.Goal, AcceptanceCriteria: in.AcceptanceCriteria,
		}
		return mission, w.create(mission)
	})
}

// MissionEdit replaces the fields that it sets.
type MissionEdit struct {
	ID                 string   `json:"id"`
	Title              *string  `json:"title,omitempty"`
	Goal               *string  `json:"goal,omitempty"`
	AcceptanceCriteria []string `json:"acceptance_criteria,omitempty"`
}

// EditMission changes a mission's text. An agent cannot reword what a person has closed.
func (s Service) EditMission(ctx context.Context, in MissionEdit) (*ledger.Record, error) {
	if in.Title == nil && in.Goal == nil && in.AcceptanceCriteria == nil {
		return nil, fault.New(ledger.Invalid, "nothing to change: give a title, a goal or acceptance criteria")
	}
	return s.update(ctx, func(w *write) (*ledger.Record, error) {
		return w.edit(ledger.Mission, in.ID, "edit", func(r *ledger.Record) error {
			if !r.State.Open() && w.byAgent() {
				return fault.New(ledger.NeedsPerson, "%s is %s, so only a person can edit it", r.ID, r.State).
					WithHint("Create a mission for new work, or ask the user to run `assync mission edit %s`.", r.ID)
			}
			r.Title, r.Goal = *cmp.Or(in.Title, &r.Title), *cmp.Or(in.Goal, &r.Goal)
			if in.AcceptanceCriteria != nil {
				r.AcceptanceCriteria = in.AcceptanceCriteria
			}
			return nil
		})
	})
}

// Transition moves a mission or a handoff to another state.
type Transition struct {
	ID    string `json:"id"`
	State string `json:"state"`
	Note  string `json:"note,omitempty" jsonschema:"Why"`
}

// Transition applies a legal move that is the actor's to make.
func (s Service) Transition(ctx context.Context, kind ledger.Kind, in Transition) (*ledger.Record, error) {
	to, err := kind.ParseState(in.State)
	if err != nil {
		return nil, err
	}
	return s.update(ctx, func(w *write) (*ledger.Record, error) {
		return w.edit(kind, in.ID, "transition", func(r *ledger.Record) error { return w.step(r, to, in.Note) })
	})
}

// step moves a record, unless that is a person's call and the actor is an agent.
func (w *write) step(r *ledger.Record, to ledger.State, note string) error {
	if err := r.Move(to, note); err != nil {
		return err
	}
	if action, guarded := r.Kind.Guard(to); guarded && w.byAgent() {
		return fault.New(ledger.NeedsPerson, "only a person can %s a %s; %s was not changed", action, r.Kind, r.ID).
			WithHint("Ask for it: call assync_authorization_request with the action %s.", action)
	}
	return nil
}

// NewHandoff passes a mission's work on.
type NewHandoff struct {
	MissionID string   `json:"mission_id"`
	From      string   `json:"from,omitempty" jsonschema:"By default, you"`
	To        string   `json:"to" jsonschema:"The agent, role or person who takes over"`
	Done      []string `json:"done,omitempty"`
	Remaining []string `json:"remaining,omitempty"`
	Uncertain []string `json:"uncertain,omitempty"`
}

// CreateHandoff adds a pending handoff, at the repository's present branch and commit.
func (s Service) CreateHandoff(ctx context.Context, in NewHandoff) (*ledger.Record, error) {
	return s.update(ctx, func(w *write) (*ledger.Record, error) {
		mission, err := w.Get(ledger.Mission, in.MissionID)
		if err != nil {
			return nil, err
		}
		project, err := w.Project(mission.ProjectID)
		if err != nil {
			return nil, err
		}
		repo, _ := s.checkout(*project)
		handoff := &ledger.Record{
			Kind: ledger.Handoff, ProjectID: project.ID, MissionID: mission.ID,
			From: cmp.Or(in.From, s.Actor.Name), To: in.To, Done: in.Done, Remaining: in.Remaining, Uncertain: in.Uncertain,
			Branch: repo.Branch(ctx), BaseCommit: repo.Head(ctx),
		}
		return handoff, w.create(handoff)
	})
}

// NewDecision is a question for a person.
type NewDecision struct {
	ProjectID string   `json:"project_id,omitempty"`
	Question  string   `json:"question"`
	Options   []string `json:"options,omitempty"`
	MissionID string   `json:"mission_id,omitempty"`
}

// ProposeDecision adds a pending decision, to its mission's project if it has a mission.
func (s Service) ProposeDecision(ctx context.Context, in NewDecision) (*ledger.Record, error) {
	return s.update(ctx, func(w *write) (*ledger.Record, error) {
		if in.MissionID != "" {
			mission, err := w.Get(ledger.Mission, in.MissionID)
			if err != nil {
				return nil, err
			}
			if in.ProjectID != "" && ledger.ProjectID(in.ProjectID) != mission.ProjectID {
				return nil, fault.New(ledger.Invalid, "%s belongs to %s", mission.ID, mission.ProjectID)
			}
			in.ProjectID = mission.ProjectID
		}
		project, _, err := s.Choose(w.Tx, in.ProjectID)
		if err != nil {
			return nil, err
		}
		decision := &ledger.Record{
			Kind: ledger.Decision, ProjectID: project.ID, MissionID: in.MissionID, Question: in.Question, Options: in.Options,
		}
		return decision, w.create(decision)
	})
}

// ResolveDecision gives a pending decision its outcome.
func (s Service) ResolveDecision(ctx context.Context, id, outcome, rationale string) (*ledger.Record, error) {
	return s.update(ctx, func(w *write) (*ledger.Record, error) { return w.resolve(id, outcome, rationale) })
}

func (w *write) resolve(id, outcome, rationale string) (*ledger.Record, error) {
	return w.edit(ledger.Decision, id, "resolve", func(r *ledger.Record) error {
		r.Outcome, r.Rationale = outcome, rationale
		return cmp.Or(w.step(r, ledger.Resolved, ""), needOutcome(outcome))
	})
}

func needOutcome(outcome string) error {
	if strings.TrimSpace(outcome) == "" {
		return fault.New(ledger.Invalid, "resolving a decision needs an outcome")
	}
	return nil
}

// Supersession retires a decision.
type Supersession struct {
	ID   string `json:"id"`
	By   string `json:"by" jsonschema:"The id of the decision that replaces it"`
	Note string `json:"note,omitempty" jsonschema:"Why"`
}

// SupersedeDecision marks a decision as no longer in force.
func (s Service) SupersedeDecision(ctx context.Context, in Supersession) (*ledger.Record, error) {
	return s.update(ctx, func(w *write) (*ledger.Record, error) {
		return w.edit(ledger.Decision, in.ID, "supersede", func(r *ledger.Record) error {
			successor, err := w.successor(r, in.By)
			if err != nil {
				return err
			}
			was := r.State
			if err := r.Move(ledger.Superseded, in.Note); err != nil {
				return err
			}
			r.SupersededBy = successor.ID
			// Any other replacement would close a question, or undo an answer, with no person involved.
			alike := successor.State == was && (was == ledger.Pending || !successor.UpdatedAt.Before(r.UpdatedAt))
			if w.byAgent() && !alike {
				return fault.New(ledger.NeedsPerson, "an agent can only replace a pending decision with a pending one, "+
					"or a resolved one with one resolved later; %s was not changed", r.ID).
					WithHint("Name such a decision in by, or ask the user to run `assync decision supersede %s`.", r.ID)
			}
			return nil
		})
	})
}

// successor is the decision that replaces r, or an empty record if id is empty.
func (w *write) successor(r *ledger.Record, id string) (*ledger.Record, error) {
	if id == "" {
		return &ledger.Record{}, nil
	}
	successor, err := w.Get(ledger.Decision, id)
	if err == nil && (successor.ID == r.ID || successor.ProjectID != r.ProjectID || successor.State == ledger.Superseded) {
		return nil, fault.New(ledger.Invalid, "%s cannot replace %s: that takes another decision of %s, pending or resolved",
			successor.ID, r.ID, r.ProjectID)
	}
	return successor, err
}
