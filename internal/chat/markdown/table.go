package markdown

import (
	"bytes"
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
			if cells[i] = r.inlines(cell); i == len(cells)-1 {
				cells[i] += r.surplus(cell)
			}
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
		return records(rows[0], rows[1:], width)
	}
	lines := []string{Bold(align(rows[0], widths)), Faint(rule)}
	for _, row := range rows[1:] {
		lines = append(lines, align(row, widths))
	}
	return strings.Join(lines, "\n")
}

// surplus is the text after a row's last cell, which the parser drops. A bar inside a cell leaves some.
func (r renderer) surplus(last ast.Node) string {
	if last.Lines().Len() == 0 {
		return ""
	}
	rest, _, _ := bytes.Cut(r.source[last.Lines().At(0).Stop:], []byte("\n"))
	return string(bytes.TrimRight(rest, "| \t"))
}

func align(cells []string, widths []int) string {
	var line strings.Builder
	for i, cell := range cells {
		line.WriteString(cell + strings.Repeat(" ", widths[i]-ansi.StringWidth(cell)) + columnGap)
	}
	return strings.TrimRight(line.String(), " ")
}

func records(header []string, rows [][]string, width int) string {
	const longestLabel = 100 // since each row repeats it
	for i, label := range header {
		header[i] = Bold(ansi.Truncate(label, longestLabel, "…") + ":")
	}
	blocks := make([]string, len(rows))
	for n, row := range rows {
		var fields []string
		for i, cell := range row {
			if cell != "" {
				fields = append(fields, Wrap(header[i]+" "+cell, width, 2))
			}
		}
		blocks[n] = strings.Join(fields, "\n")
	}
	return strings.Join(blocks, "\n\n")
}
