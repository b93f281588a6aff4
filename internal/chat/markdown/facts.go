package markdown

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"assync/internal/agent/evidence"
)

// Facts lays out the plain text that code has written from the ledger. No mark
// in it is Markdown. Ids and the names of fields are styled, and a long line is
// wrapped with a hanging indent.
func Facts(text string, width int, style Palette) string {
	lines := strings.Split(strings.ReplaceAll(text, "\t", "    "), "\n")
	for i, line := range lines {
		if strings.HasPrefix(strings.TrimSpace(line), "assync ") {
			continue // The terminal folds a long command, which can then be copied whole.
		}
		lines[i] = wrapFact(styleFact(line, style), hangingIndent(line, width), max(width, minWidth))
	}
	return strings.Join(lines, "\n")
}

func styleFact(line string, style Palette) string {
	const longestName = 24
	text := strings.TrimLeft(line, " ")
	margin := line[:len(line)-len(text)]
	if id, rest, _ := strings.Cut(text, columnGap); evidence.KindOf(id) != "" && rest != "" {
		return margin + style.Accent(id) + columnGap + rest
	}
	if name, value, found := strings.Cut(text, ":"); found && margin != "" && len(name) <= longestName {
		return margin + style.Faint(name+":") + value
	}
	return line
}

// hangingIndent is the indent of a line's later rows: under its last column if that
// leaves room, and else a little deeper than the line starts.
func hangingIndent(line string, width int) int {
	const enoughRoom = 20
	text := strings.TrimLeft(line, " ")
	margin, gap := len(line)-len(text), strings.LastIndex(text, columnGap)
	if gap < 0 && margin == 0 {
		return 0
	}
	if gap < 0 {
		return min(margin+2, width/2)
	}
	if lastColumn := margin + ansi.StringWidth(text[:gap]) + len(columnGap); width-lastColumn >= enoughRoom {
		return lastColumn
	}
	return min(margin+4, width/2)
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
