package chat

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assync/internal/agent/answer"
	"assync/internal/agentrun"
	"assync/internal/chat/session"
	"assync/internal/shared/fault"
	"assync/internal/shared/termtext"
	"assync/internal/trace"
)

// turn answers one message.
func (c *conversation) turn(text string) error {
	message := c.next
	message.Text = text
	if err := c.begin(message); err != nil {
		return err
	}
	// Attachments go with one message only. Otherwise an image that the API
	// refuses would fail every later message too.
	c.next = session.Message{}

	result, err := c.ask()
	if err != nil {
		_ = c.log.Fail(err) // Without this record, the turn still counts as unanswered.
		if len(message.Files)+len(message.Images) > 0 {
			c.warn("the message got no answer, so attach its files again to send them")
		}
		return err
	}
	if result.HistoryBudget != c.historyBudget {
		c.historyBudget = result.HistoryBudget
		c.warn(fmt.Sprintf("the chat is too long for the model, which saw the last %s; the log keeps all",
			termtext.Count(result.HistoryTurns, "turn")))
	}
	if result.Sheet != nil {
		return c.finish(session.FactsOf(result.Sheet), result.ProjectID)
	}
	return c.finish(session.Answer{Text: result.Answer}, result.ProjectID)
}

// showStatus prints the brief. It is saved as a turn, so that the next message can ask about it.
func (c *conversation) showStatus(string) error {
	brief, err := c.brief()
	if err != nil {
		return err
	}
	if err := c.begin(session.Message{Text: "/status"}); err != nil {
		return err
	}
	return c.finish(session.FactsOf(&brief.Sheet), brief.Status.ProjectID)
}

// begin saves the message, and the settings that it is sent under.
func (c *conversation) begin(message session.Message) error {
	if err := c.choose(c.chosen); err != nil {
		return err
	}
	return c.log.Begin(message)
}

// finish shows an answer, but only once it is on disk.
func (c *conversation) finish(printed session.Answer, project string) error {
	if err := c.log.Finish(printed, project); err != nil {
		return err
	}
	return c.console.Answer(c.ctx, printed)
}

// ask runs the agent loop for the turn that has begun, and logs, traces and shows its steps.
func (c *conversation) ask() (agentrun.Result, error) {
	running, done := c.console.Busy(c.ctx)
	defer done()
	spans := trace.Start(c.agent.Settings, "assync-chat", c.log.ID)
	request := c.log.Request()
	request.HistoryBudget, request.Gate, request.Stream = c.historyBudget, c.gate, true
	request.Observe = agentrun.Observers(c.log.Observe, c.watchServer, spans.Observe, c.console.Observe)
	result, err := c.agent.Run(running, request)
	c.dropStuckServer()
	c.background.Go(func() {
		if err := spans.Finish(c.ctx, err); err != nil {
			c.warn(err.Error())
		}
	})
	return result, err
}

// brief sums up the project, with no model.
func (c *conversation) brief() (answer.Brief, error) {
	running, done := c.console.Busy(c.ctx)
	defer done()
	brief, err := c.agent.Brief(running, agentrun.Request{Observe: c.watchServer, Gate: c.askUser})
	c.dropStuckServer()
	if fault.Is(err, fault.ProjectNotFound) {
		err = fault.From(err).WithHint("Choose one with /project ID; Tab after project_ lists them. To add this repository: assync init")
	}
	return brief, err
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
	if !c.options.Approve {
		return true, nil
	}
	return c.console.Approve(ctx, call)
}

// watchServer notes the tools that the server lacks, and the calls that it has not answered.
func (c *conversation) watchServer(event agentrun.Event) error {
	switch event := event.(type) {
	case agentrun.Connected:
		if len(event.Missing) > 0 && !c.warnedOfTools {
			c.warnedOfTools = true
			c.warn("the server lacks " + strings.Join(event.Missing, ", "))
		}
	case agentrun.ToolStarted:
		c.unanswered = append(c.unanswered, event.ID)
	case agentrun.ToolFinished:
		c.unanswered = slices.DeleteFunc(c.unanswered, func(id string) bool { return id == event.ID })
	}
	return nil
}

// dropStuckServer stops a server that has left a call unanswered, since it may never answer another.
// Any other is left alone: stopping one that is still starting would wait for that start.
func (c *conversation) dropStuckServer() {
	if len(c.unanswered) > 0 {
		c.agent.Close()
	}
	c.unanswered = nil
}
