package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"assync/internal/agentrun"
	"assync/internal/chat/console"
	"assync/internal/chat/markdown"
	"assync/internal/chat/session"
	"assync/internal/shared/fault"
	"assync/internal/shared/secret"
	"assync/internal/shared/termtext"
	"assync/internal/trace"
)

// userConsole is the user's end of a conversation: a terminal or a pipe.
type userConsole interface {
	// Greet opens the chat, with the last answered exchanges of the session that it resumes.
	Greet(banner string, past []session.Exchange)
	// Read returns the next message or command, or console.ErrEnded.
	Read(ctx context.Context) (string, error)
	// Busy shows that a turn is under way, until done. The user may end the context that it returns.
	Busy(ctx context.Context) (running context.Context, done func())
	Observe(agentrun.Event) error
	Approve(context.Context, agentrun.Call) (bool, error)
	Answer(context.Context, session.Answer) error
	// Say makes a remark. It may be called from any goroutine.
	Say(text string, paint func(string) string)
	Clear()
}

// conversation is one run of the chat.
type conversation struct {
	*env
	console userConsole
	agent   *agentrun.Agent
	store   session.Store
	log     *session.Log

	chosen        session.Settings // by slash commands, over those of env
	scope         string           // the project or folder by which --continue finds the session
	historyBudget int              // zero until the model has found a request too long
	next          session.Message  // the attachments so far

	warnedOfTools bool
	unanswered    []string // the ids of calls that the server is working on
	background    sync.WaitGroup
}

// run holds the conversation. The server starts in the background while the user types.
func (c *conversation) run(user userConsole) error {
	c.console = user
	c.greet()
	starting, abandon := context.WithCancel(c.ctx)
	c.background.Go(func() {
		if _, err := c.agent.Connect(starting); err != nil && starting.Err() == nil {
			c.warn(fault.From(err).Message + "\nThe next message tries to start the server again.")
		}
	})
	err := c.converse()
	abandon()
	c.background.Wait()
	c.agent.Close()
	c.sayHowToResume()
	return err
}

func (c *conversation) greet() {
	banner := c.chosen.Model
	if c.settings.NoModel {
		banner = "no model"
	} else if c.settings.Local {
		banner += " (local)"
	}
	if c.log.Saved() {
		banner = c.log.ID + ", " + termtext.Count(c.log.Turns, "turn") + " · " + banner
	}
	c.console.Greet(banner+" · read-only · /help", c.log.Answered())
	if c.log.Damaged > 0 {
		c.warn(fmt.Sprintf("%s has %s; every intact one was read", c.log.ID, termtext.Count(c.log.Damaged, "damaged record")))
	}
	if last := c.log.Last(); last.Message.Text != "" && last.Answer == nil && last.Failure == "" {
		c.warn("the last message got no answer: " + termtext.Shorten(termtext.Line(last.Message.Text), 200))
	}
	if err := trace.Check(c.settings); err != nil {
		c.warn(err.Error())
	}
}

// converse handles lines until the user leaves. A failure ends only its own line.
// It counts towards the exit status, unless the user has seen it and left by choice.
func (c *conversation) converse() error {
	_, isPiped := c.console.(*console.Pipe)
	for failures := 0; ; {
		line, err := c.console.Read(c.ctx)
		if err == nil {
			err = c.handle(line)
		}
		switch {
		case c.ctx.Err() != nil:
			return context.Cause(c.ctx)
		case errors.Is(err, console.ErrEnded) && failures > 0 && isPiped:
			return fault.New(fault.SomeFailed, "%d of the lines failed", failures).WithHint("The causes are above.")
		case errors.Is(err, console.ErrEnded):
			return nil
		case fault.Is(err, fault.OutputFailed):
			return err
		case fault.Is(err, fault.Interrupted):
			c.say("Stopped.")
		case err != nil:
			failures++
			var report strings.Builder
			fault.Report(&report, err)
			c.console.Say(strings.TrimSpace(report.String()), markdown.Red)
		}
	}
}

func (c *conversation) handle(line string) error {
	if strings.TrimSpace(line) == "" && len(line) <= agentrun.MaxQuestion {
		return nil
	}
	if err := agentrun.CheckQuestion(line); err != nil {
		return err
	}
	line = c.withoutSecrets(strings.TrimSpace(line), "what you sent")
	if console.StartsWithCommand(line) {
		return c.command(line)
	}
	return c.turn(line)
}

// withoutSecrets hides credentials in the user's text, and says so.
func (c *conversation) withoutSecrets(text, where string) string {
	hidden := c.Keys.Hide(text)
	if hidden != text {
		kind, _ := secret.Find(text)
		c.warn(fmt.Sprintf("%s in %s became %s; it is neither saved nor sent", cmp.Or(kind, "a key or password"), where, secret.Mark))
	}
	return hidden
}

func (c *conversation) sayHowToResume() {
	if c.log.Saved() {
		c.say("To go on: assync chat --resume " + c.log.ID)
	}
}

func (c *conversation) say(text string) { c.console.Say(text, markdown.Faint) }

func (c *conversation) warn(text string) { c.console.Say("warning: "+text, markdown.Yellow) }
