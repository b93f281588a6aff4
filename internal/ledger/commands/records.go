package commands

import (
	"github.com/alecthomas/kong"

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

// reasoned names a record, and says why it moves.
type reasoned struct {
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
	Move  reasoned `embed:""`
	State string   `arg:"" help:"planned, active, blocked, completed or cancelled."`
}

func (c missionTransitionCmd) Run(e *env) error { return e.transition(ledger.Mission, c.Move, c.State) }

func (e *env) transition(kind ledger.Kind, move reasoned, state string) error {
	return e.change(kind, move.Target.ID, func(id string) (*ledger.Record, error) {
		return e.service.Transition(e.ctx, kind, ops.Transition{ID: id, State: state, Note: move.Note})
	})
}

type handoffCmd struct {
	Create   handoffCreateCmd `cmd:"" help:"Hand a mission's work on, at the present branch and commit."`
	Accept   handoffMoveCmd   `cmd:"" state:"accepted" help:"Take a pending handoff."`
	Reject   handoffMoveCmd   `cmd:"" state:"rejected" help:"Turn a pending handoff down."`
	Complete handoffMoveCmd   `cmd:"" state:"completed" help:"Finish an accepted handoff."`
	List     listCmd          `cmd:"" help:"List handoffs, open ones first."`
	Show     showCmd          `cmd:"" help:"Show a handoff in full."`
}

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

type handoffMoveCmd reasoned

func (c handoffMoveCmd) Run(e *env, parsed *kong.Context) error {
	return e.transition(ledger.Handoff, reasoned(c), parsed.Selected().Tag.Get("state"))
}

type decisionCmd struct {
	Propose   decisionProposeCmd   `cmd:"" help:"Ask a question that needs a decision."`
	Resolve   decisionResolveCmd   `cmd:"" help:"Give a pending decision its outcome."`
	Supersede decisionSupersedeCmd `cmd:"" help:"Mark a decision as replaced or no longer relevant."`
	List      listCmd              `cmd:"" help:"List decisions, pending ones first."`
	Show      showCmd              `cmd:"" help:"Show a decision in full."`
}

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
	Move reasoned `embed:""`
	By   string   `help:"The decision that replaces it." placeholder:"ID"`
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

type grantCmd reasoned

func (c grantCmd) Run(e *env) error {
	return e.change(ledger.Authorization, c.Target.ID, func(id string) (*ledger.Record, error) {
		return e.service.Grant(e.ctx, id, c.Note)
	})
}

type denyCmd reasoned

func (c denyCmd) Run(e *env) error {
	return e.change(ledger.Authorization, c.Target.ID, func(id string) (*ledger.Record, error) {
		return e.service.Deny(e.ctx, id, c.Note)
	})
}
