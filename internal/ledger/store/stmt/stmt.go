// Package stmt describes SQL statements and what becomes of their rows, so that a
// server can be sent several in one round trip.
package stmt

import (
	"fmt"
	"strconv"
)

// Statement is some SQL, whose arguments are $1, $2 and so on.
type Statement struct {
	SQL  string
	Args []any
	// Table holds rows in place of Args, and %s in the SQL stands for a query that gives them.
	Table [][]any
	// Visit takes each row of the result. It is nil if there are none, or they do not matter.
	Visit func(Row) error
	// Slow marks a statement that reads the whole ledger.
	Slow bool
	// Unsorted marks a query that must take its order from an index, whatever the planner expects.
	Unsorted bool
}

// Row is the current row of a result, as database/sql and pgx both give it.
type Row interface{ Scan(into ...any) error }

// Command is a statement whose rows do not matter.
func Command(sql string, args ...any) Statement { return Statement{SQL: sql, Args: args} }

// Each calls visit for each row. columns gives the destinations that a row is scanned into.
func Each[T any](columns func(*T) []any, visit func(T) error, sql string, args ...any) Statement {
	return Statement{SQL: sql, Args: args, Visit: func(row Row) error {
		var scanned T
		if err := row.Scan(columns(&scanned)...); err != nil {
			return fmt.Errorf("reading the ledger: %w", err)
		}
		return visit(scanned)
	}}
}

// All appends each row to a slice.
func All[T any](into *[]T, columns func(*T) []any, sql string, args ...any) Statement {
	return Each(columns, func(row T) error {
		*into = append(*into, row)
		return nil
	}, sql, args...)
}

// Value reads the one column of a query's one row, if there is a row.
func Value[T any](into *T, sql string, args ...any) Statement {
	return Statement{SQL: sql, Args: args, Visit: func(row Row) error { return row.Scan(into) }}
}

// Map reads rows of a key and its value.
func Map[K comparable, V any](into map[K]V, sql string, args ...any) Statement {
	return Statement{SQL: sql, Args: args, Visit: func(row Row) error {
		var key K
		var value V
		err := row.Scan(&key, &value)
		into[key] = value
		return err
	}}
}

// Reader runs statements in order.
type Reader interface{ Read(...Statement) }

// Fetch runs one query, and returns its rows.
func Fetch[T any](r Reader, columns func(*T) []any, sql string, args ...any) []T {
	rows := []T{}
	r.Read(All(&rows, columns, sql, args...))
	return rows
}

// FetchValue runs one query, and returns its one value, or zero if there is no row.
func FetchValue[T any](r Reader, sql string, args ...any) (value T) {
	r.Read(Value(&value, sql, args...))
	return value
}

// Params collects the arguments of SQL that is put together from parts.
type Params []any

// Add returns the placeholder of a new argument.
func (p *Params) Add(arg any) string {
	*p = append(*p, arg)
	return "$" + strconv.Itoa(len(*p))
}
