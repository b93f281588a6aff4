// Package session stores conversations, each as an append-only log of JSON
// Lines, and their attachments. docs/chat.md describes the format.
package session

import (
	"path/filepath"
	"slices"
	"time"

	"assync/internal/agent/model"
	"assync/internal/shared/paths"
)

// Format is the version of the records that this release writes.
const Format = 2

// The types of record.
const (
	typeSettings   = "settings"
	typeMessage    = "message"
	typeModelCall  = "model_call"
	typeToolCall   = "tool_call"
	typeToolResult = "tool_result"
	typeRepair     = "repair"
	typeAnswer     = "answer"
	typeFailure    = "failure"
)

// record is one line of a log. Its type says which fields it has. An answer
// repeats its message, so that it needs no other record to be of use.
type record struct {
	Format int       `json:"v"`
	Type   string    `json:"type"`
	Time   time.Time `json:"time"`
	Turn   int       `json:"turn,omitempty"`

	Place    *Place    `json:"place,omitempty"`
	Settings *Settings `json:"settings,omitempty"`

	Text    string `json:"text,omitempty"`
	Files   []blob `json:"files,omitempty"`
	Images  []blob `json:"images,omitempty"`
	Project string `json:"project_id,omitempty"`

	Facts   string         `json:"facts,omitempty"`
	Message *storedMessage `json:"message,omitempty"`
	// Items is where an answer of format 1 has its message, ahead of the model's own steps.
	Items []storedMessage `json:"items,omitempty"`

	Model      string `json:"model,omitempty"`
	ResponseID string `json:"response_id,omitempty"`
	Usage      usage  `json:"usage,omitzero"`

	CallID     string `json:"call_id,omitempty"`
	Tool       string `json:"tool,omitempty"`
	Arguments  string `json:"arguments,omitempty"`
	Prefetched bool   `json:"prefetched,omitempty"`
	Digest     string `json:"sha256,omitempty"`

	Error string `json:"error,omitempty"`
}

// Place says what a conversation is about, and where its model runs.
type Place struct {
	// Scope is a project's id, or else a folder.
	Scope string `json:"scope"`
	// LocalURL is the model's address, if --local was on.
	LocalURL string `json:"local_url,omitempty"`
	// Loopback says that the model's address was on this machine.
	Loopback bool `json:"loopback,omitempty"`
}

// SameScope reports whether two scopes are one project, or one folder in any spelling.
func SameScope(a, b string) bool {
	if filepath.IsAbs(a) && filepath.IsAbs(b) {
		return paths.Same(a, b)
	}
	return a == b
}

// Settings are what the slash commands change.
type Settings struct {
	Model   string   `json:"model"`
	Effort  string   `json:"effort,omitempty"`
	System  string   `json:"system,omitempty"`     // empty for the configured instructions
	Tools   []string `json:"tools,omitempty"`      // empty for all that are configured
	Project string   `json:"project_id,omitempty"` // empty for the one that the chat began with
}

type usage struct {
	Input  int `json:"input_tokens"`
	Output int `json:"output_tokens"`
	Cached int `json:"cached_tokens"`
}

func (u usage) tokens() model.Usage {
	return model.Usage{InputTokens: u.Input, OutputTokens: u.Output, CachedTokens: u.Cached}
}

// blob names an attachment in the media store.
type blob struct {
	Digest string `json:"sha256"`
	Name   string `json:"name,omitempty"`
}

// storedMessage is what the user sent.
type storedMessage struct {
	Text   string `json:"text,omitempty"`
	Files  []blob `json:"files,omitempty"`
	Images []blob `json:"images,omitempty"`
}

// upgrade brings a record of an earlier format up to this one.
func (r *record) upgrade() {
	if len(r.Items) > 0 {
		r.Message, r.Items = new(r.Items[0]), nil
	}
}

// attachments are all that the record names in the media store.
func (r record) attachments() []blob {
	if r.Message != nil {
		return slices.Concat(r.Message.Files, r.Message.Images)
	}
	return slices.Concat(r.Files, r.Images)
}
