package commands

import (
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/ops"
	"assync/internal/shared/fault"
)

type missionCmd struct {
	Create     missionCreateCmd     `cmd:"" help:"Plan a mission."`
	Edit       missionEditCmd       `cmd:"" help:"Change a mission's fields."`
	Claim      missionClaimCmd      `cmd:"" help:"Take a ready mission and start it."`
	Transition missionTransitionCmd `cmd:"" help:"Move a mission to another state."`
	Reopen     missionReopenCmd     `cmd:"" help:"Move a completed or cancelled mission back to planned."`
	List       listCmd              `cmd:"" help:"List missions, open ones first."`
	Show       showCmd              `cmd:"" help:"Show a mission in full."`
}

// missionFlags is [ops.MissionFields] as flags.
type missionFlags struct {
	Goal               string   `help:"What it is for; - reads it from stdin."`
	AcceptanceCriteria []string `name:"criterion" help:"An acceptance criterion; repeat for more. In an edit they replace the old ones." sep:"none"`
	Assignee           string   `help:"Who has it; me is you." placeholder:"NAME"`
	Priority           string   `help:"0 (most urgent) to 4, or critical, high, medium, low, backlog."`
	Labels             []string `name:"label" help:"A label to add; repeat for more."`
	DependsOn          []string `name:"after" help:"A mission that must be finished first; repeat for more." placeholder:"ID"`
	ParentID           string   `name:"parent" help:"The mission that it is a part of." placeholder:"ID"`
	Ref                string   `help:"Its name in another tracker, such as SHOP-12."`
}

type missionCreateCmd struct {
	Title  string       `arg:"" help:"The work, in one line."`
	Fields missionFlags `embed:""`
}

func (c missionCreateCmd) Run(e *env) error {
	return e.written(e.service.CreateMission(e.ctx, ops.NewMission{Title: c.Title, MissionFields: ops.MissionFields(c.Fields)}))
}

type missionEditCmd struct {
	Target       target       `embed:""`
	Title        string       `help:"The new title."`
	Fields       missionFlags `embed:""`
	Note         string       `help:"Why it is in its present state."`
	AddCriterion []string     `help:"An acceptance criterion to add; repeat for more." sep:"none"`
	Met          []int        `help:"Mark this criterion as met, counting from 1." placeholder:"N"`
	Unmet        []int        `help:"Mark this criterion as not met." placeholder:"N"`
	Remove       []string     `help:"A label or a dependency to take off." placeholder:"NAME"`
	Clear        []string     `help:"Empty this field, such as assignee." placeholder:"FIELD"`
}

func (c missionEditCmd) Run(e *env) error {
	return e.written(e.service.EditMission(e.ctx, ops.MissionEdit{
		ID: c.Target.ID, Title: c.Title, MissionFields: ops.MissionFields(c.Fields), Note: c.Note,
		AddCriteria: c.AddCriterion, Met: c.Met, Unmet: c.Unmet, Remove: c.Remove, Clear: c.Clear,
	}))
}

type missionClaimCmd struct {
	ID *string `arg:"" optional:"" help:"The mission; by default, the first ready one that is free or yours."`
}

func (c missionClaimCmd) Run(e *env) error {
	var claim ops.Claim
	if c.ID != nil {
		// An unset shell variable must not claim some other mission.
		if claim.ID = strings.TrimSpace(*c.ID); claim.ID == "" {
			return fault.New(ledger.Invalid, "the id is empty").WithHint("Leave it out to claim the first ready mission.")
		}
	}
	return e.written(e.service.ClaimMission(e.ctx, claim))
}

type missionTransitionCmd struct {
	Move  targetWithNote `embed:""`
	State string         `arg:"" help:"planned, active, blocked, completed or cancelled."`
}

func (c missionTransitionCmd) Run(e *env, kind ledger.Kind) error {
	return e.written(e.service.Transition(e.ctx, kind, ops.Transition{ID: c.Move.Target.ID, State: c.State, Note: c.Move.Note}))
}

type missionReopenCmd targetWithNote

func (c missionReopenCmd) Run(e *env) error {
	return e.written(e.service.ReopenMission(e.ctx, c.Target.ID, c.Note))
}
