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
	maxRow    = 240
	maxLabels = 1200
	maxPeople = 400
	maxPlain  = 1500
)

// Overview is what a model reads before any question: the status, and the labels and
// people in use. A server that cannot be searched also gives the start of each list.
func (t *Teller) Overview(ctx context.Context) string {
	w := t.newTelling(query.Query{Verb: query.Status})
	status, err := t.Server.Status(ctx, "", false)
	if err == nil {
		w.Field("Labels:", firstNames(status.Labels, maxLabels))
		w.Field("People:", firstNames(status.People, maxPeople))
		w.Field("The user:", status.User)
		w.Field("Other projects:", firstNames(status.OtherProjects, maxPeople))
	}
	text := compact(&w.Sheet) + t.describe(ctx, w.q)
	for _, kind := range query.Kinds() {
		if !t.Server.CanSearch() {
			text += t.describe(ctx, query.Query{Verb: query.List, Kind: kind, Limit: briefRecords})
		}
	}
	return text
}

func (t *Teller) describe(ctx context.Context, q query.Query) string {
	w := t.newTelling(q)
	if refusal, _ := w.tell(ctx); refusal != nil { // The server keeps any error that ends the run.
		w.Line("%s: %s", q, refusal.Cause)
	}
	text := compact(&w.Sheet)
	if len(w.Records) == 0 {
		return strings.TrimSpace(cutBytes(text, maxPlain)) + "\n"
	}
	return text
}

// Particulars is what a model reads for one question: the records that it names, and the closest matches.
func (t *Teller) Particulars(named []adapter.Record, matches []query.Summary) string {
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
func Lines(named []adapter.Record, matches []query.Summary) string {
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
		if line.Role != layout.Field {
			row = cutBytes(row, maxRow)
		}
		text.WriteString(strings.TrimRight(row, " ") + "\n")
	}
	return text.String()
}

func cutBytes(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

// firstNames joins as many names as fit.
func firstNames(names []string, most int) string {
	text := strings.Join(names, ", ")
	if len(text) > most {
		text = text[:max(strings.LastIndex(text[:most], ", "), 0)] + ", …"
	}
	return text
}
