package answer

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"assync/internal/agent/adapter"
	"assync/internal/query"
	"assync/internal/query/layout"
	"assync/internal/shared/fault"
	"assync/internal/toolfilter"
)

// briefRecords is how many of each kind a brief lists.
const briefRecords = 20

// Brief is a project at a glance, which needs no model.
type Brief struct {
	Status query.Standing
	// Lists has no entry for a kind that the server does not list.
	Lists map[query.Kind]adapter.Page
	// Gaps say why not.
	Gaps  []string
	Sheet layout.Sheet
}

// Brief reads the state of the repository, and the first records of each kind.
func (t *Teller) Brief(ctx context.Context) (brief Brief, err error) {
	brief.Status, err = t.Server.Status(ctx, "", true)
	plain, isPlain := errors.AsType[adapter.Plain](err)
	switch {
	case err == nil:
		brief.Sheet.Row(nameOf(brief.Status) + position(brief.Status, false))
	case isPlain:
		brief.Sheet.Text(string(plain))
	case !adapter.IsRefusal(err):
		return brief, err
	case t.Server.Project == "" || t.Server.Tool(toolfilter.StatusShow).Name != "":
		cause := strings.Replace(err.Error(), string(fault.ProjectNotFound)+": ", "", 1) // Our server gives the same code.
		return brief, fault.New(fault.ProjectNotFound, "no project resolves. %s", cause).
			WithHint("Name one with --project-id, or register this repository: assync init")
	}
	brief.Status.ProjectID, brief.Lists = cmp.Or(brief.Status.ProjectID, t.Server.Project), map[query.Kind]adapter.Page{}
	for _, kind := range query.Kinds() {
		w := t.newTelling(query.Query{Verb: query.List, Kind: kind, Limit: briefRecords})
		refusal, err := w.tell(ctx)
		if err != nil {
			return brief, err
		}
		if refusal != nil {
			brief.Gaps = append(brief.Gaps, string(kind)+"s: "+refusal.Cause)
			w.Line("The %ss are not available from this server.", kind)
		}
		if page, err := t.Server.List(ctx, w.q); err == nil {
			brief.Lists[kind] = page
		}
		brief.Sheet.Append(&w.Sheet)
	}
	for _, warning := range t.Server.Behind() {
		brief.Sheet.Heading(warning)
	}
	return brief, nil
}
