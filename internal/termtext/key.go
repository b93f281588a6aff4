package termtext

import (
	"slices"
	"strings"
)

const keyMark = "[key]"

// WithoutKey blanks the whole key in a question or an answer.
func WithoutKey(text, key string) string {
	const secret = 16 // shorter keys are placeholders, which may be ordinary words
	if len(key) < secret {
		return text
	}
	return strings.ReplaceAll(text, key, keyMark)
}

// WithoutKeyParts blanks each word of an error that quotes the key: whole, cut or masked.
func WithoutKeyParts(message, key string) string {
	const telling = 8 // fewer characters match ordinary words
	if len(key) < telling {
		return message
	}
	parts := []string{key, "*" + key[len(key)-4:], "..." + key[len(key)-4:]}
	for start := range len(key) - telling + 1 {
		// Letters alone are a word of a placeholder, such as sk-no-key-required.
		if part := key[start : start+telling]; strings.Trim(part, "abcdefghijklmnopqrstuvwxyz") != "" {
			parts = append(parts, part)
		}
	}
	words := strings.Split(message, " ")
	for i, word := range words {
		if slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(word, part) }) {
			words[i] = keyMark
		}
	}
	return strings.Join(words, " ")
}
