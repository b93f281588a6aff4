package grounding

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

//go:embed words.txt
var wordList string

// meaning holds the classes that words.txt puts a word in, each with the values that follow its name.
type meaning map[string][]string

// is reports whether the word is in any of these classes.
func (m meaning) is(classes ...string) bool {
	return slices.ContainsFunc(classes, func(class string) bool { return m[class] != nil })
}

// value returns the first value of a class, or "".
func (m meaning) value(class string) string {
	if values := m[class]; len(values) > 0 {
		return values[0]
	}
	return ""
}

// lexicon reads words.txt. The spacer sets listed words apart in scripts that write no spaces.
var lexicon = sync.OnceValues(func() (meanings map[string]meaning, spacer *strings.Replacer) {
	meanings = map[string]meaning{}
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
	return meanings, strings.NewReplacer(spaced...)
})
