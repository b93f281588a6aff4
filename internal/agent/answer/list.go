package answer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"assync/internal/agent/adapter"
	"assync/internal/query"
	"assync/internal/query/layout"
	"assync/internal/query/search"
)

// A list that sets no limit prints whole up to wholeList records, and else its first few.
const (
	wholeList  = 25
	firstFew   = 10
	mostGroups = 12
	mostMonths = 120
	mostFound  = 3
	// maxLimit is the most records that a server gives at once.
	maxLimit = 200
)

// selected runs a list, and returns the query that the server says it ran.
func (w *telling) selected(ctx context.Context, q query.Query) (page adapter.Page, ran query.Query, err error) {
	if page, err = w.Server.List(ctx, q); err != nil {
		return page, q, err
	}
	if ran, err = query.Parse(page.Query, w.Now); err != nil || len(ran.Terms) != len(q.Terms) {
		return page, q, &adapter.Refusal{Cause: "The server did not run the whole query."}
	}
	for _, term := range q.Terms {
		isKnown := func(value string) bool {
			isChecked := term.Field == "label" || term.Field == "assignee" || term.NamesRecords()
			return page.Confirmed && isChecked && !slices.ContainsFunc(page.Unknown, func(name query.UnknownName) bool { return name.Value == query.Brief(value) })
		}
		for _, value := range term.Values {
			if !isKnown(value) && slices.Contains(w.freeValues(), value) {
				err = cmp.Or(err, w.vouch(value))
			}
		}
	}
	if err != nil && len(page.Unknown) > 0 {
		var unknown layout.Sheet
		unknown.Caveats(page.Page)
		err = Mistake(strings.TrimSpace(unknown.String()))
	}
	return page, ran, err
}

func (w *telling) list(ctx context.Context) error {
	q := w.q
	switch {
	case q.By == "month":
		q.Limit = cmp.Or(q.Limit, mostMonths)
	case q.By != "":
		q.Limit = cmp.Or(q.Limit, mostGroups)
	case q.Verb == query.Count:
		q.Limit = 1
	default:
		q.Limit = min(cmp.Or(q.Limit, wholeList), maxLimit)
	}
	page, ran, err := w.selected(ctx, q)
	if err != nil {
		return err
	}
	defer w.Caveats(page.Page)
	if w.Total, w.Fact.Groups = page.Total, page.Groups; *page.Total == 0 && len(page.Unknown) > 0 {
		return nil
	}
	sentence := total(ran, page)
	if page.ProjectID != "" && page.ProjectID != w.Server.ProjectID() && w.q.Project != "" {
		sentence = "In " + page.ProjectID + ", t" + sentence[1:]
	}
	switch {
	case q.By == "month" && *page.Total > 0:
		w.Line("%s By the month in which they were %s:", sentence, ran.MonthField())
		w.Sheet.Groups(q.By, page.Page)
	case q.By != "" || q.Verb == query.Count:
		w.Row(sentence)
		w.Sheet.Groups(q.By, page.Page)
	default:
		w.page(sentence, ran, page)
	}
	return nil
}

// total says how many records a list has, and that it may have more if the server does not tell.
func total(ran query.Query, page adapter.Page) string {
	if page.AtLeast {
		verb := "are"
		if *page.Total == 1 {
			verb = "is"
		}
		return fmt.Sprintf("There %s at least %d %s.", verb, *page.Total, ran.Describe(*page.Total, page.Named))
	}
	return layout.Total(ran, *page.Total, page.Named)
}

// page adds a sentence, and below it the records of a list.
func (w *telling) page(sentence string, ran query.Query, page adapter.Page) {
	items := page.Items
	if w.Records = []query.Summary{}; w.q.Limit == 0 && *page.Total > len(items) {
		items = items[:min(len(items), firstFew)]
	}
	if ran.Sort == "last-closed" || ran.Sort == "slowest" { // An open record has no place in these orders.
		items = slices.DeleteFunc(slices.Clone(items), func(item query.Summary) bool { return item.State.Open() })
	}
	order := map[string]string{
		"oldest": "oldest", "newest": "newest", "last-closed": "last closed", "stalest": "longest unchanged", "slowest": "slowest to close", "priority": "most urgent",
	}[ran.Sort]
	switch isWhole := len(items) == *page.Total && !page.AtLeast; {
	case len(items) == 0, isWhole && (order == "" || len(items) < 2):
	case isWhole:
		sentence += " The " + order + " first:"
	case len(items) == 1:
		sentence += " The " + cmp.Or(order, "first") + ":"
	case order == "":
		sentence += fmt.Sprintf(" The first %d:", len(items))
	default:
		sentence += fmt.Sprintf(" The %d %s:", len(items), order)
	}
	w.Row(sentence)
	w.Indented(func() { w.records(items, columnsOf(ran, items)...) })
}

// columnsOf names what a list shows beside each record: what it is sorted by, and who has the work that is under way.
func columnsOf(q query.Query, items []query.Summary) (columns []string) {
	needs := q.Needs()
	if priorities, _ := q.Term("priority"); q.Sort == "priority" || q.Has("ready") || len(priorities.Values) > 1 {
		columns = append(columns, "priority")
	}
	switch {
	case q.Sort == "slowest":
		columns = append(columns, "days")
	case slices.Contains(needs, "created"), slices.Contains(needs, "closed"), slices.Contains(needs, "updated"):
		columns = append(columns, "date")
	}
	if q.Kind == query.Handoff {
		return append(columns, "route")
	}
	if people, _ := q.Term("assignee"); len(people.Values) > 1 ||
		len(people.Values) == 0 && !slices.ContainsFunc(items, func(item query.Summary) bool { return item.State != query.Active }) {
		columns = append(columns, "assignee")
	}
	return columns
}

// search ranks records by some words.
func (w *telling) search(ctx context.Context, q query.Query, words string) ([]query.Summary, error) {
	limit := min(cmp.Or(q.Limit, mostFound), wholeList)
	matches, err := w.Server.Search(ctx, q, words, limit)
	if refusal, is := err.(*adapter.Refusal); is && refusal.Code != "" && w.vouch(words) != nil { //nolint:errorlint // it is never wrapped
		return nil, Mistake(refusal.Cause)
	}
	if err == nil && len(matches) == 0 {
		err = &adapter.Refusal{Cause: "No record matches."}
	}
	return matches[:min(len(matches), limit)], err
}

func (w *telling) find(ctx context.Context) error {
	if w.q.Has("label") || w.q.Has("assignee") { // Only a list tells of a name that no record has.
		page, _, err := w.selected(ctx, query.Query{Verb: query.List, Kind: w.q.Kind, Project: w.q.Project, Terms: w.q.Terms, Limit: 1})
		if w.Caveats(page.Page); err != nil || *page.Total == 0 && len(page.Unknown) > 0 {
			return err
		}
	}
	matches, err := w.search(ctx, w.q, strings.Join(w.q.Words, " "))
	w.section("The closest matches:", matches, len(matches), 0)
	return err
}

// bestMatch returns the id of the record that the words in quotes stand for. It must hold at least half of them.
func (w *telling) bestMatch(ctx context.Context) (string, error) {
	matches, err := w.search(ctx, query.Query{Project: w.q.Project}, w.q.Record)
	if err != nil {
		return "", err
	}
	best, asked := matches[0], search.About(w.q.Record)
	if 2*asked.Held(best.Title, best.Ref, best.Snippet) < len(asked.Words) {
		return "", &adapter.Refusal{Cause: "No record matches well."}
	}
	return best.ID, nil
}
