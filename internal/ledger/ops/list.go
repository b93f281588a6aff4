package ops

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/search"
	"assync/internal/ledger/store"
	"assync/internal/shared/fault"
	"assync/internal/shared/secret"
	"assync/internal/shared/termtext"
)

// Page is part of a list. Open records come first, and the newest first within a
// state. Ready missions are by priority, and the matches of a search by relevance.
type Page struct {
	ProjectID string `json:"project_id"`
	// Total counts every match, on this page or not. A ranking by About has none.
	Total      *int             `json:"total,omitempty"`
	Items      []ledger.Summary `json:"items"`
	NextCursor string           `json:"next_cursor,omitempty"`
}

// List returns one page.
func (s Service) List(ctx context.Context, q Query) (page Page, err error) {
	if q.Limit < 1 {
		return page, fault.New(ledger.Invalid, "the limit must be at least 1")
	}
	q.Limit = min(q.Limit, math.MaxInt32-1)
	err = s.Store.View(ctx, func(tx store.Tx) error {
		project, _, err := s.Choose(tx, q.ProjectID)
		if err != nil {
			return err
		}
		filter, err := s.filter(tx, project.ID, q)
		if err != nil {
			return err
		}
		if strings.TrimSpace(q.Text+q.About) == "" {
			page, err = q.browse(tx, filter)
		} else {
			page, err = q.search(tx, filter)
		}
		page.ProjectID = project.ID
		return err
	})
	return page, err
}

// browse reads a page of a list that has no words to search for.
func (q Query) browse(tx store.Tx, filter store.Filter) (Page, error) {
	var after store.Position
	err := readCursor(q.Cursor, &after)
	ofAnotherList := q.Cursor != "" && !slices.Contains(filter.Classes, after.Class)
	if err != nil || ofAnotherList {
		return Page{}, errCursor()
	}
	results, err := tx.List(store.Query{Filter: filter, After: after, Limit: q.Limit + 1, Count: true})
	if err != nil {
		return Page{}, err
	}
	rows := results[0].Rows
	page := Page{Total: &results[0].Total, Items: q.fitToPage(summaries(rows, filter.Clock()))}
	if shown := len(page.Items); shown < len(rows) {
		page.NextCursor = writeCursor(rows[shown-1].Position(filter.Order))
	}
	return page, nil
}

func (q Query) search(tx store.Tx, filter store.Filter) (Page, error) {
	var offset uint32
	if err := readCursor(q.Cursor, &offset); err != nil {
		return Page{}, errCursor()
	}
	words, err := q.words(tx, filter)
	if err != nil || len(words.Words) == 0 {
		return Page{Items: []ledger.Summary{}}, err
	}
	result, err := tx.Search(store.SearchQuery{Filter: filter, Query: words, Offset: int(offset), Limit: q.Limit + 1})
	if err != nil {
		return Page{}, err
	}
	items := summaries(result.Rows, filter.Clock())
	for i, row := range result.Rows {
		items[i].Snippet = snippet(words, row.Record)
	}
	page := Page{Items: q.fitToPage(items)}
	next := int(offset) + len(page.Items)
	if len(page.Items) < len(items) || next < result.Total {
		page.NextCursor = writeCursor(next)
	}
	if !words.Any {
		page.Total = &result.Total
	}
	return page, nil
}

// snippet is the passage that matched, apart from the title that stands beside it.
func snippet(words search.Query, r *ledger.Record) string {
	passages := store.Passages(r)
	for i, text := range passages {
		passages[i] = secret.Hide(text) // Once cut, a credential could not be recognised.
	}
	return termtext.Line(words.Snippet(passages...))
}

// words turns Text or About into the words that a store looks for.
func (q Query) words(tx store.Tx, filter store.Filter) (search.Query, error) {
	if strings.TrimSpace(q.Text) == "" {
		return search.About(withoutKinds(q.About)).Refine(func(words []search.Word) (map[string]int, error) {
			return tx.Frequencies(filter.ProjectID, q.Kind, words)
		})
	}
	words := search.Text(withoutKinds(q.Text))
	switch {
	case strings.TrimSpace(q.About) != "":
		return words, fault.New(ledger.Invalid, "text and about are two ways to search; give one of them")
	case len(words.Words) == 0:
		return words, fault.New(ledger.Invalid, "%q holds no letters or digits to search for", ledger.Brief(q.Text))
	case len(words.Words) > search.MaxWords:
		return words, fault.New(ledger.Invalid, "a search takes at most %d words", search.MaxWords).WithHint("For a long text, use about.")
	}
	return words, nil
}

// withoutKinds drops the prefix of each id, as the index does. Only a word's start
// counts, so that permission_denied is left whole.
func withoutKinds(text string) string {
	kinds := strings.ReplaceAll(ledger.Join(ledger.Kinds()), ", ", "|")
	return regexp.MustCompile(`(?i)\b(`+kinds+`)_`).ReplaceAllString(text, " ")
}

// summaries gives each row the date that a facet holds.
func summaries(rows []store.Row, clock store.Facet) []ledger.Summary {
	items := make([]ledger.Summary, len(rows))
	for i, row := range rows {
		items[i] = row.Summary
		items[i].Date = day(row.Facets.Time(clock))
	}
	return items
}

// fitToPage returns the items that go on the page.
func (q Query) fitToPage(items []ledger.Summary) []ledger.Summary {
	items, size := items[:min(len(items), q.Limit)], 0
	for i := 0; q.MaxBytes > 0 && i < len(items); i++ {
		data, _ := json.Marshal(items[i]) // Strings and numbers always encode.
		if size += len(data) + 1; size > q.MaxBytes && i > 0 {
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
