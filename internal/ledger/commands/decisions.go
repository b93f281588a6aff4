package commands

import "assync/internal/ledger/ops"

type decisionCmd struct {
	Propose   decisionProposeCmd   `cmd:"" help:"Ask a question that needs a decision."`
	Edit      decisionEditCmd      `cmd:"" help:"Mend a decision's text."`
	Resolve   decisionResolveCmd   `cmd:"" help:"Give a pending decision its outcome."`
	Supersede decisionSupersedeCmd `cmd:"" help:"Mark a decision as replaced or no longer relevant."`
	List      listCmd              `cmd:"" help:"List decisions, pending ones first."`
	Show      showCmd              `cmd:"" help:"Show a decision in full."`
}

type decisionProposeCmd struct {
	Question string   `arg:"" help:"What must be decided."`
	Option   []string `help:"A possible outcome; repeat for more." sep:"none"`
	Mission  string   `help:"The mission that it belongs to." placeholder:"ID"`
	Ref      string   `help:"Its name elsewhere, such as ADR-7."`
}

func (c decisionProposeCmd) Run(e *env) error {
	return e.written(e.service.ProposeDecision(e.ctx, ops.NewDecision{Question: c.Question, Options: c.Option, MissionID: c.Mission, Ref: c.Ref}))
}

type decisionEditCmd struct {
	ID        string   `arg:"" help:"The id, any unique start of it, or the ref."`
	Question  string   `help:"The new question."`
	Options   []string `name:"option" help:"A possible outcome; repeat for more. They replace the old ones." sep:"none"`
	Outcome   string   `help:"The new wording of what was decided."`
	Rationale string   `help:"The new rationale."`
	Ref       string   `help:"Its name elsewhere, such as ADR-7."`
	Clear     []string `help:"Empty this field, such as rationale." placeholder:"FIELD"`
}

func (c decisionEditCmd) Run(e *env) error {
	return e.written(e.service.EditDecision(e.ctx, ops.DecisionEdit(c)))
}

type decisionResolveCmd struct {
	Target    target `embed:""`
	Outcome   string `arg:"" help:"What was decided."`
	Rationale string `help:"Why."`
}

func (c decisionResolveCmd) Run(e *env) error {
	return e.written(e.service.ResolveDecision(e.ctx, c.Target.ID, c.Outcome, c.Rationale))
}

type decisionSupersedeCmd struct {
	Move targetWithNote `embed:""`
	By   string         `help:"The decision that replaces it." placeholder:"ID"`
}

func (c decisionSupersedeCmd) Run(e *env) error {
	return e.written(e.service.SupersedeDecision(e.ctx, ops.Supersession{ID: c.Move.Target.ID, By: c.By, Note: c.Move.Note}))
}
