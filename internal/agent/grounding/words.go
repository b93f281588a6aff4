package grounding

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"assync/internal/agent/evidence"
)

//go:embed words.txt
var wordList string

// meaning is what words.txt says of a word. It is empty if the word is not listed.
type meaning struct {
	classes []string
	states  []string      // of a state word: the one that it means, then others that it is true of
	kind    evidence.Kind // of a word for a kind of record
	number  string        // of a number word, in digits
	month   time.Month    // of a month's name
}

// is reports whether the word is in any of these classes.
func (m meaning) is(classes ...string) bool {
	return slices.ContainsFunc(m.classes, func(class string) bool { return slices.Contains(classes, class) })
}

func (m meaning) isListed() bool { return len(m.classes) > 0 }

// with adds a class, and the values that follow its name in words.txt.
func (m meaning) with(class string, values ...string) *meaning {
	m.classes = append(slices.Clip(m.classes), class)
	switch class {
	case "state":
		m.states = values
	case "kind":
		m.kind = evidence.Kind(values[0])
	case "number":
		m.number = values[0]
	case "month":
		month, _ := strconv.Atoi(values[0]) // words.txt is ours
		m.month = time.Month(month)
	}
	return &m
}

// lexicon is words.txt, ready for look-ups.
type lexicon struct {
	meanings map[string]*meaning
	// spacer sets listed words apart in scripts that write no spaces.
	spacer *strings.Replacer
}

// loadLexicon runs before the first request of every question. To keep it quick,
// the words of a line share one meaning unless they are on another line too.
var loadLexicon = sync.OnceValue(func() lexicon {
	const aboutAllWords = 1200
	meanings := make(map[string]*meaning, aboutAllWords)
	var spaced []string
	for line := range strings.Lines(wordList) {
		head, words, found := strings.Cut(line, ": ")
		if !found || strings.HasPrefix(line, "#") {
			continue
		}
		class := strings.Fields(head)
		shared := meaning{}.with(class[0], class[1:]...)
		for word := range strings.FieldsSeq(words) {
			if earlier, found := meanings[word]; found {
				meanings[word] = earlier.with(class[0], class[1:]...)
			} else {
				meanings[word] = shared
			}
			if strings.ContainsFunc(word, isUnspaced) {
				spaced = append(spaced, word, " "+word+" ")
			}
		}
	}
	return lexicon{meanings, strings.NewReplacer(spaced...)}
})

// meaningOf looks up a word in lower case.
func meaningOf(word string) meaning {
	if found := loadLexicon().meanings[word]; found != nil {
		return *found
	}
	return meaning{}
}

// State returns the state of this kind of record that a word means, such as
// "completed" for "done", or "" if it means none. Any kind can be "open" or "closed".
func State(word string, kind evidence.Kind) string {
	states := meaningOf(strings.NewReplacer(" ", "-", "_", "-").Replace(strings.ToLower(word))).states
	if len(states) > 0 && (isOpenOrClosed(states[0]) || hasState(kind, states[0])) {
		return states[0]
	}
	return ""
}

func isOpenOrClosed(state string) bool { return state == "open" || state == "closed" }
