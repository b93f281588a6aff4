package commands

import (
	"github.com/alecthomas/kong"

	"assync/internal/ledger"
	"assync/internal/ledger/ops"
)

type handoffCmd struct {
	Create   handoffCreateCmd `cmd:"" help:"Hand a mission's work on, at the present branch and commit."`
	Accept   handoffMoveCmd   `cmd:"" to:"accepted" help:"Take a pending handoff."`
	Reject   handoffMoveCmd   `cmd:"" to:"rejected" help:"Turn a pending handoff down."`
	Complete handoffMoveCmd   `cmd:"" to:"completed" help:"Finish an accepted handoff."`
	List     listCmd          `cmd:"" help:"List handoffs, open ones first."`
	Show     showCmd          `cmd:"" help:"Show a handoff in full."`
}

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

// handoffMoveCmd moves a handoff to the state in its command's tag "to".
type handoffMoveCmd targetWithNote

func (c handoffMoveCmd) Run(e *env, kind ledger.Kind, parsed *kong.Context) error {
	state := parsed.Selected().Tag.Get("to")
	return e.written(e.service.Transition(e.ctx, kind, ops.Transition{ID: c.Target.ID, State: state, Note: c.Note}))
}
