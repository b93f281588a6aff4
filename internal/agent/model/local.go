package model

import (
	"strings"
	"unicode"

	"github.com/openai/openai-go/v3"

	"assync/internal/shared/fault"
)

// localTokenLimit ends a small model that repeats itself. It leaves room for a
// summary of several pages.
const localTokenLimit = 2048

// localDialect is the profile of a small model on the user's own server, and this
// file holds all that it changes. It uses Chat Completions because that is where
// local servers enforce a schema and report a reply that they cut short.
func localDialect() dialect { return dialect{chat: true, local: true} }

// takesSchema reports whether the request's schema is sent. It takes the place of
// the tools, since Ollama drops the calls of a model that has both.
func (d dialect) takesSchema(request Request) bool {
	return request.Schema != nil && d.local && d.chat && !d.noSchema && !request.NeedsTools
}

// tunes reports whether a request gets temperature 0, no thinking and localTokenLimit.
// A user who asks for thinking gets the server's own settings, which are made for it.
func (d dialect) tunes(request Request) bool {
	return d.local && !d.noTuning && !request.wantsThinking()
}

// addLocal adds the profile's settings to a request.
func (d dialect) addLocal(params *openai.ChatCompletionNewParams, request Request) {
	if request.Schema != nil {
		params.ResponseFormat.OfJSONSchema = &openai.ResponseFormatJSONSchemaParam{JSONSchema: openai.ResponseFormatJSONSchemaJSONSchemaParam{
			Name: "reply", Schema: request.Schema, Strict: openai.Bool(true),
		}}
	}
	if !d.tunes(request) {
		return
	}
	params.Temperature = openai.Float(0)
	params.MaxTokens = openai.Int(localTokenLimit) // Ollama does not read max_completion_tokens
	if !d.noTemplateSwitch {
		params.SetExtraFields(map[string]any{"chat_template_kwargs": map[string]bool{"enable_thinking": false}})
	}
}

// checkUsage finds in a local server's counts the cuts that it does not report.
// Ollama, for one, drops the part of a request that does not fit its context.
func (d dialect) checkUsage(request Request, usage Usage) error {
	if d.tunes(request) && usage.OutputTokens == localTokenLimit {
		return incomplete("it was cut at the token limit")
	}
	// No context is this small, so a lower count is not a count of what was read.
	const smallestContext = 256
	if !d.local || usage.InputTokens < smallestContext {
		return nil
	}
	sent := leastTokens(request.Instructions)
	for _, item := range request.Input {
		for _, text := range item.texts() {
			sent += leastTokens(text)
		}
	}
	if usage.InputTokens >= sent {
		return nil
	}
	return fault.New(fault.ContextTooLong, "the server read only %d tokens of a request that has more than %d", usage.InputTokens, sent).
		WithHint(largerContextHint)
}

// leastTokens counts runs of letters and runs of digits. Tokenizers split text at
// least that finely, apart from rare tokens that the punctuation more than makes up for.
func leastTokens(text string) (count int) {
	for range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) }) {
		count++
	}
	for range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsDigit(r) }) {
		count++
	}
	return count
}
