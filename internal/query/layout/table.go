package layout

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"assync/internal/query"
	"assync/internal/shared/termtext"
)

// Column is one of a table's columns. It is left out if all its cells are empty.
type Column struct {
	Heading string
	Cell    func(query.Summary) string
}

// ColumnOf returns the column of a field of [query.Summary], by its name in JSON.
// "name" is the ref, or else the id.
func ColumnOf(name string) Column {
	return map[string]Column{
		"name":       {"RECORD", query.Summary.Name},
		"id":         {"ID", func(s query.Summary) string { return s.ID }},
		"state":      {"STATE", func(s query.Summary) string { return string(s.State) }},
		"ref":        {"REF", func(s query.Summary) string { return s.Ref }},
		"priority":   {"PRIORITY", func(s query.Summary) string { return s.Priority.Name() }},
		"assignee":   {"ASSIGNEE", func(s query.Summary) string { return s.Assignee }},
		"date":       {"DATE", func(s query.Summary) string { return s.Date }},
		"days":       {"OPEN FOR", days},
		"mission_id": {"MISSION", func(s query.Summary) string { return s.MissionID }},
		"route":      {"ROUTE", func(s query.Summary) string { return strings.Trim(s.From+" → "+s.To, "→ ") }},
		"from":       {"FROM", func(s query.Summary) string { return s.From }},
		"to":         {"TO", func(s query.Summary) string { return s.To }},
		"title":      {"TITLE", titleAndOutcome},
	}[name]
}

// Columns returns the columns of several fields.
func Columns(names ...string) (columns []Column) {
	for _, name := range names {
		columns = append(columns, ColumnOf(name))
	}
	return columns
}

func days(s query.Summary) string {
	if s.Days == nil {
		return ""
	}
	return termtext.Count(*s.Days, "day")
}

func titleAndOutcome(s query.Summary) string {
	if s.Outcome == "" {
		return s.Title
	}
	return s.Title + " → " + s.Outcome
}

// Table adds a row for each record, and its snippet under its title.
func (s *Sheet) Table(items []query.Summary, columns []Column, headings bool) {
	columns = slices.DeleteFunc(columns, func(c Column) bool {
		return !slices.ContainsFunc(items, func(item query.Summary) bool { return c.Cell(item) != "" })
	})
	row := func(role Role, cell func(Column) string) {
		cells := make([]string, len(columns))
		for i, c := range columns {
			cells[i] = cell(c)
		}
		s.add(role, cells...)
	}
	if headings {
		row(Text, func(c Column) string { return c.Heading })
	}
	for _, item := range items {
		row(Record, func(c Column) string { return cmp.Or(c.Cell(item), "-") })
		if item.Snippet != "" {
			s.Row(append(make([]string, len(columns)-1), "↳ "+item.Snippet)...)
		}
	}
}

// Total is the sentence that says how many records a query selects.
func Total(q query.Query, total int, named []query.Summary) string {
	switch total {
	case 0:
		return "There are no " + q.Describe(0, named) + "."
	case 1:
		return "There is 1 " + q.Describe(1, named) + "."
	}
	return fmt.Sprintf("There are %d %s.", total, q.Describe(total, named))
}

// Groups adds the totals of a breakdown.
func (s *Sheet) Groups(by string, page query.Page) {
	lacking := cmp.Or(map[string]string{"assignee": "nobody", "month": "no date"}[by], "no "+by)
	s.Indented(func() {
		for _, group := range page.Groups {
			s.Row(cmp.Or(group.Name, lacking), strconv.Itoa(group.Total))
		}
		s.More(page.MoreGroups)
	})
}

// Counts adds how many records of each kind are in each state. Other kinds than missions show only if there are any.
func (s *Sheet) Counts(counts query.Counts) {
	for _, kind := range append(query.Kinds(), query.Authorization) {
		var parts []string
		for _, state := range kind.States() {
			if count := counts.Of(kind)[state]; count > 0 {
				parts = append(parts, fmt.Sprint(count, " ", state))
			}
		}
		if len(parts) > 0 || kind == query.Mission {
			s.Field(Capital(string(kind))+"s", cmp.Or(strings.Join(parts, ", "), "none"))
		}
	}
}

// More says how many rows were left out, if any were.
func (s *Sheet) More(count int) {
	if count > 0 {
		s.Line("and %d more", count)
	}
}

// Caveats says which names of a query no record has, and how many records its period could not judge.
func (s *Sheet) Caveats(page query.Page) {
	for _, name := range page.Unknown {
		text := fmt.Sprintf("There is no %s %q.", name.Field, name.Value)
		switch first := name.Value[:min(len(name.Value), 1)]; {
		case first == "!" || first == "-":
			text += " To leave one out, filter by " + query.Term{Field: name.Field, Not: true, Values: []string{name.Value[1:]}}.String() + "."
		case name.Nearest != "":
			text += fmt.Sprintf(" The nearest is %q.", name.Nearest)
		}
		s.Row(text)
	}
	if page.Undated > 0 {
		s.Line("That leaves out %s with no such date.", termtext.Count(page.Undated, "record"))
	}
}
