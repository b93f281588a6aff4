package commands

import (
	"fmt"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/ops"
	"assync/internal/query/layout"
	"assync/internal/shared/termtext"
)

type showCmd struct {
	Target target `embed:""`
}

func (c showCmd) Run(e *env, kind ledger.Kind) error {
	detail, err := e.service.Show(e.ctx, kind, c.Target.ID, false)
	if err != nil {
		return err
	}
	return e.print(detail, func(v *view) {
		v.fields(detail)
		v.comments(detail.Comments)
		v.related(detail)
		v.commits(detail)
		v.history(detail)
		if len(detail.Next) > 0 {
			v.Heading("Next")
		}
		for _, command := range detail.Next {
			v.Row(command)
		}
	})
}

func (v *view) fields(d ops.Detail) {
	v.Field(layout.Capital(string(d.Kind)), d.ID)
	v.Field("Project", d.ProjectID)
	for _, f := range d.Kind.Fields() {
		v.Field(layout.Capital(strings.ReplaceAll(strings.TrimSuffix(f.Name, "_id"), "_", " ")), fieldLines(&d.Record, f)...)
	}
	if len(d.WaitsFor) > 0 {
		v.Field("Waits for", ledger.Join(d.WaitsFor))
	} else if d.Ready != nil {
		v.Field("Ready", map[bool]string{true: "yes", false: "no, it is shelved"}[*d.Ready])
	}
	if c := d.Children; c != nil {
		progress := fmt.Sprintf("%d of %d completed", c.Completed, c.Total)
		if c.Cancelled > 0 {
			progress += fmt.Sprintf(", %d cancelled", c.Cancelled)
		}
		v.Field("Children", progress)
	}
	if d.CommitsSinceBase != nil {
		v.Field("Moved since", termtext.Count(*d.CommitsSinceBase, "commit"))
	}
	for _, other := range d.Differences {
		v.Field("Differs", fmt.Sprintf("%s is %q here, and %q in its tracker", other.Field, other.Here, other.Tracker))
	}
	if !d.ClosedAt.IsZero() {
		v.Field("Closed", layout.Time(d.ClosedAt))
	}
}

// fieldLines is a field as people read it.
func fieldLines(r *ledger.Record, f ledger.Field) (lines []string) {
	switch {
	case f.Name == "acceptance_criteria":
		for i, criterion := range r.AcceptanceCriteria {
			mark := " "
			if r.IsMet(criterion) {
				mark = "x"
			}
			lines = append(lines, fmt.Sprintf("%d [%s] %s", i+1, mark, criterion))
		}
		return lines
	case f.Name == "criteria_met", f.Name == "target_version":
		return nil
	case f.Name == "priority":
		return []string{r.Priority.Name()}
	case f.Unordered:
		return []string{ledger.Join(f.Get(r))}
	default:
		return f.Get(r)
	}
}

func (v *view) comments(comments []ledger.Comment) {
	for _, comment := range comments {
		v.Heading(fmt.Sprintf("Comment by %s, %s (%s)", ledger.Brief(comment.Author), layout.Time(comment.At), comment.ID))
		v.Field("", comment.Text)
	}
}

func (v *view) related(d ops.Detail) {
	if len(d.Related) == 0 {
		return
	}
	v.Heading("Related")
	// One record can be related twice, as is a child that its parent depends on.
	items, relations := []ledger.Summary{}, map[string][]string{}
	for _, other := range d.Related {
		if len(relations[other.ID]) == 0 {
			items = append(items, other.Summary)
		}
		relations[other.ID] = append(relations[other.ID], other.Relation)
	}
	relation := layout.Column{Cell: func(s ledger.Summary) string { return ledger.Join(relations[s.ID]) }}
	v.Table(items, append([]layout.Column{relation}, briefColumns()...), false)
	if d.MoreRelated {
		v.Line("and more; pass --text %s to a list", d.ID)
	}
}

func (v *view) commits(d ops.Detail) {
	if len(d.Commits) == 0 && d.CommitsSearched == 0 {
		return
	}
	v.Heading("Commits")
	for _, commit := range d.Commits {
		v.Row(commit.Hash, commit.Date, commit.Subject)
	}
	if d.MoreCommits > 0 {
		v.Line("and %d older", d.MoreCommits)
	}
	if d.CommitsSearched > 0 {
		v.Line("Only the newest %d commits were searched.", d.CommitsSearched)
	}
}

func (v *view) history(d ops.Detail) {
	v.Heading("History")
	for _, step := range d.History {
		v.Row(layout.Time(step.At), who(step), step.Action, step.Change)
	}
	if d.MoreHistory {
		v.Line("and earlier changes; see `assync audit %s`", d.ID)
	}
}
