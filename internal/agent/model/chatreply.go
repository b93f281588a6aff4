package model

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/tidwall/gjson"
)

// chatReply gathers a completion's one choice. It does without the SDK's accumulator, which
// drops the fields that are not OpenAI's and merges the calls of a server that gives them one index.
type chatReply struct {
	id, finishReason        string
	usage                   openai.CompletionUsage
	text, refusal, thinking strings.Builder
	// otherThinking is under the name that vLLM and Ollama use. Nobody wants it back.
	otherThinking strings.Builder
	calls         []*chatCall
	open          map[int64]*chatCall // by index, the calls that a stream may add to
}

type chatCall struct {
	Item
	arguments strings.Builder
}

func readChat(response *http.Response, show func(string)) (Reply, error) {
	var c chatReply
	if isStream(response) {
		return c.readStream(response, show)
	}
	var completion openai.ChatCompletion
	if err := readWhole(response, &completion); err != nil {
		return Reply{}, err
	}
	if len(completion.Choices) == 0 {
		return Reply{}, notAReply(completion.RawJSON())
	}
	c.id, c.usage, c.finishReason = completion.ID, completion.Usage, completion.Choices[0].FinishReason
	c.add(completion.Choices[0].Message.RawJSON())
	return c.reply()
}

func (c *chatReply) readStream(response *http.Response, show func(string)) (Reply, error) {
	c.open = map[int64]*chatCall{}
	err := follow(response, func(chunk openai.ChatCompletionChunk) (bool, error) {
		c.id = cmp.Or(c.id, chunk.ID)
		if chunk.JSON.Usage.Valid() {
			c.usage = chunk.Usage
		}
		shown := c.text.Len()
		for _, choice := range chunk.Choices {
			c.finishReason = cmp.Or(choice.FinishReason, c.finishReason)
			c.add(choice.Delta.RawJSON())
		}
		if c.text.Len() > shown {
			show(c.text.String())
		}
		return false, nil // The usage follows the finish reason.
	})
	if err != nil || c.finishReason == "" {
		return Reply{}, cmp.Or(err, errCutShort)
	}
	return c.reply()
}

// add takes a whole message or a stream's piece of one, which have the same fields.
func (c *chatReply) add(raw string) {
	message := gjson.Parse(raw)
	text, refusal := readContent(message.Get("content"))
	c.text.WriteString(text)
	c.refusal.WriteString(refusal + message.Get("refusal").Str)
	c.thinking.WriteString(message.Get(thinkingField).Str)
	c.otherThinking.WriteString(message.Get("reasoning").Str)
	for _, piece := range message.Get("tool_calls").Array() {
		id, index := piece.Get("id").Str, piece.Get("index").Int()
		call := c.open[index]
		if call == nil || id != "" && id != call.CallID {
			call = &chatCall{Item: Item{CallID: id, Tool: piece.Get("type").Str + "_call"}}
			c.calls = append(c.calls, call)
		}
		if c.open != nil {
			c.open[index] = call
		}
		call.Tool = cmp.Or(piece.Get("function.name").Str, call.Tool)
		call.arguments.WriteString(piece.Get("function.arguments").String()) // some servers send an object, not a string
		if signature := piece.Get(signatureField); signature.IsObject() {
			call.signature = signature.Raw
		}
	}
}

// reply fails unless the model finished.
func (c *chatReply) reply() (Reply, error) {
	reply := Reply{ID: c.id, thinking: cmp.Or(c.thinking.String(), c.otherThinking.String()), Usage: Usage{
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
	if c.refusal.Len() > 0 {
		return reply, refused(c.refusal.String())
	}
	if c.thinking.Len() > 0 && len(c.calls) > 0 {
		reply.Items = append(reply.Items, Item{Kind: Reasoning, Text: c.thinking.String()})
	}
	if reply.Text = withoutThinking(c.text.String()); reply.Text != "" {
		reply.Items = append(reply.Items, Item{Kind: Assistant, Text: reply.Text})
	}
	usedIDs := map[string]bool{}
	for _, call := range c.calls {
		call.Arguments = call.arguments.String()
		reply.addCall(call.Item, usedIDs)
	}
	return reply, nil
}
