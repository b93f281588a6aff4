package postgres

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"assync/internal/ledger/store/sqlrow"
)

// statement is some SQL, and what to do with its rows once its batch has run.
type statement struct {
	sql  string
	args []any
	scan func(pgx.Rows) error
}

// command is a statement whose rows, if it has any, do not matter.
func command(sql string, args ...any) statement {
	for i, arg := range args {
		switch arg := arg.(type) {
		case string:
			args[i] = storable(arg)
		case []string:
			args[i] = texts(arg)
		}
	}
	return statement{sql: sql, args: args}
}

// query calls visit for each row.
func query[T any](columns func(*T) []any, visit func(T) error, sql string, args ...any) statement {
	s := command(sql, args...)
	s.scan = func(rows pgx.Rows) error { return cmp.Or(sqlrow.Each(rows, columns, visit), rows.Err()) }
	return s
}

// all appends each row to a slice.
func all[T any](into *[]T, columns func(*T) []any, sql string, args ...any) statement {
	return query(columns, func(row T) error {
		*into = append(*into, row)
		return nil
	}, sql, args...)
}

// value reads the one column of a query's one row, if there is a row.
func value[T any](into *T, sql string, args ...any) statement {
	return query(sqlrow.Plain[T], func(row T) error {
		*into = row
		return nil
	}, sql, args...)
}

// fetch runs one query, and returns its rows.
func fetch[T any](t *tx, columns func(*T) []any, sql string, args ...any) ([]T, error) {
	rows := []T{}
	err := t.read(all(&rows, columns, sql, args...))
	return rows, err
}

// storable replaces what PostgreSQL's text cannot hold. Records are kept as
// JSON, which escapes it, so this touches only keys and names.
func storable(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

// texts makes an argument of the type text[].
func texts[S ~string](list []S) []string {
	plain := make([]string, len(list))
	for i, text := range list {
		plain[i] = storable(string(text))
	}
	return plain
}

// params collects the arguments of SQL that is put together from parts.
type params []any

// add returns the placeholder of a new argument.
func (p *params) add(arg any) string {
	*p = append(*p, arg)
	return "$" + strconv.Itoa(len(*p))
}

// table holds rows of text as one array for each column, which is how unnest takes them.
type table [][]string

func (t *table) add(row ...any) {
	if *t == nil {
		*t = make(table, len(row))
	}
	for i, cell := range row {
		(*t)[i] = append((*t)[i], fmt.Sprint(cell))
	}
}

// queueTable queues a statement that takes a table's columns, unless it has no rows.
func (t *tx) queueTable(rows table, sql string) {
	var args []any
	for _, column := range rows {
		args = append(args, column)
	}
	if len(args) > 0 {
		t.queue(command(sql, args...))
	}
}
