package commands

import (
	"fmt"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/ops"
	"assync/internal/shared/termtext"
)

type listCmd struct {
	State  string `help:"Only this state, or all that are open: open."`
	Text   string `help:"Only records that hold this phrase, in any letter case."`
	Limit  int    `help:"The most records to show." default:"50"`
	Cursor string `help:"Go on after an earlier page."`
}

func (c listCmd) Run(e *env, kind ledger.Kind) error {
	page, err := e.service.List(e.ctx, ops.Query{Kind: kind, State: c.State, Text: c.Text, Cursor: c.Cursor, Limit: c.Limit})
	if err != nil {
		return err
	}
	return e.print(page, func(v *view) {
		switch {
		case len(page.Items) == 0:
			v.line("No %ss found in %s.", kind, page.ProjectID)
		case kind == ledger.Handoff:
			v.row("ID", "STATE", "MISSION", "FROM", "TO", "WORK")
			for _, item := range page.Items {
				v.row(item.ID, string(item.State), item.MissionID, item.From, item.To, item.Title)
			}
		default:
			v.row("ID", "STATE", "TITLE")
			v.summaries(page.Items)
		}
		if page.NextCursor != "" {
			v.line("%d of %d shown. For more, raise --limit or add --cursor %s", len(page.Items), page.Total, page.NextCursor)
		}
	})
}

func (v *view) summaries(items []ledger.Summary) {
	for _, item := range items {
		if item.Outcome != "" {
			item.Title += " → " + item.Outcome
		}
		v.row(item.ID, string(item.State), item.Title)
	}
}

// target is the record that a command names.
type target struct {
	ID string `arg:"" help:"The id, or any unique start of it."`
}

type showCmd struct {
	Target target `embed:""`
}

func (c showCmd) Run(e *env, kind ledger.Kind) error {
	id, err := e.service.Expand(e.ctx, c.Target.ID, kind)
	if err != nil {
		return err
	}
	detail, err := e.service.Show(e.ctx, kind, id)
	if err != nil {
		return err
	}
	return e.print(detail, func(v *view) { v.detail(detail) })
}

func (v *view) detail(d ops.Detail) {
	v.field(capital(string(d.Kind)), d.ID)
	v.field("Project", d.ProjectID)
	for _, change := range ledger.Diff(&ledger.Record{}, &d.Record) {
		v.field(capital(strings.ReplaceAll(strings.TrimSuffix(change.Field, "_id"), "_", " ")), change.After...)
	}
	if d.CommitsSinceBase != nil {
		v.field("Moved since", termtext.Count(*d.CommitsSinceBase, "commit"))
	}
	if len(d.Related) > 0 {
		v.heading("Related")
		v.summaries(d.Related)
	}
	if d.MoreRelated {
		v.line("and more; pass --text %s to a list", d.ID)
	}
	v.heading("History")
	for _, step := range d.History {
		v.row(localTime(step.At), who(step), step.Action, step.Change)
	}
	if len(d.Next) > 0 {
		v.heading("Next")
	}
	for _, command := range d.Next {
		v.row(command)
	}
}

func who(step ops.Step) string { return fmt.Sprintf("%s (%s)", step.Actor, step.Via) }

type auditCmd struct {
	ID    string `arg:"" optional:"" help:"Only the events of this record."`
	Limit int    `help:"The most events to show." default:"50"`
}

func (c auditCmd) Run(e *env) (err error) {
	c.ID = strings.ToLower(c.ID)
	if c.ID != "" && ledger.KindOf(c.ID) != "project" {
		if c.ID, err = e.service.Expand(e.ctx, c.ID, ledger.Kinds()...); err != nil {
			return err
		}
	}
	log, err := e.service.Audit(e.ctx, "", c.ID, c.Limit)
	if err != nil {
		return err
	}
	return e.print(log, func(v *view) {
		v.row("WHEN", "WHO", "RECORD", "ACTION", "CHANGE")
		for _, event := range log.Events {
			step := ops.StepOf(event)
			v.row(localTime(step.At), who(step), event.RecordID, step.Action, step.Change)
		}
		if log.More {
			v.line("There are older events; raise --limit.")
		}
	})
}
