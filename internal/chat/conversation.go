package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"assync/internal/agent/config"
	"assync/internal/agentrun"
	"assync/internal/chat/console"
	"assync/internal/chat/keychain"
	"assync/internal/chat/session"
	"assync/internal/shared/fault"
	"assync/internal/shared/secret"
	"assync/internal/shared/termtext"
	"assync/internal/trace"
)

// userConsole is the user's end of a conversation: a terminal or a pipe.
type userConsole interface {
	// Greet opens the chat, with the end of the session that it resumes.
	Greet(banner string, recent []session.Exchange)
	// Read returns the next message or command, or console.ErrEnded.
	Read(ctx context.Context) (string, error)
	// Busy shows that a turn is under way, until done. The user may call stop.
	Busy(ctx context.Context, stop func()) (done func())
	Observe(agentrun.Event) error
	Approve(context.Context, agentrun.Call) (bool, error)
	Answer(context.Context, session.Answer) error
	// Note and Warn may be called from any goroutine.
	Note(text string)
	Warn(text string)
	Fail(error)
	// Outcome is what the failures so far mean for the exit status.
	Outcome() error
	// Hide keeps these keys out of all that is shown from now on.
	Hide(secret.Keys)
	Clear()
}

// conversation is one run of the chat.
type conversation struct {
	console userConsole
	agent   *agentrun.Agent
	store   session.Store
	log     *session.Log
	keys    secret.Keys

	configured config.Settings  // by flags, variables and agent.yaml
	chosen     session.Settings // by slash commands, over those
	scope      string           // the project or folder by which --continue finds the session
	approve    bool             // each tool call waits for the user

	history       []agentrun.Turn
	historyBudget int             // zero until the model has found a request too long
	next          session.Message // the attachments so far

	warnedOfTools bool
	background    sync.WaitGroup
}

// run holds the conversation. The server starts in the background while the user types.
func (c *conversation) run(ctx context.Context, recent []session.Exchange) error {
	c.greet(recent)
	starting, abandon := context.WithCancel(ctx)
	c.background.Go(func() {
		if _, err := c.agent.Connect(starting); err != nil && starting.Err() == nil {
			c.console.Warn(fault.From(err).Message + "\nThe next message tries to start the server again.")
		}
	})
	err := c.converse(ctx)
	abandon()
	c.background.Wait()
	c.agent.Close()
	c.sayHowToResume()
	return err
}

func (c *conversation) greet(recent []session.Exchange) {
	banner := []string{c.chosen.Model, "read-only", "/help"}
	if c.configured.NoModel {
		banner[0] = "no model"
	} else if c.configured.Local {
		banner[0] += " (local)"
	}
	if c.log.Saved() {
		banner = append([]string{c.log.ID + ", " + termtext.Count(c.log.Turns, "turn")}, banner...)
	}
	c.console.Greet(strings.Join(banner, " · "), recent)
	if c.log.Damaged > 0 {
		c.console.Warn(fmt.Sprintf("%s has %s; every intact record was read", c.log.ID, termtext.Count(c.log.Damaged, "damaged line")))
	}
	if c.log.Unanswered != "" {
		c.console.Warn("the last message got no answer: " + termtext.Shorten(termtext.Line(c.log.Unanswered), 200))
	}
	if err := trace.Check(c.configured); err != nil {
		c.console.Warn(err.Error())
	}
}

// converse handles lines until the user leaves. A failure ends only its own line.
func (c *conversation) converse(ctx context.Context) error {
	for {
		line, err := c.console.Read(ctx)
		if err == nil {
			err = c.handle(ctx, line)
		}
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case errors.Is(err, console.ErrEnded):
			return c.console.Outcome()
		case fault.Is(err, fault.OutputFailed):
			return err
		case err != nil:
			c.console.Fail(err)
		}
	}
}

func (c *conversation) handle(ctx context.Context, line string) error {
	if strings.TrimSpace(line) == "" && len(line) <= agentrun.MaxQuestion {
		return nil
	}
	if err := agentrun.CheckQuestion(line); err != nil {
		return err
	}
	line = c.withoutSecrets(strings.TrimSpace(line), "what you sent")
	if console.StartsWithCommand(line) {
		return c.command(ctx, line)
	}
	return c.turn(ctx, line)
}

// withoutSecrets hides credentials in the user's text, and says so.
func (c *conversation) withoutSecrets(text, where string) string {
	hidden := c.keys.Hide(text)
	if hidden != text {
		kind, _ := secret.Find(text)
		c.console.Warn(fmt.Sprintf("%s in %s became %s; it is neither saved nor sent", cmp.Or(kind, "a key or password"), where, secret.Mark))
	}
	return hidden
}

// saveSettings saves a change of settings before it takes effect.
func (c *conversation) saveSettings(settings session.Settings) error {
	place := session.Place{Scope: c.scope, Loopback: c.configured.OnThisMachine()}
	if c.configured.Local {
		place.LocalURL = string(keychain.For(c.configured.Endpoint.URL))
	}
	if err := c.log.Configure(place, settings); err != nil {
		return err
	}
	c.chosen = settings
	return nil
}

func (c *conversation) sayHowToResume() {
	if c.log.Saved() {
		c.console.Note("To go on: assync chat --resume " + c.log.ID)
	}
}
