package commands

import (
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"assync/internal/ledger"
	"assync/internal/ledger/ops"
	"assync/internal/query"
	"assync/internal/query/layout"
)

// listCmd lists any kind of record. A filter that only some kinds have names them in its tag "of".
type listCmd struct {
	Ready    bool     `of:"mission" help:"Only missions that can start, the most urgent first."`
	Assignee string   `of:"mission handoff" help:"Only this person's or agent's; also me and none." placeholder:"NAME"`
	Priority []string `of:"mission" help:"Only these priorities; urgent is 0 and 1."`
	Label    []string `of:"mission" help:"Only missions with all these labels." sep:"none"`
	Parent   string   `of:"mission handoff decision" help:"Only those that belong to this mission." placeholder:"ID"`
	Filter   string   `help:"Such as 'state:open -label:bug closed:2026-07 sort:oldest' or 'by:assignee'."`
	State    []string `help:"Only these states, or open, or closed."`
	Since    string   `help:"Only what changed since then: 2026-07-01, 2026-07, 7d or monday. For closed states, what was closed." placeholder:"WHEN"`
	Until    string   `help:"Only what changed until then, that day included." placeholder:"WHEN"`
	Text     string   `help:"Only records that hold all these words, the best match first." placeholder:"WORDS"`
	About    string   `help:"Rank the records by how well they fit a question." placeholder:"QUESTION"`
	Limit    int      `help:"The most records to show." default:"50"`
	Cursor   string   `help:"Go on after an earlier page."`
}

// keepOwnFilters takes from each list the filters that its kind lacks.
func keepOwnFilters(parser *kong.Kong) error {
	for _, command := range parser.Model.Leaves(false) {
		command.Flags = slices.DeleteFunc(command.Flags, func(flag *kong.Flag) bool {
			return flag.Tag.Has("of") && !strings.Contains(flag.Tag.Get("of"), command.Parent.Name)
		})
	}
	return nil
}

func (c listCmd) Run(e *env, kind ledger.Kind) error {
	page, err := e.service.List(e.ctx, ops.Query{
		Kind: kind, Filter: c.Filter, Ready: c.Ready, Assignee: c.Assignee, Parent: c.Parent,
		State: strings.Join(c.State, ","), Priority: strings.Join(c.Priority, ","), Label: strings.Join(c.Label, ","),
		Since: c.Since, Until: c.Until, Text: c.Text, About: c.About, Limit: c.Limit, Cursor: c.Cursor,
	})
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
			v.Line("No %ss found in %s.", kind, page.ProjectID)
		default:
			v.Table(page.Items, listColumns(kind), true)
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
