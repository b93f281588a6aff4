package model

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"assync/internal/shared/fault"
)

// readReply judges a whole response object. It reads by path, because gateways
// change the types of the fields that we do not need.
func readReply(response gjson.Result) (Reply, error) {
	reply := Reply{ID: response.Get("id").Str, Usage: Usage{
		InputTokens:  int(response.Get("usage.input_tokens").Int()),
		OutputTokens: int(response.Get("usage.output_tokens").Int()),
		CachedTokens: int(response.Get("usage.input_tokens_details.cached_tokens").Int()),
	}}
	if err := unfinished(response); err != nil {
		return reply, err
	}
	var answer answerText
	replayRaw, callIDs := true, map[string]bool{}
	for _, item := range response.Get("output").Array() {
		if status := item.Get("status").Str; status == "incomplete" {
			return reply, incomplete("an item was cut short")
		}
		switch kind := item.Get("type").Str; {
		case kind == "message":
			text, err := messageText(item)
			if err != nil {
				return reply, err
			}
			answer.add(item.Get("phase").Str, text)
			reply.Items = append(reply.Items, Item{Kind: Assistant, Text: text, Raw: json.RawMessage(item.Raw)})
		case kind == "reasoning" && item.Get("encrypted_content").Str == "":
			replayRaw = false // with store off, the API could not look it up
		case kind == "reasoning":
			reply.Items = append(reply.Items, Item{Kind: Reasoning, Raw: json.RawMessage(item.Raw)})
		case strings.HasSuffix(kind, "_call"):
			call := readCall(item, callIDs)
			replayRaw = replayRaw && call.Raw != nil
			reply.Items, reply.Calls = append(reply.Items, call), append(reply.Calls, call)
		}
	}
	for i := 0; !replayRaw && i < len(reply.Items); i++ {
		reply.Items[i].Raw = nil
	}
	reply.Text = answer.String()
	return reply, nil
}

func unfinished(response gjson.Result) error {
	switch status, reason := response.Get("status").Str, response.Get("incomplete_details.reason").Str; {
	case response.Get("error").Type != gjson.Null || status == "failed":
		return readAPIError(0, response.Raw)
	case !response.Get("output").IsArray() && status == "":
		return notResponses(response.Raw)
	case status != "completed" && status != "", reason != "":
		return incomplete(cmp.Or(reason, "its status is "+status))
	}
	return nil
}

func incomplete(reason string) error {
	return fault.New(fault.ModelIncomplete, "the model's response is incomplete: %s", reason).
		WithHint("Ask a narrower question, or try another --model.")
}

func messageText(message gjson.Result) (string, error) {
	var text strings.Builder
	for _, part := range message.Get("content").Array() {
		switch kind := part.Get("type").Str; {
		case kind == "refusal":
			return "", fault.New(fault.ModelRefused, "the model refused: %s", excerpt(part.Get("refusal").Str)).
				WithHint("Put the question another way, or try another --model.")
		case kind == "output_text" || kind == "text":
			text.WriteString(part.Get("text").Str)
		case part.Type == gjson.String:
			text.WriteString(part.Str)
		}
	}
	return text.String(), nil
}

// readCall keeps Raw only for a call that any server would take back as it is.
// A built-in tool's call is named by its type, so it is never one of ours.
func readCall(item gjson.Result, seen map[string]bool) Item {
	arguments := item.Get("arguments")
	call := Item{Kind: Call, CallID: item.Get("call_id").Str, Tool: item.Get("name").Str, Arguments: arguments.String()}
	switch {
	case item.Get("type").Str != "function_call":
		call.Tool = item.Get("type").Str
	case call.CallID == "" || seen[call.CallID]:
		call.CallID = rand.Text()[:CallIDLength]
	case arguments.Type == gjson.String && replayable(call.Arguments) == call.Arguments:
		call.Raw = json.RawMessage(item.Raw)
	}
	seen[call.CallID] = true
	return call
}

// answerText gathers the messages that make up the answer.
type answerText struct{ final, unmarked []string }

func (a *answerText) add(phase, text string) {
	// Local servers may leave a model's thinking in its text. Where the chat
	// template opens the tag, only its end shows.
	if text = strings.TrimSpace(text); strings.HasPrefix(text, "<think>") || strings.Contains("\n"+text+"\n", "\n</think>\n") {
		_, text, _ = strings.Cut(text, "</think>")
	}
	switch phase {
	case "final_answer":
		a.final = append(a.final, text)
	case "":
		a.unmarked = append(a.unmarked, text)
	}
}

func (a *answerText) String() string {
	if len(a.final) > 0 {
		return strings.TrimSpace(strings.Join(a.final, "\n\n"))
	}
	return strings.TrimSpace(strings.Join(a.unmarked, "\n\n"))
}
