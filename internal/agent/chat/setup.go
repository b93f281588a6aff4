package chat

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"assync/internal/agent/chat/console"
	"assync/internal/agent/chat/session"
	"assync/internal/agent/config"
	"assync/internal/agentrun"
	"assync/internal/shared/fault"
	"assync/internal/shared/paths"
	"assync/internal/shared/secret"
	"assync/internal/shared/textfile"
)

const configTemplate = `# Settings of assync-agent and assync chat. Flags and variables win over them.
# The API key never goes here: use OPENAI_API_KEY or ` + "`assync chat key set`" + `.
version: %d

# effort: low                          # by default, the lowest that the model takes
# base_url: https://api.openai.com/v1  # or another OpenAI-style API
# local: true                          # Ollama, llama.cpp or vLLM; no key is sent
# server: assync mcp                   # the MCP server to start
# tools: [assync_status_show]          # narrows the seven read tools
# system_prompt: Answer in French.     # replaces the instructions
# timeout: 2m                          # for each question
`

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
	needsNoKeychain := e.settings.Local || e.envKey != ""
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
	path, err := e.saveChoices()
	if err != nil {
		return fault.New(fault.ConfigInvalid, "cannot write agent.yaml: %w", err).WithHint("Set ASSYNC_HOME to a folder that you can write to.")
	}
	e.terminal.Note("Saved " + path)
	return nil
}

func checkModel(name string, keys secret.Keys) error {
	if strings.ContainsFunc(name, unicode.IsSpace) || strings.Contains(keys.Hide(name), secret.Mark) {
		return usage("that is not the name of a model").WithHint("A name is one word, such as %s.", config.DefaultModel)
	}
	return nil
}

// saveChoices keeps the other settings and the comments of a file that is there.
func (e *env) saveChoices() (string, error) {
	path, err := paths.ConfigFile()
	if err != nil {
		return "", err
	}
	text, err := textfile.Read(path, 1<<20)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	var document yaml.Node
	parsed := yaml.Unmarshal(text, &document) == nil && len(document.Content) > 0
	if !parsed || document.Content[0].Kind != yaml.MappingNode {
		// The file has passed config.Load, so it holds comments at most.
		if err := yaml.Unmarshal(fmt.Appendf(text, "\n"+configTemplate, config.FileVersion), &document); err != nil {
			return "", err
		}
	}
	settings := document.Content[0]
	setKey(settings, "model", "!!str", e.settings.Model)
	if e.settings.Local || e.options.Flags.Local != nil {
		setKey(settings, "local", "!!bool", fmt.Sprint(e.settings.Local))
	}
	if e.options.Flags.BaseURL != "" {
		setKey(settings, "base_url", "!!str", e.settings.Endpoint.URL.String())
	}
	var encoded bytes.Buffer
	encoder := yaml.NewEncoder(&encoded)
	encoder.SetIndent(2)
	if err := encoder.Encode(&document); err != nil {
		return "", err
	}
	if target, err := filepath.EvalSymlinks(path); err == nil { // as dotfile managers make
		path = target
	}
	return path, session.WriteFile(path, encoded.Bytes())
}

func setKey(mapping *yaml.Node, key, tag, value string) {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == key {
			*pair[1] = yaml.Node{Kind: yaml.ScalarNode, Tag: tag, Value: value, LineComment: pair[1].LineComment}
			return
		}
	}
	mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, &yaml.Node{Kind: yaml.ScalarNode, Tag: tag, Value: value})
}
