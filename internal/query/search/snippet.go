package search

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// snippetSpan is about how many bytes a snippet has.
	snippetSpan = 140
	// snippetLead is how many of them come before the first match.
	snippetLead = 30
	// snippetScan bounds the work for one record.
	snippetScan = 32 << 10
)

// hit is a place where a text holds one of the query's words.
type hit struct{ start, word int }

// Snippet returns the passage of the texts that holds the most of the query's
// words, or "" if none holds any.
func (q Query) Snippet(texts ...string) string {
	best, most, budget := "", 0, snippetScan
	for _, text := range texts {
		text = text[:min(len(text), budget)]
		budget -= len(text)
		hits := q.hits(text)
		for i, first := range hits {
			if count := distinct(hits[i:], first.start+snippetSpan-snippetLead); count > most {
				best, most = excerpt(text, first.start), count
			}
			if most == len(q.Words) {
				return best
			}
		}
	}
	return best
}

func (q Query) hits(text string) (hits []hit) {
	for w := range words(text) {
		for i, wanted := range q.Words {
			if offset, found := wanted.locate(w); found {
				hits = append(hits, hit{min(w.start+offset, len(text)), i})
			}
		}
	}
	return hits
}

// locate reports whether a word of a text is this one, and about where in an
// unspaced run it is.
func (w Word) locate(in word) (offset int, found bool) {
	if in.unspaced {
		offset = strings.Index(in.text, w.Term)
		return offset, offset >= 0
	}
	// A stem starts as its word does, and stemming is most of the cost.
	return 0, in.text[0] == w.Term[0] && slices.ContainsFunc(in.terms(nil, nil), w.matches)
}

// distinct counts the different words among the hits that start before end.
func distinct(hits []hit, end int) int {
	var seen []int
	for _, h := range hits {
		if h.start >= end {
			break
		}
		if !slices.Contains(seen, h.word) {
			seen = append(seen, h.word)
		}
	}
	return len(seen)
}

// excerpt cuts the text around a match, at spaces where there are any.
func excerpt(text string, match int) string {
	start := max(0, match-snippetLead)
	end := min(len(text), start+snippetSpan)
	before, after := "", ""
	if start > 0 {
		before = "…"
		start += strings.IndexAny(text[start:match], " \n") + 1
	}
	if end < len(text) {
		after = "…"
		if space := strings.LastIndexAny(text[match:end], " \n"); space > 0 {
			end = match + space
		}
	}
	// The cut may have split a character at either end.
	passage := strings.TrimFunc(text[start:end], func(r rune) bool { return r == utf8.RuneError })
	return before + strings.Join(strings.Fields(passage), " ") + after
}
