package answer

import (
	"context"
	"strings"

	"assync/internal/agent/adapter"
	"assync/internal/query"
	"assync/internal/query/layout"
)

// The most bytes of each part of a briefing. They keep a request small in any script.
const (
	maxRow    = 160
	maxLabels = 1000
	maxPeople = 400
	maxResult = 2400
)

// Overview is what a model reads before any question: the status, and the labels and
// people in use. A server that cannot be searched also gives the start of each list.
func (t *Teller) Overview(ctx context.Context) string {
	w := t.newTelling(query.Query{Verb: query.Status})
	status, err := t.Server.Status(ctx, "", false)
	if err == nil {
		w.Field("Labels:", firstParts(status.Labels, ", ", maxLabels))
		w.Field("People:", firstParts(status.People, ", ", maxPeople))
		w.Field("The user:", status.User)
		w.Field("Other projects:", firstParts(status.OtherProjects, ", ", maxPeople))
	}
	parts := []string{compact(&w.Sheet), t.describe(ctx, w.q)}
	for _, kind := range query.Kinds() {
		if !t.Server.CanSearch() {
			parts = append(parts, t.describe(ctx, query.Query{Verb: query.List, Kind: kind, Limit: briefRecords}))
		}
	}
	return strings.Join(parts, "")
}

func (t *Teller) describe(ctx context.Context, q query.Query) string {
	w := t.newTelling(q)
	if refusal, _ := w.tell(ctx); refusal != nil { // The server keeps any error that ends the run.
		w.Line("%s: %s", q, refusal.Cause)
	}
	return firstParts(strings.Split(strings.TrimSpace(compact(&w.Sheet)), "\n"), "\n", maxResult) + "\n"
}

// Particulars is what a model reads for one question: the records that it names, and the closest matches.
func (t *Teller) Particulars(named []adapter.Shown, matches []query.Summary) string {
	w := t.newTelling(query.Query{})
	for _, r := range named {
		w.heading(r)
		w.Indented(func() {
			w.whatMatters(r)
			w.Field("Labels", valuesOf(r, "labels")...)
			w.Field("Goal", excerpt(strings.Join(valuesOf(r, "goal"), "\n"), briefText))
		})
	}
	if len(matches) > 0 {
		w.Row("Closest to the question's words:")
		w.Table(matches, layout.Columns("name", "state", "title"), false)
	}
	return compact(&w.Sheet)
}

// Lines is a line for each record, which is all that a small model reads.
func Lines(named []adapter.Shown, matches []query.Summary) string {
	var sheet layout.Sheet
	for _, r := range named {
		sheet.Row(r.Name(), string(r.State), r.Title)
	}
	for _, match := range matches {
		sheet.Row(match.Name(), string(match.State), match.Title)
	}
	return compact(&sheet)
}

// compact writes a sheet with no padding, which would cost tokens.
func compact(sheet *layout.Sheet) string {
	var text strings.Builder
	for _, line := range sheet.Lines() {
		row := line.First + " " + strings.Join(strings.Fields(line.Rest), " ")
		if line.Role != layout.Field && len(row) > maxRow {
			row = strings.ToValidUTF8(row[:maxRow], "") + "…"
		}
		text.WriteString(strings.TrimRight(row, " ") + "\n")
	}
	return text.String()
}

// firstParts joins as many parts as fit.
func firstParts(parts []string, gap string, most int) string {
	text := strings.Join(parts, gap)
	if len(text) > most {
		text = text[:max(strings.LastIndex(text[:most], gap), 0)] + gap + "…"
	}
	return text
}
