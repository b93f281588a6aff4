// Package model asks a language model, over OpenAI's Responses API or over Chat
// Completions, whichever the endpoint serves.
package model

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"slices"
)

// Kind tells the items of a history apart.
type Kind string

// The kinds of item.
const (
	User      Kind = "user"
	Assistant Kind = "assistant"
	Reasoning Kind = "reasoning"
	Call      Kind = "call"
	Output    Kind = "output"
)

// CallIDLength is the length of the call ids that we make, in letters and
// digits. The chat templates of Mistral's models take no others.
const CallIDLength = 9

// Item is one step of a conversation.
type Item struct {
	Kind Kind
	// Text is a message, or a tool's output.
	Text string
	// Attached is more text that goes with a user's message.
	Attached []string
	// Images go with a user's message or a tool's output. See ImageType.
	Images [][]byte

	// CallID pairs a call with its output.
	CallID    string
	Tool      string
	Arguments string

	// These are for the API that sent the item, which wants them back.
	raw       json.RawMessage // the whole of an item of Responses
	signature string          // see signatureField
}

// texts lists the item's text and its attachments, without the empty ones.
func (item Item) texts() []string {
	return slices.DeleteFunc(append([]string{item.Text}, item.Attached...), func(text string) bool { return text == "" })
}

// ImageType is the media type of an image that the API takes, else empty.
func ImageType(data []byte) string {
	if found := http.DetectContentType(data); slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, found) {
		return found
	}
	return ""
}

func imageURL(image []byte) string {
	return "data:" + ImageType(image) + ";base64," + base64.StdEncoding.EncodeToString(image)
}

// Tool is a function that the model may call.
type Tool struct {
	Name        string
	Description string
	Schema      json.RawMessage
}

// Request is one call of the model.
type Request struct {
	Model        string
	Effort       string // empty for the lowest that the model takes
	Instructions string
	Tools        []Tool
	// ToolInstructions end the instructions, but only in a request that has the
	// tools. Nothing else should tell the model to call one.
	ToolInstructions string
	Input            []Item
	// Schema, if set, is a JSON schema for the reply's text, whose properties keep
	// their order. Only a local model gets it, in place of the tools, and a server
	// may refuse or ignore it. For llama.cpp, a pattern must have both ^ and $.
	Schema json.RawMessage
	// NeedsTools says that the model has nothing to read without its tools, so they
	// are never left out.
	NeedsTools bool
	// Usable, if set, is shown the thinking of a reply that has no text and no calls,
	// since some servers put the whole reply there. What it accepts becomes the text.
	Usable func(text string) bool
	// Draft, if set, makes the reply stream. It gets all the text of the message
	// so far, which starts over after a retry. An error from it ends the call.
	Draft func(text string) error
}

func (r Request) wantsThinking() bool { return r.Effort != "" && r.Effort != "none" }

// Reply is a completed response. One of commentary or thinking alone has neither calls nor text.
type Reply struct {
	ID    string
	Items []Item // to go back in the next request
	Calls []Item // the calls among Items
	Text  string // the final text, without commentary
	Usage Usage

	thinking string
}

// Usage counts tokens. The cached ones are part of the input.
type Usage struct {
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
	CachedTokens int `json:"cached_tokens"`
}

// Add adds more to u.
func (u *Usage) Add(more Usage) {
	u.InputTokens += more.InputTokens
	u.OutputTokens += more.OutputTokens
	u.CachedTokens += more.CachedTokens
}
