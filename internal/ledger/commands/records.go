package commands

import (
	"fmt"

	"assync/internal/ledger"
	"assync/internal/ledger/ops"
	"assync/internal/shared/cli"
)

// written prints the record that an operation changed.
func (e *env) written(record ops.Written, err error) error {
	if err != nil {
		return err
	}
	// Only a write warns: hooks hand text to any command, and a read loses nothing.
	if !e.readsStdin && cli.TextWaits(e.stdin) {
		fmt.Fprintln(e.stderr, "warning: stdin was not read; to use its text, give - as a value, as in --goal -")
	}
	return e.print(record, func(v *view) {
		v.summaries([]ledger.Summary{record.Summary()})
		if record.Notice != "" {
			v.line("%s", record.Notice)
		}
	})
}

// target is the record that a command names.
type target struct {
	ID string `arg:"" help:"The id, any unique start of it, or the ref."`
}

// targetWithNote names a record, and says why it moves.
type targetWithNote struct {
	Target target `embed:""`
	Note   string `help:"Why."`
}

func (e *env) transition(kind ledger.Kind, move targetWithNote, state ledger.State) error {
	return e.written(e.service.Transition(e.ctx, kind, ops.Transition{ID: move.Target.ID, State: string(state), Note: move.Note}))
}

type commentCmd struct {
	Target target `embed:""`
	Text   string `arg:"" help:"The comment."`
}

func (c commentCmd) Run(e *env) error {
	return e.written(e.service.Comment(e.ctx, ops.NewComment{ID: c.Target.ID, Text: c.Text}))
}

type handoffCmd struct {
	Create   handoffCreateCmd   `cmd:"" help:"Hand a mission's work on, at the present branch and commit."`
	Accept   handoffAcceptCmd   `cmd:"" help:"Take a pending handoff."`
	Reject   handoffRejectCmd   `cmd:"" help:"Turn a pending handoff down."`
	Complete handoffCompleteCmd `cmd:"" help:"Finish an accepted handoff."`
	List     handoffListCmd     `cmd:"" help:"List handoffs, open ones first."`
	Show     showCmd            `cmd:"" help:"Show a handoff in full."`
}

// ProvideKind is how kong tells the group's commands which kind of record they are about.
func (handoffCmd) ProvideKind() ledger.Kind { return ledger.Handoff }

type handoffCreateCmd struct {
	MissionID string   `arg:"" name:"mission" help:"The mission's id, any unique start of it, or its ref."`
	From      string   `help:"Who hands over; by default, the actor."`
	To        string   `help:"The agent, role or person who takes over." required:""`
	Done      []string `help:"What is finished; repeat for more." sep:"none"`
	Remaining []string `help:"What is left; repeat for more." sep:"none"`
	Uncertain []string `help:"What is in doubt; repeat for more." sep:"none"`
}

func (c handoffCreateCmd) Run(e *env) error {
	return e.written(e.service.CreateHandoff(e.ctx, ops.NewHandoff{
		MissionID: c.MissionID, From: c.From, To: c.To, Done: c.Done, Remaining: c.Remaining, Uncertain: c.Uncertain,
	}))
}

type handoffAcceptCmd targetWithNote

func (c handoffAcceptCmd) Run(e *env) error {
	return e.transition(ledger.Handoff, targetWithNote(c), ledger.Accepted)
}

type handoffRejectCmd targetWithNote

func (c handoffRejectCmd) Run(e *env) error {
	return e.transition(ledger.Handoff, targetWithNote(c), ledger.Rejected)
}

type handoffCompleteCmd targetWithNote

func (c handoffCompleteCmd) Run(e *env) error {
	return e.transition(ledger.Handoff, targetWithNote(c), ledger.Completed)
}

type decisionCmd struct {
	Propose   decisionProposeCmd   `cmd:"" help:"Ask a question that needs a decision."`
	Edit      decisionEditCmd      `cmd:"" help:"Mend a decision's text."`
	Resolve   decisionResolveCmd   `cmd:"" help:"Give a pending decision its outcome."`
	Supersede decisionSupersedeCmd `cmd:"" help:"Mark a decision as replaced or no longer relevant."`
	List      decisionListCmd      `cmd:"" help:"List decisions, pending ones first."`
	Show      showCmd              `cmd:"" help:"Show a decision in full."`
}

// ProvideKind is how kong tells the group's commands which kind of record they are about.
func (decisionCmd) ProvideKind() ledger.Kind { return ledger.Decision }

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

type authorizationCmd struct {
	Grant grantCmd `cmd:"" help:"Perform what an agent asked for."`
	Deny  denyCmd  `cmd:"" help:"Turn a request down."`
	List  listCmd  `cmd:"" help:"List requests, open ones first."`
	Show  showCmd  `cmd:"" help:"Show a request in full."`
}

// ProvideKind is how kong tells the group's commands which kind of record they are about.
func (authorizationCmd) ProvideKind() ledger.Kind { return ledger.Authorization }

type grantCmd targetWithNote

func (c grantCmd) Run(e *env) error { return e.written(e.service.Grant(e.ctx, c.Target.ID, c.Note)) }

type denyCmd targetWithNote

func (c denyCmd) Run(e *env) error { return e.written(e.service.Deny(e.ctx, c.Target.ID, c.Note)) }
