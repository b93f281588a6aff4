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

// cells splits a row in at most n, so that surplus cells are still read.
func cells(row string, n int) []string {
	row = strings.TrimSpace(strings.ReplaceAll(row, `\|`, " "))
	return strings.SplitN(strings.TrimSuffix(strings.TrimPrefix(row, "|"), "|"), "|", n)
}

// column is a header, read as if it were a heading over each of its cells.
type column struct {
	*scope
	header tokens
}

// holdsStates accepts "State" and "Handoff status", but not "Test status".
func (col column) holdsStates() bool {
	return col.header.skip(0, 1, link|noun|boundary) == len(col.header) && (col.header.has(field) || len(col.header) == 0)
}

func (c *checker) readTable(rows []string, parent *scope) {
	var columns []column
	for _, cell := range cells(rows[0], -1) {
		col := column{parent.child(itemLevel), c.scan(cell, false)}
		col.header = col.header[:min(len(col.header), maxLookBack)]
		c.readLine(col.header, col.scope)
		columns = append(columns, col)
	}
	hasStateColumn := slices.ContainsFunc(columns, func(col column) bool { return col.header.has(field) })
	for _, row := range rows[2:] {
		texts := cells(row, len(columns))
		scanned := make([]tokens, len(texts))
		for i, text := range texts {
			scanned[i] = c.scan(text, columns[i].header.has(commit))
		}
		namesField := scanned[0].has(field|branch|noun) || scanned[0].at(0).lower == "id"
		if !hasStateColumn && len(scanned) > 1 && namesField && !scanned[0].has(name) {
			c.readFieldRow(scanned, columns, parent)
		} else {
			c.readRecordRow(scanned, columns, parent)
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
		above.children = sc.recent
	}
}

func labelled(label, value tokens) tokens {
	return slices.Concat(label, tokens{{sense: sense{class: colon}}}, value)
}

// readRecordRow reads each cell by itself, and then gives the row's state to
// one of the records that the row is about.
func (c *checker) readRecordRow(row []tokens, columns []column, parent *scope) {
	var records []*group
	pastState := false
	hasRecord := slices.ContainsFunc(slices.Concat(row...), func(t token) bool { return t.is(id) && t.kind != evidence.Project })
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
			// Past the state, a second record of a kind is one that the first refers to.
			refers := pastState && slices.ContainsFunc(records, func(old *group) bool { return old.kind == g.kind })
			if len(g.members) > 0 && !g.object && !g.acts() && !refers && len(records) < maxGroups {
				records = append(records, g)
			}
		}
		pastState = pastState || col.holdsStates()
	}
	for i, ts := range row {
		if col := columns[i]; !col.conditional && col.holdsStates() {
			c.readStateCell(ts, col, parent.child(itemLevel).withImplied(records))
		}
	}
}

func (c *checker) readStateCell(ts tokens, col column, records []*group) {
	first := ts.skip(0, 1, link&^past|opening)
	if !ts.at(first).is(state) || ts.has(query|condition) && !ts.at(first+1).is(introducer|comma|preposition&^link) {
		return
	}
	s := sentence{checker: c, ts: ts}
	if p := s.phraseAt(first); s.isTakenBack(p) || !s.isPredicate(p) && !ts.at(p.next).is(colon|state) {
		return
	}
	if len(col.kinds) == 1 {
		records = slices.DeleteFunc(slices.Clone(records), func(g *group) bool { return g.kind != col.kinds[0] })
	}
	g := c.owner(claim{token: ts[first]}, records)
	if len(records) == 1 {
		g = records[0]
	}
	for i := first; i < len(ts) && g != nil && len(g.members) > 0; i++ {
		if ts[i].is(state) && !ts.at(i-1).is(negation) && !ts.at(i+1).is(noun) {
			g.assert(s.phraseAt(i).claim, true) // "blocked, now active"
		}
	}
}
