package console

import (
	"slices"
	"strings"
	"unicode"

	"assync/internal/query/layout"
	"assync/internal/shared/termtext"
)

// Candidate is a word that Tab can complete to, and the cells that are listed beside it.
type Candidate struct {
	Word  string
	About []string
}

// Completer returns the candidates that start with word, and whether there may
// be others. It may take a moment.
type Completer func(word string) (candidates []Candidate, partial bool)

// wordToComplete is the command being typed, or else the last word before the cursor.
func (e *editor) wordToComplete() string {
	if StartsWithCommand(e.before) && !strings.ContainsFunc(e.before, unicode.IsSpace) {
		return e.before
	}
	inName := func(r rune) bool { return r == '_' || r == '-' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	return e.before[len(strings.TrimRightFunc(e.before, inName)):]
}

// completeWord extends the word before the cursor as far as the candidates agree, and lists them.
// It declines after a whole id or any other word, where the tab may be part of a pasted table.
func (t *Terminal) completeWord() bool {
	word := t.editor.wordToComplete()
	candidates, partial := t.complete(word)
	isWhole := slices.ContainsFunc(candidates, func(c Candidate) bool { return c.Word == word })
	if len(candidates) == 0 || isWhole && !StartsWithCommand(word) {
		return StartsWithCommand(word)
	}
	var list layout.Sheet
	common := candidates[0].Word + " " // The space stays if there is just one.
	for _, candidate := range candidates {
		list.Row(append([]string{candidate.Word}, candidate.About...)...)
		for !strings.HasPrefix(candidate.Word+" ", common) {
			common = common[:len(common)-1]
		}
	}
	if partial {
		list.Row("…")
		common = word
	}
	t.update(func() {
		t.editor.cut(-len(word))
		t.editor.insert(termtext.Clean(strings.ToValidUTF8(common, "")))
		t.hints = strings.Split(strings.TrimSpace(list.String()), "\n")
	})
	return true
}
