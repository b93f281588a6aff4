package sqlite

import (
	"cmp"
	"math"
	"slices"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/ledger/store/sqlrow"
)

func (t *tx) List(queries ...store.Query) ([]store.Result, error) {
	results := make([]store.Result, len(queries))
	for i, q := range queries {
		var err error
		if results[i], err = t.list(q); err != nil {
			return nil, err
		}
	}
	return results, nil
}

func (t *tx) Overview(projectIDs []string, queries []store.Query) ([]store.Counts, []store.Result, error) {
	counts, err := t.Counts(projectIDs...)
	if err != nil {
		return nil, nil, err
	}
	results, err := t.List(queries...)
	return counts, results, err
}

// list reads one range of the facets table for each class.
func (t *tx) list(q store.Query) (result store.Result, err error) {
	plan, err := t.plan(q.Filter)
	if err != nil {
		return result, err
	}
	if q.Count {
		if result.Total, err = t.total(q.Filter, plan); err != nil {
			return result, err
		}
	}
	start := slices.Index(q.Classes, q.After.Class)
	for i, class := range q.Classes {
		if i < start || len(result.Rows) == q.Limit {
			continue
		}
		after := store.Position{Class: class, Key: plan.high}
		if i == start {
			after = q.After
		}
		rows, err := t.page(plan, after, q.Limit-len(result.Rows))
		if err != nil {
			return result, err
		}
		result.Rows = append(result.Rows, rows...)
	}
	return result, nil
}

// plan is a way to answer a filter, as [store.Filter.Walk] describes.
type plan struct {
	projectID string
	walk      store.Facet
	low, high int64
	// checks is an SQL condition on the records r, or empty if each record of the walk matches.
	checks    string
	checkArgs []any
}

func (t *tx) plan(f store.Filter) (p plan, err error) {
	facets, low, high, rest := f.Walk()
	p = plan{projectID: f.ProjectID, low: low, high: high}
	p.walk, err = t.smallest(f.ProjectID, facets)
	p.checks, p.checkArgs = conditions(rest.Without(p.walk))
	return p, err
}

func (t *tx) smallest(projectID string, facets []store.Facet) (store.Facet, error) {
	if len(facets) == 1 {
		return facets[0], nil
	}
	sizes := map[store.Facet]int{}
	for _, facet := range facets {
		counts, err := t.counts(projectID, facet)
		if err != nil {
			return "", err
		}
		sizes[facet] = counts.Total()
	}
	return slices.MinFunc(facets, func(a, b store.Facet) int { return cmp.Compare(sizes[a], sizes[b]) }), nil
}

// conditions checks a filter's facets and times on the records r.
func conditions(f store.Filter) (sql string, args []any) {
	for _, facet := range f.Facets {
		sql += " AND EXISTS (SELECT 1 FROM json_each(r.facets) WHERE key = ?)"
		args = append(args, facet)
	}
	if len(f.OneOf) > 0 {
		sql += " AND EXISTS (SELECT 1 FROM json_each(r.facets) WHERE key IN (SELECT value FROM json_each(?)))"
		args = append(args, sqlrow.JSON(f.OneOf))
	}
	if f.Timed() {
		low, high := f.Bounds()
		sql += " AND r.facets ->> ? BETWEEN ? AND ?"
		args = append(args, f.Clock(), low, high-1)
	}
	return sql, args
}

const (
	withRecords = " CROSS JOIN records r USING (id)"
	inRange     = " WHERE f.project_id = ? AND f.facet = ? AND f.class = ? AND f.key >= ? AND (f.key, f.id) < (?, ?)"
)

func (p plan) args(after store.Position) []any {
	return append([]any{p.projectID, p.walk, after.Class, p.low, after.Key, after.ID}, p.checkArgs...)
}

// page writes its limit as +?, since SQLite compiles a query anew for each value of a bare one.
func (t *tx) page(p plan, after store.Position, limit int) ([]store.Row, error) {
	return all(t, sqlrow.RowFields, "SELECT "+sqlrow.RowColumns+" FROM facets f"+withRecords+inRange+p.checks+" ORDER BY f.key DESC, f.id DESC LIMIT +?",
		append(p.args(after), limit)...)
}

// total counts a filter's matches in the cheapest way that is exact.
func (t *tx) total(f store.Filter, p plan) (total int, err error) {
	if err := t.flush(); err != nil {
		return 0, err
	}
	if p.checks != "" && !f.Timed() && !t.isScratch {
		// The search index intersects facets without reading any record. A scratch ledger may not have built it.
		return value[int](t, "SELECT count(*) FROM search WHERE search MATCH ?", scope(f))
	}
	for _, class := range f.Classes {
		count, err := t.count(p, class)
		if err != nil {
			return 0, err
		}
		total += count
	}
	return total, nil
}

func (t *tx) count(p plan, class store.Class) (int, error) {
	args := p.args(store.Position{Class: class, Key: p.high})
	switch {
	case p.checks != "":
		return value[int](t, "SELECT count(*) FROM facets f"+withRecords+inRange+p.checks, args...)
	case p.low != math.MinInt64 || p.high != math.MaxInt64:
		return value[int](t, "SELECT count(*) FROM facets f"+inRange, args...)
	default:
		return value[int](t, "SELECT total FROM counts WHERE project_id = ? AND facet = ? AND class = ?", p.projectID, p.walk, class)
	}
}

func (t *tx) counts(projectID string, facet store.Facet) (store.Counts, error) {
	if err := t.flush(); err != nil {
		return nil, err
	}
	counts := store.Counts{}
	return counts, each(t, sqlrow.TallyFields[store.Class], sqlrow.Into(counts),
		"SELECT class, total FROM counts WHERE project_id = ? AND facet = ?", projectID, facet)
}

func (t *tx) Surroundings(r *ledger.Record, linking, history int) (around store.Surroundings, err error) {
	if around.Linked, err = t.Rows(r.Links()...); err != nil {
		return around, err
	}
	if around.Children, err = t.counts(r.ProjectID, store.Parent(r.ID)); err != nil {
		return around, err
	}
	if around.History, err = t.History(r.ID, history); err != nil {
		return around, err
	}
	present, err := t.counts(r.ProjectID, store.LinksTo(r.ID))
	if err != nil {
		return around, err
	}
	classes := slices.DeleteFunc(store.Classes(), func(class store.Class) bool { return present[class] == 0 })
	filter := store.Filter{ProjectID: r.ProjectID, Classes: classes, Order: store.All, Facets: []store.Facet{store.LinksTo(r.ID)}}
	result, err := t.list(store.Query{Filter: filter, Limit: linking})
	around.Linking = result.Rows
	return around, err
}
