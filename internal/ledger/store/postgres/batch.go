package postgres

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"assync/internal/ledger/store/stmt"
)

// roundTrip sends statements as one batch.
func (t *tx) roundTrip(ctx context.Context, statements []stmt.Statement) error {
	var batch pgx.Batch
	timeout := t.store.batchTimeout
	for _, s := range statements {
		if s.Slow {
			timeout = longTimeout
		}
		if s.Unsorted {
			batch.Queue("SET LOCAL enable_sort = off")
		}
		sql, args := prepare(s)
		if queued := batch.Queue(sql, args...); s.Visit != nil {
			queued.Query(func(rows pgx.Rows) (err error) {
				for err == nil && rows.Next() {
					err = s.Visit(rows)
				}
				return cmp.Or(err, rows.Err())
			})
		}
		if s.Unsorted {
			batch.Queue("SET LOCAL enable_sort = on")
		}
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return t.conn.SendBatch(ctx, &batch).Close()
}

// prepare puts a statement as PostgreSQL takes it. A table goes as one array for each column.
func prepare(s stmt.Statement) (sql string, p stmt.Params) {
	if s.Table == nil {
		for _, arg := range s.Args {
			p.Add(storable(arg))
		}
		return s.SQL, p
	}
	arrays := make([]string, len(s.Table[0]))
	for i, first := range s.Table[0] {
		column := make([]*string, len(s.Table))
		for j, row := range s.Table {
			if row[i] != nil {
				column[j] = new(storableText(fmt.Sprint(row[i])))
			}
		}
		arrays[i] = p.Add(column) + "::" + typeOf(first) + "[]"
	}
	return fmt.Sprintf(s.SQL, "SELECT * FROM unnest("+strings.Join(arrays, ", ")+")"), p
}

func typeOf(cell any) string {
	switch cell.(type) {
	case int64:
		return "bigint"
	case stmt.JSONB:
		return "jsonb"
	case tsvector:
		return "tsvector"
	default:
		return "text"
	}
}

func storable(arg any) any {
	switch arg := arg.(type) {
	case string:
		return storableText(arg)
	case []string:
		list := make([]string, len(arg))
		for i, text := range arg {
			list[i] = storableText(text)
		}
		return list
	default:
		return arg
	}
}

// storableText replaces what PostgreSQL's text cannot hold. Records are kept as
// JSON, which escapes it, so this touches only keys and names.
func storableText(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}
