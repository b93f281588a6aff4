package grounding

import (
	"slices"
	"strings"

	"assync/internal/evidence"
)

// tableRows returns how many lines at the start of lines are a Markdown table.
func tableRows(lines []string) int {
	if len(lines) < 2 || !strings.Contains(lines[0], "|") || !strings.Contains(lines[1], "-") || strings.Trim(lines[1], "|-:+ \t\r") != "" {
		return 0
	}
	n := 2
	for n < len(lines) && strings.Contains(lines[n], "|") {
		n++
	}
	return n
}

func cells(row string) []string {
	row = strings.TrimSpace(strings.ReplaceAll(row, `\|`, " "))
	return strings.Split(strings.TrimSuffix(strings.TrimPrefix(row, "|"), "|"), "|")
}

// column is a header, read as if it were a heading over each of its cells.
type column struct {
	*scope
	header tokens
}

func (c *checker) readTable(rows []string, parent *scope) {
	var columns []column
	for _, cell := range cells(rows[0]) {
		col := column{parent.child(itemLevel), c.scan(cell, false)}
		c.readLine(col.header, col.scope)
		columns = append(columns, col)
	}
	hasStateColumn := slices.ContainsFunc(columns, func(col column) bool { return col.header.has(field) })
	for _, row := range rows[2:] {
		texts := cells(row)
		texts = slices.Concat(texts[:min(len(texts), len(columns)-1)], []string{strings.Join(texts[min(len(texts), len(columns)-1):], "|")})
		scanned := make([]tokens, len(texts))
		for i, text := range texts {
			scanned[i] = c.scan(text, columns[i].header.has(commit))
		}
		if first := scanned[0]; len(scanned) > 1 && !first.has(name|state) && first.has(field|branch|noun) || first.at(0).lower == "id" {
			c.readFieldRow(scanned, columns, parent)
		} else {
			c.readRecordRow(scanned, columns, parent, hasStateColumn)
		}
	}
}

// readFieldRow reads a row that starts with the name of a field, such as
// "| Status | active |", as that line would be read under each header.
func (c *checker) readFieldRow(row []tokens, columns []column, parent *scope) {
	for i := 1; i < len(row); i++ {
		above := parent
		if columns[i].header.has(id | state) {
			above = columns[i].scope
		}
		sc := above.child(itemLevel)
		if above == parent {
			sc.inherited = nil
		}
		c.readLine(labelled(row[0], row[i]), sc)
		above.adopt(sc)
	}
}

func labelled(label, value tokens) tokens {
	return slices.Concat(label, tokens{{sense: sense{class: colon}}}, value)
}

// readRecordRow reads each cell by itself, and then gives the row's state to
// one of the records that the row is about.
func (c *checker) readRecordRow(row []tokens, columns []column, parent *scope, hasStateColumn bool) {
	var records []*group
	hasRecord := slices.ContainsFunc(row, func(ts tokens) bool {
		return slices.ContainsFunc(ts, func(t token) bool { return t.is(id) && t.kind != evidence.Project })
	})
	for i, ts := range row {
		col := columns[i]
		sc := col.child(itemLevel + 1)
		if !col.header.has(state) || col.header.has(agent) {
			sc.inherited = nil
			if len(records) == 0 {
				sc.inherited = parent.labels
			}
		}
		if col.header.has(branch) && !hasRecord {
			ts = labelled(col.header, ts)
		}
		c.readLine(ts, sc)
		for _, g := range sc.own {
			isFirst := !slices.ContainsFunc(records, func(old *group) bool { return old.kind == g.kind })
			if len(g.members) > 0 && !g.object && !g.acts() && isFirst {
				records = append(records, g)
			}
		}
	}
	for i, ts := range row {
		if col := columns[i]; !col.conditional && (col.header.has(field) || !hasStateColumn && len(ts) == 1 && len(col.header) <= 1) {
			c.readStateCell(ts, col, parent.child(itemLevel).withImplied(records))
		}
	}
}

func (c *checker) readStateCell(ts tokens, col column, records []*group) {
	i := ts.skip(0, 1, link&^past|opening)
	if !ts.at(i).is(state) || ts.at(i+1).is(arrow|noun) {
		return
	}
	if len(col.kinds) == 1 {
		records = slices.DeleteFunc(slices.Clone(records), func(g *group) bool { return g.kind != col.kinds[0] })
	}
	cl := claim{token: ts[i], certain: col.header.has(field) && len(records) == 1}
	if g := c.owner(cl, records); g != nil && len(g.members) > 0 {
		g.assert(cl, true)
	}
}
