package commands

import (
	"cmp"
	"slices"

	"assync/internal/ledger"
)

// column is one of a table's columns. It is left out if all its cells are empty.
type column struct {
	heading string
	cell    func(ledger.Summary) string
}

func briefColumns() []column {
	return []column{
		{"ID", func(s ledger.Summary) string { return s.ID }},
		{"STATE", func(s ledger.Summary) string { return string(s.State) }},
		{"REF", func(s ledger.Summary) string { return s.Ref }},
		{"PRIORITY", func(s ledger.Summary) string { return priorityName(s.Priority) }},
		{"ASSIGNEE", func(s ledger.Summary) string { return s.Assignee }},
		{"TITLE", titleAndOutcome},
	}
}

func listColumns(kind ledger.Kind) []column {
	columns := briefColumns()
	last := len(columns) - 1
	more := []column{{"DATE", func(s ledger.Summary) string { return s.Date }}}
	if kind == ledger.Handoff {
		columns[last].heading = "WORK"
		more = append(more,
			column{"MISSION", func(s ledger.Summary) string { return s.MissionID }},
			column{"FROM", func(s ledger.Summary) string { return s.From }},
			column{"TO", func(s ledger.Summary) string { return s.To }})
	}
	return slices.Insert(columns, last, more...)
}

func priorityName(priority *ledger.Priority) string {
	if priority == nil {
		return ""
	}
	return priority.Name()
}

func titleAndOutcome(s ledger.Summary) string {
	if s.Outcome == "" {
		return s.Title
	}
	return s.Title + " → " + s.Outcome
}

func (v *view) summaries(items []ledger.Summary) { v.table(items, briefColumns(), false) }

// table prints a row for each record, and its snippet under its title.
func (v *view) table(items []ledger.Summary, columns []column, headings bool) {
	columns = slices.DeleteFunc(columns, func(c column) bool {
		return !slices.ContainsFunc(items, func(item ledger.Summary) bool { return c.cell(item) != "" })
	})
	row := func(cell func(column) string) {
		cells := make([]string, len(columns))
		for i, c := range columns {
			cells[i] = cell(c)
		}
		v.row(cells...)
	}
	if headings {
		row(func(c column) string { return c.heading })
	}
	for _, item := range items {
		row(func(c column) string { return cmp.Or(c.cell(item), "-") })
		if item.Snippet != "" {
			v.row(append(make([]string, len(columns)-1), "↳ "+item.Snippet)...)
		}
	}
}
