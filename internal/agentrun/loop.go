package agentrun

import (
	"cmp"
	"context"
	"slices"
	"time"

	"assync/internal/agent/answer"
	"assync/internal/agent/config"
	"assync/internal/agent/evidence"
	"assync/internal/agent/model"
	"assync/internal/agent/toolschema"
	"assync/internal/shared/fault"
	"assync/internal/toolfilter"
)

// run is the state of one question.
type run struct {
	agent    *Agent
	settings config.Settings
	request  Request
	clock    *clock
	teller   *answer.Teller

	session     *toolfilter.Session
	tools       []toolschema.Tool
	history     []Turn
	input       []model.Item // this turn, as the model sees it
	evidence    evidence.Set
	result      Result
	prefetching bool   // the model has not been asked yet
	drafted     string // the words that the observer has last seen
	awaited     string // what a timeout would have cut short
	stopped     error  // what the observer said, after which it hears no more
}

func newRun(agent *Agent, request Request) *run {
	r := &run{agent: agent, settings: agent.Settings, request: request, prefetching: true}
	r.teller = &answer.Teller{Ledger: r, Question: request.Question, Project: r.settings.ProjectID, Now: time.Now()}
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
		r.input = append(r.input, reply.Items...)
		if len(reply.Calls) == 0 {
			err = r.judge(ctx, reply.Text)
		} else {
			err = r.serve(ctx, reply.Calls, turn)
		}
		if err != nil {
			return err
		}
	}
	r.result.Turn = Turn{
		{Kind: model.User, Text: r.request.Question, Attached: r.request.Attached, Images: r.request.Images},
		{Kind: model.Assistant, Text: r.result.Answer},
	}
	return nil
}

// open reads what the question is likely to need, and starts the turn with it.
func (r *run) open(ctx context.Context) (err error) {
	if err := r.connect(ctx); err != nil {
		return err
	}
	r.recall(r.request.HistoryBudget)
	var lastAnswer string
	var briefing answer.Briefing
	if r.teller.Context, lastAnswer = r.conversation(); !r.settings.NoPrefetch {
		briefing, err = r.teller.Briefing(ctx, answer.Audience{Attached: r.request.Attached, LastAnswer: lastAnswer, SmallModel: r.teachesByExample()})
	}
	r.input, r.prefetching = []model.Item{r.message(briefing)}, false
	return err
}

func (r *run) connect(ctx context.Context) (err error) {
	start := time.Now()
	r.awaited = "the server to start"
	if r.session, err = r.agent.Connect(ctx); err != nil {
		return err
	}
	connected := Connected{Span: since(start)}
	for _, name := range r.settings.OfferedTools() {
		if at := slices.IndexFunc(r.session.Tools, func(t toolfilter.Tool) bool { return t.Name == name }); at >= 0 {
			r.tools, connected.Tools = append(r.tools, toolschema.New(r.session.Tools[at])), append(connected.Tools, name)
		} else {
			connected.Missing = append(connected.Missing, name)
		}
	}
	if len(r.tools) == 0 {
		return fault.New(fault.NoReadTools, "the server has none of the chosen tools").WithHint("Widen or remove tools in agent.yaml.")
	}
	return r.emit(connected)
}

// ask makes one request, with less history each time the API finds it too long.
func (r *run) ask(ctx context.Context) (model.Reply, error) {
	r.awaited = "the model"
	for {
		if err := r.emit(ModelStarted{}); err != nil {
			return model.Reply{}, err
		}
		start := time.Now()
		reply, err := r.agent.model.Respond(ctx, r.modelRequest())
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
		if err := r.emit(HistoryShortened{len(r.history)}); err != nil {
			return reply, err
		}
	}
}

// serve runs the calls of one reply, or none of them if any names a tool that was not offered.
func (r *run) serve(ctx context.Context, asked []model.Item, turn int) error {
	var calls []Call
	for _, item := range asked {
		offered, ok := r.Tool(item.Tool)
		if !ok {
			return toolfilter.NotFound(item.Tool)
		}
		calls = append(calls, Call{ID: item.CallID, Tool: item.Tool, Arguments: offered.WithProject(item.Arguments, r.teller.KnownProject())})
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
