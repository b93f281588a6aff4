package console

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"assync/internal/agentrun"
	"assync/internal/chat/markdown"
)

// frameTime paces the spinner and the draft, however fast the text streams.
const frameTime = 50 * time.Millisecond

// progress is the turn that is under way.
type progress struct {
	started time.Time
	stop    context.CancelCauseFunc
	doing   string
	running []agentrun.Call
	draft   string

	question string // empty unless one is open
	asked    time.Time
	reply    chan bool
}

// Busy shows the progress of a turn and what is typed meanwhile, until done. Ctrl-C ends the context that it returns.
func (t *Terminal) Busy(ctx context.Context) (running context.Context, done func()) {
	running, stop := context.WithCancelCause(ctx)
	t.update(func() {
		t.turn = &progress{started: time.Now(), stop: stop, doing: "Reading the ledger", reply: make(chan bool, 1)}
	})
	var typing sync.WaitGroup
	typing.Go(func() { t.takeKeys(running, time.Tick(frameTime)) })
	return running, func() {
		stop(nil)
		typing.Wait()
		t.update(func() { t.turn = nil })
	}
}

// Observe notes the step that is under way and the text that streams, for the next frame.
func (t *Terminal) Observe(event agentrun.Event) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	p, isWanted := t.turn, t.Verbose
	switch event := event.(type) {
	case agentrun.Draft:
		p.draft = event.Text
	case agentrun.Repairing: // Whoever has read a draft must learn that it was turned down.
		isWanted = isWanted || p.draft != ""
	case agentrun.ModelStarted:
		p.doing, p.draft = "Thinking", ""
	case agentrun.ToolStarted:
		p.doing, p.draft, p.running = "Reading the ledger", "", append(p.running, event.Call)
	case agentrun.ToolFinished:
		p.running = slices.DeleteFunc(p.running, func(call agentrun.Call) bool { return call.ID == event.ID })
	}
	if line := describeStep(event); line != "" && isWanted {
		t.screen.draw(markdown.Faint(markdown.Wrap("  "+t.safe(line), t.textWidth(), 4))+"\n", t.frame())
	}
	return nil
}

// Approve asks y or n.
func (t *Terminal) Approve(ctx context.Context, call agentrun.Call) (bool, error) {
	t.update(func() { t.turn.question, t.turn.asked, t.turn.draft = describeQuestion(call), time.Now(), "" })
	select {
	case allowed := <-t.turn.reply:
		return allowed, nil
	case <-ctx.Done():
		return false, context.Cause(ctx)
	}
}

// isAskedBefore reports whether a question is open, and was when the key was pressed.
func (p *progress) isAskedBefore(stroke keystroke) bool {
	return p.question != "" && stroke.at.After(p.asked)
}

// decide answers the open question, if the key is y or n.
func (p *progress) decide(key string) {
	if key = strings.TrimPrefix(key, "shift+"); key == "y" || key == "n" {
		p.reply <- key == "y"
		p.question = ""
	}
}
