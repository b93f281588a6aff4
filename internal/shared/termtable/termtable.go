// Package termtable lines text up in columns, in any script.
package termtable

import (
	"strings"

	"github.com/rivo/uniseg"
)

const columnGap = 2

// Align lays rows out as lines. A row with fewer than two cells, such as
// a heading, ends one table, and the rows after it start another.
//
// It measures cells as a terminal draws them. text/tabwriter counts runes, which
// is wrong for Chinese, emoji and combining marks.
func Align(rows [][]string) string {
	var out strings.Builder
	for len(rows) > 0 {
		end := 1
		for len(rows[0]) > 1 && end < len(rows) && len(rows[end]) > 1 {
			end++
		}
		writeTable(&out, rows[:end])
		rows = rows[end:]
	}
	return out.String()
}

func writeTable(out *strings.Builder, rows [][]string) {
	widths := map[int]int{}
	for _, row := range rows {
		// A row's last cell needs no padding, so it may run past its column.
		for column := range len(row) - 1 {
			widths[column] = max(widths[column], uniseg.StringWidth(row[column]))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for column, cell := range row {
			line.WriteString(cell)
			if column < len(row)-1 {
				line.WriteString(strings.Repeat(" ", widths[column]-uniseg.StringWidth(cell)+columnGap))
			}
		}
		out.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
}
