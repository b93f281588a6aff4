// Package config resolves the settings that the agent and chat share: flag,
// then environment, then agent.yaml, then default. It reads nothing from the
// working directory.
package config

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"assync/internal/agent/model"
	"assync/internal/shared/fault"
	"assync/internal/toolfilter"
	"assync/internal/toolfilter/mcpproc"
)

// What holds where nothing else is set.
const (
	DefaultModel    = "gpt-5.4-mini"
	defaultServer   = "assync mcp"
	defaultTimeout  = "2m"
	defaultMaxTurns = 10
)

// Flags are the settings on the command line. Embed them in a kong grammar.
type Flags struct {
	Model   string `group:"Model" placeholder:"NAME" help:"Model to ask (gpt-5.4-mini)."`
	Effort  string `group:"Model" placeholder:"LEVEL" help:"Reasoning effort (the lowest it takes)."`
	BaseURL string `group:"Model" placeholder:"URL" help:"Address of the model's API (OpenAI's)."`
	Local   *bool  `group:"Model" help:"Use Ollama, llama.cpp or the like; no key."`
	NoModel bool   `group:"Model" help:"Answer plain questions with no model; no key."`

	ProjectID string `group:"Ledger" placeholder:"ID" help:"Project to ask about (this directory's)."`
	Server    string `group:"Ledger" placeholder:"COMMAND" help:"MCP server to start (assync mcp)."`

	Timeout    string `group:"Run" placeholder:"TIME" help:"Limit for each question (2m)."`
	MaxTurns   *int   `group:"Run" placeholder:"N" help:"Most model requests for a question (10)."`
	NoPrefetch bool   `group:"Run" help:"Let the model fetch what it needs."`
	NoVerify   bool   `group:"Run" help:"Print the model's words unchecked."`
	Facts      bool   `group:"Run" help:"Print only facts, and no word of the model's."`
	Trace      *bool  `group:"Run" help:"Send spans to OpenAI's traces dashboard."`
}

// Settings are resolved and valid.
type Settings struct {
	Model    string // empty only for a local model that nobody has chosen
	Effort   string
	Local    bool
	NoModel  bool
	Endpoint model.Endpoint // without a key until SetKey

	ProjectID string
	Server    mcpproc.Command
	Tools     []string // empty for all seven

	SystemPrompt string
	MediaStore   string // empty for the default
	Timeout      time.Duration
	MaxTurns     int
	NoPrefetch   bool
	NoVerify     bool
	Facts        bool
	Trace        bool

	File string // the agent.yaml that was read, if any
}

// Load resolves every setting but the key.
func Load(flags Flags) (Settings, error) {
	file, err := readFile()
	if err != nil {
		return Settings{}, err
	}
	s := Settings{
		Model:        pick(flags.Model, env("ASSYNC_AGENT_MODEL"), file.Model),
		Effort:       pick(flags.Effort, env("ASSYNC_AGENT_EFFORT"), file.Effort),
		ProjectID:    pick(flags.ProjectID, env("ASSYNC_PROJECT_ID")),
		Tools:        file.Tools,
		SystemPrompt: strings.TrimSpace(file.SystemPrompt),
		MediaStore:   file.resolve(file.MediaStore),
		MaxTurns:     *cmp.Or(flags.MaxTurns, file.MaxTurns, new(defaultMaxTurns)),
		NoModel:      flags.NoModel,
		NoPrefetch:   flags.NoPrefetch,
		NoVerify:     flags.NoVerify,
		Facts:        flags.Facts,
		File:         file.path,
	}
	local, err := envSwitch("ASSYNC_AGENT_LOCAL")
	if err != nil {
		return Settings{}, err
	}
	if s.Local = *cmp.Or(flags.Local, local, &file.Local); !s.Local {
		s.Model = cmp.Or(s.Model, DefaultModel)
	}
	s.Trace = *cmp.Or(flags.Trace, &file.Trace) && !tracingIsVetoed() && !s.NoModel

	if s.Timeout, err = parseTimeout(pick(flags.Timeout, file.Timeout, defaultTimeout)); err != nil {
		return Settings{}, err
	}
	if s.Endpoint, err = endpoint(baseURL(flags.BaseURL, file, s.Local), s.Local); err != nil {
		return Settings{}, err
	}
	if s.Server, err = serverCommand(flags.Server, file); err != nil {
		return Settings{}, err
	}
	err = s.validate()
	return s, err
}

func (s *Settings) validate() error {
	if lower := strings.ToLower(s.Effort); slices.Contains(model.Efforts(), lower) {
		s.Effort = lower
	}
	switch {
	case s.NoModel && s.NoPrefetch:
		return fault.New(fault.Usage, "--no-model and --no-prefetch cannot go together").WithHint("Drop one of them.")
	case s.MaxTurns < 1:
		return invalid("--max-turns or max_turns", "the turn limit is %d; it must be at least 1", s.MaxTurns)
	case s.Effort != "" && !slices.Contains(model.Efforts(), s.Effort):
		return invalid("--effort, ASSYNC_AGENT_EFFORT or effort", "the effort %q is not one of %s", s.Effort, strings.Join(model.Efforts(), ", "))
	case strings.ContainsFunc(s.ProjectID, unicode.IsSpace):
		return invalid("--project-id or ASSYNC_PROJECT_ID", "the project id %q is more than one word", s.ProjectID)
	}
	return nil
}

// tracingIsVetoed also counts a value that it cannot read as a veto.
func tracingIsVetoed() bool {
	veto, err := envSwitch("OPENAI_AGENTS_DISABLE_TRACING")
	return err != nil || veto != nil && *veto
}

// OfferedTools lists those of the seven read tools that the settings leave in.
func (s *Settings) OfferedTools() []string {
	return slices.DeleteFunc(toolfilter.Names(), func(name string) bool {
		return len(s.Tools) > 0 && !slices.Contains(s.Tools, name)
	})
}

// parseTimeout takes a bare number as seconds, as timeout(1) does.
func parseTimeout(text string) (time.Duration, error) {
	withUnit := strings.ToLower(text)
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		withUnit += "s"
	}
	timeout, err := time.ParseDuration(withUnit)
	if err != nil || timeout <= 0 {
		return 0, invalid("--timeout or timeout", "the timeout %q is not a positive time such as 30s or 5m", text)
	}
	return timeout, nil
}

// pick returns the first value that is not blank, without the white space that pasting adds.
func pick(values ...string) string {
	for _, value := range values {
		if value = strings.TrimFunc(value, isPadding); value != "" {
			return value
		}
	}
	return ""
}

func isPadding(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

func env(name string) string { return pick(os.Getenv(name)) }

// envSwitch is nil for a variable that is unset or blank.
func envSwitch(name string) (*bool, error) {
	switch value := env(name); strings.ToLower(value) {
	case "":
		return nil, nil
	case "1", "true", "yes", "on":
		return new(true), nil
	case "0", "false", "no", "off":
		return new(false), nil
	default:
		return nil, invalid(name, "%s is %q, not 1 or 0", name, value)
	}
}

func invalid(setting, format string, args ...any) error {
	return fault.New(fault.ConfigInvalid, format, args...).WithHint("Correct %s.", setting)
}
