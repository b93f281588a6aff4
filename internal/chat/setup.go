package chat

import (
	"cmp"
	"strings"
	"unicode"

	"assync/internal/agent/config"
	"assync/internal/agentrun"
	"assync/internal/shared/fault"
	"assync/internal/shared/secret"
)

// initCmd asks the questions of the first run again.
type initCmd struct{}

func (initCmd) Run(e *env) error {
	if !e.IsInteractive() {
		return usage("init asks questions, which needs a terminal").WithHint("Pipe the key to `assync chat key set`, and edit agent.yaml.")
	}
	defer e.HideTyping()()
	if err := e.offerKey(true); err != nil {
		return err
	}
	return e.chooseModel()
}

// setUp finds the key. In a terminal it asks for one that is missing, and the first run also asks for the model.
func (e *env) setUp(resuming bool) error {
	if !e.IsInteractive() {
		return e.requireKey()
	}
	defer e.HideTyping()()
	// A base URL that is given for one run is no reason to write a file for all later ones.
	if resuming || e.settings.File != "" || e.settings.NoModel || e.options.Flags.BaseURL != "" {
		return e.offerKey(false)
	}
	e.Note("Welcome to Assync. This takes a moment, once; `assync chat init` asks again.")
	if err := e.offerKey(false); err != nil {
		return err
	}
	err := e.chooseModel()
	if fault.Is(err, fault.ConfigInvalid) { // A file that cannot be written is no reason not to chat.
		e.Note("warning: " + fault.From(err).Message)
		return nil
	}
	return err
}

// chooseModel asks for the model, and saves it with the flags that it depends on.
func (e *env) chooseModel() error {
	if e.settings.Model == "" {
		agent := agentrun.New(e.settings)
		missing := agent.RequireModel(e.ctx)
		names, err := agent.Models(e.ctx)
		if err != nil || len(names) == 0 {
			return missing
		}
		e.Note("The local server has: " + strings.Join(names, ", "))
		e.settings.Model = names[0]
	}
	for {
		name, err := e.Ask(e.ctx, "Model ("+e.settings.Model+"): ", false)
		if err != nil {
			return err
		}
		if err = e.checkModel(name); err == nil {
			e.settings.Model = cmp.Or(name, e.settings.Model)
			break
		}
		fault.Report(e.Err, err)
	}
	path, err := e.settings.SaveModel(e.options.Flags)
	if err != nil {
		return fault.New(fault.ConfigInvalid, "cannot write agent.yaml: %w", err).WithHint("Set ASSYNC_HOME to a folder that you can write to.")
	}
	e.Note("Saved " + path)
	return nil
}

// checkModel refuses what cannot be the name of a model, above all a pasted key.
func (e *env) checkModel(name string) error {
	if strings.ContainsFunc(name, unicode.IsSpace) || strings.Contains(e.Keys.Hide(name), secret.Mark) {
		return usage("that is not the name of a model").WithHint("A name is one word, such as %s.", config.DefaultModel)
	}
	return nil
}
