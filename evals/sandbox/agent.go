package sandbox

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"
	"mvdan.cc/sh/v3/syntax"

	"assync/evals/suite"
	"assync/internal/agent/config"
	"assync/internal/oneshot"
	"assync/internal/shared/fault"
)

// stopGrace is how long an interrupted agent has to stop its server.
const stopGrace = 3 * time.Second

// Exchange is one run of the agent, as it reports it and as the server saw it.
type Exchange struct {
	Report   oneshot.Report
	Answer   suite.Answer
	Received []string // the tool of each call that reached the server
	Sent     string   // all that the server replied
}

// agentFile is the sandbox's agent.yaml: the user's model settings, and none of the others.
type agentFile struct {
	Model        string `yaml:"model"`
	Effort       string `yaml:"effort"`
	BaseURL      string `yaml:"base_url"`
	Local        bool   `yaml:"local"`
	SystemPrompt string `yaml:"system_prompt"`
	Timeout      string `yaml:"timeout"`
	MaxTurns     int    `yaml:"max_turns"`
	Server       string `yaml:"server"`
}

// Ask runs the real agent once. However the agent fails, that is in the report, and is no error.
func (s *Sandbox) Ask(ctx context.Context, settings config.Settings, question string) (Exchange, error) {
	if err := s.configure(settings); err != nil {
		return Exchange{}, err
	}
	report, answer := s.runAgent(ctx, settings, question)
	received, err := s.takeLog("received.log")
	if err != nil {
		return Exchange{}, err
	}
	sent, err := s.takeLog("sent.log")
	return Exchange{report, answer, toolsCalled(received), sent}, err
}

func (s *Sandbox) configure(settings config.Settings) error {
	server := []string{filepath.Join(s.bin, "tap"), s.path("received.log"), s.path("sent.log"), filepath.Join(s.bin, "assync"), "mcp"}
	for i, word := range server {
		var err error
		if server[i], err = syntax.Quote(word, syntax.LangBash); err != nil {
			return err
		}
	}
	data, err := yaml.Marshal(agentFile{
		Model: settings.Model, Effort: settings.Effort, BaseURL: settings.Endpoint.URL.String(), Local: settings.Local,
		SystemPrompt: settings.SystemPrompt, Timeout: settings.Timeout.String(), MaxTurns: settings.MaxTurns,
		Server: strings.Join(server, " "),
	})
	if err != nil {
		return err
	}
	return os.WriteFile(s.path("agent.yaml"), data, 0o600)
}

func (s *Sandbox) runAgent(ctx context.Context, settings config.Settings, question string) (report oneshot.Report, answer suite.Answer) {
	agent := s.command(ctx, filepath.Join(s.bin, "assync-agent"), "--json", "-")
	if settings.NoPrefetch {
		agent.Args = append(agent.Args, "--no-prefetch")
	}
	if settings.NoModel {
		agent.Args = append(agent.Args, "--no-model")
	}
	if settings.NoVerify {
		agent.Args = append(agent.Args, "--no-verify")
	}
	endpoint := settings.Endpoint
	var headers strings.Builder
	_ = endpoint.Headers.Write(&headers) // a Builder does not fail
	agent.Env = append(agent.Env, "ASSYNC_AGENT_HEADERS="+headers.String())
	agent.Env = append(agent.Env, "OPENAI_API_KEY="+endpoint.Key, "OPENAI_ORG_ID="+endpoint.Organization, "OPENAI_PROJECT_ID="+endpoint.Project)
	var stderr strings.Builder
	agent.Stdin, agent.Stderr = strings.NewReader(question), &stderr
	agent.Cancel, agent.WaitDelay = func() error { return agent.Process.Signal(os.Interrupt) }, stopGrace

	stdout, failure := agent.Output()
	if err := cmp.Or(json.Unmarshal(stdout, &report), json.Unmarshal(stdout, &answer), failure); err != nil && report.Error == nil {
		report.Answer, report.Error = "", fault.New(fault.Internal, "the agent gave no report: %w: %s", err, stderr.String())
	}
	return report, answer
}

// takeLog reads a log and removes it. It is empty if the agent never started the server.
func (s *Sandbox) takeLog(name string) (string, error) {
	data, err := os.ReadFile(s.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(data), errors.Join(err, os.Remove(s.path(name)))
}

func toolsCalled(log string) []string {
	var tools []string
	for line := range strings.Lines(log) {
		for _, message := range gjson.Parse(line).Array() { // one message, or a batch
			if message.Get("method").Str == "tools/call" {
				tools = append(tools, message.Get("params.name").String())
			}
		}
	}
	return tools
}
