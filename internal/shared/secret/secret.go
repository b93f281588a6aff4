// Package secret keeps credentials out of what is stored, sent and shown. It
// knows them by their well-known shapes, and by value where this process has them.
package secret

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Mark stands where a credential was.
const Mark = "[key]"

// Find names the first credential in the text, such as "a GitHub token".
func Find(text string) (kind string, found bool) {
	m, found := firstMatch(text)
	return m.kind, found
}

// Hide replaces every credential in the text with Mark. JSON stays valid, and
// a text that holds no credential is returned without being copied.
func Hide(text string) string {
	var hidden strings.Builder
	for m, found := firstMatch(text); found; m, found = firstMatch(text) {
		hidden.WriteString(text[:m.from] + Mark)
		text = text[m.to:]
	}
	return hidden.String() + text
}

// Keys are the keys and passwords that this process knows.
type Keys []string

// DatabaseKeys returns what is secret in a PostgreSQL connection string: its
// password in each spelling, and the whole string, which is hidden even if the
// password alone is an ordinary word.
func DatabaseKeys(connection string) Keys {
	if connection = strings.TrimSpace(connection); connection == "" {
		return nil
	}
	const (
		inURL  = `^[^/]*://[^:/]*:([^/]+)@`
		inPair = `password\s*=\s*(?:'((?:\\.|[^'])+)'|([^\s&]+))` // quoted or bare
	)
	found := regexp.MustCompile(inURL + "|" + inPair).FindStringSubmatch(connection)
	if found == nil {
		return nil
	}
	password := cmp.Or(found[1:]...)
	decoded, _ := url.PathUnescape(password) // empty if it was not encoded after all
	return Keys{connection, password, decoded}
}

// isDistinctive reports whether a key can be told from ordinary words, as a
// stand-in such as "ollama" or "postgres" cannot.
func isDistinctive(key string) bool {
	const anyText, lettersAndDigits = 12, 6
	hasBoth := strings.ContainsFunc(key, unicode.IsLetter) && strings.ContainsFunc(key, unicode.IsDigit)
	return len(key) >= anyText || len(key) >= lettersAndDigits && hasBoth
}

// HideKnown replaces the known keys. It is safe on encrypted content, which can
// have the shape of a key by chance.
func (k Keys) HideKnown(text string) string {
	for _, key := range k {
		if isDistinctive(key) {
			text = strings.ReplaceAll(text, key, Mark)
		}
	}
	return text
}

// Hide replaces the known keys, and every credential of a well-known shape.
func (k Keys) Hide(text string) string { return Hide(k.HideKnown(text)) }

// HideParts blanks each word of an error that quotes the key: whole, cut or masked.
func HideParts(message, key string) string {
	const shortestPart = 8 // fewer characters match ordinary words
	if len(key) < shortestPart {
		return message
	}
	parts := []string{key, "*" + key[len(key)-4:], "..." + key[len(key)-4:]}
	if strings.ContainsAny(key, "0123456789") { // no placeholder, so its ends are not ordinary words
		parts = append(parts, key[:6], key[len(key)-4:])
	}
	for start := range len(key) - shortestPart + 1 {
		// Letters alone are a word of a placeholder, such as sk-no-key-required.
		if part := key[start : start+shortestPart]; strings.Trim(part, "abcdefghijklmnopqrstuvwxyz") != "" {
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
