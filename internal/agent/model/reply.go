package model

import (
	"crypto/rand"
	"strings"

	"github.com/tidwall/gjson"

	"assync/internal/shared/fault"
)

// addCall adds a call under an id of its own, which not every server gives it.
func (r *Reply) addCall(call Item, usedIDs map[string]bool) Item {
	call.Kind = Call
	if call.CallID == "" || usedIDs[call.CallID] {
		call.CallID = rand.Text()[:CallIDLength]
	}
	usedIDs[call.CallID] = true
	r.Items, r.Calls = append(r.Items, call), append(r.Calls, call)
	return call
}

// contentText reads a message's content from its JSON. The SDK's types allow one
// form on each wire, but servers send a string or a list of parts on either.
func contentText(content string) (string, error) {
	var text strings.Builder
	for _, part := range gjson.Parse(content).Array() {
		switch kind := part.Get("type").Str; {
		case part.Type == gjson.String:
			text.WriteString(part.Str)
		case kind == "output_text" || kind == "text":
			text.WriteString(part.Get("text").Str)
		case kind == "refusal":
			return "", refused(part.Get("refusal").Str)
		}
	}
	return text.String(), nil
}

// withoutThinking removes the thinking that local servers may leave in a model's
// text. Where the chat template opens the tag, only its end shows.
func withoutThinking(text string) string {
	if text = strings.TrimSpace(text); strings.HasPrefix(text, "<think>") || strings.Contains("\n"+text+"\n", "\n</think>\n") {
		_, text, _ = strings.Cut(text, "</think>")
	}
	return strings.TrimSpace(text)
}

// answerText gathers the messages that make up the answer, without commentary.
type answerText struct{ final, unmarked []string }

func (a *answerText) add(phase, text string) {
	switch phase {
	case "final_answer":
		a.final = append(a.final, withoutThinking(text))
	case "":
		a.unmarked = append(a.unmarked, withoutThinking(text))
	}
}

func (a *answerText) String() string {
	if len(a.final) > 0 {
		return strings.TrimSpace(strings.Join(a.final, "\n\n"))
	}
	return strings.TrimSpace(strings.Join(a.unmarked, "\n\n"))
}

// draftError is the caller's own error, which is handed back as it is.
type draftError struct{ error }

func showDraft(draft func(string) error, text string) error {
	if draft == nil {
		return nil
	}
	if err := draft(text); err != nil {
		return draftError{err}
	}
	return nil
}

func incomplete(reason string) error {
	return fault.New(fault.ModelIncomplete, "the model's response is incomplete: %s", reason).
		WithHint("Ask a narrower question, or try another --model.")
}

func refused(reason string) error {
	return fault.New(fault.ModelRefused, "the model refused: %s", excerpt(reason)).
		WithHint("Put the question another way, or try another --model.")
}
