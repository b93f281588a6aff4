package model

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/openai/openai-go/v3/shared"
	"github.com/tidwall/gjson"
)

// Fields that are not OpenAI's, but that their makers want back with a tool's result.
const (
	signatureField = "extra_content"     // Gemini's thought signature, on a call
	thinkingField  = "reasoning_content" // DeepSeek's thinking, on a message
)

// chatWire is the Chat Completions API.
type chatWire struct{ api *openai.ChatCompletionService }

func (w chatWire) respond(ctx context.Context, request Request, d dialect) (Reply, error) {
	x := exchange{wantStream: request.Draft != nil}
	completion, stream, err := call(ctx, &x, w.api, chatParams(request, d))
	switch {
	case err != nil:
		return Reply{}, err
	case stream != nil:
		return gatherChat(stream, request.Draft)
	default:
		return readChat(completion)
	}
}

func chatParams(request Request, d dialect) openai.ChatCompletionNewParams {
	params := openai.ChatCompletionNewParams{
		Model:           request.Model,
		Messages:        chatMessages(request, d),
		ReasoningEffort: shared.ReasoningEffort(d.effort(request)),
	}
	if request.Schema != nil {
		params.ResponseFormat.OfJSONSchema = &shared.ResponseFormatJSONSchemaParam{JSONSchema: shared.ResponseFormatJSONSchemaJSONSchemaParam{
			Name: replySchemaName, Schema: request.Schema, Strict: openai.Bool(true),
		}}
	}
	for _, tool := range request.Tools {
		params.Tools = append(params.Tools, openai.ChatCompletionFunctionTool(shared.FunctionDefinitionParam{
			Name: tool.Name, Description: openai.String(tool.Description), Parameters: acceptedSchema(tool.Schema),
		}))
	}
	if request.Draft != nil && !d.noStreamUsage {
		params.StreamOptions.IncludeUsage = openai.Bool(true)
	}
	if d.tunes(request) {
		params.Temperature = openai.Float(0)
		params.MaxTokens = openai.Int(localTokenLimit) // Ollama does not read max_completion_tokens
		params.SetExtraFields(map[string]any{"chat_template_kwargs": map[string]bool{"enable_thinking": false}})
	}
	return params
}

// chatMessages joins neighbours of one role, since many chat templates insist
// that the user and the assistant take turns.
func chatMessages(request Request, d dialect) []openai.ChatCompletionMessageParamUnion {
	var messages []openai.ChatCompletionMessageParamUnion
	if request.Instructions != "" {
		messages = append(messages, openai.SystemMessage(request.Instructions))
	}
	// Calls from the other wire lack the ids and signatures that this one may demand.
	items := callsAsText(request.Input, Item.fromResponses)
	items = slices.DeleteFunc(items, func(item Item) bool { return item.Kind == Reasoning && (item.Text == "" || d.noReasoning) })
	for len(items) > 0 {
		byModel := items[0].byModel()
		end := slices.IndexFunc(items, func(item Item) bool { return item.byModel() != byModel })
		if end < 0 {
			end = len(items)
		}
		if byModel {
			messages = append(messages, assistantMessage(items[:end]))
		} else {
			messages = append(messages, userMessages(items[:end])...)
		}
		items = items[end:]
	}
	return messages
}

func (item Item) byModel() bool { return item.Kind != User && item.Kind != Output }

func assistantMessage(items []Item) openai.ChatCompletionMessageParamUnion {
	var message openai.ChatCompletionAssistantMessageParam
	var texts []string
	for _, item := range items {
		switch item.Kind {
		case Reasoning:
			message.SetExtraFields(map[string]any{thinkingField: item.Text})
		case Call:
			function := openai.ChatCompletionMessageFunctionToolCallParam{ID: item.CallID}
			function.Function.Name, function.Function.Arguments = item.Tool, replayable(item.Arguments)
			if signature := gjson.GetBytes(item.Raw, signatureField); signature.IsObject() {
				function.SetExtraFields(map[string]any{signatureField: json.RawMessage(signature.Raw)})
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

// chatReply is a completion's one choice, read whole or gathered from a stream.
type chatReply struct {
	id, finishReason        string
	text, refusal, thinking string
	calls                   []Item
	usage                   openai.CompletionUsage
}

func readChat(completion *openai.ChatCompletion) (Reply, error) {
	if err := errorWithin(completion.RawJSON()); err != nil {
		return Reply{}, err
	}
	if len(completion.Choices) == 0 {
		return Reply{}, notAReply(completion.RawJSON())
	}
	choice := completion.Choices[0]
	text, err := contentText(choice.Message.JSON.Content.Raw())
	if err != nil {
		return Reply{}, err
	}
	whole := chatReply{
		id: completion.ID, finishReason: choice.FinishReason, usage: completion.Usage,
		text: text, refusal: choice.Message.Refusal, thinking: gjson.Get(choice.Message.RawJSON(), thinkingField).Str,
	}
	for _, toolCall := range choice.Message.ToolCalls {
		whole.calls = append(whole.calls, Item{
			CallID:    toolCall.ID,
			Tool:      cmp.Or(toolCall.Function.Name, toolCall.Type+"_call"),
			Arguments: gjson.Parse(toolCall.Function.JSON.Arguments.Raw()).String(), // some servers send an object, not a string
			Raw:       signed(toolCall.RawJSON()),
		})
	}
	return whole.judge()
}

// signed keeps a call's JSON only if it holds a signature.
func signed(toolCall string) json.RawMessage {
	if gjson.Get(toolCall, signatureField).IsObject() {
		return json.RawMessage(toolCall)
	}
	return nil
}

// gatherChat does without the SDK's accumulator, which drops the fields that are
// not OpenAI's and merges the calls of a server that gives them all one index.
func gatherChat(stream *ssestream.Stream[openai.ChatCompletionChunk], draft func(string) error) (Reply, error) {
	var whole chatReply
	var text, thinking strings.Builder
	var calls streamedCalls
	_, err := follow(stream, func(chunk openai.ChatCompletionChunk) (bool, error) {
		whole.id = cmp.Or(whole.id, chunk.ID)
		if chunk.JSON.Usage.Valid() {
			whole.usage = chunk.Usage
		}
		if len(chunk.Choices) == 0 {
			return false, nil
		}
		delta := chunk.Choices[0].Delta
		whole.finishReason = cmp.Or(chunk.Choices[0].FinishReason, whole.finishReason)
		whole.refusal += delta.Refusal
		thinking.WriteString(gjson.Get(delta.RawJSON(), thinkingField).Str)
		for _, piece := range delta.ToolCalls {
			calls.add(piece)
		}
		more, err := contentText(delta.JSON.Content.Raw())
		if more == "" {
			return false, err
		}
		text.WriteString(more)
		return false, showDraft(draft, text.String())
	})
	if err != nil || whole.finishReason == "" {
		return Reply{}, cmp.Or(err, errBrokenStream)
	}
	whole.text, whole.thinking, whole.calls = text.String(), thinking.String(), calls.items
	return whole.judge()
}

// streamedCalls puts calls together from their pieces.
type streamedCalls struct {
	items []Item
	open  map[int64]int // where the newest call with each index is
}

func (s *streamedCalls) add(piece openai.ChatCompletionChunkChoiceDeltaToolCall) {
	at, found := s.open[piece.Index]
	if !found || piece.ID != "" && piece.ID != s.items[at].CallID {
		if s.open == nil {
			s.open = map[int64]int{}
		}
		at = len(s.items)
		s.open[piece.Index], s.items = at, append(s.items, Item{CallID: piece.ID})
	}
	item := &s.items[at]
	item.Tool = cmp.Or(item.Tool, piece.Function.Name)
	item.Arguments += gjson.Parse(piece.Function.JSON.Arguments.Raw()).String()
	if raw := signed(piece.RawJSON()); raw != nil {
		item.Raw = raw
	}
}

func (c chatReply) judge() (Reply, error) {
	reply := Reply{ID: c.id, Usage: Usage{
		InputTokens:  int(c.usage.PromptTokens),
		OutputTokens: int(c.usage.CompletionTokens),
		CachedTokens: int(c.usage.PromptTokensDetails.CachedTokens),
	}}
	switch c.finishReason {
	case "length", "model_length", "max_tokens":
		return reply, incomplete("it was cut at the token limit (" + c.finishReason + ")")
	case "content_filter", "error", "abort", "insufficient_system_resource":
		return reply, incomplete(c.finishReason)
	}
	if c.refusal != "" {
		return reply, refused(c.refusal)
	}
	if c.thinking != "" && len(c.calls) > 0 {
		reply.Items = append(reply.Items, Item{Kind: Reasoning, Text: c.thinking})
	}
	if reply.Text = withoutThinking(c.text); reply.Text != "" {
		reply.Items = append(reply.Items, Item{Kind: Assistant, Text: reply.Text})
	}
	for _, item := range c.calls {
		reply.addCall(item)
	}
	return reply, nil
}
