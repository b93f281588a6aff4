package agentrun

import (
	"time"

	"assync/internal/agent/model"
)

// Event is one of the types in this file.
type Event interface{ event() }

// Span is when a step ran.
type Span struct {
	Start    time.Time
	Duration time.Duration
}

func since(start time.Time) Span { return Span{start, time.Since(start)} }

// Call is a call of one of the offered tools.
type Call struct {
	ID         string
	Tool       string
	Arguments  string // as they go to the server; broken ones as the model wrote them
	Prefetched bool
}

type (
	// Connected says that the server is ready.
	Connected struct {
		Span
		Tools   []string // offered to the model
		Missing []string // wanted, but the server lacks them
	}

	// ModelStarted comes before each request.
	ModelStarted struct{}

	// Draft is the model's writing so far, and never a query. It is unchecked,
	// and may hold control characters.
	Draft struct{ Text string }

	// ModelReplied follows each request, a failed one too.
	ModelReplied struct {
		Span
		Reply model.Reply
		Err   error
	}

	// ToolStarted comes before a call that the gate has let through.
	ToolStarted struct{ Call }

	// ToolFinished follows each call, also one that never ran.
	ToolFinished struct {
		Span
		Call
		Output   string // as the model sees it
		Images   [][]byte
		Failed   bool
		Rejected bool // by the gate

		whole string // the output before any cut
	}

	// Answered names one of the queries that the answer is made of.
	Answered struct{ Query string }

	// Repairing says that an answer was turned down, and why.
	Repairing struct{ Problems []string }
)

func (Connected) event()    {}
func (ModelStarted) event() {}
func (Draft) event()        {}
func (ModelReplied) event() {}
func (ToolStarted) event()  {}
func (ToolFinished) event() {}
func (Answered) event()     {}
func (Repairing) event()    {}

// Observers tells each observer in turn, and stops at the first error.
func Observers(observers ...func(Event) error) func(Event) error {
	return func(event Event) error {
		for _, observe := range observers {
			if err := observe(event); err != nil {
				return err
			}
		}
		return nil
	}
}
