package model

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/openai/openai-go/v3/responses"
	"github.com/openai/openai-go/v3/shared"
	"github.com/tidwall/gjson"
)

// responsesWire is OpenAI's Responses API.
type responsesWire struct{ api *responses.ResponseService }

func (w responsesWire) respond(ctx context.Context, request Request, d dialect) (Reply, error) {
	x := exchange{wantStream: request.Draft != nil}
	response, stream, err := call(ctx, &x, w.api, responsesParams(request, d))
	if stream != nil {
		defer stream.Close()
	}
	switch {
	case err != nil:
		return Reply{}, err
	case !d.local && x.response.Header.Get("Server") == "llama.cpp":
		// On this wire it ignores the schema, and calls a cut reply complete.
		return Reply{}, errLocalServer
	case stream != nil:
		if response, err = gatherResponse(stream, request.Draft); err != nil {
			return Reply{}, err
		}
	}
	return readResponse(response)
}

func responsesParams(request Request, d dialect) responses.ResponseNewParams {
	params := responses.ResponseNewParams{
		Model:     request.Model,
		Store:     openai.Bool(false),
		Reasoning: shared.ReasoningParam{Effort: shared.ReasoningEffort(d.effort(request))},
	}
	if request.Instructions != "" {
		params.Instructions = openai.String(request.Instructions)
	}
	if !d.noReasoning {
		params.Include = []responses.ResponseIncludable{responses.ResponseIncludableReasoningEncryptedContent}
	}
	if d.tunes(request) {
		params.Temperature, params.MaxOutputTokens = openai.Float(0), openai.Int(localTokenLimit)
	}
	for _, tool := range request.Tools {
		const strict = false // strict mode refuses ordinary MCP schemas
		function := responses.ToolParamOfFunction(tool.Name, acceptedSchema(tool.Schema), strict)
		function.OfFunction.Description = openai.String(tool.Description)
		params.Tools = append(params.Tools, function)
	}
	input := &params.Input.OfInputItemList
	for i, item := range request.Input {
		switch {
		case item.fromResponses() && !d.noReasoning:
			*input = append(*input, param.Override[responses.ResponseInputItemUnionParam](item.Raw))
		case item.Kind == Call:
			*input = append(*input, responses.ResponseInputItemParamOfFunctionCall(replayable(item.Arguments), item.CallID, item.Tool))
		case item.Kind == Output:
			*input = append(*input, responsesOutput(item))
		case item.Kind != Reasoning:
			*input = append(*input, responsesMessage(item, d.phase(request.Input[i:])))
		}
	}
	return params
}

// phase labels the first of items, as OpenAI recommends for all that the model has
// said. Where the API's own label is lost, what leads to a call is commentary.
func (d dialect) phase(items []Item) string {
	switch {
	case d.noPhase || items[0].Kind != Assistant:
		return ""
	case len(items) > 1 && items[1].Kind == Call:
		return "commentary"
	}
	return cmp.Or(gjson.GetBytes(items[0].Raw, "phase").Str, "final_answer")
}

// responsesMessage sends a plain string where that will do, which every server takes.
func responsesMessage(item Item, phase string) responses.ResponseInputItemUnionParam {
	message := responses.EasyInputMessageParam{
		Type:  responses.EasyInputMessageTypeMessage,
		Role:  responses.EasyInputMessageRole(item.Kind),
		Phase: responses.EasyInputMessagePhase(phase),
	}
	if len(item.Attached)+len(item.Images) == 0 {
		message.Content.OfString = openai.String(item.Text)
		return responses.ResponseInputItemUnionParam{OfMessage: &message}
	}
	parts := &message.Content.OfInputItemContentList
	for _, text := range item.texts() {
		*parts = append(*parts, responses.ResponseInputContentParamOfInputText(text))
	}
	for _, image := range item.Images {
		*parts = append(*parts, responses.ResponseInputContentUnionParam{OfInputImage: &responses.ResponseInputImageParam{
			ImageURL: openai.String(imageURL(image)), Detail: responses.ResponseInputImageDetailAuto,
		}})
	}
	return responses.ResponseInputItemUnionParam{OfMessage: &message}
}

func responsesOutput(item Item) responses.ResponseInputItemUnionParam {
	output := responses.ResponseInputItemFunctionCallOutputParam{CallID: openai.String(item.CallID)}
	if len(item.Images) == 0 {
		output.Output.OfString = openai.String(item.Text)
		return responses.ResponseInputItemUnionParam{OfFunctionCallOutput: &output}
	}
	parts := &output.Output.OfResponseFunctionCallOutputItemArray
	for _, text := range item.texts() {
		*parts = append(*parts, responses.ResponseFunctionCallOutputItemParamOfInputText(text))
	}
	for _, image := range item.Images {
		*parts = append(*parts, responses.ResponseFunctionCallOutputItemUnionParam{OfInputImage: &responses.ResponseInputImageContentParam{
			ImageURL: openai.String(imageURL(image)), Detail: responses.ResponseInputImageContentDetailAuto,
		}})
	}
	return responses.ResponseInputItemUnionParam{OfFunctionCallOutput: &output}
}

// gatherResponse reads a stream up to the event that ends the response.
func gatherResponse(stream *ssestream.Stream[responses.ResponseStreamEventUnion], draft func(string) error) (*responses.Response, error) {
	var text strings.Builder
	var items []responses.ResponseOutputItemUnion
	var response responses.Response
	ended, err := follow(stream, func(event responses.ResponseStreamEventUnion) (bool, error) {
		switch event.Type {
		case "response.output_item.added":
			text.Reset()
		case "response.output_text.delta":
			text.WriteString(event.Delta)
			return false, showDraft(draft, text.String())
		case "response.output_item.done":
			items = append(items, event.Item)
		case "response.completed":
			response = event.Response
			response.Status = cmp.Or(response.Status, responses.ResponseStatusCompleted)
			return true, nil
		case "response.incomplete", "response.failed":
			response = event.Response
			response.Status = responses.ResponseStatus(strings.TrimPrefix(event.Type, "response."))
			return true, nil
		case "error":
			return false, readAPIError(0, event.RawJSON())
		}
		return false, nil
	})
	if !ended {
		return nil, cmp.Or(err, errBrokenStream)
	}
	if len(response.Output) == 0 { // some gateways leave the items out of the last event
		response.Output = items
	}
	return &response, nil
}

func readResponse(response *responses.Response) (Reply, error) {
	reply := Reply{ID: response.ID, Usage: Usage{
		InputTokens:  int(response.Usage.InputTokens),
		OutputTokens: int(response.Usage.OutputTokens),
		CachedTokens: int(response.Usage.InputTokensDetails.CachedTokens),
	}}
	if err := unfinishedResponse(response); err != nil {
		return reply, err
	}
	var answer answerText
	replayRaw, usedIDs := true, map[string]bool{}
	for _, item := range response.Output {
		raw := json.RawMessage(item.RawJSON())
		switch {
		case item.Status == "incomplete":
			return reply, incomplete("an item was cut short")
		case item.Type == "message":
			text, err := contentText(item.JSON.Content.Raw())
			if err != nil {
				return reply, err
			}
			answer.add(string(item.Phase), text)
			reply.Items = append(reply.Items, Item{Kind: Assistant, Text: text, Raw: raw})
		case item.Type == "reasoning":
			// With store off, the API cannot look up reasoning that it did not encrypt.
			replayRaw = replayRaw && item.EncryptedContent != ""
			reply.Items, reply.thinking = append(reply.Items, Item{Kind: Reasoning, Raw: raw}), gjson.GetBytes(raw, "content.0.text").Str
		case item.Type == "function_call":
			arguments := gjson.Parse(item.JSON.Arguments.Raw()) // some servers send an object, not a string
			added := reply.addCall(Item{CallID: item.CallID, Tool: item.Name, Arguments: arguments.String(), Raw: raw}, usedIDs)
			wellFormed := arguments.Type == gjson.String && json.Valid([]byte(added.Arguments))
			replayRaw = replayRaw && wellFormed && added.CallID == item.CallID
		case strings.HasSuffix(item.Type, "_call"):
			// A built-in tool is named by its type, so it is never one of ours.
			reply.addCall(Item{CallID: item.CallID, Tool: item.Type}, usedIDs)
		}
	}
	if !replayRaw {
		reply.Items = withoutRaw(reply.Items)
	}
	reply.Text = answer.String()
	return reply, nil
}

func unfinishedResponse(response *responses.Response) error {
	if err := errorWithin(response.RawJSON()); err != nil {
		return err
	}
	switch status := response.Status; {
	case status == responses.ResponseStatusFailed:
		return readAPIError(0, response.RawJSON())
	case status == "" && !response.JSON.Output.Valid():
		return notAReply(response.RawJSON())
	case response.IncompleteDetails.Reason != "":
		return incomplete(response.IncompleteDetails.Reason)
	case status != "" && status != responses.ResponseStatusCompleted:
		return incomplete("its status is " + string(status))
	}
	return nil
}
