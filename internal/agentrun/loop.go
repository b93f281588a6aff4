package agentrun

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"assync/internal/agent/adapter"
	"assync/internal/agent/answer"
	"assync/internal/agent/config"
	"assync/internal/agent/evidence"
	"assync/internal/agent/model"
	"assync/internal/agent/reader"
	"assync/internal/shared/fault"
	"assync/internal/toolfilter"
)

// run is the state of one question.
type run struct {
	agent    *Agent
	settings config.Settings
	request  Request
	clock    *clock
	session  *toolfilter.Session
	server   adapter.Server
	teller   answer.Teller

	history         []Turn
	reading         reader.Reading
	unknownProjects []string     // the words of the question that only look like a project
	input           []model.Item // this turn, as the model sees it
	gathered        evidence.Set // from the first gatheredCalls calls
	gatheredCalls   int
	result          Result
	prefetching     bool   // the model has not replied yet
	drafted         string // the words that the observer has last seen
	awaited         string // what a timeout would have cut short
	stopped         error  // what the observer said, after which it hears no more
}

func newRun(agent *Agent, request Request) *run {
	r := &run{agent: agent, settings: agent.Settings, request: request, prefetching: true}
	r.server = adapter.Server{Read: r.read, Project: r.settings.ProjectID}
	r.teller = answer.Teller{Server: &r.server, Question: request.Question, Evidence: r.evidence, Now: time.Now()}
	r.result.HistoryBudget = request.HistoryBudget
	return r
}

// answer is the loop.
func (r *run) answer(ctx context.Context) error {
	if err := r.open(ctx); err != nil {
		return err
	}
	for turn := 1; r.result.Answer == ""; turn++ {
		reply, err := r.ask(ctx)
		if err != nil {
			return err
		}
		r.input, r.prefetching = append(r.input, reply.Items...), false
		if len(reply.Calls) == 0 {
			err = r.judge(ctx, reply.Text)
		} else {
			err = r.serve(ctx, reply.Calls, turn)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// open reads the question. It answers it if the draft is to be the answer, and else starts the model's turn.
func (r *run) open(ctx context.Context) error {
	r.recall(r.request.HistoryBudget)
	r.teller.Context = r.conversation()
	if err := r.readQuestion(ctx); err != nil {
		return err
	}
	if !r.settings.NoPrefetch {
		if err := r.server.RequireLedger(ctx); err != nil {
			return err
		}
	}
	switch hasDraft := len(r.reading.Draft) > 0; {
	case hasDraft && (r.settings.NoModel || r.settings.Local): // A small model would only spoil it.
		err := r.tell(ctx, r.reading.Draft)
		if mistake, ok := errors.AsType[answer.Mistake](err); ok {
			return fault.New(fault.NotUnderstood, "%s", mistake).WithHint("Use the ledger's own names.")
		}
		return err
	case r.settings.NoModel:
		return r.notUnderstood()
	}
	r.input = []model.Item{r.message(r.briefing(ctx))}
	return r.server.Err()
}

// respond makes one request. While the model thinks, the draft's reads are made, unless someone may have to approve them.
func (r *run) respond(ctx context.Context) (reply model.Reply, err error) {
	request := r.modelRequest()
	if !r.prefetching || r.request.Gate != nil || r.request.Stream {
		return r.agent.model.Respond(ctx, request)
	}
	var thinking sync.WaitGroup
	thinking.Go(func() { reply, err = r.agent.model.Respond(ctx, request) })
	_, _ = r.teller.Tell(ctx, r.reading.Draft) // The server keeps the results, and any failure.
	thinking.Wait()
	return reply, cmp.Or(r.server.Err(), err)
}

// ask makes one request, with less history each time the API finds it too long.
func (r *run) ask(ctx context.Context) (model.Reply, error) {
	r.awaited = "the model"
	for {
		if err := r.emit(ModelStarted{}); err != nil {
			return model.Reply{}, err
		}
		start := time.Now()
		reply, err := r.respond(ctx)
		r.result.Requests++
		r.result.Usage.Add(reply.Usage)
		r.result.HistoryTurns = len(r.history)
		if stop := r.emit(ModelReplied{since(start), reply, err}); stop != nil {
			return reply, cmp.Or(err, stop)
		}
		if !fault.Is(err, fault.ContextTooLong) || len(r.history) == 0 {
			return reply, err
		}
		r.halveHistory()
	}
}

// serve runs the calls of one reply, or none of them if any names a tool that was not offered.
func (r *run) serve(ctx context.Context, asked []model.Item, turn int) error {
	var calls []Call
	for _, item := range asked {
		offered := r.server.Tool(item.Tool)
		if offered.Name == "" {
			return toolfilter.NotFound(item.Tool)
		}
		calls = append(calls, Call{ID: item.CallID, Tool: item.Tool, Arguments: offered.WithProject(item.Arguments, r.server.Project)})
	}
	if turn >= r.settings.MaxTurns {
		return fault.New(fault.TurnLimit, "the model was still calling tools after %d turns", turn).
			WithHint("Ask a narrower question, or raise --max-turns.")
	}
	finished, err := r.execute(ctx, calls)
	for _, call := range finished {
		r.input = append(r.input, model.Item{Kind: model.Output, CallID: call.ID, Text: call.Output, Images: call.Images})
	}
	return err
}

func (r *run) emit(event Event) error {
	if r.request.Observe != nil && r.stopped == nil {
		r.stopped = r.request.Observe(event)
	}
	return r.stopped
}
