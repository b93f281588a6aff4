package chat

import (
	"context"
	"fmt"
	"strings"

	"assync/internal/agent/chat/session"
	"assync/internal/agent/trace"
	"assync/internal/agentrun"
	"assync/internal/shared/fault"
	"assync/internal/shared/termtext"
)

// turn answers one message. The answer shows only once it is on disk.
func (c *conversation) turn(ctx context.Context, text string) error {
	message := c.next
	message.Text = text
	if err := c.saveSettings(c.chosen); err != nil {
		return err
	}
	if err := c.log.Begin(message); err != nil {
		return err
	}
	// Were they kept after a failure, an image that the API refuses would fail every later message.
	c.next = session.Message{}

	result, err := c.ask(ctx, message)
	if err != nil {
		_ = c.log.Fail(err) // without this record, the turn still counts as unanswered
		if len(message.Files)+len(message.Images) > 0 {
			c.console.Warn("the message got no answer, so attach its files again to send them")
		}
		return err
	}
	answer := session.Answer{Text: result.Answer}
	if err := c.log.Finish(answer, result.ProjectID); err != nil {
		return err
	}
	c.history = agentrun.Newest(append(c.history, result.Turn))
	return c.console.Answer(ctx, answer)
}

func (c *conversation) ask(ctx context.Context, message session.Message) (agentrun.Result, error) {
	running, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	c.agent.Settings = c.currentSettings()
	defer c.console.Busy(ctx, func() { cancel(fault.New(fault.Interrupted, "you stopped the turn")) })()

	spans := trace.Start(c.agent.Settings, "assync-chat", c.log.ID)
	watch := watcher{conversation: c, running: map[string]bool{}}
	request := agentrun.Request{
		Question: message.Text,
		History:  c.recall(),
		Observe:  agentrun.Observers(c.log.Observe, watch.observe, spans.Observe, c.console.Observe),
		Gate:     c.gate,
		Stream:   true,
	}
	for _, file := range message.Files {
		request.Attached = append(request.Attached, file.Quote())
	}
	for _, image := range message.Images {
		request.Images = append(request.Images, image.Data)
	}

	result, err := c.agent.Run(running, request)
	if spans != nil {
		c.background.Go(func() {
			if err := spans.Finish(ctx, err); err != nil {
				c.console.Warn(err.Error())
			}
		})
	}
	if len(watch.running) > 0 {
		c.agent.Close() // a server that is stuck in a call may never answer another
	}
	if watch.shortened && err == nil {
		c.narrowWindow(request.History, result)
	}
	return result, err
}

func (c *conversation) gate(ctx context.Context, call agentrun.Call) (bool, error) {
	if err := c.log.Propose(call); err != nil || !c.approve {
		return err == nil, err
	}
	return c.console.Approve(ctx, call)
}

// recall returns the newest turns that the model is known to take, and at least one.
func (c *conversation) recall() []agentrun.Turn {
	left := c.window
	for first := len(c.history) - 1; first >= 0 && c.window > 0; first-- {
		size, _ := c.history[first].Size()
		if left -= size; left < 0 {
			return c.history[min(first+1, len(c.history)-1):]
		}
	}
	return c.history
}

// narrowWindow remembers how much the API took, so that later turns need not
// fail first. What this turn took for itself is room that they will have.
func (c *conversation) narrowWindow(offered []agentrun.Turn, result agentrun.Result) {
	c.window, _ = result.Turn[:1].Size()
	for _, turn := range offered[len(offered)-result.HistoryTurns:] {
		size, _ := turn.Size()
		c.window += size
	}
	for _, call := range result.Calls {
		if !call.Prefetched {
			c.window += len(call.Output)
		}
	}
	c.console.Warn(fmt.Sprintf("the chat is too long for the model, which saw the last %s; the log keeps all", termtext.Count(result.HistoryTurns, "turn")))
}

// watcher notes what one turn means for the later ones.
type watcher struct {
	*conversation
	running   map[string]bool // tool calls that have not returned
	shortened bool
}

func (w *watcher) observe(event agentrun.Event) error {
	switch event := event.(type) {
	case agentrun.Connected:
		if len(event.Missing) > 0 && !w.warnedOfTools {
			w.warnedOfTools = true
			w.console.Warn("the server lacks " + strings.Join(event.Missing, ", "))
		}
	case agentrun.ToolStarted:
		w.running[event.ID] = true
	case agentrun.ToolFinished:
		delete(w.running, event.ID)
	case agentrun.HistoryShortened:
		w.shortened = true
	}
	return nil
}
