package session

import (
	"strings"

	"assync/internal/query/layout"
)

// Answer is a checked answer, as it was printed.
type Answer struct {
	Text string
	// Facts is empty if Text is the model's writing, which is Markdown. Otherwise Text is plain.
	Facts string
	// Sheet is how the facts are laid out. It is not stored, so an earlier session's answers have none.
	Sheet *layout.Sheet
}

// FactsOf is the answer that a sheet makes.
func FactsOf(sheet *layout.Sheet) Answer {
	text := strings.TrimSuffix(sheet.String(), "\n")
	return Answer{text, text, sheet}
}
