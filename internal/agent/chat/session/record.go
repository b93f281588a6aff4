// Package session stores conversations, each as an append-only log of JSON
// Lines, and their attachments. docs/chat.md describes the format.
package session

import (
	"time"

	"assync/internal/agent/model"
)

// Format is the version of the records that this release writes.
const Format = 1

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
// holds all of its turn, so that it needs no other record to be of use.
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
	Items   []item `json:"items,omitempty"`
	Project string `json:"project_id,omitempty"`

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

// Settings are what the slash commands change.
type Settings struct {
	Model  string   `json:"model"`
	Effort string   `json:"effort,omitempty"`
	System string   `json:"system,omitempty"` // empty for the configured instructions
	Tools  []string `json:"tools,omitempty"`  // empty for all that are configured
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

// item is one step of a finished turn.
type item struct {
	Kind      string `json:"kind"`
	Text      string `json:"text,omitempty"`
	Files     []blob `json:"files,omitempty"`
	Images    []blob `json:"images,omitempty"`
	CallID    string `json:"call_id,omitempty"`
	Tool      string `json:"tool,omitempty"`
	Arguments string `json:"arguments,omitempty"`
	// Raw is the API's own JSON. As a string, it cannot hold the marks that frame a record.
	Raw string `json:"raw,omitempty"`
}
