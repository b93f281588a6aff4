package grounding

import (
	"slices"
	"strings"

	"assync/internal/agent/evidence"
)

// flattenTables rewrites each row of a Markdown table as a bullet, with a
// "Header: cell" field under it for each cell.
func (c *checker) flattenTables(text string) string {
	var out strings.Builder
	lines := strings.Split(text, "\n")
	for i := 0; i < len(lines); i++ {
		if i+1 == len(lines) || !strings.Contains(lines[i], "|") || !strings.Contains(lines[i+1], "-") || strings.Trim(lines[i+1], "|-:+ \t\r") != "" {
			out.WriteString(lines[i] + "\n")
			continue
		}
		rows := [][]string{cells(lines[i], maxColumns)}
		for i++; i+1 < len(lines) && strings.Contains(lines[i+1], "|"); i++ {
			rows = append(rows, cells(lines[i+1], len(rows[0])))
		}
		if c.isSideways(rows) {
			rows = transpose(rows)
		}
		out.WriteString("- " + strings.Join(rows[0], "\n- ") + "\n")
		for _, row := range rows[1:] {
			writeRow(&out, rows[0], row, len(rows) == 2)
		}
	}
	return out.String()
}

// These keep the outline of a table in proportion to the table.
const (
	maxColumns = 32
	maxHeader  = 64
)

// cells splits a row in at most n, so that surplus cells are still read.
func cells(row string, n int) []string {
	row = strings.TrimSpace(strings.ReplaceAll(row, `\|`, " "))
	return strings.SplitN(strings.TrimSuffix(strings.TrimPrefix(row, "|"), "|"), "|", n)
}

// isSideways reports whether the first column, not the first row, names the fields.
func (c *checker) isSideways(rows [][]string) bool {
	if len(rows[0]) < 2 {
		return false
	}
	return hasRecord(rows[0][1]) || c.tokenize(rows[0][1]).at(0).lower == "value" || slices.ContainsFunc(rows[1:], func(row []string) bool {
		ts := c.tokenize(row[0])
		return ts.has(field|branch) && ts.skip(0, 1, link|branch) == len(ts)
	})
}

func hasRecord(cell string) bool {
	return slices.ContainsFunc(evidence.IDs(cell), func(id string) bool { return evidence.KindOf(id) != evidence.Project })
}

func transpose(rows [][]string) [][]string {
	columns := make([][]string, len(rows[0]))
	for i := range columns {
		columns[i] = make([]string, len(rows))
		for j, row := range rows {
			if i < len(row) {
				columns[i][j] = row[i]
			}
		}
	}
	return columns
}

// writeRow puts the cells with ids first, so that the others are about them.
func writeRow(out *strings.Builder, header, row []string, only bool) {
	marker := "- "
	for _, records := range [...]bool{true, false} {
		for i, cell := range row {
			if hasRecord(cell) != records {
				continue
			}
			name := strings.TrimSpace(header[i])
			if len(name) > maxHeader {
				name = "…"
			}
			out.WriteString(marker + name + ": " + cell + "\n")
			if records || !only { // a lone row without an id is about the record above
				marker = "  - "
			}
		}
	}
}
