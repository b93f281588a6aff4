package postgres

import (
	"math"
	"slices"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/ledger/store/sqlrow"
)

func (t *tx) List(queries ...store.Query) ([]store.Result, error) {
	_, results, err := t.Overview(nil, queries)
	return results, err
}

func (t *tx) Overview(projectIDs []string, queries []store.Query) ([]store.Counts, []store.Result, error) {
	counts, results := make([]store.Counts, len(projectIDs)), make([]store.Result, len(queries))
	var statements []statement
	needsTotals := len(projectIDs) > 0
	for i, id := range projectIDs {
		counts[i] = store.Counts{}
		statements = append(statements, selectCounts(counts[i], id, store.All))
	}
	for i, q := range queries {
		if t.known.rulesOut(q.Filter) {
			continue
		}
		statements = append(statements, selectPage(&results[i].Rows, q))
		if q.Count {
			statements = append(statements, selectTotal(&results[i].Total, q.Filter))
			needsTotals = true
		}
	}
	switch {
	case len(statements) == 0:
		return counts, results, nil
	case needsTotals:
		return counts, results, t.readTotals(statements...)
	default:
		return counts, results, t.read(statements...)
	}
}

// walk returns the SQL condition for the rows f of the facets table that answer a
// filter, in any class. It also reports whether the counts table has their number.
func walk(f store.Filter, p *params) (condition string, counted bool) {
	// The server picks among several facets, which saves asking it for their sizes.
	facets, low, high, rest := f.Walk()
	project := p.add(f.ProjectID)
	condition = "f.project_id = " + project + " AND f.facet = "
	if len(facets) == 1 {
		condition += p.add(string(facets[0]))
		rest = rest.Without(facets[0])
	} else {
		condition += "(SELECT name FROM unnest(" + p.add(texts(facets)) + `::text[]) name
			ORDER BY (SELECT sum(total) FROM assync.counts WHERE project_id = ` + project + " AND facet = name) NULLS FIRST LIMIT 1)"
	}
	bounded := low != math.MinInt64 || high != math.MaxInt64
	if bounded {
		condition += " AND f.key >= " + p.add(low) + " AND f.key < " + p.add(high)
	}
	checks := conditions(rest, p)
	if checks != "" {
		condition += " AND (SELECT true" + checks + " FROM assync.records r WHERE r.id = f.id)"
	}
	return condition, !bounded && checks == ""
}

// conditions checks a filter's facets and times on the column r.facets.
func conditions(f store.Filter, p *params) (sql string) {
	if len(f.Facets) > 0 {
		sql += " AND r.facets ?& " + p.add(texts(f.Facets))
	}
	if len(f.OneOf) > 0 {
		sql += " AND r.facets ?| " + p.add(texts(f.OneOf))
	}
	if f.Timed() {
		low, high := f.Bounds()
		sql += " AND (r.facets -> " + p.add(string(f.Clock())) + "::text)::bigint BETWEEN " + p.add(low) + " AND " + p.add(high-1)
	}
	return sql
}

// selectPage reads one range of the facets table for each class, and then only
// those records that make the page.
func selectPage(into *[]store.Row, q store.Query) statement {
	var classes, ids []string
	var keys []int64
	for _, class := range q.Classes[max(0, slices.Index(q.Classes, q.After.Class)):] {
		after := store.Position{Key: math.MaxInt64}
		if class == q.After.Class {
			after = q.After
		}
		classes, keys, ids = append(classes, string(class)), append(keys, after.Key), append(ids, after.ID)
	}
	p := params{classes, keys, ids, q.Limit}
	condition, _ := walk(q.Filter, &p)
	return all(into, sqlrow.RowFields, "SELECT "+sqlrow.RowColumns+` FROM (
			SELECT start.place, f.key, f.id
			FROM unnest($1::text[], $2::bigint[], $3::text[]) WITH ORDINALITY start (class, key, id, place), LATERAL (
				SELECT f.key, f.id FROM assync.facets f
				WHERE f.class = start.class AND (f.key, f.id) < (start.key, start.id) AND `+condition+`
				ORDER BY f.key DESC, f.id DESC LIMIT $4
			) f ORDER BY start.place, f.key DESC, f.id DESC LIMIT $4
		) page, `+recordOfPage+" ORDER BY page.place, page.key DESC, page.id DESC", p...)
}

// recordOfPage looks each record up by its id. The limit keeps the planner from
// making a join of it, for which it might read them all.
const recordOfPage = "LATERAL (SELECT * FROM assync.records WHERE id = page.id LIMIT 1) r"

func selectTotal(into *int, f store.Filter) statement {
	p := params{texts(f.Classes)}
	condition, counted := walk(f, &p)
	if counted {
		return value(into, "SELECT coalesce(sum(total), 0)::bigint FROM assync.counts f WHERE f.class = ANY ($1) AND "+condition, p...)
	}
	return value(into, "SELECT count(*) FROM assync.facets f WHERE f.class = ANY ($1) AND "+condition, p...)
}

func (t *tx) Surroundings(r *ledger.Record, linking, history int) (store.Surroundings, error) {
	around := store.Surroundings{Children: store.Counts{}}
	filter := store.Filter{ProjectID: r.ProjectID, Classes: store.Classes(), Order: store.All, Facets: []store.Facet{store.LinksTo(r.ID)}}
	err := t.readTotals(
		selectRows(&around.Linked, r.Links()),
		selectPage(&around.Linking, store.Query{Filter: filter, Limit: linking}),
		selectCounts(around.Children, r.ProjectID, store.Parent(r.ID)),
		selectHistory(&around.History, r.ID, history))
	return around, err
}
