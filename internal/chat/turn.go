package chat

import (
	"context"
	"fmt"
	"strings"

	"assync/internal/agentrun"
	"assync/internal/chat/session"
	"assync/internal/shared/fault"
	"assync/internal/shared/termtext"
	"assync/internal/trace"
)

// turn answers one message.
func (c *conversation) turn(ctx context.Context, text string) error {
	message := c.next
	message.Text = text
	if err := c.begin(message); err != nil {
		return err
	}
	// Attachments go with one message only. Otherwise an image that the API
	// refuses would fail every later message too.
	c.next = session.Message{}

	result, err := c.ask(ctx, message)
	if err != nil {
		_ = c.log.Fail(err) // Without this record, the turn still counts as unanswered.
		if len(message.Files)+len(message.Images) > 0 {
			c.console.Warn("the message got no answer, so attach its files again to send them")
		}
		return err
	}
	if result.HistoryBudget != c.historyBudget {
		c.historyBudget = result.HistoryBudget
		c.console.Warn(fmt.Sprintf("the chat is too long for the model, which saw the last %s; the log keeps all",
			termtext.Count(result.HistoryTurns, "turn")))
	}
	printed := session.Answer{Text: result.Answer}
	if result.Sheet != nil {
		printed = session.FactsOf(result.Sheet)
	}
	return c.finish(ctx, result.Turn, printed, result.ProjectID)
}

// begin saves the message, and the settings that it is sent under.
func (c *conversation) begin(message session.Message) error {
	if err := c.saveSettings(c.chosen); err != nil {
		return err
	}
	return c.log.Begin(message)
}

// finish shows an answer, but only once it is on disk.
func (c *conversation) finish(ctx context.Context, turn agentrun.Turn, answer session.Answer, project string) error {
	if err := c.log.Finish(answer, project); err != nil {
		return err
	}
	c.history = agentrun.Newest(append(c.history, turn))
	return c.console.Answer(ctx, answer)
}

// ask runs the agent loop for a message, and logs, traces and shows its steps.
func (c *conversation) ask(ctx context.Context, message session.Message) (agentrun.Result, error) {
	c.agent.Settings = c.currentSettings()
	running, watch, done := c.startWork(ctx)
	defer done()

	spans := trace.Start(c.agent.Settings, "assync-chat", c.log.ID)
	request := agentrun.Request{
		Question:      message.Text,
		History:       c.history,
		HistoryBudget: c.historyBudget,
		Observe:       agentrun.Observers(c.log.Observe, watch.observe, spans.Observe, c.console.Observe),
		Gate:          c.gate,
		Stream:        true,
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
	return result, err
}

// startWork shows that the agent is busy until done. The context ends if the user stops it.
func (c *conversation) startWork(ctx context.Context) (running context.Context, watch *serverWatch, done func()) {
	running, cancel := context.WithCancelCause(ctx)
	idle := c.console.Busy(ctx, func() { cancel(fault.New(fault.Interrupted, "you stopped the turn")) })
	watch = &serverWatch{conversation: c, unanswered: map[string]bool{}}
	return running, watch, func() {
		if len(watch.unanswered) > 0 {
			c.agent.Close() // A server that is stuck in one call may never answer another.
		}
		idle()
		cancel(nil)
	}
}

// gate records a call before it is approved or run.
func (c *conversation) gate(ctx context.Context, call agentrun.Call) (bool, error) {
	if err := c.log.Propose(call); err != nil {
		return false, err
	}
	return c.askUser(ctx, call)
}

// askUser lets every call run, unless --approve leaves that to the user.
func (c *conversation) askUser(ctx context.Context, call agentrun.Call) (bool, error) {
	if !c.approve {
		return true, nil
	}
	return c.console.Approve(ctx, call)
}

// serverWatch notes the tools that the server lacks, and the calls that it has not answered.
type serverWatch struct {
	*conversation
	unanswered map[string]bool
}

func (w *serverWatch) observe(event agentrun.Event) error {
	switch event := event.(type) {
	case agentrun.Connected:
		if len(event.Missing) > 0 && !w.warnedOfTools {
			w.warnedOfTools = true
			w.console.Warn("the server lacks " + strings.Join(event.Missing, ", "))
		}
	case agentrun.ToolStarted:
		w.unanswered[event.ID] = true
	case agentrun.ToolFinished:
		delete(w.unanswered, event.ID)
	}
	return nil
}
