package grounding

import (
	"strings"
	"time"
	"unicode"
)

// index holds the text of the evidence in the forms in which tokens are looked up.
type index struct {
	words map[string]bool // whole words, such as mission_7f3a91c2, feat/pay or 6000
	parts map[string]bool // their runs of letters and digits
	flat  string          // all parts in order, with a space around each
	dates []time.Time
}

func newIndex(texts []string) index {
	known := index{words: map[string]bool{}, parts: map[string]bool{}}
	var flat strings.Builder
	for _, text := range texts {
		text = strings.ToLower(strings.ReplaceAll(text, `\_`, "_"))
		for word := range strings.FieldsFuncSeq(text, endsWord) {
			word = strings.TrimFunc(word, func(r rune) bool { return !isWordRune(r) })
			known.words[word], known.words[withoutCommas(word)] = true, true
			if date, ok := leadingDate(word); ok {
				known.dates = append(known.dates, date)
			}
		}
		for _, part := range parts(text) {
			known.parts[part] = true
			flat.WriteString(" " + part)
		}
	}
	known.flat = flat.String() + " "
	return known
}

func endsWord(r rune) bool {
	return isUnspaced(r) || !isWordRune(r) && !strings.ContainsRune("-_/.,#:", r)
}

// hasPhrase reports whether the evidence holds these words in this order. The last
// may be just the start of a word.
func (known index) hasPhrase(text string) bool {
	return strings.Contains(known.flat, " "+plainText(text))
}

// hasParts reports whether the evidence holds each of these words, in the singular or the plural.
func (known index) hasParts(text string) bool {
	for _, part := range parts(text) {
		if !known.parts[part] && !known.parts[strings.TrimSuffix(part, "s")] && !known.parts[part+"s"] {
			return false
		}
	}
	return true
}

// hasName reports whether the evidence holds a name, or a longer form of a long one.
func (known index) hasName(name string) bool {
	const long = 5
	return known.hasParts(name) || len(name) >= long && known.hasPhrase(name)
}

// plainText is text in lower case, without its punctuation.
func plainText(text string) string { return strings.Join(parts(text), " ") }

func withoutCommas(word string) string { return strings.ReplaceAll(word, ",", "") }

// leadingDate reads the date that a word begins with, as 2026-11-13 or 13.11.2026.
func leadingDate(word string) (time.Time, bool) {
	if len(word) < len("2.1.2006") || !unicode.IsDigit(rune(word[0])) {
		return time.Time{}, false
	}
	for _, layout := range []string{time.DateOnly, "2.1.2006"} {
		if date, err := time.Parse(layout, word[:min(len(word), len(time.DateOnly))]); err == nil {
			return date, true
		}
	}
	return time.Time{}, false
}
