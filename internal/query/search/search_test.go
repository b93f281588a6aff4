package search

import (
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

// Terms are stored, so a change to these needs a migration that indexes anew.
func TestTerms(t *testing.T) {
	for text, want := range map[string]string{
		"Adding PAGES, added": "adding add pages page added add",
		"BACK-634.1 re_use":   "back 634 1 re use",
		"Crème Ørsted":        "creme orsted orst",
		"ログイン2回":              "ログ グイ イン ン 2 回",
		"हिन्दी":              "हिन्दी",
	} {
		if have := strings.Join(Terms(text), " "); have != want {
			t.Errorf("%q gives %q, want %q", text, have, want)
		}
	}
}

func TestRefineKeepsTheTellingWords(t *testing.T) {
	held := map[string]int{"kanban": 3, "drag": 9, "fix": Common, "bug": Common}
	count := func(words []Word) map[string]int {
		counts := map[string]int{}
		for _, w := range words {
			counts[w.Term] = held[w.Term]
		}
		for _, guess := range Guesses(words, counts) {
			counts[guess] = held[guess]
		}
		return counts
	}
	for question, want := range map[string]string{
		"Did we fix the kanbna dragging?": "drag kanban",
		"Who will fix that bug?":          "fix bug",
		"What about zeppelins?":           "",
	} {
		q := About(question).Refine(count)
		var terms []string
		for _, w := range q.Words {
			terms = append(terms, w.Term)
		}
		if have := strings.Join(terms, " "); have != want {
			t.Errorf("%q gives %q, want %q", question, have, want)
		}
	}
}

func FuzzText(f *testing.F) {
	for _, seed := range []string{`"a" OR b*`, "Ꭰ ǅ ﬁ ½ ㈱", "e\u0301 日本語ｶﾞ", strings.Repeat("é字", 200)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, " ")
		terms, q := Terms(text), Text(text)
		for _, term := range terms {
			if term == "" || strings.ContainsFunc(term, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) }) {
				t.Errorf("%q gives the term %q", text, term)
			}
		}
		for _, w := range q.Words {
			if !slices.ContainsFunc(terms, w.matches) {
				t.Errorf("%q does not hold its own word %q", text, w.Term)
			}
		}
		if snippet := q.Snippet(text); !utf8.ValidString(snippet) {
			t.Errorf("%q gives the snippet %q", text, snippet)
		}
	})
}
