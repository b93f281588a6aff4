package agentrun

import (
	"cmp"
	"context"
	"slices"
	"time"

	"assync/internal/agent/config"
	"assync/internal/agent/evidence"
	"assync/internal/agent/model"
	"assync/internal/shared/fault"
	"assync/internal/toolfilter"
)

// run is the state of one question.
type run struct {
	agent    *Agent
	settings config.Settings
	request  Request
	clock    *clock
	uncut    bool

	project  string // the one that the user named, if any
	session  *toolfilter.Session
	tools    []tool
	history  []Turn
	input    []model.Item // this turn, as the model sees it
	kept     Turn         // this turn, as later ones see it
	evidence evidence.Set
	result   Result
	awaited  string // what a timeout would have cut short
	stopped  error  // what the observer said, after which it hears no more
}

func newRun(agent *Agent, request Request) *run {
	r := &run{agent: agent, settings: agent.Settings, request: request, project: agent.Settings.ProjectID}
	for _, id := range evidence.IDs(request.Question) {
		if r.project == "" && evidence.KindOf(id) == evidence.Project {
			r.project = id
		}
	}
	r.result.ProjectID = r.project
	return r
}

func (r *run) answer(ctx context.Context) error {
	if err := r.connect(ctx); err != nil {
		return err
	}
	r.open()
	if !r.settings.NoPrefetch {
		if err := r.prefetch(ctx); err != nil {
			return err
		}
	}
	for turn := 1; r.result.Answer == ""; turn++ {
		reply, err := r.ask(ctx)
		if err != nil {
			return err
		}
		r.input = append(r.input, reply.Items...)
		if len(reply.Calls) == 0 {
			err = r.judge(reply)
		} else {
			err = r.serve(ctx, reply, turn)
		}
		if err != nil {
			return err
		}
	}
	return nil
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
			r.tools, connected.Tools = append(r.tools, tool(r.session.Tools[at])), append(connected.Tools, name)
		} else {
			connected.Missing = append(connected.Missing, name)
		}
	}
	if len(r.tools) == 0 {
		return fault.New(fault.NoReadTools, "the server has none of the chosen tools").WithHint("Widen or remove tools in agent.yaml.")
	}
	return r.emit(connected)
}

// open starts the turn with the user's message. What varies goes there, so that
// the instructions and tools stay the same bytes for the prompt cache.
func (r *run) open() {
	message := model.Item{Kind: model.User, Text: r.request.Question, Attached: r.request.Attached, Images: r.request.Images}
	r.kept = Turn{message}
	message.Attached = slices.Clone(message.Attached)
	if r.settings.ProjectID != "" {
		message.Attached = append(message.Attached, "(The project is "+r.settings.ProjectID+" unless the question names another.)")
	}
	if r.request.Format != nil {
		message.Attached = append(message.Attached, r.request.Format.Describe())
	}
	r.input = []model.Item{message}

	_, images := r.kept.Size()
	r.history = newest(r.request.History, ImageBudget-images)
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
		r.history = r.history[(len(r.history)+1)/2:]
		if err := r.emit(HistoryShortened{len(r.history)}); err != nil {
			return reply, err
		}
	}
}

func (r *run) modelRequest() model.Request {
	request := model.Request{
		Model:        r.settings.Model,
		Effort:       r.settings.Effort,
		Instructions: cmp.Or(r.settings.SystemPrompt, defaultInstructions),
		Input:        append(slices.Concat(r.history...), r.input...),
	}
	for _, t := range r.tools {
		request.Tools = append(request.Tools, model.Tool{Name: t.Name, Description: t.Description, Schema: t.InputSchema})
	}
	if r.request.Stream {
		request.Draft = func(text string) error { return r.emit(Draft{text}) }
	}
	return request
}

// serve runs the calls of one reply, or none of them if any names a tool that was not offered.
func (r *run) serve(ctx context.Context, reply model.Reply, turn int) error {
	var calls []Call
	for _, item := range reply.Calls {
		offered, ok := r.tool(item.Tool)
		if !ok {
			return toolfilter.NotFound(item.Tool)
		}
		calls = append(calls, Call{ID: item.CallID, Tool: item.Tool, Arguments: offered.fillProject(item.Arguments, r.project)})
	}
	if turn >= r.settings.MaxTurns {
		return fault.New(fault.TurnLimit, "the model was still calling tools after %d turns", turn).
			WithHint("Ask a narrower question, or raise --max-turns.")
	}
	r.kept = append(r.kept, reply.Items...)
	return r.execute(ctx, calls)
}

func (r *run) emit(event Event) error {
	if r.request.Observe != nil && r.stopped == nil {
		r.stopped = r.request.Observe(event)
	}
	return r.stopped
}
