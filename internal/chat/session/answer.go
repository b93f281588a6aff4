package session

import (
	"strings"

	"assync/internal/query/layout"
)

// Answer is a checked answer, as it was printed.
type Answer struct {
	Text string
	// Facts is the part of Text that code wrote, as plain text. The rest is the
	// model's words, which are Markdown.
	Facts string
	// Sheet is how the facts are laid out. It is not stored, so an earlier session's answers have none.
	Sheet *layout.Sheet
}

// FactsOf is the answer that a sheet makes.
func FactsOf(sheet *layout.Sheet) Answer {
	text := strings.TrimSuffix(sheet.String(), "\n")
	return Answer{text, text, sheet}
}

// Layout passes the words and the facts through a function each, and joins them in their order.
func (a Answer) Layout(words, facts func(string) string) string {
	// The words may quote a fact, so the facts are looked for at the end first.
	at := strings.LastIndex(a.Text, a.Facts)
	if a.Facts == "" || at < 0 {
		return words(a.Text)
	}
	parts := []string{facts(a.Facts)}
	if before := strings.TrimSpace(a.Text[:at]); before != "" {
		parts = []string{words(before), parts[0]}
	}
	if after := strings.TrimSpace(a.Text[at+len(a.Facts):]); after != "" {
		parts = append(parts, words(after))
	}
	return strings.Join(parts, "\n\n")
}
