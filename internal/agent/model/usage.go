package model

import (
	"unicode"

	"assync/internal/shared/fault"
)

// checkUsage finds in a local server's counts the cuts that it does not report.
// Ollama, for one, drops the part of a request that does not fit its context.
func (d dialect) checkUsage(request Request, usage Usage) error {
	if d.tunes(request) && usage.OutputTokens == localTokenLimit {
		return incomplete("it was cut at the token limit")
	}
	// No context is this small, so a lower count is not a count of what was read.
	const smallestContext = 256
	if usage.InputTokens < smallestContext {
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
func leastTokens(text string) int {
	const other, letter, digit = 0, 1, 2
	count, previous := 0, other
	for _, r := range text {
		class := other
		if unicode.IsLetter(r) || unicode.IsMark(r) {
			class = letter
		} else if unicode.IsDigit(r) {
			class = digit
		}
		if class != other && class != previous {
			count++
		}
		previous = class
	}
	return count
}
