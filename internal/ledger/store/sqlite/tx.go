package sqlite

import (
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
	sql *sql.Tx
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
		Position: "instr",
		// By their numbers, the rows are read in the order in which they lie on the disk.
		Among: "number IN (SELECT number FROM (%s) CROSS JOIN records USING (id))",
		Touch: "UPDATE projects SET changed_at = $2, changed_head = '' WHERE id = $1 AND changed_at < $2",
	}
}

func newTx(begun *sql.Tx, isWriter, isScratch bool) *tx {
	t := &tx{sql: begun, prepared: map[string]*sql.Stmt{}, isScratch: isScratch, stems: search.Stems{}}
	d := dialect()
	if !isScratch { // It may not have built the search index.
		d.Intersect = t.intersect
	}
	t.Session = store.NewSession(t, d, isWriter)
	return t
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
