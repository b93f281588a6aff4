package chat

import (
	"cmp"
	"strings"
	"unicode"

	"assync/internal/agent/config"
	"assync/internal/agentrun"
	"assync/internal/chat/console"
	"assync/internal/shared/fault"
	"assync/internal/shared/secret"
)

// initCmd asks the questions of the first run again.
type initCmd struct{}

func (initCmd) Run(e *env) error {
	if !console.IsInteractive(e.stdin, e.stdout) {
		return usage("init asks questions, which needs a terminal").WithHint("Pipe the key to `assync chat key set`, and edit agent.yaml.")
	}
	if err := e.openTerminal(e.stdout, nil); err != nil {
		return err
	}
	if err := e.offerKey(true); err != nil {
		return err
	}
	return e.chooseModel()
}

// offerKey asks for a key if there is none, or if the stored one may be replaced.
func (e *env) offerKey(replace bool) error {
	stored, err := e.findKey()
	needsNoKeychain := !e.settings.NeedsKey() || e.envKey != ""
	switch {
	case fault.Is(err, fault.KeychainUnavailable):
		e.terminal.Warn(fault.From(err).Message + ". Set OPENAI_API_KEY, or give a key for this run.")
		return e.askForUnsavedKey()
	case err != nil:
		return err
	case needsNoKeychain, stored != "" && !replace:
		return e.useKey(stored)
	}
	remark := "; it goes in the keychain"
	if stored != "" {
		remark = "; Enter keeps the stored one"
	}
	typed, err := e.askForKey(remark)
	if err != nil {
		return err
	}
	if err := e.useKey(cmp.Or(typed, stored)); err != nil || typed == "" {
		return err
	}
	if err := e.storeKey(); err != nil {
		e.terminal.Warn(fault.From(err).Message + ". The key serves for this run; set OPENAI_API_KEY for later ones.")
	}
	return nil
}

func (e *env) askForUnsavedKey() error {
	key, err := e.askForKey("; it is not saved")
	if err != nil {
		return err
	}
	return e.useKey(key)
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
		e.terminal.Note("The local server has: " + strings.Join(names, ", "))
		e.settings.Model = names[0]
	}
	for {
		name, err := e.terminal.Ask(e.ctx, "Model ("+e.settings.Model+"): ")
		if err != nil {
			return err
		}
		name = cmp.Or(strings.TrimSpace(name), e.settings.Model)
		if err := checkModel(name, e.keys()); err != nil {
			e.terminal.Fail(err)
			continue
		}
		e.settings.Model = name
		break
	}
	path, err := e.settings.SaveModel(e.options.Flags)
	if err != nil {
		return fault.New(fault.ConfigInvalid, "cannot write agent.yaml: %w", err).WithHint("Set ASSYNC_HOME to a folder that you can write to.")
	}
	e.terminal.Note("Saved " + path)
	return nil
}

// checkModel refuses what cannot be the name of a model, above all a pasted key.
func checkModel(name string, keys secret.Keys) error {
	if strings.ContainsFunc(name, unicode.IsSpace) || strings.Contains(keys.Hide(name), secret.Mark) {
		return usage("that is not the name of a model").WithHint("A name is one word, such as %s.", config.DefaultModel)
	}
	return nil
}
