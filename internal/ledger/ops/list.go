package ops

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"math"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/query"
	"assync/internal/shared/fault"
)

// listing is one list on its way through a transaction.
type listing struct {
	query.Query
	asked     Query
	service   Service
	tx        store.Tx
	projectID string
}

// List returns one page. Open records come first, and the newest first within a
// state. Ready missions are by priority, and the matches of a search by relevance.
func (s Service) List(ctx context.Context, q Query) (page query.Page, err error) {
	if q.Limit < 1 {
		return page, fault.New(ledger.Invalid, "the limit must be at least 1")
	}
	// A filter that cannot be read fails below, where the labels are known.
	asked, _ := q.build(func() ([]string, error) { return nil, nil })
	err = s.read(ctx, s.project(cmp.Or(asked.Project, q.ProjectID), ""), func(tx store.Tx) (err error) {
		page, err = s.list(tx, q)
		return err
	})
	return page, err
}

func (s Service) list(tx store.Tx, q Query) (page query.Page, err error) {
	project, _, err := s.Choose(tx, q.ProjectID)
	if err != nil {
		return page, err
	}
	l := &listing{asked: q, service: s, tx: tx, projectID: project.ID}
	if l.Query, err = q.build(func() ([]string, error) { return l.namesInUse("label") }); err != nil {
		return page, err
	}
	if l.Project != "" && l.Project != project.ID {
		q.ProjectID = l.Project
		return s.list(tx, q)
	}
	named, err := l.resolveRecords()
	if err != nil {
		return page, err
	}
	ran := l.String()
	l.Limit = min(cmp.Or(l.Limit, q.Limit), cmp.Or(q.MaxLimit, math.MaxInt32-1))
	n := l.narrow()
	if page, err = l.page(n); err != nil {
		return page, err
	}
	// A match by the indexes alone shows that each name is in use.
	if len(page.Items) == 0 || !n.isWhole {
		page.Unknown, err = l.UnknownNames(l.namesInUse)
	}
	page.ProjectID, page.Query, page.Named = project.ID, ran, named
	return page, err
}

func (l *listing) namesInUse(field string) ([]string, error) {
	return l.tx.Names(l.projectID, store.Facet(field+" "))
}

func (l *listing) page(n narrowing) (query.Page, error) {
	switch {
	case len(n.Classes) == 0:
		return query.Page{Total: new(0), Items: []ledger.Summary{}}, nil
	case n.isWhole && n.text+strings.TrimSpace(l.asked.About) == "":
		return l.browse(n)
	}
	var offset uint32
	if err := readCursor(l.asked.Cursor, &offset); err != nil {
		return query.Page{}, errCursor()
	}
	switch {
	case strings.TrimSpace(l.asked.About) != "":
		return l.rank(n, int(offset))
	case n.isWhole:
		return l.search(n, int(offset))
	}
	return l.scan(n, int(offset))
}

// browse reads a page of a list that is one range of the store's facets.
func (l *listing) browse(n narrowing) (query.Page, error) {
	var after store.Position
	err := readCursor(l.asked.Cursor, &after)
	ofAnotherList := l.asked.Cursor != "" && !slices.Contains(n.Classes, after.Class)
	if err != nil || ofAnotherList {
		return query.Page{}, errCursor()
	}
	queries := []store.Query{{Filter: n.Filter, After: after, Limit: l.Limit + 1, Count: true}}
	if l.Has("closed") {
		queries = append(queries, store.Query{Filter: n.undated(), Count: true})
	}
	results, err := l.tx.List(queries...)
	if err != nil {
		return query.Page{}, err
	}
	rows := results[0].Rows
	page := query.Page{Total: &results[0].Total, Items: l.fitToPage(summaries(rows, n.Clock()))}
	if shown := len(page.Items); shown < len(rows) {
		page.NextCursor = writeCursor(rows[shown-1].Position(n.Order))
	}
	if len(results) > 1 {
		page.Undated = results[1].Total
	}
	return page, nil
}

// scan reads a page of a list, or the totals of a breakdown, that the store cannot give by itself.
func (l *listing) scan(n narrowing, offset int) (query.Page, error) {
	selected, err := l.selection(n)
	if err != nil {
		return query.Page{}, err
	}
	page := query.Page{Total: new(len(selected.Items)), Undated: selected.Undated, Items: []ledger.Summary{}}
	if l.By != "" {
		page.SetGroups(l.Groups(selected.Items), l.Limit)
		return page, nil
	}
	items := selected.Items[min(offset, *page.Total):min(offset+l.Limit, *page.Total)]
	ids := make([]string, len(items))
	for i, it := range items {
		ids[i] = it.ID
	}
	byID, err := summariesByID(l.tx, ids)
	for _, it := range items {
		page.Items = append(page.Items, l.Dated(byID[it.ID], it))
	}
	if page.Items = l.fitToPage(page.Items); offset+len(page.Items) < *page.Total {
		page.NextCursor = writeCursor(offset + len(page.Items))
	}
	return page, err
}

func summariesByID(tx store.Tx, ids []string) (map[string]ledger.Summary, error) {
	rows, err := tx.Rows(ids...)
	byID := map[string]ledger.Summary{}
	for _, row := range rows {
		byID[row.Summary.ID] = row.Summary
	}
	return byID, err
}

// summaries gives each row the date that a facet holds.
func summaries(rows []store.Row, clock store.Facet) []ledger.Summary {
	items := make([]ledger.Summary, len(rows))
	for i, row := range rows {
		items[i] = row.Summary
		items[i].Date = query.Day(row.Facets.Time(clock))
	}
	return items
}

// fitToPage returns the items that go on the page.
func (l *listing) fitToPage(items []ledger.Summary) []ledger.Summary {
	items, size := items[:min(len(items), l.Limit)], 0
	for i := 0; l.asked.MaxBytes > 0 && i < len(items); i++ {
		data, _ := json.Marshal(items[i]) // Strings and numbers always encode.
		if size += len(data) + 1; size > l.asked.MaxBytes && i > 0 {
			return items[:i]
		}
	}
	return items
}

// writeCursor wraps the position of a page's last row, or the number of matches before the next page.
func writeCursor(place any) string {
	data, _ := json.Marshal(place) // Strings and numbers always encode.
	return base64.RawURLEncoding.EncodeToString(data)
}

func readCursor(text string, place any) error {
	if text == "" {
		return nil
	}
	data, err := base64.RawURLEncoding.DecodeString(text)
	return cmp.Or(err, json.Unmarshal(data, place))
}

func errCursor() error {
	return fault.New(ledger.Invalid, "the cursor is not from this list").
		WithHint("Pass the next_cursor of the page before, with the same filters, or no cursor.")
}
