// Package model speaks to the OpenAI Responses API, or a server like it.
package model

import "encoding/json"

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

	// Raw is the item as the API sent it, and wants it back. It is empty in the
	// items that we make.
	Raw json.RawMessage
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
	Input        []Item
	// Draft, if set, makes the reply stream. It gets all the text of the message
	// so far, which starts over after a retry. An error from it ends the call.
	Draft func(text string) error
}

// Reply is a completed response. It has calls, or text, or both.
type Reply struct {
	ID    string
	Items []Item // to go back in the next request
	Calls []Item // the calls among Items
	Text  string // the final text, without commentary
	Usage Usage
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
