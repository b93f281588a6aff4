// Package session stores conversations, each as an append-only log of JSON
// Lines, and their attachments. docs/chat.md describes the format.
package session

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"strings"
	"time"

	"assync/internal/agent/model"
	"assync/internal/shared/secret"
)

// format is the version of the records that this release writes.
const format = 2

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

	Text    string       `json:"text,omitempty"`
	Files   []Attachment `json:"files,omitempty"`
	Images  []Attachment `json:"images,omitempty"`
	Project string       `json:"project_id,omitempty"`

	Facts   string  `json:"facts,omitempty"`
	Message Message `json:"message,omitzero"`
	// Items is where an answer of format 1 has its message, ahead of the model's own steps.
	Items []Message `json:"items,omitempty"`

	Model      string      `json:"model,omitempty"`
	ResponseID string      `json:"response_id,omitempty"`
	Usage      model.Usage `json:"usage,omitzero"`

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
	Model   string   `json:"model"`
	Effort  string   `json:"effort,omitempty"`
	System  string   `json:"system,omitempty"`     // empty for the configured instructions
	Tools   []string `json:"tools,omitempty"`      // empty for all that are configured
	Project string   `json:"project_id,omitempty"` // empty for the one that the chat began with
}

// Message is what the user sends.
type Message struct {
	Text   string       `json:"text,omitempty"`
	Files  []Attachment `json:"files,omitempty"`
	Images []Attachment `json:"images,omitempty"`
}

// Attachment is an image or a text file. It has its Data until it is in the media store, and from then on its Digest.
type Attachment struct {
	Digest string `json:"sha256"`
	Name   string `json:"name,omitempty"`
	Data   []byte `json:"-"`
}

// A record begins with its version and ends with a checksum. Neither mark can
// occur inside one, so a record is found even when the line break before it is lost.
const (
	opening = `{"v":`
	closing = `,"crc":"`
)

// trailer is the end of a record, which holds the checksum of the body.
func trailer(body string) string {
	return fmt.Sprintf(`%s%08x"}`, closing, crc32.ChecksumIEEE([]byte(body)))
}

// encode returns the line for a record, with credentials hidden.
func encode(r record, keys secret.Keys) (string, error) {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(r); err != nil {
		return "", err
	}
	body := keys.Hide(strings.TrimSuffix(line.String(), "}\n"))
	return body + trailer(body) + "\n", nil
}

// decode reads the record in a piece of a log, which runs from after one opening mark to the next.
// It returns what is left of the piece, which is all of it if there is no intact record.
func decode(piece string) (r record, rest string) {
	body, _, _ := strings.Cut(opening+piece, closing)
	whole := body + trailer(body)
	rest, intact := strings.CutPrefix(piece, whole[len(opening):])
	if !intact || json.Unmarshal([]byte(whole), &r) != nil && r.Format <= format {
		return record{}, piece
	}
	if len(r.Items) > 0 {
		r.Message = r.Items[0]
	}
	return r, rest
}
