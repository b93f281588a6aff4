package postgres

import (
	"slices"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/ledger/store/sqlrow"
)

// pageSize is the number of rows that one round trip brings, of a visit to them all.
const pageSize = 1000

// Find also notes how the record is indexed, since a Put of it tends to follow.
func (t *tx) Find(id string) (*ledger.Record, error) {
	if m := t.mirrorForLookup(); m != nil {
		return m.find(id)
	}
	type row struct {
		indexed
		record ledger.Record
	}
	rows, err := fetch(t, func(r *row) []any { return append(indexedFields(&r.indexed), sqlrow.JSON(&r.record)) },
		"SELECT id, class, facets, body FROM assync.records WHERE id = $1", id)
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		t.pending.remember(id, indexed{})
		return nil, nil
	}
	t.pending.remember(id, rows[0].indexed)
	return &rows[0].record, nil
}

func (t *tx) FindRef(projectID string, kind ledger.Kind, ref string) (*ledger.Record, error) {
	if m := t.mirrorForLookup(); m != nil {
		found, err := m.withRef(projectID, kind, ledger.RefKey(ref))
		return store.SpelledAs(ref, found), err
	}
	found, err := fetch(t, sqlrow.Document[ledger.Record],
		"SELECT body FROM assync.records WHERE ref_key = $1 AND project_id = $2 AND kind = $3 ORDER BY id", ledger.RefKey(ref), projectID, string(kind))
	return store.SpelledAs(ref, found), err
}

func (t *tx) Candidates(kind ledger.Kind, refKey, idPrefix string, limit int) ([]ledger.Record, error) {
	// Every character of an id sorts before the tilde.
	return fetch(t, sqlrow.Document[ledger.Record], `SELECT body FROM (
			SELECT id, body FROM assync.records WHERE ref_key = $2 AND kind = $1
			UNION (SELECT id, body FROM assync.records WHERE $3 != '' AND id >= $3 AND id < $3 || '~' ORDER BY id LIMIT $4)
		) found ORDER BY id`, string(kind), refKey, idPrefix, limit)
}

func (t *tx) Records(ids ...string) ([]ledger.Record, error) {
	return fetch(t, sqlrow.Document[ledger.Record], "SELECT body FROM assync.records WHERE id = ANY ($1)", ids)
}

func selectRows(into *[]store.Row, ids []string) statement {
	return all(into, sqlrow.RowFields, "SELECT "+sqlrow.RowColumns+" FROM assync.records r WHERE id = ANY ($1)", ids)
}

func (t *tx) Rows(ids ...string) (rows []store.Row, err error) {
	if m := t.mirrorForLookup(); m != nil {
		return m.rows(ids)
	}
	if err := t.flush(); err != nil {
		return nil, err
	}
	if ids = slices.DeleteFunc(slices.Clone(ids), t.pending.isAbsent); len(ids) == 0 {
		return nil, nil
	}
	err = t.send(selectRows(&rows, ids))
	if err == nil && len(rows) == 0 {
		// The caller is most likely checking that a new record's id is free.
		t.pending.remember(ids[0], indexed{})
	}
	return rows, err
}

func (t *tx) EachRecord(projectID string, kind ledger.Kind, visit func(ledger.Record) error) error {
	// An id starts with its kind, so the records of one kind are a range of ids.
	for after := string(kind); ; {
		page, err := fetch(t, sqlrow.Document[ledger.Record],
			"SELECT body FROM assync.records WHERE id > $1 AND id < $2 AND project_id = $3 ORDER BY id LIMIT $4", after, string(kind)+"~", projectID, pageSize)
		if err != nil {
			return err
		}
		for _, record := range page {
			if err := visit(record); err != nil {
				return err
			}
			after = record.ID
		}
		if len(page) < pageSize {
			return nil
		}
	}
}
