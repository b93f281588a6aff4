// Package agentrun is the agent loop: a question and a history in, a checked
// answer out. It prints nothing.
package agentrun

import (
	"context"
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"assync/internal/agent/adapter"
	"assync/internal/agent/answer"
	"assync/internal/agent/config"
	"assync/internal/agent/model"
	"assync/internal/query/layout"
	"assync/internal/shared/fault"
	"assync/internal/toolfilter"
)

// MaxQuestion is the longest question, in bytes.
const MaxQuestion = 256 << 10

// Agent answers questions through one model endpoint and one server, which it
// starts when needed. Runs are independent, and may overlap.
type Agent struct {
	// Settings are read at the start of each run, so a change between runs takes
	// effect. The endpoint and the server command stay as New found them.
	Settings config.Settings

	model  *model.Client
	server *toolfilter.Keeper
}

// Request is one question, and what goes with it.
type Request struct {
	Question string
	Attached []string // more text, such as files
	Images   [][]byte
	History  []Turn // oldest first
	Format   Format // nil for queries or writing
	// HistoryBudget is that of an earlier Result, or else zero.
	HistoryBudget int

	// Observe is told of each event, one at a time and before it is acted on.
	// An error from it ends the run. It may be nil.
	Observe func(Event) error
	// Gate is asked before each tool call, one at a time; a call that it turns
	// down never runs. The time it takes does not count towards the timeout.
	// It may be nil.
	Gate func(ctx context.Context, call Call) (allowed bool, err error)
	// Stream asks for Draft events.
	Stream bool
}

// Format holds an answer to a shape.
type Format interface {
	// Describe tells the model the shape.
	Describe() string
	// Conform returns the answer in that shape, or a NOT_VERIFIED that it found
	// inside, or what is wrong with it.
	Conform(answer string) (string, error)
}

// Result is a run's outcome. After a failure it has no answer, and
// the rest says how far the run came.
type Result struct {
	// Answer is free of control characters. It is either Words or the text of Sheet.
	Answer string
	Words  string        // the model's own writing
	Sheet  *layout.Sheet // the facts, as code wrote them
	Facts  []answer.Fact

	NotVerified bool   // the answer says that the ledger does not tell
	Checked     bool   // the answer holds no unchecked words
	ProjectID   string // as given, or as the server chose it
	Calls       []ToolFinished
	Usage       model.Usage
	Requests    int
	Repairs     int

	// HistoryTurns is how many of the newest earlier turns the model was sent.
	HistoryTurns int
	// HistoryBudget is how many bytes of history the model is known to take, or
	// zero if it has refused none. Pass it on, and the next turn need not fail first.
	HistoryBudget int
}

// New starts nothing yet.
func New(settings config.Settings) *Agent {
	return &Agent{Settings: settings, model: model.New(settings.Endpoint), server: toolfilter.NewKeeper(settings.Server)}
}

// Connect starts the server unless it is running, and returns its session.
func (a *Agent) Connect(ctx context.Context) (*toolfilter.Session, error) {
	return a.server.Session(ctx)
}

// Models lists the endpoint's models.
func (a *Agent) Models(ctx context.Context) ([]string, error) { return a.model.Models(ctx) }

// Close stops the server. A later run starts it again.
func (a *Agent) Close() { a.server.Close() }

// Run answers one question. Its error is a *fault.Error, or else what the
// observer, the gate or the end of ctx gave.
func (a *Agent) Run(ctx context.Context, request Request) (Result, error) {
	if err := CheckQuestion(request.Question); err != nil {
		return Result{}, err
	}
	if err := a.RequireModel(ctx); err != nil {
		return Result{}, err
	}
	ctx, cancel := context.WithCancel(ctx) // A dial must not outlast its run.
	defer cancel()
	if !a.Settings.NoModel {
		a.model.Warm(ctx)
	}
	return a.runWithTimeout(ctx, request, (*run).answer)
}

// Brief sums up the project, and asks no model. Of the request it uses the observer and the gate.
func (a *Agent) Brief(ctx context.Context, request Request) (brief answer.Brief, err error) {
	_, err = a.runWithTimeout(ctx, request, func(r *run, ctx context.Context) (err error) {
		brief, err = r.teller.Brief(ctx)
		return err
	})
	return brief, err
}

// Browse lets read use the server directly, and asks no model.
func (a *Agent) Browse(ctx context.Context, read func(context.Context, *adapter.Server) error) error {
	_, err := a.runWithTimeout(ctx, Request{}, func(r *run, ctx context.Context) error { return read(ctx, &r.server) })
	return err
}

// runWithTimeout gives steps a new run, connected to the server. If the time runs out, its error says what the run was waiting for.
func (a *Agent) runWithTimeout(parent context.Context, request Request, steps func(*run, context.Context) error) (Result, error) {
	r := newRun(a, request)
	ctx, cancel := context.WithCancelCause(parent)
	defer cancel(nil)
	outOfTime := fault.New(fault.Timeout, "no answer within %v", r.settings.Timeout)
	r.clock = startClock(r.settings.Timeout, func() { cancel(outOfTime) })
	defer r.clock.pause()
	err := r.connect(ctx)
	if err == nil {
		err = steps(r, ctx)
	}
	if errors.Is(err, outOfTime) {
		err = fault.New(fault.Timeout, "%s, while waiting for %s", outOfTime.Message, r.awaited).
			WithHint("Raise --timeout, or run with -v to see where the time goes.")
	}
	r.result.ProjectID = r.server.ProjectID()
	return r.result, err
}

// CheckQuestion refuses a question that is blank, too long or no text.
func CheckQuestion(question string) error {
	if len(question) > MaxQuestion {
		return fault.New(fault.InputTooLarge, "the question is over the limit of %d KiB", MaxQuestion>>10).WithHint("Shorten it.")
	}
	if !utf8.ValidString(question) || strings.ContainsRune(question, 0) {
		return fault.New(fault.Usage, "the question is not UTF-8 text").WithHint("Save it as UTF-8.")
	}
	if strings.TrimSpace(question) == "" {
		return fault.New(fault.Usage, "there is no question").WithHint(`Try: assync-agent "Where does this project stand?"`)
	}
	return nil
}

// RequireModel fails if no model is chosen, and lists those that the endpoint has.
func (a *Agent) RequireModel(ctx context.Context) error {
	if a.Settings.Model != "" || a.Settings.NoModel {
		return nil
	}
	const limit = 5 * time.Second
	ctx, cancel := context.WithTimeoutCause(ctx, min(limit, a.Settings.Timeout), fault.New(fault.ModelUnreachable, "it does not reply"))
	defer cancel()
	names, err := a.Models(ctx)
	var has string
	switch {
	case fault.Is(err, fault.Interrupted), fault.Is(err, fault.Terminated):
		return err
	case err != nil:
		has = "cannot list its models (" + fault.From(err).Message + ")"
	case len(names) == 0:
		has = "has none"
	default:
		has = "has: " + strings.Join(names, ", ")
	}
	return fault.New(fault.ModelRequired, "no model is chosen, and the server at %s %s", a.Settings.Endpoint.URL.Host, has).
		WithHint("Start a local server with a model, and name it with --model or ASSYNC_AGENT_MODEL.")
}
