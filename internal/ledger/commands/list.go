package commands

import (
	"strings"
	"time"

	"assync/internal/ledger"
	"assync/internal/ledger/ops"
	"assync/internal/query"
	"assync/internal/query/layout"
)

// listCmd holds the filters that every kind of record has.
type listCmd struct {
	Filter string   `help:"Such as 'state:open -label:bug closed:2026-07 sort:oldest' or 'by:assignee'."`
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
	Label    []string `help:"Only missions with all these labels." sep:"none"`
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
	q.Filter, q.Limit, q.Cursor = c.Filter, c.Limit, c.Cursor
	page, err := e.service.List(e.ctx, q)
	if err != nil {
		return err
	}
	ran, err := query.Parse(page.Query, time.Now())
	if err != nil {
		return err
	}
	return e.print(page, func(v *view) {
		switch {
		case len(page.Groups) > 0:
			v.Row(layout.Total(ran, *page.Total, page.Named))
			v.Groups(ran.By, page)
		case len(page.Items) == 0:
			v.Line("No %ss found in %s.", q.Kind, page.ProjectID)
		default:
			v.Table(page.Items, listColumns(q.Kind), true)
		}
		switch {
		case page.NextCursor == "":
		case page.Total == nil:
			v.Line("For weaker matches, raise --limit or add --cursor %s", page.NextCursor)
		default:
			v.Line("%d of %d shown. For more, raise --limit or add --cursor %s", len(page.Items), *page.Total, page.NextCursor)
		}
		v.Caveats(page)
	})
}

func listColumns(kind ledger.Kind) []layout.Column {
	columns, title := layout.Columns("id", "state", "ref", "priority", "assignee", "date", "days"), layout.ColumnOf("title")
	if kind == ledger.Handoff {
		columns, title.Heading = append(columns, layout.Columns("mission_id", "from", "to")...), "WORK"
	}
	return append(columns, title)
}
