package agentrun

import (
	"context"
	"fmt"
	"slices"

	"assync/internal/agent/evidence"
	"assync/internal/agent/model"
	"assync/internal/toolfilter"
)

// maxPrefetchedRecords bounds the request when a question holds a pasted log.
// The model can fetch the rest.
const maxPrefetchedRecords = 16

// prefetch gives the model, as calls it might have made, what most questions need.
func (r *run) prefetch(ctx context.Context) error {
	if err := r.fetch(ctx, r.plan(r.project)); err != nil || r.result.ProjectID == r.project {
		return err
	}
	// The status has named the project, which some servers require for the rest.
	return r.fetch(ctx, slices.DeleteFunc(r.plan(r.result.ProjectID), func(call Call) bool {
		return slices.ContainsFunc(r.result.Calls, func(made ToolFinished) bool { return made.Tool == call.Tool })
	}))
}

func (r *run) fetch(ctx context.Context, calls []Call) error {
	for i := range calls {
		calls[i].ID = fmt.Sprintf("p%0*d", model.CallIDLength-1, len(r.result.Calls)+i+1)
		r.input = append(r.input, model.Item{Kind: model.Call, CallID: calls[i].ID, Tool: calls[i].Tool, Arguments: calls[i].Arguments})
	}
	return r.execute(ctx, calls)
}

// plan leaves out a call whose tool is not offered, or whose required arguments are unknown.
func (r *run) plan(project string) []Call {
	var calls []Call
	add := func(name, id string) {
		t, offered := r.tool(name)
		arguments := "{}"
		if id != "" {
			argument := t.idArgument(evidence.KindOf(id))
			offered = offered && argument != ""
			arguments = withArgument(arguments, argument, id)
		}
		call := Call{Tool: name, Arguments: t.fillProject(arguments, project), Prefetched: true}
		if offered && t.satisfiedBy(call.Arguments) && !slices.Contains(calls, call) {
			calls = append(calls, call)
		}
	}
	if add(toolfilter.StatusShow, project); len(calls) == 0 {
		add(toolfilter.StatusShow, "")
	}
	for _, list := range []string{toolfilter.MissionList, toolfilter.HandoffList, toolfilter.DecisionList} {
		add(list, "")
	}
	ids := evidence.IDs(r.request.Question)
	for _, id := range ids[:min(len(ids), maxPrefetchedRecords)] {
		add(showTool(evidence.KindOf(id)), id)
	}
	return calls
}

func showTool(kind evidence.Kind) string {
	switch kind {
	case evidence.Mission:
		return toolfilter.MissionShow
	case evidence.Handoff:
		return toolfilter.HandoffShow
	case evidence.Decision:
		return toolfilter.DecisionShow
	default:
		return toolfilter.StatusShow
	}
}
