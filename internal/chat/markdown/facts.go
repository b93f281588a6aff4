package markdown

import (
	"strings"

	"assync/internal/query/layout"

	"github.com/charmbracelet/x/ansi"
)

// Facts styles what code has written from the ledger. No mark in it is Markdown.
// A long line is wrapped with a hanging indent.
func Facts(sheet *layout.Sheet, width int, style Palette) string {
	const enoughRoom = 20
	var rows []string
	for _, line := range sheet.Lines() {
		first := strings.TrimLeft(line.First, " ")
		margin, hang := line.First[:len(line.First)-len(first)], line.LastColumn
		switch line.Role {
		case layout.Command: // The terminal folds a long one, which can then be copied whole.
			rows = append(rows, line.First)
			continue
		case layout.Record:
			first = style.Accent(first)
		case layout.Field:
			first = style.Faint(first)
		}
		if line.Rest == "" || width-hang < enoughRoom {
			hang = min(len(margin)+min(len(line.Rest), 4), width/2)
		}
		rows = append(rows, wrapFact(margin+first+line.Rest, hang, max(width, minWidth)))
	}
	return strings.Join(rows, "\n")
}

// wrapFact keeps the spaces that align the first row. Like Wrap, it breaks at spaces alone.
func wrapFact(line string, hang, width int) string {
	if ansi.StringWidth(line) <= width {
		return line
	}
	end, column := 0, 0
	for word := range strings.SplitAfterSeq(line, " ") {
		if column+ansi.StringWidth(strings.TrimSuffix(word, " ")) > width {
			break
		}
		end, column = end+len(word), column+ansi.StringWidth(word)
	}
	padding := strings.Repeat(" ", hang)
	first, rest := strings.TrimRight(line[:end], " "), indent(Wrap(line[end:], width-hang), padding, padding)
	if first == "" {
		return rest
	}
	return first + "\n" + rest
}
