package model

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/shared"
)

// Fields that are not OpenAI's, but that their makers want back with a tool's result.
const (
	signatureField = "extra_content"     // Gemini's thought signature, on a call
	thinkingField  = "reasoning_content" // DeepSeek's thinking, on a message
)

func chatParams(request Request, d dialect) openai.ChatCompletionNewParams {
	params := openai.ChatCompletionNewParams{
		Model:           request.Model,
		Messages:        chatMessages(request, d),
		ReasoningEffort: shared.ReasoningEffort(d.effort(request)),
	}
	for _, tool := range request.Tools {
		params.Tools = append(params.Tools, openai.ChatCompletionFunctionTool(shared.FunctionDefinitionParam{
			Name: tool.Name, Description: openai.String(tool.Description), Parameters: acceptedSchema(tool.Schema),
		}))
	}
	if request.Draft != nil && !d.noStreamUsage {
		params.StreamOptions.IncludeUsage = openai.Bool(true)
	}
	if d.thinkingSwitch && !request.wantsThinking() {
		params.ReasoningEffort = ""
		params.SetExtraFields(map[string]any{"thinking": map[string]string{"type": "disabled"}})
	}
	d.addLocal(&params, request)
	return params
}

// chatMessages joins neighbours of one role, since many chat templates insist
// that the user and the assistant take turns.
func chatMessages(request Request, d dialect) []openai.ChatCompletionMessageParamUnion {
	var messages []openai.ChatCompletionMessageParamUnion
	if request.Instructions != "" {
		messages = append(messages, openai.SystemMessage(request.Instructions))
	}
	items := slices.DeleteFunc(slices.Clone(request.Input), func(item Item) bool {
		return item.Kind == Reasoning && (item.Text == "" || d.noReasoning)
	})
	for len(items) > 0 {
		byModel := items[0].byModel()
		end := slices.IndexFunc(items, func(item Item) bool { return item.byModel() != byModel })
		if end < 0 {
			end = len(items)
		}
		if byModel {
			messages = append(messages, assistantMessage(items[:end], d.thinkingSwitch && request.wantsThinking()))
		} else {
			messages = append(messages, userMessages(items[:end])...)
		}
		items = items[end:]
	}
	return messages
}

func (item Item) byModel() bool { return item.Kind != User && item.Kind != Output }

func assistantMessage(items []Item, needsThinking bool) openai.ChatCompletionMessageParamUnion {
	var message openai.ChatCompletionAssistantMessageParam
	if needsThinking { // DeepSeek wants the field on every turn, also on one whose thinking we did not keep.
		message.SetExtraFields(map[string]any{thinkingField: " "})
	}
	var texts []string
	for _, item := range items {
		switch item.Kind {
		case Reasoning:
			message.SetExtraFields(map[string]any{thinkingField: item.Text})
		case Call:
			function := openai.ChatCompletionMessageFunctionToolCallParam{ID: item.CallID}
			function.Function.Name, function.Function.Arguments = item.Tool, replayable(item.Arguments)
			if item.signature != "" {
				function.SetExtraFields(map[string]any{signatureField: json.RawMessage(item.signature)})
			}
			message.ToolCalls = append(message.ToolCalls, openai.ChatCompletionMessageToolCallUnionParam{OfFunction: &function})
		default:
			texts = append(texts, item.texts()...)
		}
	}
	if len(texts) > 0 || len(message.ToolCalls) == 0 {
		message.Content.OfString = openai.String(strings.Join(texts, "\n\n"))
	}
	return openai.ChatCompletionMessageParamUnion{OfAssistant: &message}
}

// userMessages returns the tools' outputs, then one message with all the rest. A
// tool's images go in that one, because a tool's message holds only text.
func userMessages(items []Item) []openai.ChatCompletionMessageParamUnion {
	var messages []openai.ChatCompletionMessageParamUnion
	var texts []string
	var parts []openai.ChatCompletionContentPartUnionParam
	for _, item := range items {
		if item.Kind == Output {
			messages = append(messages, openai.ToolMessage(item.Text, item.CallID))
		} else {
			texts = append(texts, item.texts()...)
		}
		for _, image := range item.Images {
			parts = append(parts, openai.ImageContentPart(openai.ChatCompletionContentPartImageImageURLParam{URL: imageURL(image)}))
		}
	}
	switch text := strings.Join(texts, "\n\n"); {
	case len(parts) > 0:
		parts = slices.Insert(parts, 0, openai.TextContentPart(cmp.Or(text, "The tool returned these images.")))
		messages = append(messages, openai.UserMessage(parts))
	case text != "":
		messages = append(messages, openai.UserMessage(text))
	}
	return messages
}
