package chat

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"assync/internal/agentrun"
	"assync/internal/chat/console"
	"assync/internal/chat/session"
	"assync/internal/config"
	"assync/internal/fault"
	"assync/internal/termtext"
	"assync/internal/toolfilter"
)

type talkCmd struct {
	Misplaced []string `arg:"" optional:"" hidden:"" name:"none"`
}

func (t talkCmd) Run(e *env) (err error) {
	if len(t.Misplaced) > 0 {
		return usage("%q is not a command, and chat takes no message as an argument", termtext.Shorten(e.keys().Hide(t.Misplaced[0]), 40)).
			WithHint(`Type it at the prompt, or run: assync-agent "QUESTION". The commands are init, key and sessions.`)
	}
	c := &conversation{approve: e.options.Approve, scope: scope(e.settings.ProjectID)}
	if c.store, err = session.NewStore(e.settings.MediaStore); err != nil {
		return err
	}
	past, err := e.openSession(c)
	if err != nil {
		return err
	}
	defer func() { c.log.Close() }()
	if c.log.Saved() {
		if err := e.adopt(c); err != nil {
			return err
		}
	}
	if err := e.openConsole(c); err != nil {
		return err
	}
	defer c.console.Close()

	c.keys, c.log.Keys = e.keys(), e.keys()
	c.console.Hide(c.keys)
	c.chosen.Model, c.chosen.Effort = e.settings.Model, e.settings.Effort
	c.configured, c.history, c.agent = e.settings, past.History, agentrun.New(e.settings)
	if err := c.agent.RequireModel(e.ctx); err != nil {
		return err
	}
	return c.run(e.ctx, past.Recent)
}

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

// openConsole also finds the key, for which only a terminal may ask.
func (e *env) openConsole(c *conversation) error {
	if !console.IsTerminal(e.stdin, e.stdout) {
		c.console = console.NewPipe(e.stdin, e.stdout, e.stderr, e.options.Verbose)
		return e.requireKey()
	}
	terminal, err := console.OpenTerminal(e.ctx, e.stdin, e.stdout, e.stderr, commandNames())
	if err != nil {
		return err
	}
	// A base URL that is given for one run is no reason to write a file for all later ones.
	firstRun := e.settings.File == "" && !c.log.Saved() && e.options.Flags.BaseURL == ""
	if firstRun {
		terminal.Note("Welcome to Assync. This takes a moment, once; `assync chat init` asks again.")
	}
	if err = e.offerKey(terminal, false); err == nil && firstRun {
		if err = e.chooseModel(terminal); fault.Is(err, fault.ConfigInvalid) { // a read-only file is no reason not to chat
			terminal.Warn(fault.From(err).Message)
			err = nil
		}
	}
	if err != nil {
		terminal.Close()
		return err
	}
	c.console = terminal
	return nil
}

// scope names the project whose sessions --continue chooses from.
func scope(projectID string) string {
	if projectID != "" {
		return projectID
	}
	dir, _ := os.Getwd() // a folder that is gone has the scope "."
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	for root := dir; root != filepath.Dir(root); root = filepath.Dir(root) {
		if exists(filepath.Join(root, ".git")) {
			return root
		}
	}
	return dir
}

// adopt puts a resumed session's settings in force, except where a flag says otherwise.
func (e *env) adopt(c *conversation) error {
	saved, flags := c.log.State, e.options.Flags
	if err := e.stayLocal(c.log); err != nil {
		return err
	}
	// The name of a local model means nothing to a hosted endpoint, nor the other way round.
	if saved.Settings.Model != "" && e.settings.Local == (saved.Place.LocalURL != "") {
		if flags.Model == "" {
			e.settings.Model = saved.Settings.Model
		}
		if flags.Effort == "" {
			e.settings.Effort = saved.Settings.Effort
		}
	}
	c.chosen.System = saved.Settings.System
	c.chosen.Tools = slices.DeleteFunc(slices.Clone(saved.Settings.Tools), func(name string) bool {
		return !slices.Contains(toolsOf(e.settings), name)
	})
	if flags.ProjectID == "" && c.scope != saved.Place.Scope {
		e.settings.ProjectID = saved.Project
		if !filepath.IsAbs(saved.Place.Scope) && saved.Place.Scope != "." {
			e.settings.ProjectID = saved.Place.Scope
		}
	}
	c.scope = saved.Place.Scope
	return nil
}

// stayLocal keeps the history of a local session from any other model. Only a
// flag counts as asking, since a variable or a file may be there for other work.
func (e *env) stayLocal(log *session.Log) error {
	flags, was := e.options.Flags, log.Place
	switch {
	case flags.Local != nil && (!*flags.Local || flags.BaseURL != ""):
		return nil
	case was.LocalURL != "" && flags.BaseURL == "":
		flags.Local, flags.BaseURL = new(true), was.LocalURL
		var err error
		e.settings, err = config.Load(flags)
		return err
	case was.LocalURL != "" && !e.settings.Local, (was.LocalURL != "" || was.Loopback) && !e.settings.OnThisMachine():
		return fault.New(fault.SessionUnavailable, "%s was held with a local model, and would go to %s", log.ID, e.settings.Endpoint.URL.Host).
			WithHint("Add --local=false to send its history there, or give the local model's address with --local --base-url.")
	}
	return nil
}

// toolsOf lists the tools that the settings offer.
func toolsOf(settings config.Settings) []string {
	return slices.DeleteFunc(toolfilter.Names(), func(name string) bool {
		return len(settings.Tools) > 0 && !slices.Contains(settings.Tools, name)
	})
}

// inForce is the configuration with the session's own choices laid over it.
func (c *conversation) inForce() config.Settings {
	settings := c.configured
	settings.Model, settings.Effort = c.chosen.Model, c.chosen.Effort
	settings.SystemPrompt = cmp.Or(c.chosen.System, settings.SystemPrompt)
	if len(c.chosen.Tools) > 0 {
		settings.Tools = c.chosen.Tools
	}
	return settings
}
