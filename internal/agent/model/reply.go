package model

import (
	"cmp"
	"crypto/rand"
	"strings"

	"github.com/tidwall/gjson"

	"assync/internal/shared/fault"
)

// addCall adds a call under an id of its own, which not every server gives it, and returns that id.
func (r *Reply) addCall(call Item, usedIDs map[string]bool) string {
	call.Kind = Call
	if call.CallID == "" || usedIDs[call.CallID] {
		call.CallID = rand.Text()[:CallIDLength]
	}
	usedIDs[call.CallID] = true
	r.Items, r.Calls = append(r.Items, call), append(r.Calls, call)
	return call.CallID
}

// readContent reads a message's content. The SDK's types allow one form on each
// wire, but servers send a string or a list of parts on either.
func readContent(content gjson.Result) (text, refusal string) {
	var said strings.Builder
	for _, part := range content.Array() {
		switch kind := part.Get("type").Str; {
		case part.Type == gjson.String:
			said.WriteString(part.Str)
		case kind == "output_text" || kind == "text":
			said.WriteString(part.Get("text").Str)
		case kind == "refusal":
			return "", cmp.Or(part.Get("refusal").Str, "it gave no reason")
		}
	}
	return said.String(), ""
}

// withoutThinking removes the thinking that local servers may leave in a model's
// text. Where the chat template opens the tag, only its end shows.
func withoutThinking(text string) string {
	if text = strings.TrimSpace(text); strings.HasPrefix(text, "<think>") || strings.Contains("\n"+text+"\n", "\n</think>\n") {
		_, text, _ = strings.Cut(text, "</think>")
	}
	return strings.TrimSpace(text)
}

func incomplete(reason string) error {
	return fault.New(fault.ModelIncomplete, "the model's response is incomplete: %s", reason).
		WithHint("Ask a narrower question, or try another --model.")
}

func refused(reason string) error {
	return fault.New(fault.ModelRefused, "the model refused: %s", excerpt(reason)).
		WithHint("Put the question another way, or try another --model.")
}
