package answer

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"assync/internal/query"
)

// freeValues returns those values of the query's terms that can be any text.
func (w *telling) freeValues() (values []string) {
	for _, term := range w.q.Terms {
		if !slices.Contains([]string{"state", "priority", "ready"}, term.Field) && term.Periods() == nil {
			values = append(values, term.Values...)
		}
	}
	return values
}

// vouch returns a [Mistake] unless each word of some values is the user's or a tool
// result's. A value of a query may be printed only after that.
func (t *Teller) vouch(values ...string) error {
	for _, value := range values {
		if value == query.Me || value == query.None || t.isUsers(value) || t.isUsers(strings.TrimPrefix(value, "project_")) {
			continue
		}
		if !holdsWords(slices.Concat(t.Evidence().Texts, t.Context, []string{t.Question}), value) {
			return Mistake(fmt.Sprintf("%q is not in the question, nor in what was read from the ledger", query.Brief(value)))
		}
	}
	return nil
}

// isUsers reports whether the user wrote these words, or saw them in an earlier answer.
func (t *Teller) isUsers(text string) bool {
	return holdsWords(append([]string{t.Question, t.Server.Project}, t.Context...), text)
}

// holdsWords ignores letter case and a plural's s.
func holdsWords(sources []string, text string) bool {
	wanted := map[string]bool{}
	for _, word := range words(text) {
		wanted[strings.TrimSuffix(word, "s")] = true
	}
	for _, source := range sources {
		if len(wanted) == 0 {
			break
		}
		for _, word := range words(source) {
			delete(wanted, strings.TrimSuffix(word, "s"))
		}
	}
	return len(wanted) == 0
}

// words splits text in lower case. A symbol is a word, and so is each character of a script without spaces.
func words(text string) []string {
	var spaced strings.Builder
	for _, r := range strings.ToLower(text) {
		switch {
		case unicode.IsPunct(r) && r != '_':
			spaced.WriteByte(' ')
		case unicode.IsSymbol(r), r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
			fmt.Fprintf(&spaced, " %c ", r)
		default:
			spaced.WriteRune(r)
		}
	}
	return strings.Fields(spaced.String())
}
