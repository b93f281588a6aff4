package answer

import (
	"context"
	"slices"
	"strings"

	"assync/internal/agent/adapter"
	"assync/internal/query"
)

func (w *telling) is(ctx context.Context) error {
	if w.q.Record == "" {
		return w.isAny(ctx)
	}
	r, err := w.record(ctx, false)
	if err != nil {
		return err
	}
	// What a state's word means, and which filters there are, depends on the kind.
	q := query.Query{Verb: query.List, Kind: r.Kind, Project: r.Project, Limit: 1}
	for _, term := range append(slices.Clone(w.q.Terms), query.Term{Field: "id", Values: []string{r.ID}}) {
		if err := q.AddTerm(term, w.Now); err != nil {
			w.heading(r)
			return &adapter.Refusal{Cause: "That cannot be asked of a " + string(r.Kind) + "."}
		}
	}
	page, ran, err := w.selected(ctx, q)
	if err != nil {
		w.heading(r) // The line may tell what the list cannot.
		return err
	}
	defer w.Caveats(page.Page)
	ran.Terms = ran.Terms[:len(ran.Terms)-1]
	holds, isReadiness := *page.Total > 0, slices.ContainsFunc(ran.Terms, func(t query.Term) bool { return t.Field == "ready" })
	verdict := yesOrNo(holds) + r.Name() + " is " + condition(ran, holds, page.Named) + "."
	switch {
	case page.Undated > 0 || len(page.Unknown) > 0 && !holds:
	case isReadiness && len(awaited(r)) > 0 && !w.q.ByTopic && w.isUsers(r.Name()):
		w.section(verdict+" It waits for:", awaited(r), briefItems, 0)
		return nil
	default:
		w.Row(verdict)
	}
	w.Indented(func() {
		w.heading(r)
		w.Indented(func() { w.grounds(r, ran) })
	})
	return nil
}

// condition says what holds of a record, or what does not: "completed", or "not a mission with the label bug".
func condition(q query.Query, holds bool, named []query.Summary) string {
	if term := q.Terms[0]; len(q.Terms) == 1 && term.Field != "label" && term.Periods() == nil && !slices.Contains(term.Values, query.None) {
		term.Not = term.Not == holds
		return term.Phrase(named)
	}
	text := q.Describe(1, named)
	article := "a "
	if strings.ContainsAny(text[:1], "aeiou") {
		article = "an "
	}
	if !holds {
		return "not " + article + text
	}
	return article + text
}

func yesOrNo(holds bool) string {
	if holds {
		return "Yes: "
	}
	return "No: "
}

// grounds adds the values that a verdict rests on, apart from the state, which is in the record's line.
func (w *telling) grounds(r adapter.Shown, q query.Query) {
	for _, field := range slices.Compact(q.Needs()) {
		if name := ourName(field); slices.Contains([]string{"assignee", "priority", "labels", "created", "closed", "updated"}, name) {
			_ = w.field(r, name) // Each record can be asked for these.
		}
	}
	w.section("It waits for:", awaited(r), briefItems, 0)
	if q.Has("ready") && r.Ready != nil && !*r.Ready && len(r.WaitsFor) == 0 {
		w.Row("It is shelved.")
	}
	if r.State == query.Blocked {
		w.Field("Note", excerpt(r.Note, briefText))
	}
	w.Field("Outcome", excerpt(strings.Join(r.Field("outcome"), "\n"), briefText))
	w.section("Its successor:", related(r, "successor"), 1, 0)
}

// isAny says whether any record of a kind passes the filter.
func (w *telling) isAny(ctx context.Context) error {
	q := w.q
	q.Verb, q.Limit = query.List, firstFew
	page, ran, err := w.selected(ctx, q)
	if err != nil {
		return err
	}
	if *page.Total > firstFew {
		page.Items = page.Items[:min(len(page.Items), mostFound)]
	}
	if w.Total = page.Total; *page.Total > 0 || len(page.Unknown) == 0 {
		w.page(yesOrNo(*page.Total > 0)+"t"+total(ran, page)[1:], ran, page)
	}
	w.Caveats(page.Page)
	return nil
}
