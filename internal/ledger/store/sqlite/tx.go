package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"strings"

	"assync/internal/ledger/store"
	"assync/internal/ledger/store/stmt"
	"assync/internal/query/search"
)

// tx is a [store.Conn], where its methods are described.
type tx struct {
	*store.Session
	sql    *sql.Tx
	format int
	// prepared holds each query once compiled; an import runs a few of them many thousand times.
	prepared  map[string]*sql.Stmt
	isScratch bool

	// terms holds the rows that the search index has yet to get, and termBytes is their size.
	terms     [][4]string
	termBytes int
	stems     search.Stems
}

func dialect() store.Dialect {
	return store.Dialect{
		In:       "IN (SELECT value FROM json_each(%s))",
		List:     "json_each(%s)",
		HasFacet: "EXISTS (SELECT 1 FROM json_each(r.facets) WHERE key IN (SELECT value FROM json_each(%s)))",
		Created:  "coalesce(body ->> 'created_at', '')",
		// By their numbers, the rows are read in the order in which they lie on the disk.
		Among: "number IN (SELECT number FROM (%s) CROSS JOIN records USING (id))",
		Touch: "UPDATE projects SET changed_at = $2, changed_head = '' WHERE id = $1 AND changed_at < $2",
	}
}

func (s *Store) transact(ctx context.Context, db *sql.DB, a access, fn func(*tx) error) error {
	// Cancelling could make database/sql drop the connection, and a ledger in memory with it.
	begun, err := db.BeginTx(context.WithoutCancel(ctx), &sql.TxOptions{ReadOnly: a == reading})
	if err != nil {
		return err
	}
	defer begun.Rollback() //nolint:errcheck // After a commit there is nothing to undo.
	t, d := &tx{sql: begun, prepared: map[string]*sql.Stmt{}, isScratch: s.isScratch, stems: search.Stems{}}, dialect()
	if !s.isScratch { // It may not have built the search index.
		d.Intersect = t.intersect
	}
	t.Session = store.NewSession(t, d, a == writing)
	// A newer release may have upgraded the file since this process opened it.
	if err := begun.QueryRow("PRAGMA user_version").Scan(&t.format); err != nil {
		return err
	}
	if t.format < 0 || t.format > len(s.migrations) {
		return store.ErrTooNew(s.path, t.format, len(s.migrations))
	}
	if err := fn(t); err != nil {
		return cmp.Or(t.Tx().Err(), err)
	}
	t.QueueTotals()
	t.Read()
	t.writeTerms()
	if err := cmp.Or(t.Tx().Err(), ctx.Err()); err != nil {
		return err
	}
	return begun.Commit()
}

// Run has no round trips to save, so it runs a table's statement once for each row.
func (t *tx) Run(statements ...stmt.Statement) error {
	for _, s := range statements {
		rows := [][]any{s.Args}
		if s.Table != nil {
			rows, s.SQL = s.Table, fmt.Sprintf(s.SQL, "VALUES (?"+strings.Repeat(", ?", len(s.Table[0])-1)+")")
		}
		if t.prepared[s.SQL] == nil {
			prepared, err := t.sql.Prepare(s.SQL)
			if err != nil {
				return err
			}
			t.prepared[s.SQL] = prepared
		}
		for _, args := range rows {
			if err := run(t.prepared[s.SQL], args, s.Visit); err != nil {
				return err
			}
		}
	}
	return nil
}

func run(prepared *sql.Stmt, args []any, visit func(stmt.Row) error) error {
	for i, arg := range args {
		if list, isList := arg.([]string); isList {
			args[i] = stmt.Encode(append([]string{}, list...)) // A nil list would be null.
		}
	}
	if visit == nil {
		_, err := prepared.Exec(args...)
		return err
	}
	rows, err := prepared.Query(args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := visit(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}
