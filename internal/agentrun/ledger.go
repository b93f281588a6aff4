package agentrun

import (
	"context"
	"fmt"
	"slices"

	"assync/internal/agent/answer"
	"assync/internal/agent/evidence"
	"assync/internal/agent/model"
	"assync/internal/agent/toolschema"
)

// Tool implements answer.Ledger.
func (r *run) Tool(name string) (toolschema.Tool, bool) {
	at := slices.IndexFunc(r.tools, func(t toolschema.Tool) bool { return t.Name == name })
	if at < 0 {
		return toolschema.Tool{}, false
	}
	return r.tools[at], true
}

// Read implements answer.Ledger. The reads of code take the same way as the
// model's calls, through the gate and past the observer.
func (r *run) Read(ctx context.Context, queries []answer.Query) ([]answer.Output, error) {
	var calls []Call
	for i, query := range queries {
		id := fmt.Sprintf("p%0*d", model.CallIDLength-1, len(r.result.Calls)+i+1)
		calls = append(calls, Call{ID: id, Tool: query.Tool, Arguments: query.Arguments, Prefetched: r.prefetching})
	}
	finished, err := r.execute(ctx, calls)
	var outputs []answer.Output
	for _, call := range finished {
		outputs = append(outputs, answer.Output{Text: call.whole, Failed: call.Failed, Rejected: call.Rejected})
	}
	return outputs, err
}

// Evidence implements answer.Ledger.
func (r *run) Evidence() *evidence.Set { return &r.evidence }
