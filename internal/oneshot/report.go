package oneshot

import (
	"encoding/json"
	"time"

	"assync/internal/agent/answer"
	"assync/internal/agent/model"
	"assync/internal/agentrun"
	"assync/internal/shared/fault"
)

// Report is what --json prints, and each line of --batch.
type Report struct {
	Question  *string         `json:"question,omitempty"` // in a batch
	Answer    string          `json:"answer,omitempty"`
	Facts     []answer.Fact   `json:"facts,omitzero"`
	Words     *string         `json:"words,omitempty"`
	Data      json.RawMessage `json:"data,omitempty"`    // the answer as a value, under --schema
	Outcome   string          `json:"outcome,omitempty"` // answered or not_verified
	Error     *fault.Error    `json:"error,omitempty"`
	Checked   bool            `json:"checked"`
	ProjectID string          `json:"project_id"`
	Model     string          `json:"model"`
	ToolCalls []ToolCall      `json:"tool_calls"`
	Requests  int             `json:"requests"`
	Repairs   int             `json:"repairs"`
	Usage     model.Usage     `json:"usage"`
	Timings   Timings         `json:"timings"`
}

// ToolCall is one call of a tool.
type ToolCall struct {
	Tool       string          `json:"tool"`
	Arguments  json.RawMessage `json:"arguments"` // a string, if the model's were no JSON
	DurationMS float64         `json:"duration_ms"`
	Prefetched bool            `json:"prefetched"`
	Failed     bool            `json:"failed"`
}

// Timings say where a question's time went. Calls that overlap count once.
type Timings struct {
	TotalMS       float64 `json:"total_ms"`
	ServerStartMS float64 `json:"server_start_ms"`
	ToolsMS       float64 `json:"tools_ms"`
	ModelMS       float64 `json:"model_ms"`
}

func newReport(result agentrun.Result, timings Timings) Report {
	report := Report{
		Answer: result.Answer, Checked: result.Checked, ProjectID: result.ProjectID,
		ToolCalls: []ToolCall{}, Requests: result.Requests, Repairs: result.Repairs, Usage: result.Usage, Timings: timings,
	}
	if result.Sheet != nil || result.Words != "" {
		report.Facts, report.Words = append([]answer.Fact{}, result.Facts...), &result.Words
	}
	switch {
	case result.NotVerified:
		report.Outcome = "not_verified"
	case result.Answer != "":
		report.Outcome = "answered"
	}
	for _, call := range result.Calls {
		arguments := []byte(call.Arguments)
		if !json.Valid(arguments) {
			arguments, _ = json.Marshal(call.Arguments) // a string always encodes
		}
		report.ToolCalls = append(report.ToolCalls, ToolCall{call.Tool, arguments, milliseconds(call.Duration), call.Prefetched, call.Failed})
	}
	return report
}

// reportable is an error for JSON output. Its message is cleaned, since `jq -r` would print it raw.
func reportable(err error) *fault.Error {
	known := fault.From(err)
	return &fault.Error{Code: known.Code, Message: fault.Printable(known.Message), Hint: known.Hint}
}

// stopwatch observes a run for its timings.
type stopwatch struct {
	start, toolsUntil    time.Time
	server, tools, model time.Duration
}

func (s *stopwatch) observe(event agentrun.Event) error {
	switch event := event.(type) {
	case agentrun.Connected:
		s.server = event.Duration
	case agentrun.ModelReplied:
		s.model += event.Duration
	case agentrun.ToolFinished:
		if end := event.Start.Add(event.Duration); end.After(s.toolsUntil) {
			s.tools += min(event.Duration, end.Sub(s.toolsUntil))
			s.toolsUntil = end
		}
	}
	return nil
}

func (s *stopwatch) stop() Timings {
	return Timings{milliseconds(time.Since(s.start)), milliseconds(s.server), milliseconds(s.tools), milliseconds(s.model)}
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }
