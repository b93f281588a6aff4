package grounding

import (
	"strings"
	"unicode"

	"assync/internal/agent/evidence"
)

// Topic returns the words of a question that are worth a search: all but those
// that any question about a ledger may have.
func Topic(question string) []string {
	var topic []string
	for _, t := range tokenize(question) {
		isText := t.isWord() || t.quoted
		isGeneral := t.is("general", "state", "kind", "linking", "pronoun", "day", "month", "agent", "and", "on", "negation", "gives-reason", "hedge")
		isRecordID := t.holdsID() && evidence.KindOf(t.text) != evidence.Project
		if isText && !isGeneral && !isRecordID {
			topic = append(topic, t.text)
		}
	}
	return topic
}

// IsForeign reports whether a question seems to be in a language other than English.
func IsForeign(question string) bool {
	tokens := tokenize(question)
	hasOtherLetters := strings.ContainsFunc(question, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) })
	return (hasOtherLetters || tokens.has("german", "foreign")) && !tokens.has("english")
}

// IsAboutBranch reports whether a question has a word for a branch.
func IsAboutBranch(question string) bool { return tokenize(question).has("branch") }
