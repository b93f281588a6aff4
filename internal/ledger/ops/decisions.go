package ops

import (
	"cmp"
	"context"
	"strings"

	"assync/internal/ledger"
	"assync/internal/shared/fault"
)

// NewDecision is a question for a person.
type NewDecision struct {
	ProjectID string   `json:"project_id,omitempty"`
	Question  string   `json:"question"`
	Options   []string `json:"options,omitempty"`
	MissionID string   `json:"mission_id,omitempty"`
	Ref       string   `json:"-"`
}

// ProposeDecision adds a pending decision, to its mission's project if it has a mission.
func (s Service) ProposeDecision(ctx context.Context, in NewDecision) (Written, error) {
	return s.in(in.ProjectID).write(ctx, optional(ledger.Mission, in.MissionID), func(w *Write, at site) (*ledger.Record, error) {
		if in.ProjectID != "" && ledger.ProjectID(in.ProjectID) != at.project.ID {
			return nil, fault.New(ledger.Invalid, "%s belongs to %s", at.record.ID, at.project.ID)
		}
		return w.create(&ledger.Record{
			Kind: ledger.Decision, ProjectID: at.project.ID, MissionID: at.record.ID,
			Question: in.Question, Options: in.Options, Ref: in.Ref,
		})
	})
}

// DecisionEdit mends a decision's text. A blank field changes nothing.
type DecisionEdit struct {
	ID        string   `json:"id"`
	Question  string   `json:"question,omitempty"`
	Options   []string `json:"options,omitempty"`
	Outcome   string   `json:"outcome,omitempty"`
	Rationale string   `json:"rationale,omitempty"`
	Ref       string   `json:"ref,omitempty"`
	Clear     []string `json:"clear,omitempty"`
}

// EditDecision changes a decision's text, and not its state. It is a person's
// call, so no tool offers it: an agent replaces its question with a new one.
func (s Service) EditDecision(ctx context.Context, in DecisionEdit) (Written, error) {
	if err := refuseBlank(in); err != nil {
		return Written{}, err
	}
	return s.change(ctx, named(ledger.Decision, in.ID), "edit", func(w *Write, r *ledger.Record) error {
		if w.byAgent() {
			return fault.New(ledger.NeedsPerson, "%s is a decision, so only a person can edit it", r.ID)
		}
		options := r.Options
		if err := clearFields(r, in.Clear); err != nil {
			return err
		}
		if r.State == ledger.Pending && strings.TrimSpace(in.Outcome) != "" {
			return fault.New(ledger.Invalid, "%s is pending, so it has no outcome to mend", r.ID).
				WithHint("A person gives it one: `assync decision resolve %s OUTCOME`.", r.ID)
		}
		overlay(r, &ledger.Record{Question: in.Question, Options: in.Options, Outcome: in.Outcome, Rationale: in.Rationale, Ref: in.Ref})
		if gone := missingFrom(r.Options, options); len(gone) > 0 {
			w.notice = "These options were replaced: " + quoteSome(gone) + "."
		}
		if r.State == ledger.Resolved && len(in.Clear) > 0 {
			return needOutcome(r.Outcome)
		}
		return nil
	})
}

// ResolveDecision gives a pending decision its outcome.
func (s Service) ResolveDecision(ctx context.Context, name, outcome, rationale string) (Written, error) {
	return s.change(ctx, named(ledger.Decision, name), "resolve", resolveAs(outcome, rationale))
}

func resolveAs(outcome, rationale string) editor {
	return func(w *Write, r *ledger.Record) error {
		overlay(r, &ledger.Record{Outcome: outcome, Rationale: rationale})
		return cmp.Or(moveTo(ledger.Resolved, "")(w, r), needOutcome(outcome))
	}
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
	By   string `json:"by" jsonschema:"The decision that replaces it"`
	Note string `json:"note,omitempty" jsonschema:"Why"`
}

// SupersedeDecision marks a decision as no longer in force.
func (s Service) SupersedeDecision(ctx context.Context, in Supersession) (Written, error) {
	return s.change(ctx, named(ledger.Decision, in.ID), "supersede", func(w *Write, r *ledger.Record) (err error) {
		var successor ledger.Record
		if in.By != "" {
			if successor, err = linkTo(w.Tx, r.ProjectID, ledger.Decision, in.By); err != nil {
				return err
			}
		}
		if successor.ID == r.ID || successor.State == ledger.Superseded {
			return fault.New(ledger.Invalid, "%s cannot replace %s: that takes another decision, pending or resolved",
				successor.ID, r.ID)
		}
		// Anything else would close a question, or undo an answer, with no person involved.
		// Of two imported decisions with one date, neither is the later.
		agentMay := successor.State == r.State && (r.State == ledger.Pending || successor.ClosedAt.After(r.ClosedAt))
		r.SupersededBy = successor.ID
		if err := r.Move(ledger.Superseded, in.Note); err != nil || agentMay || !w.byAgent() {
			return err
		}
		return fault.New(ledger.NeedsPerson, "an agent can only replace a pending decision with a pending one, "+
			"or a resolved one with one resolved later; %s was not changed", r.ID).
			WithHint("Name such a decision in by, or ask the user to run `assync decision supersede %s`.", r.ID)
	})
}
