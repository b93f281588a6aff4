package sqlite

import (
	"database/sql"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/ledger/store/sqlrow"
)

// Expect has no round trips to save.
func (t *tx) Expect(store.Lookups) error { return nil }

func (t *tx) Find(id string) (*ledger.Record, error) {
	return first(t, sqlrow.Document[ledger.Record], "SELECT body FROM records WHERE id = ?", id)
}

func (t *tx) FindRef(projectID string, kind ledger.Kind, ref string) (*ledger.Record, error) {
	found, err := all(t, sqlrow.Document[ledger.Record],
		"SELECT body FROM records INDEXED BY records_by_ref WHERE ref_key = ? AND project_id = ? AND kind = ?", ledger.RefKey(ref), projectID, kind)
	return store.SpelledAs(ref, found), err
}

func (t *tx) Candidates(refKey string, idPrefixes []string, limit int) ([]ledger.Record, error) {
	// Every character of an id sorts before the tilde.
	return all(t, sqlrow.Document[ledger.Record], `SELECT body FROM records WHERE number IN (
			SELECT number FROM records WHERE ref_key = ?1
			UNION ALL SELECT r.number FROM json_each(?2) p CROSS JOIN records r
			WHERE r.number IN (SELECT number FROM records WHERE id >= p.value AND id < p.value || '~' ORDER BY id LIMIT ?3)
		) ORDER BY id`, refKey, sqlrow.JSON(idPrefixes), limit)
}

func (t *tx) Records(ids ...string) ([]ledger.Record, error) {
	return all(t, sqlrow.Document[ledger.Record], "SELECT body FROM records WHERE id IN (SELECT value FROM json_each(?))", sqlrow.JSON(ids))
}

func (t *tx) Rows(ids ...string) (rows []store.Row, err error) {
	for _, id := range ids {
		found, err := all(t, sqlrow.RowFields, "SELECT "+sqlrow.RowColumns+" FROM records r WHERE id = ?", id)
		if err != nil {
			return nil, err
		}
		rows = append(rows, found...)
	}
	return rows, nil
}

func (t *tx) EachRecord(projectID string, kind ledger.Kind, visit func(ledger.Record) error) error {
	return each(t, sqlrow.Document[ledger.Record], visit, "SELECT body FROM records WHERE project_id = ? AND kind = ? ORDER BY id", projectID, kind)
}

// indexed is what a stored record has put into the other tables.
type indexed struct {
	number int64
	class  store.Class
	facets store.Facets
}

func (t *tx) Put(e store.Entry) error {
	old, err := first(t, func(i *indexed) []any { return []any{&i.number, &i.class, sqlrow.JSON(&i.facets)} },
		"SELECT number, class, facets FROM records WHERE id = ?", e.ID)
	if err != nil {
		return err
	}
	if old == nil {
		old = &indexed{}
	}
	number, err := t.putRow(old.number, e)
	if err != nil {
		return err
	}
	if err := t.putFacets(*old, e); err != nil {
		return err
	}
	t.pending.Touch(e.Record)
	if t.isScratch {
		return t.exec("INSERT OR IGNORE INTO unindexed VALUES (?)", number)
	}
	return t.queueTerms(number, e)
}

// putRow replaces the row with this number or, if that is zero, adds one.
func (t *tx) putRow(number int64, e store.Entry) (int64, error) {
	key := ledger.RefKey(e.Ref)
	values := []any{e.Class, sql.NullString{String: key, Valid: key != ""}, sqlrow.JSON(e.Facets), sqlrow.JSON(e.Summary()), sqlrow.JSON(e.Record)}
	if number != 0 {
		return number, t.exec("UPDATE records SET class = ?, ref_key = ?, facets = ?, summary = ?, body = ? WHERE number = ?",
			append(values, number)...)
	}
	result, err := t.run(`INSERT INTO records (class, ref_key, facets, summary, body, id, project_id, kind)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?)`, append(values, e.ID, e.ProjectID, e.Kind)...)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

func (t *tx) putFacets(old indexed, e store.Entry) error {
	t.pending.Add(e.ProjectID, old.class, old.facets, -1)
	t.pending.Add(e.ProjectID, e.Class, e.Facets, +1)
	for facet, key := range old.facets {
		err := t.exec("DELETE FROM facets WHERE project_id = ? AND facet = ? AND class = ? AND key = ? AND id = ?", e.ProjectID, facet, old.class, key, e.ID)
		if err != nil {
			return err
		}
	}
	for facet, key := range e.Facets {
		if err := t.exec("INSERT INTO facets VALUES (?, ?, ?, ?, ?)", e.ProjectID, facet, e.Class, key, e.ID); err != nil {
			return err
		}
	}
	return nil
}
