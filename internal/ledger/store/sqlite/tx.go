package sqlite

import (
	"cmp"
	"database/sql"

	"assync/internal/ledger/store/sqlrow"
	"assync/internal/query/search"
)

// tx is a [store.Tx], where its methods are described.
type tx struct {
	sql       *sql.Tx
	prepared  map[string]*sql.Stmt
	pending   pending
	stems     search.Stems
	isScratch bool
}

// statement compiles each query once per transaction; an import runs a few of
// them many thousand times.
func (t *tx) statement(query string) (*sql.Stmt, error) {
	if stmt, ok := t.prepared[query]; ok {
		return stmt, nil
	}
	stmt, err := t.sql.Prepare(query)
	if err == nil {
		t.prepared[query] = stmt
	}
	return stmt, err
}

func (t *tx) exec(query string, args ...any) error {
	_, err := t.run(query, args...)
	return err
}

func (t *tx) run(query string, args ...any) (sql.Result, error) {
	stmt, err := t.statement(query)
	if err != nil {
		return nil, err
	}
	return stmt.Exec(args...)
}

// each calls visit for every row of a query, and holds one row at a time.
func each[T any](t *tx, columns func(*T) []any, visit func(T) error, query string, args ...any) error {
	stmt, err := t.statement(query)
	if err != nil {
		return err
	}
	rows, err := stmt.Query(args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	return cmp.Or(sqlrow.Each(rows, columns, visit), rows.Err())
}

func all[T any](t *tx, columns func(*T) []any, query string, args ...any) ([]T, error) {
	rows := []T{}
	err := each(t, columns, func(row T) error {
		rows = append(rows, row)
		return nil
	}, query, args...)
	return rows, err
}

// first returns the first row of a query, or nil.
func first[T any](t *tx, columns func(*T) []any, query string, args ...any) (*T, error) {
	rows, err := all(t, columns, query, args...)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	return &rows[0], nil
}

// value returns the one column of a query's first row, or zero if there is no row.
func value[T any](t *tx, query string, args ...any) (zero T, err error) {
	row, err := first(t, sqlrow.Plain[T], query, args...)
	if row == nil {
		return zero, err
	}
	return *row, nil
}
