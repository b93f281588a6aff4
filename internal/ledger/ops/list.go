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
	asked   Query
	service Service
	tx      store.Tx
	// filter and text are as much of the query as the store can answer by its indexes.
	filter store.Filter
	text   string
	// isWhole says that they leave no term and no order over.
	isWhole bool
	page    query.Page
}

// List returns one page. Open records come first, and the newest first within a
// state. Ready missions are by priority, and the matches of a search by relevance.
func (s Service) List(ctx context.Context, q Query) (page query.Page, err error) {
	q.About = strings.TrimSpace(q.About)
	built, err := q.build()
	if err != nil {
		return page, err
	}
	_, err = s.in(q.ProjectID).in(built.Project).read(ctx, topic{}, func(tx store.Tx, at site) error {
		l := &listing{Query: built, asked: q, service: s, tx: tx}
		l.page = query.Page{ProjectID: at.project.ID, Items: []ledger.Summary{}}
		err := l.run()
		page = l.page
		return err
	})
	return page, err
}

func (l *listing) run() (err error) {
	if err := cmp.Or(l.addLabels(), l.resolveRecords()); err != nil {
		return err
	}
	l.page.Query = l.String()
	l.Limit = min(cmp.Or(l.Limit, l.asked.Limit), cmp.Or(l.asked.MaxLimit, math.MaxInt32-1))
	l.narrow()
	switch {
	case len(l.filter.Classes) == 0:
		l.page.Total = new(0)
	case l.asked.About != "":
		err = l.byOffset(l.rank)
	case !l.isWhole:
		err = l.byOffset(l.scan)
	case l.text != "":
		err = l.byOffset(l.search)
	default:
		err = l.browse()
	}
	// A match by the indexes alone shows that each name is in use.
	if len(l.page.Items) == 0 || !l.isWhole {
		l.page.Unknown = l.UnknownNames(l.namesInUse)
	}
	return err
}

func (l *listing) namesInUse(field string) []string {
	return l.tx.Names(l.page.ProjectID, store.Facet(field+" "))
}

// browse reads a page of a list that is one range of the store's facets.
func (l *listing) browse() error {
	var after store.Position
	if l.asked.Cursor != "" && (readCursor(l.asked.Cursor, &after) != nil || !slices.Contains(l.filter.Classes, after.Class)) {
		return errCursor()
	}
	queries := []store.Query{{Filter: l.filter, After: after, Limit: l.Limit + 1, Count: true}}
	if l.filter.Timed() {
		queries = append(queries, store.Query{Filter: l.undated(), Count: true})
	}
	results := l.tx.List(queries...)
	rows := results[0].Rows
	if shown := l.fill(l.summaries(rows)); shown < len(rows) {
		l.page.NextCursor = writeCursor(rows[shown-1].Position(l.filter.Order))
	}
	if l.page.Total = &results[0].Total; len(results) > 1 {
		l.page.Undated = results[1].Total
	}
	return nil
}

// byOffset reads a page of any other list, whose cursor is the number of items before it.
func (l *listing) byOffset(itemsFrom func(offset int) ([]ledger.Summary, error)) error {
	var offset uint32
	if l.asked.Cursor != "" && readCursor(l.asked.Cursor, &offset) != nil {
		return errCursor()
	}
	items, err := itemsFrom(int(offset))
	shown := l.fill(items)
	// A search's page also ends where a batch of its matches does.
	if next := int(offset) + shown; shown < len(items) || shown > 0 && l.page.Total != nil && next < *l.page.Total {
		l.page.NextCursor = writeCursor(next)
	}
	return err
}

// window is the items of a page, and the first of the next.
func window[T any](items []T, offset, limit int) []T {
	return items[min(offset, len(items)):min(offset+limit+1, len(items))]
}

// summaries gives each row the date that the filter goes by.
func (l *listing) summaries(rows []store.Row) []ledger.Summary {
	items := make([]ledger.Summary, len(rows))
	for i, row := range rows {
		items[i] = row.Summary
		items[i].Date = query.Day(row.Facets.Time(l.filter.Clock()))
	}
	return items
}

// fill puts on the page as many of the items as fit, and returns their number.
func (l *listing) fill(items []ledger.Summary) int {
	size := 0
	for i, item := range items[:min(len(items), l.Limit)] {
		data, _ := json.Marshal(item) // Strings and numbers always encode.
		if size += len(data) + 1; i > 0 && size > cmp.Or(l.asked.MaxBytes, math.MaxInt) {
			break
		}
		l.page.Items = append(l.page.Items, item)
	}
	return len(l.page.Items)
}

func writeCursor(place any) string {
	data, _ := json.Marshal(place) // Strings and numbers always encode.
	return base64.RawURLEncoding.EncodeToString(data)
}

func readCursor(text string, place any) error {
	data, err := base64.RawURLEncoding.DecodeString(text)
	return cmp.Or(err, json.Unmarshal(data, place))
}

func errCursor() error {
	return fault.New(ledger.Invalid, "the cursor is not from this list").
		WithHint("Pass the next_cursor of the page before, with the same filters, or no cursor.")
}
