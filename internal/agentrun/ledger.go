package agentrun

import (
	"context"
	"fmt"
	"slices"
	"time"

	"assync/internal/agent/adapter"
	"assync/internal/agent/evidence"
	"assync/internal/agent/model"
	"assync/internal/shared/fault"
	"assync/internal/toolfilter"
)

func (r *run) connect(ctx context.Context) (err error) {
	start := time.Now()
	r.awaited = "the server to start"
	if r.session, err = r.agent.Connect(ctx); err != nil {
		return err
	}
	connected := Connected{Span: since(start)}
	for _, name := range r.settings.OfferedTools() {
		if at := slices.IndexFunc(r.session.Tools, func(t toolfilter.Tool) bool { return t.Name == name }); at >= 0 {
			r.server.Tools, connected.Tools = append(r.server.Tools, adapter.Tool(r.session.Tools[at])), append(connected.Tools, name)
		} else {
			connected.Missing = append(connected.Missing, name)
		}
	}
	if len(r.server.Tools) == 0 {
		return fault.New(fault.NoReadTools, "the server has none of the chosen tools").WithHint("Widen or remove tools in agent.yaml.")
	}
	return r.emit(connected)
}

// read runs the calls of code. They take the same way as the model's, through the gate and past the observer.
func (r *run) read(ctx context.Context, asked []adapter.Call) ([]adapter.Output, error) {
	var calls []Call
	for i, call := range asked {
		id := fmt.Sprintf("p%0*d", model.CallIDLength-1, len(r.result.Calls)+i+1)
		calls = append(calls, Call{ID: id, Tool: call.Tool, Arguments: call.Arguments, Prefetched: r.prefetching})
	}
	finished, err := r.execute(ctx, calls)
	var outputs []adapter.Output
	for _, call := range finished {
		outputs = append(outputs, adapter.Output{Text: call.whole, Failed: call.Failed, Rejected: call.Rejected})
	}
	return outputs, err
}

// evidence is what all calls have returned so far. Most answers need none, so it is gathered only on demand.
func (r *run) evidence() *evidence.Set {
	for _, call := range r.result.Calls[r.gatheredCalls:] {
		r.gathered.Add(adapter.Call{Tool: call.Tool, Arguments: call.Arguments}, adapter.Output{Text: call.whole, Failed: call.Failed})
	}
	r.gatheredCalls = len(r.result.Calls)
	return &r.gathered
}
