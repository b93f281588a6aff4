package commands

import (
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/ops"
)

// listCmd holds the filters that every kind of record has.
type listCmd struct {
	State  []string `help:"Only these states, or open, or closed."`
	Since  string   `help:"Only what changed since then: 2026-07-01, 2026-07, 7d or monday. For closed states, what was closed." placeholder:"WHEN"`
	Until  string   `help:"Only what changed until then, that day included." placeholder:"WHEN"`
	Text   string   `help:"Only records that hold all these words, the best match first." placeholder:"WORDS"`
	About  string   `help:"Rank the records by how well they fit a question." placeholder:"QUESTION"`
	Limit  int      `help:"The most records to show." default:"50"`
	Cursor string   `help:"Go on after an earlier page."`
}

func (c listCmd) Run(e *env, kind ledger.Kind) error { return c.list(e, ops.Query{Kind: kind}) }

type missionListCmd struct {
	Ready    bool     `help:"Only missions that can start, the most urgent first."`
	Assignee string   `help:"Only this person's or agent's; also me and none." placeholder:"NAME"`
	Priority []string `help:"Only these priorities; urgent is 0 and 1."`
	Label    []string `help:"Only missions with all these labels."`
	Parent   string   `help:"Only the children of this mission." placeholder:"ID"`
	Common   listCmd  `embed:""`
}

func (c missionListCmd) Run(e *env) error {
	return c.Common.list(e, ops.Query{
		Kind: ledger.Mission, Ready: c.Ready, Assignee: c.Assignee, Priority: strings.Join(c.Priority, ","), Label: strings.Join(c.Label, ","), Parent: c.Parent,
	})
}

type handoffListCmd struct {
	Assignee string  `help:"Only those to this person or agent; also me." placeholder:"NAME"`
	Parent   string  `help:"Only those of this mission." placeholder:"ID"`
	Common   listCmd `embed:""`
}

func (c handoffListCmd) Run(e *env) error {
	return c.Common.list(e, ops.Query{Kind: ledger.Handoff, Assignee: c.Assignee, Parent: c.Parent})
}

type decisionListCmd struct {
	Parent string  `help:"Only those of this mission." placeholder:"ID"`
	Common listCmd `embed:""`
}

func (c decisionListCmd) Run(e *env) error {
	return c.Common.list(e, ops.Query{Kind: ledger.Decision, Parent: c.Parent})
}

// list adds the common filters to a query, and prints its page.
func (c listCmd) list(e *env, q ops.Query) error {
	q.State, q.Since, q.Until, q.Text, q.About = strings.Join(c.State, ","), c.Since, c.Until, c.Text, c.About
	q.Limit, q.Cursor = c.Limit, c.Cursor
	page, err := e.service.List(e.ctx, q)
	if err != nil {
		return err
	}
	return e.print(page, func(v *view) {
		if len(page.Items) == 0 {
			v.line("No %ss found in %s.", q.Kind, page.ProjectID)
			return
		}
		v.table(page.Items, listColumns(q.Kind), true)
		switch {
		case page.NextCursor == "":
		case page.Total == nil:
			v.line("For weaker matches, raise --limit or add --cursor %s", page.NextCursor)
		default:
			v.line("%d of %d shown. For more, raise --limit or add --cursor %s", len(page.Items), *page.Total, page.NextCursor)
		}
	})
}
