// Package termtext fits text for a terminal. Above all, it makes what comes from
// a model, a server or a ledger safe to show.
package termtext

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// escapes matches whole control sequences, so that their parameters go with
// them. A string sequence must end on its own line: an unterminated one would
// otherwise swallow the rest of an answer.
var escapes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:\x1b\[|\x{9b})[0-?]*[ -/]*[@-~]|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)`)
})

// Clean removes escape sequences, control characters other than newline and
// tab, and the marks that reorder text. Invalid UTF-8 becomes U+FFFD.
func Clean(text string) string {
	if strings.ContainsAny(text, "\x1b\u009b") {
		text = escapes().ReplaceAllString(text, "")
	}
	return strings.Map(func(r rune) rune {
		isLayout := r == '\n' || r == '\t'
		if unicode.IsControl(r) && !isLayout || reordersText(r) {
			return -1
		}
		return r
	}, text)
}

// Line is Clean for text that must stay on one line: each run of white space
// becomes one space.
func Line(text string) string {
	return strings.Join(strings.Fields(Clean(text)), " ")
}

// Shorten cuts text to at most limit characters, the last of them an ellipsis.
func Shorten(text string, limit int) string {
	count, lastKept := 0, 0
	for offset := range text {
		if count == limit {
			return text[:lastKept] + "…"
		}
		count, lastKept = count+1, offset
	}
	return text
}

// Count gives "1 turn" or "2 turns".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// reordersText knows the bidirectional overrides and isolates, which can make
// a text show in another order than it is read.
func reordersText(r rune) bool {
	isOverride := '\u202a' <= r && r <= '\u202e'
	isIsolate := '\u2066' <= r && r <= '\u2069'
	return isOverride || isIsolate
}
