package oneshot

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/tidwall/gjson"

	"assync/internal/agent/config"
	"assync/internal/agent/evidence"
	"assync/internal/agentrun"
	"assync/internal/shared/fault"
	"assync/internal/shared/termtext"
	"assync/internal/toolfilter"
)

// briefRecords is how many records of a kind the brief shows, in the server's order.
const briefRecords = 20

// brief is a project at a glance. A list that the server does not give is nil.
type brief struct {
	ProjectID string     `json:"project_id"`
	Name      string     `json:"name,omitempty"`
	Branch    string     `json:"branch,omitempty"`
	Head      string     `json:"head,omitempty"`
	Dirty     *bool      `json:"dirty,omitempty"`
	Missions  *briefList `json:"missions"`
	Handoffs  *briefList `json:"handoffs"`
	Decisions *briefList `json:"decisions"`
}

type briefList struct {
	Total   int           `json:"total"`
	Partial bool          `json:"partial,omitempty"` // the total counts only the server's first page
	Records []briefRecord `json:"records"`
}

type briefRecord struct {
	ID    string `json:"id"`
	State string `json:"state"`
	Title string `json:"title"`
}

// brief lays out the prefetch by code, with no model.
func (c *command) brief(ctx context.Context, settings config.Settings) error {
	agent := newAgent(ctx, settings)
	defer agent.Close()
	fetched, err := agent.Prefetch(ctx, c.console.follow())
	if err != nil {
		return err
	}
	status, err := resolveProject(fetched)
	if err != nil {
		return err
	}
	b := brief{
		ProjectID: status.ProjectID, Name: status.Name, Branch: status.Branch, Head: status.Head, Dirty: status.Dirty,
		Missions:  c.briefList(fetched, toolfilter.MissionList, evidence.Mission),
		Handoffs:  c.briefList(fetched, toolfilter.HandoffList, evidence.Handoff),
		Decisions: c.briefList(fetched, toolfilter.DecisionList, evidence.Decision),
	}
	if c.options.JSON {
		return c.printJSON(ctx, b)
	}
	return c.print(ctx, b.text())
}

func resultOf(fetched agentrun.Result, tool string) (agentrun.ToolFinished, bool) {
	for _, call := range fetched.Calls {
		if call.Tool == tool {
			return call, true
		}
	}
	return agentrun.ToolFinished{}, false
}

// resolveProject returns the status of the project that was asked for, or that the server chose.
func resolveProject(fetched agentrun.Result) (evidence.Status, error) {
	call, made := resultOf(fetched, toolfilter.StatusShow)
	status := evidence.ReadStatus(call.Output)
	var cause string
	switch {
	case !made && fetched.ProjectID == "":
		cause = "none is named, and the server gives no status without one"
	case made && (call.Failed || status == evidence.Status{} || fetched.ProjectID == ""):
		cause = "the server says:\n  " + termtext.Shorten(termtext.Line(call.Output), 600)
	case status.ProjectID != "" && status.ProjectID != fetched.ProjectID:
		cause = "the server answers for " + status.ProjectID + ", not " + fetched.ProjectID
	default:
		status.ProjectID = fetched.ProjectID
		return status, nil
	}
	return status, fault.New(fault.ProjectNotFound, "no project resolves; %s", cause).
		WithHint("Name one with --project-id, or register this repository: assync project register . --id project_NAME")
}

func (c *command) briefList(fetched agentrun.Result, tool string, kind evidence.Kind) *briefList {
	call, made := resultOf(fetched, tool)
	if !made {
		return nil
	}
	found := evidence.ReadList(call.Output, kind)
	// Many servers return their error as an ordinary result, which is no empty list.
	if call.Failed || found.Total == 0 && isError(call.Output) {
		c.console.warn(fmt.Errorf("%s failed: %s", tool, termtext.Shorten(call.Output, 300)))
		return nil
	}
	list := &briefList{Total: found.Total, Partial: found.Partial, Records: []briefRecord{}}
	for _, record := range found.Records[:min(len(found.Records), briefRecords)] {
		list.Records = append(list.Records, briefRecord{record.ID, termtext.Line(record.State), termtext.Line(record.Title)})
	}
	return list
}

func isError(result string) bool {
	cause := gjson.Get(result, "error")
	return cause.Str != "" || cause.IsObject()
}

func (b brief) text() []byte {
	var out bytes.Buffer
	fmt.Fprintln(&out, termtext.Line(b.ProjectID+note(b.Name != "", b.Name)))
	if b.Branch != "" || b.Head != "" {
		place := cmp.Or(b.Branch, "no branch")
		if b.Head != "" {
			place += fmt.Sprintf(" at %.12s", b.Head)
		}
		place += note(b.Dirty != nil && *b.Dirty, "with uncommitted changes") + note(b.Dirty != nil && !*b.Dirty, "clean")
		fmt.Fprintln(&out, termtext.Line("On "+place))
	}
	b.Missions.write(&out, "Missions")
	b.Handoffs.write(&out, "Handoffs")
	b.Decisions.write(&out, "Decisions")
	return out.Bytes()
}

func (l *briefList) write(out io.Writer, heading string) {
	if l == nil {
		fmt.Fprintf(out, "\n%s: not available from this server\n", heading)
		return
	}
	fmt.Fprintf(out, "\n%s (%d%s)\n", heading, l.Total, note(l.Partial, "and more pages"))
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, record := range l.Records {
		fmt.Fprintln(table, strings.TrimRight("  "+record.ID+"\t"+record.State+"\t"+termtext.Shorten(record.Title, 100), "\t"))
	}
	_ = table.Flush() // into memory
	if more := l.Total - len(l.Records); more > 0 {
		fmt.Fprintf(out, "  and %d more\n", more)
	}
}
