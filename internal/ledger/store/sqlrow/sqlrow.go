// Package sqlrow holds the shapes of the rows that both SQL stores read. Plain,
// Document and the functions whose names end in Fields each return the destinations
// that a row's columns are scanned into.
package sqlrow

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"time"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/query"
)

// Plain is a row of one column.
func Plain[T any](row *T) []any { return []any{row} }

// Document is a row of one column that holds JSON.
func Document[T any](row *T) []any { return []any{JSON(row)} }

// RowColumns are those of the records r that a list reads.
const RowColumns = "r.summary, r.project_id, r.facets"

// RowFields takes [RowColumns].
func RowFields(r *store.Row) []any { return []any{JSON(&r.Summary), &r.ProjectID, JSON(&r.Facets)} }

// MatchFields takes [RowColumns], and then the record's body.
func MatchFields(r *store.Row) []any { return append(RowFields(r), JSON(&r.Record)) }

// Scanned is a row of a scan.
type Scanned struct{ id, class, facets, created string }

// ScannedFields takes a record's id, class and facets, and its time of creation as its JSON has it, or "".
func ScannedFields(s *Scanned) []any { return []any{&s.id, &s.class, &s.facets, &s.created} }

// AsItem returns a visitor that passes each row on as an item.
func AsItem(visit func(*query.Item)) func(Scanned) error {
	return func(s Scanned) (err error) {
		it := store.ItemOf(s.id, store.Class(s.class), s.facets)
		if s.created != "" {
			it.Created, err = time.Parse(time.RFC3339, s.created)
		}
		visit(it)
		return err
	}
}

// EventColumns are those of the audit log.
const EventColumns = "id, project_id, record_id, at, actor, via, action, changes"

// EventFields takes [EventColumns].
func EventFields(e *ledger.Event) []any {
	return []any{&e.ID, &e.ProjectID, &e.RecordID, Time(&e.At), &e.Actor, &e.Via, &e.Action, JSON(&e.Changes)}
}

// Tally is a row that counts something.
type Tally[K comparable] struct {
	Key   K
	Total int
}

// TallyFields takes a key and its total.
func TallyFields[K comparable](t *Tally[K]) []any { return []any{&t.Key, &t.Total} }

// Into returns a visitor that puts each tally into a map.
func Into[K comparable](totals map[K]int) func(Tally[K]) error {
	return func(t Tally[K]) error {
		totals[t.Key] = t.Total
		return nil
	}
}

// JSONColumn keeps a value as JSON text.
type JSONColumn struct{ value any }

// JSON is the column of a value. To scan into it, give a pointer.
func JSON(value any) JSONColumn { return JSONColumn{value} }

// Value implements [driver.Valuer].
func (c JSONColumn) Value() (driver.Value, error) {
	data, err := json.Marshal(c.value)
	return string(data), err
}

// Scan implements [sql.Scanner].
func (c JSONColumn) Scan(column any) error {
	switch text := column.(type) {
	case string:
		return json.Unmarshal([]byte(text), c.value)
	case []byte:
		return json.Unmarshal(text, c.value)
	default:
		return fmt.Errorf("want JSON text, have %T", column)
	}
}

// InJSON is text as a JSON column spells it.
func InJSON(text string) string {
	quoted, _ := json.Marshal(text) // A string always encodes.
	return string(quoted[1 : len(quoted)-1])
}

// Time reads Unix milliseconds. Zero means never.
func Time(into *time.Time) sql.Scanner { return timeColumn{into} }

type timeColumn struct{ into *time.Time }

func (c timeColumn) Scan(column any) error {
	millis, ok := column.(int64)
	if !ok {
		return fmt.Errorf("want a time, have %T", column)
	}
	if millis != 0 {
		*c.into = time.UnixMilli(millis).UTC()
	}
	return nil
}
