package oneshot

import (
	"context"
	"errors"

	"assync/internal/agentrun"
	"assync/internal/query"
	"assync/internal/shared/termtext"
)

// briefReport is what --brief --json prints. A list that the server does not give is nil.
type briefReport struct {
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

// brief sums up the project with no model.
func (c *command) brief(ctx context.Context) error {
	brief, err := c.agent.Brief(ctx, agentrun.Request{Observe: c.console.follow()})
	if err != nil {
		return err
	}
	for _, gap := range brief.Gaps {
		c.console.warn(errors.New(gap))
	}
	if !c.options.JSON {
		return c.print(ctx, []byte(brief.Sheet.String()))
	}
	listOf := func(kind query.Kind) *briefList {
		found, ok := brief.Lists[kind]
		if !ok {
			return nil
		}
		list := &briefList{Total: *found.Total, Partial: found.AtLeast, Records: []briefRecord{}}
		for _, record := range found.Items {
			list.Records = append(list.Records, briefRecord{record.ID, termtext.Line(string(record.State)), termtext.Line(record.Title)})
		}
		return list
	}
	status := brief.Status
	return c.printJSON(ctx, briefReport{
		ProjectID: status.ProjectID, Name: status.Name, Branch: status.Branch, Head: status.Head, Dirty: status.Dirty,
		Missions: listOf(query.Mission), Handoffs: listOf(query.Handoff), Decisions: listOf(query.Decision),
	})
}
