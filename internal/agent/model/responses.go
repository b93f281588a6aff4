package model

import (
	"cmp"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"
	"github.com/openai/openai-go/v3/shared"
	"github.com/tidwall/gjson"
)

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
		case item.raw != nil && !d.noReasoning:
			*input = append(*input, param.Override[responses.ResponseInputItemUnionParam](item.raw))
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
	return cmp.Or(gjson.GetBytes(items[0].raw, "phase").Str, "final_answer")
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
