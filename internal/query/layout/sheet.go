// Package layout sets out records, fields and totals as text, for the agent, chat
// and the CLI. All that it is given passes through termtext, and is safe to show.
package layout

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"assync/internal/shared/termtext"
)

const columnGap = 2

// Role says what a line is, so that a terminal can style it.
type Role int

// The roles. The first cell of a Record is its name, and that of a Field its label.
const (
	Text Role = iota
	Record
	Field
	Command
)

// Sheet collects rows. Those next to each other that have several cells and the same indent form a table.
type Sheet struct {
	rows   []row
	indent int
}

type row struct {
	role   Role
	indent int
	cells  []string
}

func (s *Sheet) add(role Role, cells ...string) {
	cleaned := make([]string, len(cells))
	for i, cell := range cells {
		cleaned[i] = termtext.Line(cell)
	}
	s.rows = append(s.rows, row{role, s.indent, cleaned})
}

// Row adds cells, each on one line.
func (s *Sheet) Row(cells ...string) { s.add(Text, cells...) }

// Line adds a sentence.
func (s *Sheet) Line(format string, args ...any) { s.Row(fmt.Sprintf(format, args...)) }

// Heading adds a line with a blank one above it.
func (s *Sheet) Heading(text string) {
	s.Row()
	s.Row(text)
}

// Command adds a line for a shell. Its spaces are kept, since they may be inside quotes.
func (s *Sheet) Command(command string) { s.verbatim(Command, command) }

// Text adds text with its own lines and spaces.
func (s *Sheet) Text(text string) { s.verbatim(Text, text) }

func (s *Sheet) verbatim(role Role, text string) {
	for _, line := range linesOf(text) {
		s.rows = append(s.rows, row{role, s.indent, []string{line}})
	}
}

// Field adds a label, and beside it each line of each value.
func (s *Sheet) Field(label string, values ...string) {
	for _, value := range values {
		for _, line := range linesOf(value) {
			s.rows = append(s.rows, row{Field, s.indent, []string{termtext.Line(label), line}})
			label = ""
		}
	}
}

func linesOf(text string) (lines []string) {
	for line := range strings.Lines(termtext.Clean(text)) {
		lines = append(lines, strings.ReplaceAll(strings.TrimRight(line, "\n"), "\t", "    "))
	}
	return lines
}

// Indented sets in what draw adds.
func (s *Sheet) Indented(draw func()) {
	s.indent += columnGap
	draw()
	s.indent -= columnGap
}

// Append adds another sheet's rows, after a blank line unless they are the first or it is one more single line.
func (s *Sheet) Append(other *Sheet) {
	if last := len(s.rows) - 1; last >= 0 && (len(other.rows) > 1 || s.rows[last].indent > 0 || s.rows[last].role != Text) {
		s.Row()
	}
	s.rows = append(s.rows, other.rows...)
}

// Line is a row with its cells in place.
type Line struct {
	Role Role
	// First is the indent and the first cell, and Rest is all after them.
	First, Rest string
	// LastColumn is where the last cell starts, and so where a line that is folded can go on.
	LastColumn int
}

// Lines lays the rows out. It measures cells as a terminal draws them. text/tabwriter
// counts runes, which is wrong for Chinese, emoji and combining marks.
func (s *Sheet) Lines() (lines []Line) {
	for rows := s.rows; len(rows) > 0; {
		end := 1
		for len(rows[0].cells) > 1 && end < len(rows) && len(rows[end].cells) > 1 && rows[end].indent == rows[0].indent {
			end++
		}
		lines, rows = append(lines, align(rows[:end])...), rows[end:]
	}
	return lines
}

func align(table []row) (lines []Line) {
	widths := map[int]int{}
	for _, r := range table {
		// A row's last cell needs no padding, so it may run past its column.
		for column := range len(r.cells) - 1 {
			widths[column] = max(widths[column], uniseg.StringWidth(r.cells[column]))
		}
	}
	for _, r := range table {
		line := Line{Role: r.role, LastColumn: r.indent}
		for column, cell := range r.cells {
			if column == 0 {
				line.First = strings.Repeat(" ", r.indent) + cell
				continue
			}
			line.Rest += strings.Repeat(" ", widths[column-1]-uniseg.StringWidth(r.cells[column-1])+columnGap) + cell
			line.LastColumn += widths[column-1] + columnGap
		}
		if line.Rest = strings.TrimRight(line.Rest, " "); line.Rest == "" {
			line.First = strings.TrimRight(line.First, " ")
		}
		lines = append(lines, line)
	}
	return lines
}

// String is the sheet as plain text, with a newline after each line.
func (s *Sheet) String() string {
	var text strings.Builder
	for _, line := range s.Lines() {
		text.WriteString(line.First + line.Rest + "\n")
	}
	return text.String()
}

// Time writes a moment to the minute, where the reader is.
func Time(at time.Time) string {
	if at.IsZero() {
		return "unknown"
	}
	return at.Local().Format("2006-01-02 15:04")
}

// Capital starts a word with a capital letter.
func Capital(word string) string {
	_, size := utf8.DecodeRuneInString(word)
	return strings.ToUpper(word[:size]) + word[size:]
}
