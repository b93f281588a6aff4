package model

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/tidwall/gjson"
)

// chatReply is a completion's one choice, read whole or gathered from a stream.
type chatReply struct {
	id, finishReason        string
	text, refusal, thinking string
	// otherThinking is under the name that vLLM and Ollama use. Nobody wants it back.
	otherThinking string
	calls         []Item
	usage         openai.CompletionUsage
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
		otherThinking: gjson.Get(choice.Message.RawJSON(), "reasoning").Str,
	}
	for _, toolCall := range choice.Message.ToolCalls {
		whole.calls = append(whole.calls, Item{
			CallID:    toolCall.ID,
			Tool:      cmp.Or(toolCall.Function.Name, toolCall.Type+"_call"),
			Arguments: gjson.Parse(toolCall.Function.JSON.Arguments.Raw()).String(), // some servers send an object, not a string
			Raw:       ifSigned(toolCall.RawJSON()),
		})
	}
	return whole.reply()
}

// ifSigned keeps a call's JSON only if it holds a signature.
func ifSigned(toolCall string) json.RawMessage {
	if gjson.Get(toolCall, signatureField).IsObject() {
		return json.RawMessage(toolCall)
	}
	return nil
}

// gatherChat does without the SDK's accumulator, which drops the fields that are
// not OpenAI's and merges the calls of a server that gives them all one index.
func gatherChat(stream *ssestream.Stream[openai.ChatCompletionChunk], draft func(string) error) (Reply, error) {
	var whole chatReply
	var text, thinking, otherThinking, refusal strings.Builder
	calls := streamedCalls{newest: map[int64]*streamedCall{}}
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
		refusal.WriteString(delta.Refusal)
		thinking.WriteString(gjson.Get(delta.RawJSON(), thinkingField).Str)
		otherThinking.WriteString(gjson.Get(delta.RawJSON(), "reasoning").Str)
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
	whole.text, whole.thinking, whole.refusal = text.String(), thinking.String(), refusal.String()
	whole.calls, whole.otherThinking = calls.items(), otherThinking.String()
	return whole.reply()
}

// streamedCalls puts calls together from their pieces.
type streamedCalls struct {
	all    []*streamedCall
	newest map[int64]*streamedCall // by index
}

type streamedCall struct {
	Item
	arguments strings.Builder
}

func (s *streamedCalls) add(piece openai.ChatCompletionChunkChoiceDeltaToolCall) {
	current := s.newest[piece.Index]
	if current == nil || piece.ID != "" && piece.ID != current.CallID {
		current = &streamedCall{Item: Item{CallID: piece.ID}}
		s.newest[piece.Index], s.all = current, append(s.all, current)
	}
	current.Tool = cmp.Or(current.Tool, piece.Function.Name)
	current.arguments.WriteString(gjson.Parse(piece.Function.JSON.Arguments.Raw()).String())
	if raw := ifSigned(piece.RawJSON()); raw != nil {
		current.Raw = raw
	}
}

func (s *streamedCalls) items() []Item {
	var items []Item
	for _, gathered := range s.all {
		gathered.Arguments = gathered.arguments.String()
		items = append(items, gathered.Item)
	}
	return items
}

// reply fails unless the model finished.
func (c chatReply) reply() (Reply, error) {
	reply := Reply{ID: c.id, thinking: cmp.Or(c.thinking, c.otherThinking), Usage: Usage{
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
	usedIDs := map[string]bool{}
	for _, item := range c.calls {
		reply.addCall(item, usedIDs)
	}
	return reply, nil
}
