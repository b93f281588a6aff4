package store

import (
	"fmt"
	"strconv"
	"time"

	"assync/internal/ledger/store/stmt"
)

// Filter selects records of a project.
type Filter struct {
	ProjectID string
	// Classes are listed in this order.
	Classes []Class
	// Order is All, Changed or Ready. Within a class, records are listed by that
	// facet's key, the greatest first, and those that lack it are left out.
	Order Facet
	// Facets are those that a record must have as well.
	Facets []Facet
	// OneOf, unless it is empty, holds facets of which a record must have one.
	OneOf []Facet
	// Since and Until bound the key of the facet that [Filter.Clock] names. Since
	// is included and Until is not. Zero means no bound.
	Since, Until time.Time
}

// Clock is the facet whose key is the time that Since and Until bound.
func (f Filter) Clock() Facet {
	if f.Order == All {
		return All
	}
	return Changed
}

// Timed reports whether the filter has a bound in time.
func (f Filter) Timed() bool { return !f.Since.IsZero() || !f.Until.IsZero() }

// between returns the conditions, each after an AND, that a filter's times put on a column.
func (f Filter) between(column string, p *stmt.Params) (sql string) {
	if !f.Since.IsZero() {
		sql += " AND " + column + " >= " + p.Add(f.Since.UnixMilli())
	}
	if !f.Until.IsZero() {
		sql += " AND " + column + " < " + p.Add(f.Until.UnixMilli())
	}
	return sql
}

func (d Dialect) in(list string) string { return " " + fmt.Sprintf(d.In, list) }

// walk returns the condition for the rows f of the facets table that hold a filter's
// records, in any class, and the rest of the filter, which those records must be checked against.
func (d Dialect) walk(f Filter, p *stmt.Params) (condition string, rest Filter) {
	project := p.Add(f.ProjectID)
	condition = "f.project_id = " + project + " AND f.facet = "
	switch {
	case f.Order != All || len(f.Facets) == 0:
		condition += p.Add(string(f.Order))
	case len(f.Facets) == 1: // It has the same order as All, and fewer records.
		condition += p.Add(string(f.Facets[0]))
		f.Facets = nil
	default: // The database picks the smallest, which saves asking it for their sizes.
		condition += "(SELECT value FROM " + fmt.Sprintf(d.List, p.Add(stmt.Texts(f.Facets))) + `
			ORDER BY (SELECT sum(total) FROM counts WHERE project_id = ` + project + " AND facet = value) NULLS FIRST LIMIT 1)"
	}
	if f.Order != Ready {
		condition += f.between("f.key", p)
		f.Since, f.Until = time.Time{}, time.Time{}
	}
	return condition, f
}

// Checks returns the conditions, each after an AND, that a filter's facets and times put on the column r.facets.
func (d Dialect) Checks(f Filter, p *stmt.Params) (sql string) {
	for _, facet := range f.Facets {
		sql += " AND " + fmt.Sprintf(d.HasFacet, p.Add([]string{string(facet)}))
	}
	if len(f.OneOf) > 0 {
		sql += " AND " + fmt.Sprintf(d.HasFacet, p.Add(stmt.Texts(f.OneOf)))
	}
	return sql + f.between("CAST(r.facets ->> '"+string(f.Clock())+"' AS bigint)", p)
}

// where returns the whole condition for the rows f of the facets table that answer a filter, in
// any class. It also reports whether that reads their records.
func (d Dialect) where(f Filter, p *stmt.Params) (condition string, readsRecords bool) {
	condition, rest := d.walk(f, p)
	checks := d.Checks(rest, p)
	if checks == "" {
		return condition, false
	}
	return condition + " AND (SELECT true" + checks + " FROM records r WHERE r.id = f.id)", true
}

// upTo is the clause for a limit, where a negative one means all. It is no argument, since
// SQLite compiles a query anew for each value of such a one.
func upTo(limit int) string {
	if limit < 0 {
		return ""
	}
	return " LIMIT " + strconv.Itoa(limit)
}
