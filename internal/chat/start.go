package chat

import (
	"cmp"

	"assync/internal/agent/config"
	"assync/internal/agentrun"
	"assync/internal/chat/console"
	"assync/internal/chat/session"
	"assync/internal/shared/fault"
	"assync/internal/shared/termtext"
)

// talkCmd is the conversation itself, which runs when no other command is named.
type talkCmd struct {
	Misplaced []string `arg:"" optional:"" hidden:"" name:"none"`
}

func (t talkCmd) Run(e *env) (err error) {
	if len(t.Misplaced) > 0 {
		return usage("%q is not a command, and chat takes no message as an argument", termtext.Shorten(e.keys().Hide(t.Misplaced[0]), 40)).
			WithHint(`Type it at the prompt, or run: assync-agent "QUESTION". The commands are init, key and sessions.`)
	}
	c := &conversation{approve: e.options.Approve, scope: scopeOf(e.settings.ProjectID)}
	c.chosen.Effort = e.settings.Effort
	if c.store, err = session.NewStore(e.settings.MediaStore); err != nil {
		return err
	}
	past, err := e.openSession(c)
	if err != nil {
		return err
	}
	defer func() { c.log.Close() }()
	if c.log.Saved() {
		if err := e.restoreSettings(c); err != nil {
			return err
		}
	}
	if err := e.openConsole(c); err != nil {
		return err
	}

	c.keys, c.log.Keys = e.keys(), e.keys()
	c.console.Hide(c.keys)
	c.chosen.Model = e.settings.Model // only now, since the first run asks for it
	c.configured, c.history, c.agent = e.settings, past.History, agentrun.New(e.settings)
	if err := c.agent.RequireModel(e.ctx); err != nil {
		return err
	}
	return c.run(e.ctx, past.Recent)
}

// openSession gives c a new log, or the one that the flags ask to resume.
func (e *env) openSession(c *conversation) (past session.Past, err error) {
	var id string
	switch {
	case e.options.Resume != "":
		id, err = c.store.Find(e.options.Resume)
	case e.options.Continue:
		id, err = c.store.Latest(c.scope)
	default:
		c.log, err = c.store.New()
		return past, err
	}
	if err == nil {
		c.log, past, err = c.store.Resume(id)
	}
	return past, err
}

// openConsole gives c a terminal or a pipe, and finds the key. In a terminal,
// the first run asks for the key and the model.
func (e *env) openConsole(c *conversation) error {
	if !console.IsInteractive(e.stdin, e.stdout) {
		c.console = console.NewPipe(e.stdin, e.stdout, e.stderr, e.options.Verbose)
		return e.requireKey()
	}
	if err := e.openTerminal(e.stdout, c.complete); err != nil {
		return err
	}
	c.console, e.terminal.Verbose = e.terminal, e.options.Verbose || c.approve
	// A base URL that is given for one run is no reason to write a file for all later ones.
	firstRun := e.settings.File == "" && !c.log.Saved() && e.options.Flags.BaseURL == "" && !e.settings.NoModel
	if !firstRun {
		return e.offerKey(false)
	}
	e.terminal.Note("Welcome to Assync. This takes a moment, once; `assync chat init` asks again.")
	if err := e.offerKey(false); err != nil {
		return err
	}
	err := e.chooseModel()
	if fault.Is(err, fault.ConfigInvalid) { // A file that cannot be written is no reason not to chat.
		e.terminal.Warn(fault.From(err).Message)
		return nil
	}
	return err
}

// currentSettings is the configuration with the session's own choices laid over it.
func (c *conversation) currentSettings() config.Settings {
	settings := c.configured
	settings.Model, settings.Effort = c.chosen.Model, c.chosen.Effort
	settings.SystemPrompt = cmp.Or(c.chosen.System, settings.SystemPrompt)
	settings.ProjectID = cmp.Or(c.chosen.Project, settings.ProjectID)
	if len(c.chosen.Tools) > 0 {
		settings.Tools = c.chosen.Tools
	}
	return settings
}
