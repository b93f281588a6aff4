package commands

import (
	"assync/internal/ledger"
	"assync/internal/ledger/ops"
)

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
