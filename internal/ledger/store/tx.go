package store

import (
	"database/sql"
	"fmt"
)

// Tx is a transaction, valid until the function that was given it returns.
type Tx struct {
	tx       *sql.Tx
	prepared map[string]*sql.Stmt
}

// statement compiles each query once per transaction; an import runs a few of
// them many thousand times.
func (t *Tx) statement(query string) (*sql.Stmt, error) {
	if stmt, ok := t.prepared[query]; ok {
		return stmt, nil
	}
	stmt, err := t.tx.Prepare(query)
	if err == nil {
		t.prepared[query] = stmt
	}
	return stmt, err
}

func (t *Tx) exec(query string, args ...any) error {
	_, err := t.change(query, args...)
	return err
}

// change runs a statement, and reports whether it changed any row.
func (t *Tx) change(query string, args ...any) (bool, error) {
	stmt, err := t.statement(query)
	if err != nil {
		return false, err
	}
	result, err := stmt.Exec(args...)
	if err != nil {
		return false, err
	}
	count, err := result.RowsAffected()
	return count > 0, err
}

// each calls visit for every row of a query, and holds one row at a time.
func each[T any](t *Tx, columns func(*T) []any, visit func(T) error, query string, args ...any) error {
	stmt, err := t.statement(query)
	if err != nil {
		return err
	}
	rows, err := stmt.Query(args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var row T
		if err := rows.Scan(columns(&row)...); err != nil {
			return fmt.Errorf("reading the ledger: %w", err)
		}
		if err := visit(row); err != nil {
			return err
		}
	}
	return rows.Err()
}

func all[T any](t *Tx, columns func(*T) []any, query string, args ...any) ([]T, error) {
	rows := []T{}
	err := each(t, columns, func(row T) error {
		rows = append(rows, row)
		return nil
	}, query, args...)
	return rows, err
}

// first returns the first row of a query, or nil.
func first[T any](t *Tx, columns func(*T) []any, query string, args ...any) (*T, error) {
	rows, err := all(t, columns, query, args...)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	return &rows[0], nil
}
