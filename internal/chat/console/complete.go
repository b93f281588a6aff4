package console

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"assync/internal/shared/termtext"
)

// Candidate is a word that Tab can complete to.
type Candidate struct{ Word, Description string }

// Completer returns the candidates that start with word, and whether there may
// be others. It may take a moment.
type Completer func(ctx context.Context, word string) (candidates []Candidate, partial bool)

// wordToComplete is the command being typed, or else the last word before the cursor.
func (e *editor) wordToComplete() string {
	if StartsWithCommand(e.before) && !strings.ContainsFunc(e.before, unicode.IsSpace) {
		return e.before
	}
	inName := func(r rune) bool { return r == '_' || r == '-' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	return e.before[len(strings.TrimRightFunc(e.before, inName)):]
}

// completeWord extends the word before the cursor as far as the candidates
// agree, and lists them. The caller holds the lock, which is given up while the
// completer works, so that the screen and Ctrl-C stay alive.
func (t *Terminal) completeWord(ctx context.Context) {
	word := t.editor.wordToComplete()
	t.mu.Unlock()
	candidates, partial := t.complete(ctx, word)
	t.mu.Lock()

	// After a whole id or any other word, the tab may be part of a pasted table.
	isWhole := slices.ContainsFunc(candidates, func(c Candidate) bool { return c.Word == word })
	if !StartsWithCommand(word) && (len(candidates) == 0 || isWhole) {
		t.editor.insert("\t")
		return
	}
	if len(candidates) == 0 {
		return
	}
	if !partial {
		t.editor.cut(-len(word))
		t.editor.insert(termtext.Clean(commonStart(candidates)))
	}
	t.hints = listCandidates(candidates, partial)
}

// commonStart returns what all candidates start with. If there is just one, a space follows it.
func commonStart(candidates []Candidate) string {
	common := candidates[0].Word + " "
	for _, candidate := range candidates {
		for !strings.HasPrefix(candidate.Word+" ", common) {
			common = common[:len(common)-1]
		}
	}
	return strings.ToValidUTF8(common, "")
}

func listCandidates(candidates []Candidate, partial bool) []string {
	const most = 15
	shown, width := candidates[:min(len(candidates), most)], 0
	for _, candidate := range shown {
		width = max(width, ansi.StringWidth(candidate.Word))
	}
	var rows []string
	for _, candidate := range shown {
		rows = append(rows, fmt.Sprintf("%-*s  %s", width, candidate.Word, candidate.Description))
	}
	if partial || len(candidates) > most {
		rows = append(rows, "…")
	}
	return rows
}
