package grounding

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assync/internal/agent/evidence"
)

// Reasons and outcomes have no hard token, so the strict check compares their
// wording with that of the facts.

// isTelling reports whether a word says something of its own: it is long enough,
// and is neither listed nor a record's id.
func (t token) isTelling() bool {
	const minLetters = 4
	if t.isListed() || t.record != nil {
		return false
	}
	return t.isWord() && len([]rune(t.key)) >= minLetters
}

func (s sentence) tellingWords() sentence {
	return slices.DeleteFunc(slices.Clone(s), func(t token) bool { return !t.isTelling() })
}

// stem is the start of a word, which its other forms are likely to share.
func stem(word string) string {
	const length = 5
	letters := []rune(word)
	return string(letters[:min(len(letters), length)])
}

// sharedWords counts the telling words that a text in lower case holds too.
func (s sentence) sharedWords(text string) (count int) {
	for _, t := range s {
		if t.isTelling() && strings.Contains(text, stem(t.key)) {
			count++
		}
	}
	return count
}

// isBorneOut reports whether half of the telling words of a reason are the facts'
// own. A reason that has been translated seldom passes.
func (c *checker) isBorneOut(reason sentence) bool {
	telling, known := reason.tellingWords(), 0
	for _, t := range telling {
		if c.known.hasPhrase(stem(t.key)) {
			known++
		}
	}
	return len(telling) < 2 || 2*known >= len(telling)
}

// firstOption returns the first word that stands for an option of a decision in the
// facts, and whether it is right: that option was chosen, or is said not to be.
func (c *checker) firstOption(s sentence) (word string, isRight bool) {
	var offered, chosen []string
	for _, record := range c.Facts.Subjects {
		// What replaced a superseded decision may be one of its own options.
		if outcome := parts(record.Field("outcome").Str); len(outcome) > 0 && record.State != "superseded" {
			offered = append(offered, optionWords(record)...)
			chosen = append(chosen, outcome...)
		}
	}
	for at, t := range s {
		if t.record != nil || t.titleOf != nil {
			continue
		}
		for _, word := range append(parts(t.text), t.number) {
			if holdsStem(offered, word) {
				return word, holdsStem(chosen, word) || s.clause(at).has("negation", "unchosen")
			}
		}
	}
	return "", false
}

// optionWords returns the words that tell a decision's options apart.
func optionWords(decision evidence.Record) []string {
	options := decision.Field("options").Array()
	var words []string
	for _, option := range options {
		words = append(words, parts(option.Str)...)
	}
	return slices.DeleteFunc(words, func(word string) bool {
		isInEvery := every(options, func(option gjson.Result) bool { return slices.Contains(parts(option.Str), word) })
		return isInEvery || slices.Contains(parts(decision.Title), word) || meaningOf(word).isListed()
	})
}

func holdsStem(words []string, word string) bool {
	return slices.ContainsFunc(words, func(other string) bool { return stem(other) == stem(word) })
}
