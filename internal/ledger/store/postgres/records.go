package postgres

import (
	"encoding/json"
	"slices"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/ledger/store/sqlrow"
)

// pageSize is the number of rows that one round trip brings, of a visit to them all.
const pageSize = 1000

func (t *tx) Find(id string) (record *ledger.Record, err error) {
	if err := t.load([]string{id}, nil); err != nil || t.known.records[id] == nil {
		return nil, err
	}
	err = json.Unmarshal([]byte(t.known.records[id].body), &record)
	return record, err
}

func (t *tx) FindRef(projectID string, kind ledger.Kind, ref string) (*ledger.Record, error) {
	key := refKey(ref)
	if key == "" {
		return nil, nil
	}
	if err := t.load(nil, []string{key}); err != nil {
		return nil, err
	}
	var found []ledger.Record
	for _, id := range slices.Sorted(slices.Values(t.known.refs[key])) {
		if r := t.known.records[id]; r.refKey == key && r.projectID == projectID && r.class.Kind() == kind {
			record, err := t.Find(id)
			if err != nil {
				return nil, err
			}
			found = append(found, *record)
		}
	}
	return store.SpelledAs(ref, found), nil
}

func (t *tx) Candidates(refKey string, idPrefixes []string, limit int) ([]ledger.Record, error) {
	// Every character of an id sorts before the tilde.
	return fetch(t, sqlrow.Document[ledger.Record], `SELECT body FROM (
			SELECT id, body FROM assync.records WHERE ref_key = $1
			UNION SELECT r.* FROM unnest($2::text[]) p, LATERAL (SELECT id, body FROM assync.records WHERE id >= p AND id < p || '~' ORDER BY id LIMIT $3) r
		) found ORDER BY id`, refKey, idPrefixes, limit)
}

func (t *tx) Records(ids ...string) ([]ledger.Record, error) {
	return fetch(t, sqlrow.Document[ledger.Record], "SELECT body FROM assync.records WHERE id = ANY ($1)", ids)
}

func selectRows(into *[]store.Row, ids []string) statement {
	return all(into, sqlrow.RowFields, "SELECT "+sqlrow.RowColumns+" FROM assync.records r WHERE id = ANY ($1)", ids)
}

func (t *tx) Rows(ids ...string) (rows []store.Row, err error) {
	if t.isReader() { // It will not come back for the bodies, as a writer does.
		err = t.send(selectRows(&rows, ids))
		return rows, err
	}
	err = t.load(ids, nil)
	for _, id := range ids {
		if r := t.known.records[id]; r != nil && err == nil {
			row := store.Row{ProjectID: r.projectID, Facets: r.facets}
			err = json.Unmarshal([]byte(r.summary), &row.Summary)
			rows = append(rows, row)
		}
	}
	return rows, err
}

func (t *tx) EachRecord(projectID string, kind ledger.Kind, visit func(ledger.Record) error) error {
	// An id starts with its kind, so the records of one kind are a range of ids.
	for after := string(kind); ; {
		var page []ledger.Record
		// Until it has statistics of an import, the planner would sort the whole range for each page.
		err := t.read(command("SET LOCAL enable_sort = off"), all(&page, sqlrow.Document[ledger.Record],
			"SELECT body FROM assync.records WHERE id > $1 AND id < $2 AND project_id = $3 ORDER BY id LIMIT $4", after, string(kind)+"~", projectID, pageSize),
			command("SET LOCAL enable_sort = on"))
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
