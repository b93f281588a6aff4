package agentrun

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"assync/internal/agent/adapter"
	"assync/internal/agent/model"
	"assync/internal/shared/fault"
	"assync/internal/shared/termtext"
)

// resultBudget is how much of one result the model sees, in bytes.
const resultBudget = 32 << 10

// maxCalls is far above what a model asks for in one turn, unless it is stuck in a loop.
const maxCalls = 128

// execute runs calls at once, and returns them in order.
func (r *run) execute(ctx context.Context, calls []Call) ([]ToolFinished, error) {
	if len(calls) > maxCalls {
		return nil, fault.New(fault.TurnLimit, "the model asked for %d tool calls in one turn; the limit is %d", len(calls), maxCalls).
			WithHint("Ask a narrower question, or try another --model.")
	}
	allowed, err := r.admit(ctx, calls)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	finished, failures := make([]ToolFinished, len(calls)), make([]error, len(calls))
	done := make(chan int, len(calls))
	for i, call := range calls {
		go func() {
			finished[i], failures[i] = r.call(ctx, call, allowed[i])
			done <- i
		}()
	}
	for range calls {
		i := <-done
		if failures[i] != nil {
			r.awaited = "the server to answer " + calls[i].Tool
			return nil, failures[i]
		}
		if err := r.emit(finished[i]); err != nil {
			return nil, err
		}
	}
	r.result.Calls = append(r.result.Calls, finished...)
	return finished, nil
}

func (r *run) admit(ctx context.Context, calls []Call) ([]bool, error) {
	allowed := slices.Repeat([]bool{true}, len(calls))
	for i, call := range calls {
		if r.request.Gate == nil || !adapter.IsObject(call.Arguments) {
			continue
		}
		var err error
		r.clock.pause()
		allowed[i], err = r.request.Gate(ctx, call)
		r.clock.resume()
		if err != nil {
			return nil, err
		}
	}
	for i, call := range calls {
		if allowed[i] {
			if err := r.emit(ToolStarted{call}); err != nil {
				return nil, err
			}
		}
	}
	return allowed, nil
}

func (r *run) call(ctx context.Context, call Call, allowed bool) (ToolFinished, error) {
	finished := ToolFinished{Span: Span{Start: time.Now()}, Call: call, Failed: true}
	switch {
	case !allowed:
		finished.Rejected, finished.Output = true, "The user rejected this call, so it did not run. Do not repeat it."
		return finished, nil
	case !adapter.IsObject(call.Arguments):
		finished.Output = "Error: the arguments are not a valid JSON object: " + termtext.Shorten(call.Arguments, 200)
		return finished, nil
	}
	result, err := r.session.Call(ctx, call.Tool, json.RawMessage(call.Arguments))
	if err != nil {
		return finished, err
	}
	finished.Span, finished.Failed = since(finished.Start), result.Failed
	for _, image := range result.Images {
		note := "[not shown: image]"
		if model.ImageType(image) != "" {
			finished.Images, note = append(finished.Images, image), "[image]"
		}
		if result.Text == "" {
			result.Text = note
		}
	}
	if finished.whole = result.Text; result.Failed { // The API has no flag for a failed call, so the text says so.
		result.Text = "Error: " + result.Text
	}
	finished.Output = cmp.Or(cut(result.Text, resultBudget), "(empty result)")
	return finished, nil
}

// cut returns the first budget bytes of a result, and says so if there are more.
func cut(result string, budget int) string {
	if len(result) <= budget {
		return result
	}
	note := fmt.Sprintf("\n[Cut from %d bytes. A query counts and filters the whole of a list.]", len(result))
	return strings.ToValidUTF8(result[:budget-len(note)], "") + note
}
