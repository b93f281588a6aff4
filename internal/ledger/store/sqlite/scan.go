package sqlite

import (
	"assync/internal/ledger/store"
	"assync/internal/ledger/store/sqlrow"
	"assync/internal/query"
	"assync/internal/query/search"
)

func (t *tx) Scan(q store.ScanQuery, visit func(*query.Item)) error {
	ids, args := "SELECT value AS id FROM json_each(?)", []any{sqlrow.JSON(q.IDs)}
	if q.IDs == nil {
		p, err := t.plan(q.Filter)
		if err != nil {
			return err
		}
		ids = "SELECT id FROM facets WHERE project_id = ? AND facet = ? AND class IN (SELECT value FROM json_each(?)) AND key >= ? AND key < ?"
		args = []any{q.ProjectID, p.walk, sqlrow.JSON(q.Classes), p.low, p.high}
	}
	// By their numbers, the rows are read in the order in which they lie on the disk.
	return each(t, sqlrow.ScannedFields, sqlrow.AsItem(visit), `SELECT id, class, facets, iif(?, coalesce(body ->> 'created_at', ''), '')
		FROM records WHERE number IN (SELECT number FROM (`+ids+`) wanted CROSS JOIN records USING (id))`, append([]any{q.Created}, args...)...)
}

func (t *tx) Matches(f store.Filter, words []search.Word) ([]string, error) {
	if err := t.index(); err != nil {
		return nil, err
	}
	from, args := matches(f, expression(words, " AND ", false))
	return all(t, sqlrow.Plain[string], "SELECT id FROM records WHERE number IN (SELECT search.rowid"+from+")", args...)
}

func (t *tx) Names(projectID string, prefix store.Facet) ([]string, error) {
	if err := t.flush(); err != nil {
		return nil, err
	}
	return all(t, sqlrow.Plain[string], `SELECT substr(facet, length(?2) + 1) FROM counts
		WHERE project_id = ?1 AND facet > ?2 AND facet < rtrim(?2) || '!' GROUP BY facet ORDER BY sum(total) DESC, facet`, projectID, prefix)
}
