package model

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/openai/openai-go/v3/responses"
	"github.com/tidwall/gjson"
)

func readResponses(from *http.Response, show func(string)) (Reply, error) {
	var response responses.Response
	var err error
	if isStream(from) {
		response, err = gatherResponse(from, show)
	} else {
		err = readWhole(from, &response)
	}
	reply := Reply{ID: response.ID, Usage: Usage{
		InputTokens:  int(response.Usage.InputTokens),
		OutputTokens: int(response.Usage.OutputTokens),
		CachedTokens: int(response.Usage.InputTokensDetails.CachedTokens),
	}}
	switch status := response.Status; {
	case err != nil:
	case status == responses.ResponseStatusFailed:
		err = readAPIError(0, response.RawJSON())
	case status == "" && !response.JSON.Output.Valid():
		err = notAReply(response.RawJSON())
	case response.IncompleteDetails.Reason != "":
		err = incomplete(response.IncompleteDetails.Reason)
	case status != "" && status != responses.ResponseStatusCompleted:
		err = incomplete("its status is " + string(status))
	default:
		err = reply.addOutput(response.Output)
	}
	return reply, err
}

// gatherResponse reads a stream up to the event that ends the response.
func gatherResponse(from *http.Response, show func(string)) (response responses.Response, err error) {
	var text strings.Builder
	var items []responses.ResponseOutputItemUnion
	err = follow(from, func(event responses.ResponseStreamEventUnion) (bool, error) {
		switch event.Type {
		case "response.output_item.added":
			text.Reset()
		case "response.output_text.delta":
			text.WriteString(event.Delta)
			show(text.String())
		case "response.output_item.done":
			items = append(items, event.Item)
		case "response.completed":
			response = event.Response
			response.Status = cmp.Or(response.Status, responses.ResponseStatusCompleted)
			return true, errorWithin(response.RawJSON())
		case "response.incomplete", "response.failed":
			response = event.Response
			response.Status = responses.ResponseStatus(strings.TrimPrefix(event.Type, "response."))
			return true, errorWithin(response.RawJSON())
		case "error":
			return false, readAPIError(0, event.RawJSON())
		}
		return false, nil
	})
	if response.Status == "" {
		return response, cmp.Or(err, errCutShort)
	}
	if len(response.Output) == 0 { // some gateways leave the items out of the last event
		response.Output = items
	}
	return response, err
}

// addOutput keeps the items' JSON only if the API would take all of it back.
func (r *Reply) addOutput(output []responses.ResponseOutputItemUnion) error {
	said := map[responses.ResponseOutputMessagePhase][]string{}
	replayRaw, usedIDs := true, map[string]bool{}
	for _, item := range output {
		raw := json.RawMessage(item.RawJSON())
		switch {
		case item.Status == "incomplete":
			return incomplete("an item was cut short")
		case item.Type == "message":
			text, refusal := readContent(gjson.GetBytes(raw, "content"))
			if refusal != "" {
				return refused(refusal)
			}
			said[item.Phase] = append(said[item.Phase], withoutThinking(text))
			r.Items = append(r.Items, Item{Kind: Assistant, Text: text, raw: raw})
		case item.Type == "reasoning":
			// With store off, the API cannot look up reasoning that it did not encrypt.
			replayRaw = replayRaw && item.EncryptedContent != ""
			r.Items, r.thinking = append(r.Items, Item{Kind: Reasoning, raw: raw}), gjson.GetBytes(raw, "content.0.text").Str
		case item.Type == "function_call":
			arguments := gjson.GetBytes(raw, "arguments") // some servers send an object, not a string
			id := r.addCall(Item{CallID: item.CallID, Tool: item.Name, Arguments: arguments.String(), raw: raw}, usedIDs)
			replayRaw = replayRaw && id == item.CallID && json.Valid([]byte(arguments.Str))
		case strings.HasSuffix(item.Type, "_call"):
			// A built-in tool is named by its type, so it is never one of ours.
			r.addCall(Item{CallID: item.CallID, Tool: item.Type}, usedIDs)
		}
	}
	if !replayRaw {
		dropRaw(r.Items)
	}
	answer := said["final_answer"]
	if answer == nil { // Beside a final answer, a message with no phase is narration.
		answer = said[""]
	}
	r.Text = strings.TrimSpace(strings.Join(answer, "\n\n"))
	return nil
}
