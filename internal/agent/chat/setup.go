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
# base_url: https://api.openai.com/v1  # any Responses API
# local: true                          # Ollama, llama.cpp or vLLM; no key is sent
# server: assync mcp                   # the MCP server to start
# tools: [assync_status_show]          # narrows the seven read tools
# system_prompt: Answer in French.     # replaces the instructions
# timeout: 2m                          # for each question
`

type initCmd struct{}

func (initCmd) Run(e *env) error {
	if !console.IsTerminal(e.stdin, e.stdout) {
		return usage("init asks questions, which needs a terminal").WithHint("Pipe the key to `assync chat key set`, and edit agent.yaml.")
	}
	terminal, err := console.OpenTerminal(e.ctx, e.stdin, e.stdout, e.stderr, nil)
	if err != nil {
		return err
	}
	defer terminal.Close()
	if err := e.offerKey(terminal, true); err != nil {
		return err
	}
	return e.chooseModel(terminal)
}

// offerKey asks for a key if there is none, or if the stored one may be replaced.
func (e *env) offerKey(terminal *console.Terminal, replace bool) error {
	found, lookup := e.findKey()
	remark := "; it goes in the keychain"
	switch {
	case e.ctx.Err() != nil:
		return lookup
	case lookup != nil:
		terminal.Warn(fault.From(lookup).Message + ". Set OPENAI_API_KEY, or give a key for this run.")
		remark = "; it is not saved"
	case e.settings.Local || e.envKey != "" || found != "" && !replace:
		return e.useKey(found)
	case found != "":
		remark = "; Enter keeps the stored one"
	}
	key, err := e.askForKey(terminal, remark)
	if err == nil {
		err = e.useKey(cmp.Or(key, found))
	}
	if err != nil || lookup != nil || key == "" {
		return err
	}
	if err := e.entry().Set(e.ctx, e.settings.Endpoint.Key); err != nil {
		terminal.Warn(fault.From(err).Message + ", so the key is not saved. Set OPENAI_API_KEY for later runs.")
	}
	return nil
}

// chooseModel asks for the model, and saves it with the flags that it depends on.
func (e *env) chooseModel(terminal *console.Terminal) error {
	if e.settings.Model == "" {
		agent := agentrun.New(e.settings)
		missing := agent.RequireModel(e.ctx)
		names, err := agent.Models(e.ctx)
		if err != nil || len(names) == 0 {
			return missing
		}
		terminal.Note("The local server has: " + strings.Join(names, ", "))
		e.settings.Model = names[0]
	}
	for {
		name, err := terminal.Ask(e.ctx, "Model ("+e.settings.Model+"): ")
		if err != nil {
			return err
		}
		name = cmp.Or(strings.TrimSpace(name), e.settings.Model)
		if err := checkModel(name, e.keys()); err != nil {
			terminal.Fail(err)
			continue
		}
		e.settings.Model = name
		break
	}
	path, err := e.saveChoices()
	if err != nil {
		return fault.New(fault.ConfigInvalid, "cannot write agent.yaml: %v", err).WithHint("Set ASSYNC_HOME to a folder that you can write to.")
	}
	terminal.Note("Saved " + path)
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
	if yaml.Unmarshal(text, &document) != nil || len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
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
