package store

import (
	"fmt"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/store/stmt"
)

// Query asks for up to Limit records that come after a position.
type Query struct {
	Filter
	After Position
	Limit int
	// Count asks for the total too, which can cost as much as there are matches.
	Count bool
}

// Position is a record's place in a list, which a cursor holds. The zero Position comes before them all.
type Position struct {
	Class Class  `json:"c"`
	Key   int64  `json:"k"`
	ID    string `json:"i"`
}

// Result is a page of records, and the number of all that match.
type Result struct {
	Rows  []Row
	Total int
}

// Row is a record as a list holds it.
type Row struct {
	Summary   ledger.Summary
	ProjectID string
	Facets    Facets
	// Record is set by a search alone, which needs the text for a snippet.
	Record *ledger.Record
}

const rowColumns = "r.summary, r.project_id, r.facets"

func rowFields(r *Row) []any { return []any{stmt.JSON(&r.Summary), &r.ProjectID, stmt.JSON(&r.Facets)} }

// Position is the row's place in a list with this order.
func (r Row) Position(order Facet) Position {
	return Position{classOf(ledger.KindOf(r.Summary.ID), r.Summary.State), r.Facets[order], r.Summary.ID}
}

// Counts holds the number of records in each class.
type Counts map[Class]int

// Total is the number of all records.
func (c Counts) Total() (total int) {
	for _, count := range c {
		total += count
	}
	return total
}

// Of returns the counts of one kind by state, zeros included.
func (c Counts) Of(kind ledger.Kind) map[ledger.State]int {
	counts := map[ledger.State]int{}
	for _, state := range kind.States() {
		counts[state] = c[classOf(kind, state)]
	}
	return counts
}

// List answers each query.
func (t Tx) List(queries ...Query) []Result { return t.listAfter(nil, queries) }

// Counts returns the totals of a project.
func (t Tx) Counts(projectID string) Counts {
	counts, _ := t.Overview(projectID)
	return counts
}

// Overview is Counts and List in one round trip.
func (t Tx) Overview(projectID string, queries ...Query) (Counts, []Result) {
	counts := Counts{}
	t.session.QueueTotals()
	return counts, t.listAfter([]stmt.Statement{selectCounts(counts, projectID, All)}, queries)
}

func (t Tx) listAfter(statements []stmt.Statement, queries []Query) []Result {
	s, results := t.session, make([]Result, len(queries))
	for i, q := range queries {
		if len(q.Classes) == 0 || s.known.rulesOut(q.Filter) {
			continue
		}
		statements = append(statements, s.dialect.selectPage(&results[i].Rows, q))
		if q.Count {
			s.QueueTotals()
			statements = append(statements, s.dialect.selectTotal(&results[i].Total, q.Filter))
		}
	}
	if len(statements) > 0 {
		s.Read(statements...)
	}
	return results
}

func selectCounts(into Counts, projectID string, facet Facet) stmt.Statement {
	return stmt.Map(into, "SELECT class, total FROM counts WHERE project_id = $1 AND facet = $2", projectID, string(facet))
}

// selectPage reads one range of the facets table for each class, and then only the records that
// make the page. Those come from subqueries, since for a join a planner might read them all.
func (d Dialect) selectPage(into *[]Row, q Query) stmt.Statement {
	var p stmt.Params
	var ranges []string
	condition, _ := d.where(q.Filter, &p)
	for place, class := range q.Classes[max(0, slices.Index(q.Classes, q.After.Class)):] {
		inClass := "f.class = " + p.Add(string(class))
		if class == q.After.Class {
			inClass += " AND (f.key, f.id) < (" + p.Add(q.After.Key) + ", " + p.Add(q.After.ID) + ")"
		}
		ranges = append(ranges, fmt.Sprintf(`SELECT * FROM (
			SELECT %d AS place, project_id, key, id FROM facets f WHERE %s AND %s ORDER BY key DESC, id DESC %s
		) f`, place, inClass, condition, upTo(q.Limit)))
	}
	const order = " ORDER BY place, key DESC, id DESC"
	return stmt.All(into, rowFields, `
		SELECT (SELECT summary FROM records WHERE id = page.id), project_id, (SELECT facets FROM records WHERE id = page.id)
		FROM (SELECT * FROM (`+strings.Join(ranges, " UNION ALL ")+") ranges"+order+upTo(q.Limit)+") page"+order, p...)
}

// selectTotal counts a filter's matches in the cheapest way that is exact.
func (d Dialect) selectTotal(into *int, f Filter) stmt.Statement {
	p := stmt.Params{stmt.Texts(f.Classes)}
	condition, readsRecords := d.where(f, &p)
	condition += " AND f.class" + d.in("$1")
	switch {
	case !f.Timed() && !readsRecords:
		return stmt.Value(into, "SELECT CAST(coalesce(sum(total), 0) AS bigint) FROM counts f WHERE "+condition, p...)
	case !f.Timed() && d.Intersect != nil:
		return d.Intersect(into, f)
	default:
		return stmt.Value(into, "SELECT count(*) FROM facets f WHERE "+condition, p...)
	}
}

// Names lists what follows a prefix, such as [Labels], in a project's facets, the most used first.
func (t Tx) Names(projectID string, prefix Facet) []string {
	t.session.QueueTotals()
	return stmt.Fetch(t.session, stmt.Plain[string], `SELECT substr(facet, length($2) + 1) FROM counts
		WHERE project_id = $1 AND facet > $2 AND facet < rtrim($2) || '!' GROUP BY facet ORDER BY sum(total) DESC, facet`,
		projectID, string(prefix))
}

// Surroundings is what is shown beside a record.
type Surroundings struct {
	// Linked holds the records that it names.
	Linked []Row
	// Linking holds the first of those that name it, in the order of [Classes].
	Linking []Row
	// Children counts the missions whose parent it is.
	Children Counts
	// History holds its newest events.
	History []ledger.Event
}

// Surroundings reads what is shown beside a record, with at most this many linking records and events.
func (t Tx) Surroundings(r *ledger.Record, linking, history int) Surroundings {
	s, around := t.session, Surroundings{Children: Counts{}}
	filter := Filter{ProjectID: r.ProjectID, Classes: Classes(), Order: All, Facets: []Facet{LinksTo(r.ID)}}
	s.QueueTotals()
	s.Read(
		s.dialect.selectRows(&around.Linked, r.Links()),
		s.dialect.selectPage(&around.Linking, Query{Filter: filter, Limit: linking}),
		selectCounts(around.Children, r.ProjectID, Parent(r.ID)),
		selectHistory(&around.History, r.ID, history))
	return around
}
