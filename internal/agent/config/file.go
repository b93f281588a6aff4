package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"

	"go.yaml.in/yaml/v3"

	"assync/internal/shared/fault"
	"assync/internal/shared/paths"
	"assync/internal/shared/secret"
	"assync/internal/shared/textfile"
	"assync/internal/toolfilter"
)

// fileVersion is the format of agent.yaml. A file that gives none has format 1.
const fileVersion = 1

const maxFileSize = 1 << 20

// file is agent.yaml.
type file struct {
	Version      int      `yaml:"version"`
	Model        string   `yaml:"model"`
	Effort       string   `yaml:"effort"`
	BaseURL      string   `yaml:"base_url"`
	Local        bool     `yaml:"local"`
	Server       string   `yaml:"server"`
	ServerEnv    []string `yaml:"server_env"`
	Tools        []string `yaml:"tools"`
	MediaStore   string   `yaml:"media_store"`
	SystemPrompt string   `yaml:"system_prompt"`
	Timeout      string   `yaml:"timeout"`
	MaxTurns     *int     `yaml:"max_turns"`
	Trace        bool     `yaml:"trace"`

	path string
}

// FileKeys lists the keys that agent.yaml may hold.
func FileKeys() []string {
	var keys []string
	for field := range reflect.TypeFor[file]().Fields() {
		if field.IsExported() {
			keys = append(keys, field.Tag.Get("yaml"))
		}
	}
	return keys
}

func readFile() (file, error) {
	path, err := paths.ConfigFile()
	if errors.Is(err, paths.ErrNoHome) {
		return file{}, nil
	}
	var data []byte
	if err == nil {
		data, err = textfile.Read(path, maxFileSize)
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return file{}, nil
	}
	f := file{path: path}
	if err == nil {
		err = f.parse(data)
	}
	if err != nil {
		return file{}, fault.New(fault.ConfigInvalid, "%s: %w", path, err).
			WithHint("Correct the file. Its keys are %s. The API key never goes in it.", strings.Join(FileKeys(), ", "))
	}
	return f, nil
}

// parse decodes one key at a time, because the library's errors quote values,
// and people do paste their API key into the file.
func (f *file) parse(data []byte) error {
	if len(data) > maxFileSize {
		return errors.New("it is over 1 MiB")
	}
	document, err := onlyDocument(data)
	if document == nil || err != nil {
		return err
	}
	var unknown error // waits for the version, since a newer format explains an unknown key
	seen := map[string]bool{}
	for pair := range slices.Chunk(document.Content[0].Content, 2) {
		key := pair[0]
		key.Value = strings.ToLower(key.Value)
		switch {
		case !slices.Contains(FileKeys(), key.Value):
			unknown = errors.Join(unknown, fmt.Errorf("line %d: unknown key %q", key.Line, key.Value))
		case seen[key.Value]:
			return fmt.Errorf("line %d: %s is set twice", key.Line, key.Value)
		case (&yaml.Node{Kind: yaml.MappingNode, Content: pair}).Decode(f) != nil:
			return fmt.Errorf("line %d: %s takes %s", key.Line, key.Value, expected(key.Value))
		}
		seen[key.Value] = true
	}
	if f.Version > fileVersion {
		return fmt.Errorf("it has format %d, which needs a newer Assync", f.Version)
	}
	return errors.Join(unknown, f.validate())
}

// onlyDocument returns the one document of a file, which holds a mapping. It
// returns nil for a file that sets nothing.
func onlyDocument(data []byte) (only *yaml.Node, err error) {
	for documents := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		switch err := documents.Decode(&document); {
		case errors.Is(err, io.EOF):
			return only, nil
		case err != nil:
			return nil, err
		case document.Content[0].Tag == "!!null":
		case only != nil:
			return nil, fmt.Errorf("line %d: it holds more than one YAML document", document.Line)
		case document.Content[0].Kind != yaml.MappingNode:
			return nil, fmt.Errorf("line %d: expected `key: value`", document.Content[0].Line)
		default:
			only = &document
		}
	}
}

// expected describes the type of value that a key takes.
func expected(key string) string {
	switch key {
	case "server_env", "tools":
		return "a list, such as [a, b]"
	case "local", "trace":
		return "true or false"
	case "version", "max_turns":
		return "a whole number"
	}
	return "one string"
}

func (f *file) validate() error {
	if f.Tools != nil && len(f.Tools) == 0 {
		return errors.New("tools is empty; leave it out to have all seven")
	}
	for _, name := range f.Tools {
		if !toolfilter.Allowed(name) {
			return fmt.Errorf("tools can only narrow the seven read tools, and %q is not one of %s", name, strings.Join(toolfilter.Names(), ", "))
		}
	}
	for _, name := range f.ServerEnv {
		if secret.IsVariable(name) || strings.Contains(name, "=") {
			return errors.New("server_env takes names of variables without values, and never " + keyVariable + " or the model's headers")
		}
	}
	return nil
}

// resolve reads a path in the file as relative to the file, never to the working directory.
func (f *file) resolve(path string) string {
	if path = paths.ExpandHome(path); path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(f.path), path)
}
