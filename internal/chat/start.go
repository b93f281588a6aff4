package chat

import (
	"assync/internal/agentrun"
	"assync/internal/chat/console"
	"assync/internal/chat/session"
	"assync/internal/shared/termtext"
)

// talkCmd is the conversation itself, which runs when no other command is named.
type talkCmd struct {
	Misplaced []string `arg:"" optional:"" hidden:"" name:"none"`
}

func (t talkCmd) Run(e *env, store session.Store) (err error) {
	if len(t.Misplaced) > 0 {
		return usage("%q is not a command, and chat takes no message as an argument", termtext.Shorten(e.Keys.Hide(t.Misplaced[0]), 40)).
			WithHint(`Type it at the prompt, or run: assync-agent "QUESTION". The commands are init, key and sessions.`)
	}
	c := &conversation{env: e, store: store, scope: scopeOf(e.settings.ProjectID), chosen: session.Settings{Effort: e.settings.Effort}}
	if c.log, err = c.openSession(); err != nil {
		return err
	}
	defer func() { c.log.Close() }()
	if err := c.restoreSettings(); err != nil {
		return err
	}
	if err := e.setUp(c.log.Saved()); err != nil {
		return err
	}
	c.log.Keys, c.chosen.Model = e.Keys, e.settings.Model // only now, since the first run asks for them
	c.agent = agentrun.New(c.settingsWith(c.chosen))
	if err := c.agent.RequireModel(e.ctx); err != nil {
		return err
	}

	e.Verbose = e.options.Verbose || e.options.Approve && e.IsInteractive()
	if !e.IsInteractive() {
		return c.run(console.NewPipe(e.Streams))
	}
	terminal, err := console.OpenTerminal(e.ctx, e.Streams, c.complete)
	if err != nil {
		return err
	}
	defer terminal.Close()
	return c.run(terminal)
}
