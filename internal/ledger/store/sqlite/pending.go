package sqlite

import (
	"cmp"
	"strings"

	"assync/internal/ledger/store"
	"assync/internal/ledger/store/sqlrow"
	"assync/internal/query/search"
)

// pending holds what Put has yet to write to the counts and the search index. An
// import would otherwise rewrite the same few counts for every record, and make
// FTS5, which flushes whenever another statement opens a savepoint, write a
// segment for each. Whatever reads those tables calls flush or index first.
type pending struct {
	store.Totals
	terms []terms
	bytes int
}

const maxPendingBytes = 1 << 20

// terms is a row of the search index.
type terms struct {
	number             int64
	title, other, tags string
}

func (t *tx) queueTerms(number int64, e store.Entry) error {
	title, other := e.Terms(t.stems)
	row := terms{number, strings.Join(title, " "), strings.Join(other, " "), tagsOf(e)}
	t.pending.terms = append(t.pending.terms, row)
	if t.pending.bytes += len(row.title) + len(row.other) + len(row.tags); t.pending.bytes < maxPendingBytes {
		return nil
	}
	return t.flush()
}

// index comes before a read of the search index. It adds what a [Scratch] ledger has put off.
func (t *tx) index() error {
	if !t.isScratch {
		return t.flush()
	}
	type row struct {
		number int64
		store.Entry
	}
	columns := func(r *row) []any { return []any{&r.number, &r.Class, sqlrow.JSON(&r.Facets), sqlrow.JSON(&r.Record)} }
	err := each(t, columns, func(r row) error { return t.queueTerms(r.number, r.Entry) },
		"SELECT number, class, facets, body FROM unindexed CROSS JOIN records USING (number)")
	return cmp.Or(err, t.flush(), t.exec("DELETE FROM unindexed"))
}

func (t *tx) flush() error {
	work := t.pending
	t.pending = pending{}
	for c, change := range work.Counts {
		if err := t.addToCount(c, change); err != nil {
			return err
		}
	}
	for id, at := range work.Changed {
		if err := t.exec("UPDATE projects SET changed_at = ?1, changed_head = '' WHERE id = ?2 AND changed_at < ?1", at, id); err != nil {
			return err
		}
	}
	if len(work.terms) == 0 {
		return nil
	}
	if err := t.addSpellings(work.terms); err != nil {
		return err
	}
	// One statement for all rows, since FTS5 also flushes between two that write to it.
	rows := make([][]any, len(work.terms))
	for i, row := range work.terms {
		rows[i] = []any{row.number, row.title, row.other, row.tags}
	}
	return t.exec(`INSERT OR REPLACE INTO search (rowid, title, other, tags)
		SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3 FROM json_each(?) ORDER BY value ->> 0, key`, sqlrow.JSON(rows))
}

func (t *tx) addSpellings(rows []terms) error {
	distinct := map[string]bool{}
	for _, row := range rows {
		for term := range strings.FieldsSeq(row.title + " " + row.other) {
			if search.IsSpelled(term) {
				distinct[term] = true
			}
		}
	}
	return t.exec("INSERT OR IGNORE INTO spellings SELECT key FROM json_each(?)", sqlrow.JSON(distinct))
}

func (t *tx) addToCount(c store.Counter, change int) error {
	if change == 0 {
		return nil
	}
	err := t.exec("INSERT INTO counts VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET total = total + excluded.total", c.ProjectID, c.Facet, c.Class, change)
	if err != nil || change > 0 {
		return err
	}
	// A count of zero would keep the text of a label that was redacted.
	return t.exec("DELETE FROM counts WHERE project_id = ? AND facet = ? AND class = ? AND total = 0", c.ProjectID, c.Facet, c.Class)
}
