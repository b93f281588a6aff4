// Package secret keeps API keys out of what is stored, sent and shown.
package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Mark stands where a key was.
const Mark = "[key]"

// minLength is above the length of placeholder keys, which are ordinary words.
const minLength = 12

var openAIShape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bsk-[\w-]{20,}`) })

// Keys are the keys that this process knows.
type Keys []string

// HideKnown replaces the known keys. It is safe on encrypted content, which can
// have the shape of a key by chance.
func (k Keys) HideKnown(text string) string {
	for _, key := range k {
		if len(key) >= minLength {
			text = strings.ReplaceAll(text, key, Mark)
		}
	}
	return text
}

// Hide replaces the known keys, and any word with the shape of an OpenAI key.
func (k Keys) Hide(text string) string {
	if text = k.HideKnown(text); !strings.Contains(text, "sk-") {
		return text
	}
	return openAIShape().ReplaceAllStringFunc(text, func(word string) string {
		if word == strings.ToLower(word) { // a name such as sk-learn-upgrade-to-version-2
			return word
		}
		return Mark
	})
}

// HideParts blanks each word of an error that quotes the key: whole, cut or masked.
func HideParts(message, key string) string {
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
			words[i] = Mark
		}
	}
	return strings.Join(words, " ")
}
