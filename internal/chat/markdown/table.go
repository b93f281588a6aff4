package markdown

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark/ast"
)

const columnGap = "  "

// table lays out columns if they fit, and else one block for each row, which
// cuts no id in two.
func (r renderer) table(table ast.Node, width int) string {
	var rows [][]string
	widths := make([]int, table.FirstChild().ChildCount())
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		cells := make([]string, len(widths))
		for i, cell := 0, row.FirstChild(); i < len(cells) && cell != nil; i, cell = i+1, cell.NextSibling() {
			cells[i] = r.inlines(cell)
			widths[i] = max(widths[i], ansi.StringWidth(cells[i]))
		}
		rows = append(rows, cells)
	}
	rules := make([]string, len(widths))
	for i, cells := range widths {
		rules[i] = strings.Repeat("─", cells)
	}
	rule := strings.Join(rules, columnGap)
	if ansi.StringWidth(rule) > width && len(rows) > 1 {
		return r.records(rows[0], rows[1:], width)
	}
	lines := []string{r.style.Bold(align(rows[0], widths)), r.style.Faint(rule)}
	for _, row := range rows[1:] {
		lines = append(lines, align(row, widths))
	}
	return strings.Join(lines, "\n")
}

func align(cells []string, widths []int) string {
	var line strings.Builder
	for i, cell := range cells {
		line.WriteString(cell + strings.Repeat(" ", widths[i]-ansi.StringWidth(cell)) + columnGap)
	}
	return strings.TrimRight(line.String(), " ")
}

func (r renderer) records(header []string, rows [][]string, width int) string {
	blocks := make([]string, len(rows))
	for n, row := range rows {
		fields := make([]string, len(row))
		for i, cell := range row {
			fields[i] = indent(Wrap(r.style.Bold(header[i]+":")+" "+cell, width-2), "", "  ")
		}
		blocks[n] = strings.Join(fields, "\n")
	}
	return strings.Join(blocks, "\n\n")
}
