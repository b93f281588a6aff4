package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"assync/internal/shared/paths"
	"assync/internal/shared/textfile"
)

const fileTemplate = `# Settings of assync-agent and assync chat. Flags and variables win over them.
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

// SaveModel writes the model to agent.yaml, with those of the flags that say
// where it runs. The file's other settings and its comments stay.
func (s *Settings) SaveModel(flags Flags) (path string, err error) {
	if path, err = paths.ConfigFile(); err != nil {
		return "", err
	}
	document, err := documentToEdit(path)
	if err != nil {
		return "", err
	}
	mapping := document.Content[0]
	setKey(mapping, "model", "!!str", s.Model)
	if s.Local || flags.Local != nil {
		setKey(mapping, "local", "!!bool", strconv.FormatBool(s.Local))
	}
	// Beside `local: true`, a hosted model's address would pass for the local one's.
	mayBeHosted := s.Local && valueOf(mapping, "base_url") != nil
	if flags.BaseURL != "" || mayBeHosted {
		setBaseURL(mapping, s.Endpoint.URL.String())
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	return path, textfile.Replace(path, 0o600, func(out io.Writer) error {
		encoder := yaml.NewEncoder(out)
		encoder.SetIndent(2)
		return errors.Join(encoder.Encode(document), encoder.Close())
	})
}

// documentToEdit reads the file. If it sets nothing, the template is added to its comments.
func documentToEdit(path string) (*yaml.Node, error) {
	text, err := textfile.Read(path, maxFileSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	document, err := onlyDocument(text)
	if document != nil || err != nil {
		return document, err
	}
	return onlyDocument(fmt.Appendf(text, "\n"+fileTemplate, fileVersion))
}

// valueOf finds a key in any letter case, as reading the file does. It is nil if there is none.
func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if strings.EqualFold(pair[0].Value, key) {
			return pair[1]
		}
	}
	return nil
}

// setBaseURL keeps another address that the file had as a comment, so that the user can go back to it.
func setBaseURL(mapping *yaml.Node, address string) {
	if old := valueOf(mapping, "base_url"); old != nil && old.Value != "" && old.Value != address {
		old.LineComment = strings.TrimSpace("# was " + old.Value + " " + old.LineComment)
	}
	setKey(mapping, "base_url", "!!str", address)
}

func setKey(mapping *yaml.Node, key, tag, text string) {
	value := &yaml.Node{Kind: yaml.ScalarNode, Tag: tag, Value: text}
	if old := valueOf(mapping, key); old != nil {
		value.LineComment = old.LineComment
		*old = *value
		return
	}
	mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, value)
}
