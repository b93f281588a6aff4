package sqlite

import (
	"strings"

	"assync/internal/ledger/store"
	"assync/internal/ledger/store/stmt"
	"assync/internal/query/search"
)

const maxTermBytes = 1 << 20

// Index collects many rows for one statement, since FTS5 writes a segment after each.
func (t *tx) Index(e store.Entry) error {
	if t.isScratch {
		t.Add("INSERT OR IGNORE INTO unindexed %s", e.ID)
		return nil
	}
	return t.addTerms(e)
}

func (t *tx) addTerms(e store.Entry) error {
	// This comes first, since the record of this entry is not stored yet.
	if t.termBytes > maxTermBytes {
		t.writeTerms()
	}
	title, other := e.Terms(t.stems)
	row := [4]string{e.ID, strings.Join(title, " "), strings.Join(other, " "), tagsOf(e)}
	t.terms, t.termBytes = append(t.terms, row), t.termBytes+len(row[1])+len(row[2])+len(row[3])
	return nil
}

func (t *tx) writeTerms() {
	rows := t.terms
	if t.terms, t.termBytes = nil, 0; len(rows) == 0 {
		return
	}
	spellings := map[string]bool{}
	for _, row := range rows {
		for term := range strings.FieldsSeq(row[1] + " " + row[2]) {
			if search.IsSpelled(term) {
				spellings[term] = true
			}
		}
	}
	t.Read(
		stmt.Command("INSERT OR IGNORE INTO spellings SELECT key FROM json_each($1)", stmt.Encode(spellings)),
		stmt.Command(`INSERT OR REPLACE INTO search (rowid, title, other, tags) SELECT number, value ->> 1, value ->> 2, value ->> 3
			FROM json_each($1) CROSS JOIN records r ON r.id = value ->> 0 ORDER BY number, key`, stmt.Encode(rows)))
}

// catchUp comes before a read of the search index. It adds what a [Scratch] ledger has put off.
func (t *tx) catchUp() {
	if t.isScratch {
		columns := func(e *store.Entry) []any { return []any{&e.Class, stmt.JSON(&e.Facets), stmt.JSON(&e.Record)} }
		t.Read(
			stmt.Each(columns, t.addTerms, "SELECT class, facets, body FROM unindexed CROSS JOIN records USING (id)"),
			stmt.Command("DELETE FROM unindexed"))
	}
	t.writeTerms()
}
