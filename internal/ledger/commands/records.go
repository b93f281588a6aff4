package commands

import (
	"assync/internal/ledger"
	"assync/internal/ledger/ops"
)

// change runs a write on the record that the user named, and prints the result.
func (e *env) change(kind ledger.Kind, typed string, write func(id string) (*ledger.Record, error)) error {
	id, err := e.service.Expand(e.ctx, typed, kind)
	if err != nil {
		return err
	}
	return e.written(write(id))
}

func (e *env) written(record *ledger.Record, err error) error {
	if err != nil {
		return err
	}
	record.Revisions = nil
	return e.print(record, func(v *view) { v.summaries([]ledger.Summary{record.Summary()}) })
}

// optionalID expands an id that the user may have left out.
func (e *env) optionalID(kind ledger.Kind, typed string) (string, error) {
	if typed == "" {
		return "", nil
	}
	return e.service.Expand(e.ctx, typed, kind)
}

// targetWithNote names a record, and says why it moves.
type targetWithNote struct {
	Target target `embed:""`
	Note   string `help:"Why."`
}

type missionCmd struct {
	Create     missionCreateCmd     `cmd:"" help:"Plan a mission."`
	Edit       missionEditCmd       `cmd:"" help:"Change a mission's text."`
	Transition missionTransitionCmd `cmd:"" help:"Move a mission to another state."`
	List       listCmd              `cmd:"" help:"List missions, open ones first."`
	Show       showCmd              `cmd:"" help:"Show a mission in full."`
}

// ProvideKind is how kong tells the group's commands which kind of record they are about.
func (missionCmd) ProvideKind() ledger.Kind { return ledger.Mission }

type missionCreateCmd struct {
	Title     string   `arg:"" help:"The work, in one line."`
	Goal      string   `help:"What it is for."`
	Criterion []string `help:"An acceptance criterion; repeat for more." sep:"none"`
}

func (c missionCreateCmd) Run(e *env) error {
	return e.written(e.service.CreateMission(e.ctx, ops.NewMission{Title: c.Title, Goal: c.Goal, AcceptanceCriteria: c.Criterion}))
}

type missionEditCmd struct {
	Target    target   `embed:""`
	Title     *string  `help:"The new title."`
	Goal      *string  `help:"The new goal."`
	Criterion []string `help:"An acceptance criterion; repeat for more. They replace the old ones." sep:"none"`
}

func (c missionEditCmd) Run(e *env) error {
	return e.change(ledger.Mission, c.Target.ID, func(id string) (*ledger.Record, error) {
		return e.service.EditMission(e.ctx, ops.MissionEdit{ID: id, Title: c.Title, Goal: c.Goal, AcceptanceCriteria: c.Criterion})
	})
}

type missionTransitionCmd struct {
	Move  targetWithNote `embed:""`
	State string         `arg:"" help:"planned, active, blocked, completed or cancelled."`
}

func (c missionTransitionCmd) Run(e *env) error { return e.transition(ledger.Mission, c.Move, c.State) }

func (e *env) transition(kind ledger.Kind, move targetWithNote, state string) error {
	return e.change(kind, move.Target.ID, func(id string) (*ledger.Record, error) {
		return e.service.Transition(e.ctx, kind, ops.Transition{ID: id, State: state, Note: move.Note})
	})
}

type handoffCmd struct {
	Create   handoffCreateCmd   `cmd:"" help:"Hand a mission's work on, at the present branch and commit."`
	Accept   handoffAcceptCmd   `cmd:"" help:"Take a pending handoff."`
	Reject   handoffRejectCmd   `cmd:"" help:"Turn a pending handoff down."`
	Complete handoffCompleteCmd `cmd:"" help:"Finish an accepted handoff."`
	List     listCmd            `cmd:"" help:"List handoffs, open ones first."`
	Show     showCmd            `cmd:"" help:"Show a handoff in full."`
}

// ProvideKind is how kong tells the group's commands which kind of record they are about.
func (handoffCmd) ProvideKind() ledger.Kind { return ledger.Handoff }

type handoffCreateCmd struct {
	MissionID string   `arg:"" name:"mission" help:"The mission's id, or any unique start of it."`
	From      string   `help:"Who hands over; by default, the actor."`
	To        string   `help:"The agent, role or person who takes over." required:""`
	Done      []string `help:"What is finished; repeat for more." sep:"none"`
	Remaining []string `help:"What is left; repeat for more." sep:"none"`
	Uncertain []string `help:"What is in doubt; repeat for more." sep:"none"`
}

func (c handoffCreateCmd) Run(e *env) error {
	return e.change(ledger.Mission, c.MissionID, func(id string) (*ledger.Record, error) {
		c.MissionID = id
		return e.service.CreateHandoff(e.ctx, ops.NewHandoff(c))
	})
}

type handoffAcceptCmd targetWithNote

func (c handoffAcceptCmd) Run(e *env) error {
	return e.transition(ledger.Handoff, targetWithNote(c), string(ledger.Accepted))
}

type handoffRejectCmd targetWithNote

func (c handoffRejectCmd) Run(e *env) error {
	return e.transition(ledger.Handoff, targetWithNote(c), string(ledger.Rejected))
}

type handoffCompleteCmd targetWithNote

func (c handoffCompleteCmd) Run(e *env) error {
	return e.transition(ledger.Handoff, targetWithNote(c), string(ledger.Completed))
}

type decisionCmd struct {
	Propose   decisionProposeCmd   `cmd:"" help:"Ask a question that needs a decision."`
	Resolve   decisionResolveCmd   `cmd:"" help:"Give a pending decision its outcome."`
	Supersede decisionSupersedeCmd `cmd:"" help:"Mark a decision as replaced or no longer relevant."`
	List      listCmd              `cmd:"" help:"List decisions, pending ones first."`
	Show      showCmd              `cmd:"" help:"Show a decision in full."`
}

// ProvideKind is how kong tells the group's commands which kind of record they are about.
func (decisionCmd) ProvideKind() ledger.Kind { return ledger.Decision }

type decisionProposeCmd struct {
	Question string   `arg:"" help:"What must be decided."`
	Option   []string `help:"A possible outcome; repeat for more." sep:"none"`
	Mission  string   `help:"The mission that it belongs to." placeholder:"ID"`
}

func (c decisionProposeCmd) Run(e *env) error {
	mission, err := e.optionalID(ledger.Mission, c.Mission)
	if err != nil {
		return err
	}
	return e.written(e.service.ProposeDecision(e.ctx, ops.NewDecision{Question: c.Question, Options: c.Option, MissionID: mission}))
}

type decisionResolveCmd struct {
	Target    target `embed:""`
	Outcome   string `arg:"" help:"What was decided."`
	Rationale string `help:"Why."`
}

func (c decisionResolveCmd) Run(e *env) error {
	return e.change(ledger.Decision, c.Target.ID, func(id string) (*ledger.Record, error) {
		return e.service.ResolveDecision(e.ctx, id, c.Outcome, c.Rationale)
	})
}

type decisionSupersedeCmd struct {
	Move targetWithNote `embed:""`
	By   string         `help:"The decision that replaces it." placeholder:"ID"`
}

func (c decisionSupersedeCmd) Run(e *env) error {
	successor, err := e.optionalID(ledger.Decision, c.By)
	if err != nil {
		return err
	}
	return e.change(ledger.Decision, c.Move.Target.ID, func(id string) (*ledger.Record, error) {
		return e.service.SupersedeDecision(e.ctx, ops.Supersession{ID: id, By: successor, Note: c.Move.Note})
	})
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

func (c grantCmd) Run(e *env) error {
	return e.change(ledger.Authorization, c.Target.ID, func(id string) (*ledger.Record, error) {
		return e.service.Grant(e.ctx, id, c.Note)
	})
}

type denyCmd targetWithNote

func (c denyCmd) Run(e *env) error {
	return e.change(ledger.Authorization, c.Target.ID, func(id string) (*ledger.Record, error) {
		return e.service.Deny(e.ctx, id, c.Note)
	})
}
