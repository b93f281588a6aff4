// Package trace sends a run's spans to OpenAI's traces dashboard, when asked to.
package trace

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"time"

	"assync/internal/agent/config"
	"assync/internal/agentrun"
	"assync/internal/shared/fault"
	"assync/internal/shared/secret"
	"assync/internal/shared/termtext"
)

// Trace gathers the spans of one question. A nil Trace does nothing.
type Trace struct {
	settings config.Settings
	header   header
	root     *span
	spans    []any
}

type batch struct {
	Data []any `json:"data"`
}

// header and span are the two kinds of object that the ingest API takes.
type header struct {
	Object   string   `json:"object"`
	ID       string   `json:"id"`
	Workflow string   `json:"workflow_name"`
	GroupID  *string  `json:"group_id"`
	Metadata metadata `json:"metadata"`
}

type metadata struct {
	Model string `json:"model"`
}

type span struct {
	Object   string     `json:"object"`
	ID       string     `json:"id"`
	TraceID  string     `json:"trace_id"`
	ParentID *string    `json:"parent_id"`
	Started  time.Time  `json:"started_at"`
	Ended    time.Time  `json:"ended_at"`
	Data     spanData   `json:"span_data"`
	Error    *spanError `json:"error"`
}

// spanData holds the fields of every type of span.
type spanData struct {
	Type       string   `json:"type"`
	Name       string   `json:"name,omitempty"`
	Handoffs   []string `json:"handoffs,omitzero"`
	Tools      []string `json:"tools,omitempty"`
	OutputType string   `json:"output_type,omitempty"`
	ResponseID string   `json:"response_id,omitempty"`
	Input      string   `json:"input,omitempty"`
	Output     string   `json:"output,omitempty"`
	MCPData    mcpData  `json:"mcp_data,omitzero"`
	Server     string   `json:"server,omitempty"`
	Result     []string `json:"result,omitempty"`
}

type mcpData struct {
	Server string `json:"server"`
}

type spanError struct {
	Message string    `json:"message"`
	Data    *struct{} `json:"data"`
}

const (
	serverName    = "assync" // stands for the server's command, which may hold a secret
	uploadTimeout = 3 * time.Second
)

// Check fails if the settings ask for traces that cannot be sent.
func Check(settings config.Settings) error {
	if settings.Trace && !settings.IsOpenAI() {
		return errors.New("tracing is off: it works only with OpenAI's own endpoint")
	}
	return nil
}

// Start begins a trace, or returns nil if the settings want or allow none.
// Traces with the same group, which may be empty, are one conversation.
func Start(settings config.Settings, workflow, group string) *Trace {
	if !settings.Trace || Check(settings) != nil {
		return nil
	}
	t := &Trace{settings: settings, header: header{Object: "trace", ID: newID("trace_", 16), Workflow: workflow, Metadata: metadata{settings.Model}}}
	if group != "" {
		t.header.GroupID = &group
	}
	t.root = t.add(agentrun.Span{Start: time.Now()}, spanData{Type: "agent", Name: workflow, Handoffs: []string{}, OutputType: "str"})
	return t
}

// Observe is an observer of the agent loop. It never fails.
func (t *Trace) Observe(event agentrun.Event) error {
	if t == nil {
		return nil
	}
	switch event := event.(type) {
	case agentrun.Connected:
		t.root.Data.Tools = event.Tools
		t.add(event.Span, spanData{Type: "mcp_tools", Server: serverName, Result: event.Tools})
	case agentrun.ModelReplied:
		t.add(event.Span, spanData{Type: "response", ResponseID: event.Reply.ID}).Error = errorOf(event.Err)
	case agentrun.ToolFinished:
		data := spanData{Type: "function", Name: event.Tool, Input: event.Arguments, Output: event.Output, MCPData: mcpData{serverName}}
		if added := t.add(event.Span, data); event.Failed {
			added.Error = &spanError{Message: "The tool call failed"}
		}
	}
	return nil
}

// Finish ends the trace with the run's outcome and uploads it. Its error is
// worth a warning, and no more.
func (t *Trace) Finish(ctx context.Context, outcome error) error {
	if t == nil {
		return nil
	}
	t.root.Ended, t.root.Error = stamp(time.Now()), errorOf(outcome)
	soon, cancel := context.WithTimeout(ctx, uploadTimeout)
	defer cancel()
	err := t.settings.Endpoint.UploadTrace(soon, batch{append([]any{t.header}, t.spans...)})
	if err != nil && ctx.Err() == nil { // whoever stopped us wants no warning
		return fmt.Errorf("the trace was not uploaded: %w", err)
	}
	return nil
}

// add is the one place where text bound for a trace loses its secrets. They go
// before the text is cut, since a part of a secret would no longer be recognised.
func (t *Trace) add(when agentrun.Span, data spanData) *span {
	const maxText = 25_000 // characters, so under the service's 100,000 bytes
	keys := secret.Known(t.settings.Endpoint.Key)
	data.Input, data.Output = termtext.Shorten(keys.Hide(data.Input), maxText), termtext.Shorten(keys.Hide(data.Output), maxText)
	added := &span{
		Object: "trace.span", ID: newID("span_", 12), TraceID: t.header.ID,
		Started: stamp(when.Start), Ended: stamp(when.Start.Add(when.Duration)), Data: data,
	}
	if t.root != nil {
		added.ParentID = &t.root.ID
	}
	t.spans = append(t.spans, added)
	return added
}

func stamp(t time.Time) time.Time { return t.UTC().Truncate(time.Microsecond) }

// errorOf gives the code alone, since a message may quote the server's stderr.
func errorOf(err error) *spanError {
	if err == nil {
		return nil
	}
	return &spanError{Message: string(fault.From(err).Code)}
}

func newID(prefix string, size int) string {
	random := make([]byte, size)
	rand.Read(random)
	return prefix + hex.EncodeToString(random)
}
