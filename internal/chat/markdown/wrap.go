package markdown

import (
	"bytes"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"assync/internal/query/layout"
)

// Sheet styles and wraps a sheet, in which no mark is Markdown. A long row goes on under its last column.
func Sheet(sheet *layout.Sheet, width int) string {
	const enoughRoom = 20
	var rows []string
	for _, line := range sheet.Lines() {
		first := strings.TrimLeft(line.First, " ")
		margin, hang := strings.TrimSuffix(line.First, first), line.LastColumn
		if line.Rest == "" || width-hang < enoughRoom {
			hang = min(len(margin)+min(len(line.Rest), 4), width/2)
		}
		switch line.Role {
		case layout.Command: // The terminal folds a long one, which can then be copied whole.
			rows = append(rows, line.First)
			continue
		case layout.Record:
			first = Accent(first)
		case layout.Field:
			first = Faint(first)
		}
		rows = append(rows, Wrap(margin+first+line.Rest, width, hang))
	}
	return strings.Join(rows, "\n")
}

// Wrap breaks long lines, and sets in the rows that it adds by hang. It breaks at spaces alone,
// so that an id, a flag or a branch stays whole. Only a word that is wider than a row is cut.
func Wrap(text string, width, hang int) string {
	var out []byte
	for line := range strings.SplitSeq(strings.ReplaceAll(text, "\t", " "), "\n") {
		column := 0
		for word := range strings.SplitAfterSeq(line, " ") {
			for piece := range strings.SplitSeq(ansi.Hardwrap(word, width-hang, true), "\n") {
				if cells := ansi.StringWidth(strings.TrimSuffix(piece, " ")); cells > 0 && column+cells > width {
					out, column = append(bytes.TrimRight(out, " "), "\n"+strings.Repeat(" ", hang)...), hang
				}
				out, column = append(out, piece...), column+ansi.StringWidth(piece)
			}
		}
		out = append(out, '\n')
	}
	return string(out[:len(out)-1])
}
