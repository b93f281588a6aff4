package grounding

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"

	"assync/internal/agent/evidence"
)

//go:embed words.txt
var wordList string

// meaning holds the classes of a word, each with what words.txt says of it there.
type meaning map[string][]string

func (m meaning) is(class string) bool {
	_, ok := m[class]
	return ok
}

type lexicon struct {
	meanings map[string]meaning
	// spacer sets known words apart in scripts that write no spaces.
	spacer *strings.Replacer
}

var loadLexicon = sync.OnceValue(func() lexicon {
	meanings := map[string]meaning{}
	var spaced []string
	for line := range strings.Lines(wordList) {
		head, words, found := strings.Cut(line, ": ")
		if !found || strings.HasPrefix(line, "#") {
			continue
		}
		class := strings.Fields(head)
		for word := range strings.FieldsSeq(words) {
			if meanings[word] == nil {
				meanings[word] = meaning{}
			}
			meanings[word][class[0]] = class[1:]
			if strings.ContainsFunc(word, isUnspaced) {
				spaced = append(spaced, word, " "+word+" ")
			}
		}
	}
	return lexicon{meanings, strings.NewReplacer(spaced...)}
})

// State returns the state of this kind of record that a word means, such as
// "completed" for "done", or "" if it means none. Any kind can be "open" or "closed".
func State(word string, kind evidence.Kind) string {
	states := loadLexicon().meanings[strings.NewReplacer(" ", "-", "_", "-").Replace(strings.ToLower(word))]["state"]
	if len(states) > 0 && (states[0] == "open" || states[0] == "closed" || slices.Contains(kind.States(), states[0])) {
		return states[0]
	}
	return ""
}

// Topic returns the words of a question that are worth a search: all but those
// that any question about a ledger may have.
func Topic(question string) []string {
	var topic []string
	for _, t := range tokenize(question) {
		isGeneral := sentence{t}.has("state", "kind", "link", "asking", "pronoun", "time", "month", "name", "and", "on", "negation", "cause", "hedge")
		isRecordID := len(evidence.IDs(t.text)) > 0 && evidence.KindOf(t.text) != evidence.Project
		if (t.isWord() || t.quoted) && !isGeneral && !isRecordID {
			topic = append(topic, t.text)
		}
	}
	return topic
}

// IsForeign reports whether a question seems to be in a language other than English.
func IsForeign(question string) bool {
	tokens := sentence(tokenize(question))
	hasOtherLetters := strings.ContainsFunc(question, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) })
	return (hasOtherLetters || tokens.has("german", "foreign")) && !tokens.has("english")
}

// IsAboutBranch reports whether a question has a word for a branch.
func IsAboutBranch(question string) bool { return sentence(tokenize(question)).has("branch") }
