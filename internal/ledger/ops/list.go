package ops

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/shared/fault"
)

// Query selects a page of one kind of record.
type Query struct {
	ProjectID string
	Kind      ledger.Kind
	// State is one of the kind's states, "open", or empty for all.
	State  string
	Text   string
	Cursor string
	Limit  int
	// MaxBytes, if set, ends the page before its items' JSON grows past it.
	MaxBytes int
}

// Page is part of a list: open records first, and the newest first within a state.
type Page struct {
	ProjectID string `json:"project_id"`
	// Total counts every match, on this page or not.
	Total      int              `json:"total"`
	Items      []ledger.Summary `json:"items"`
	NextCursor string           `json:"next_cursor,omitempty"`
}

// List returns one page. Without text, its cost does not grow with the ledger.
func (s Service) List(ctx context.Context, q Query) (page Page, err error) {
	states, err := q.states()
	if err != nil {
		return page, err
	}
	from, err := parseCursor(q.Cursor, states)
	if err != nil {
		return page, err
	}
	if q.Limit < 1 {
		return page, fault.New(ledger.Invalid, "the limit must be at least 1")
	}
	var rows []store.Listed
	err = s.Store.View(ctx, func(tx *store.Tx) error {
		project, _, err := s.Choose(tx, q.ProjectID)
		if err != nil {
			return err
		}
		page.ProjectID, q.ProjectID = project.ID, project.ID
		rows, page.Total, err = q.read(tx, states, from)
		return err
	})
	shown := q.fitting(rows)
	page.Items = make([]ledger.Summary, shown)
	for i := range shown {
		page.Items[i] = rows[i].Summary
	}
	if shown < len(rows) {
		page.NextCursor = cursor{rows[shown-1].State, rows[shown-1].Position}.String()
	}
	return page, err
}

func (q Query) states() ([]ledger.State, error) {
	switch strings.ToLower(strings.TrimSpace(q.State)) {
	case "", "all":
		return q.Kind.States(), nil
	case "open":
		return slices.DeleteFunc(q.Kind.States(), func(state ledger.State) bool { return !state.Open() }), nil
	}
	state, err := q.Kind.ParseState(q.State)
	return []ledger.State{state}, err
}

// read returns one row more than the limit, if there is one, and the total.
func (q Query) read(tx *store.Tx, states []ledger.State, from cursor) (rows []store.Listed, total int, err error) {
	counts, err := tx.Counts(q.ProjectID)
	if err != nil {
		return nil, 0, err
	}
	for i, state := range states {
		filter := store.Filter{ProjectID: q.ProjectID, Kind: q.Kind, State: state, Text: strings.ToLower(strings.TrimSpace(q.Text))}
		count := counts[q.Kind][state]
		if count > 0 && filter.Text != "" {
			if count, err = tx.Count(filter); err != nil {
				return nil, 0, err
			}
		}
		total += count
		if count == 0 || len(rows) > q.Limit || i < slices.Index(states, from.state) {
			continue
		}
		var after store.Position
		if state == from.state {
			after = from.Position
		}
		more, err := tx.List(filter, after, min(count, q.Limit-len(rows))+1)
		if err != nil {
			return nil, 0, err
		}
		rows = append(rows, more...)
	}
	return rows, total, nil
}

// fitting is the number of rows that go on the page.
func (q Query) fitting(rows []store.Listed) int {
	count, size := min(len(rows), q.Limit), 0
	for i := 0; q.MaxBytes > 0 && i < count; i++ {
		if size += jsonSize(rows[i].Summary) + 1; size > q.MaxBytes && i > 0 {
			return i
		}
	}
	return count
}

func jsonSize(summary ledger.Summary) int {
	data, _ := json.Marshal(summary) // Strings always encode.
	return len(data)
}

// cursor is the last row of the page before.
type cursor struct {
	state ledger.State
	store.Position
}

func (c cursor) String() string {
	return base64.RawURLEncoding.EncodeToString(fmt.Append(nil, c.state, " ", c.UpdatedAt, " ", c.ID))
}

func parseCursor(text string, states []ledger.State) (c cursor, err error) {
	if text == "" {
		return c, nil
	}
	data, err := base64.RawURLEncoding.DecodeString(text)
	if err == nil {
		_, err = fmt.Sscan(string(data), &c.state, &c.UpdatedAt, &c.ID)
	}
	if err != nil || !slices.Contains(states, c.state) {
		return c, fault.New(ledger.Invalid, "the cursor is not from this list").
			WithHint("Pass the next_cursor of the page before, with the same filters, or no cursor.")
	}
	return c, nil
}
