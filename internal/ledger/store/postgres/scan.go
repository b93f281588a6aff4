package postgres

import (
	"assync/internal/ledger/store"
	"assync/internal/ledger/store/sqlrow"
	lang "assync/internal/query"
	"assync/internal/query/search"
)

func (t *tx) Scan(q store.ScanQuery, visit func(*lang.Item)) error {
	created := "''"
	if q.Created {
		// PostgreSQL's JSON functions refuse a body that holds \u0000. Only a key has these bare quotation marks.
		created = `split_part(split_part(body, '"created_at":"', 2), '"', 1)`
	}
	p, ids := params{q.IDs}, "SELECT unnest($1::text[])"
	if q.IDs == nil {
		p = params{texts(q.Classes)}
		condition, _ := walk(store.Filter{ProjectID: q.ProjectID, Order: q.Order, Facets: q.Facets, Since: q.Since, Until: q.Until}, &p)
		ids = "SELECT id FROM assync.facets f WHERE f.class = ANY ($1) AND " + condition
	}
	return t.readTotals(query(sqlrow.ScannedFields, sqlrow.AsItem(visit),
		"SELECT id, class, facets::text, "+created+" FROM assync.records WHERE id IN ("+ids+")", p...))
}

func (t *tx) Matches(f store.Filter, words []search.Word) ([]string, error) {
	var p params
	from := matches(f, p.add(scopeOf(f.ProjectID, f.Classes[0].Kind()).expression(words, " & ")), &p)
	return fetch(t, sqlrow.Plain[string], "SELECT r.id"+from, p...)
}

func (t *tx) Names(projectID string, prefix store.Facet) (names []string, err error) {
	err = t.readTotals(all(&names, sqlrow.Plain[string], `SELECT substr(facet, length($2::text) + 1) FROM assync.counts
		WHERE project_id = $1 AND facet > $2 AND facet < rtrim($2) || '!' GROUP BY facet ORDER BY sum(total) DESC, facet`, projectID, string(prefix)))
	return names, err
}
