package grounding

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"assync/internal/agent/adapter"
)

// index holds the evidence in the forms in which tokens are looked up.
type index struct {
	words  map[string]bool // whole words, such as mission_7f3a91c2 or feat/pay, and their runs of letters and digits
	flat   string          // the texts in plain form, with a space before each
	dates  []time.Time
	titles map[string]*adapter.Record // by their plain form
}

func newIndex(ev Evidence) index {
	known := index{words: map[string]bool{}, titles: map[string]*adapter.Record{}}
	var flat strings.Builder
	endsWord := func(r rune) bool { return isUnspaced(r) || !isWordRune(r) && !strings.ContainsRune("-_/.,#", r) }
	for _, text := range append(slices.Clip(ev.Texts), ev.Question) {
		text = strings.ToLower(strings.ReplaceAll(text, `\_`, "_"))
		for _, word := range append(strings.FieldsFunc(text, endsWord), parts(text)...) {
			word = strings.TrimFunc(word, func(r rune) bool { return !isWordRune(r) })
			known.words[strings.ReplaceAll(word, ",", "")] = true
			if date, ok := leadingDate(word); ok {
				known.dates = append(known.dates, date)
			}
		}
		flat.WriteString(" " + plain(text))
	}
	for _, record := range ev.Records {
		known.titles[plain(record.Title)] = record
	}
	known.flat = flat.String()
	return known
}

// hasPhrase reports whether the evidence holds these words in this order. The last may be just the start of a word.
func (known index) hasPhrase(text string) bool { return strings.Contains(known.flat, " "+plain(text)) }

// hasParts reports whether the evidence holds each of these words, in the singular or the plural.
func (known index) hasParts(text string) bool {
	return !slices.ContainsFunc(parts(text), func(part string) bool {
		return !known.words[part] && !known.words[strings.TrimSuffix(part, "s")] && !known.words[part+"s"]
	})
}

// isWritten reports whether a text, such as an attachment or an earlier answer, has this word
// beside one of a clause. That vouches for a total or a state which no tool gave.
func (c *checker) isWritten(word string, clause sentence) bool {
	word = strings.ToLower(word)
	pieces := strings.FieldsFunc(strings.ToLower(strings.Join(c.Texts, "\n")), func(r rune) bool { return r == '\n' || r == ',' })
	return slices.ContainsFunc(pieces, func(piece string) bool {
		return slices.Contains(strings.Fields(piece), word) && slices.ContainsFunc(clause, func(t token) bool {
			return !t.is("linking", "neutral", "of") && slices.Contains(parts(piece), cmp.Or(t.value("state"), t.key))
		})
	})
}

// leadingDate reads the date that a word begins with, as 2026-11-13 or 13.11.2026.
func leadingDate(word string) (time.Time, bool) {
	if len(word) >= len("2.1.2006") && strings.Contains(digits, word[:1]) {
		for _, layout := range []string{time.DateOnly, "2.1.2006"} {
			if date, err := time.Parse(layout, word[:min(len(word), len(time.DateOnly))]); err == nil {
				return date, true
			}
		}
	}
	return time.Time{}, false
}
