package sqlite

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/ledger/store/stmt"
	"assync/internal/query/search"
)

// tag is the term that stands for a kind, a class or a facet of one project.
// With tags, FTS5 filters and counts matches without reading any record.
func tag[S ~string](projectID string, name S) string {
	sum := sha256.Sum256([]byte(projectID + " " + string(name)))
	return "_" + hex.EncodeToString(sum[:8])
}

func tagsOf(e store.Entry) string {
	tags := []string{tag(e.ProjectID, e.Kind), tag(e.ProjectID, e.Class)}
	for facet := range e.Facets {
		if facet != store.All && facet != store.Changed {
			tags = append(tags, tag(e.ProjectID, facet))
		}
	}
	return strings.Join(tags, " ")
}

// scope is the FTS5 query for a filter, apart from its times.
func scope(f store.Filter) string {
	query := anyTag(f.ProjectID, f.Classes...)
	if kind := f.Classes[0].Kind(); len(f.Classes) == len(kind.States()) {
		query = tag(f.ProjectID, kind)
	}
	for _, facet := range f.Facets {
		query += " AND " + tag(f.ProjectID, facet)
	}
	if len(f.OneOf) > 0 {
		query += " AND " + anyTag(f.ProjectID, f.OneOf...)
	}
	if f.Order == store.Ready {
		query += " AND " + tag(f.ProjectID, store.Ready)
	}
	return query
}

func anyTag[S ~string](projectID string, names ...S) string {
	tags := make([]string, len(names))
	for i, name := range names {
		tags[i] = tag(projectID, name)
	}
	return "(" + strings.Join(tags, " OR ") + ")"
}

// expression is the FTS5 query that finds some words or, if ranking is set, scores
// them. A term never holds a quotation mark.
func expression(words []search.Word, operator string, ranking bool) string {
	parts := make([]string, len(words))
	for i, w := range words {
		switch {
		case w.Prefix == "":
			parts[i] = `"` + w.Term + `"`
		case w.Prefix == w.Term && !ranking:
			parts[i] = `"` + w.Prefix + `"*`
		default:
			// A whole word counts twice, and so ranks above the longer ones that it starts.
			parts[i] = `("` + w.Term + `" OR "` + w.Prefix + `"*)`
		}
	}
	return "(" + strings.Join(parts, operator) + ")"
}

// intersect counts a filter's records by their tags.
func (t *tx) intersect(total *int, f store.Filter) stmt.Statement {
	t.writeTerms()
	return stmt.Value(total, "SELECT count(*) FROM search WHERE search MATCH $1", scope(f))
}

// matches returns the FROM and WHERE clauses for the records that pass a filter and hold all the words.
func matches(f store.Filter, words []search.Word) (sql string, p stmt.Params) {
	p = stmt.Params{expression(words, " AND ", false) + " AND " + scope(f)}
	if !f.Timed() {
		return " FROM search WHERE search MATCH $1", p
	}
	f.Facets, f.OneOf = nil, nil
	checks := dialect().Checks(f, &p)
	return " FROM search CROSS JOIN records r ON r.number = search.rowid WHERE search MATCH $1" + checks, p
}

func (t *tx) Matches(f store.Filter, words []search.Word) []string {
	t.catchUp()
	from, p := matches(f, words)
	return stmt.Fetch(t, stmt.Plain[string], "SELECT id FROM records WHERE number IN (SELECT search.rowid"+from+")", p...)
}

func (t *tx) Search(q store.SearchQuery) (result store.Result) {
	t.catchUp()
	groups, skip := q.Batch()
	var batch []int64
	for _, words := range groups {
		from, p := matches(q.Filter, words)
		newest := fmt.Sprintf(" ORDER BY search.rowid DESC LIMIT %d OFFSET %d", store.RankedAtOnce, skip)
		t.Read(stmt.All(&batch, stmt.Plain[int64], "SELECT search.rowid"+from+newest, p...))
	}
	operator := " OR "
	if !q.Any {
		operator, result.Total = " AND ", len(batch)
	}
	if skip > 0 || result.Total == store.RankedAtOnce {
		from, p := matches(q.Filter, q.Words)
		result.Total = stmt.FetchValue[int](t, "SELECT count(*)"+from, p...)
	}
	result.Rows = t.rank(expression(q.Words, operator, true), batch, q.Offset-skip, q.Limit)
	return result
}

// rank orders a batch by BM25. Its query holds no tag, since BM25 would count
// all the records that have one.
//
// The title is scored apart and counts double. In one score, a long text that
// repeats a word would earn as much as a title that holds it. The weight of 30
// gives a title's word nearly full marks, however long the rest of the record is.
func (t *tx) rank(query string, batch []int64, offset, limit int) []store.Row {
	if len(batch) == 0 {
		return nil
	}
	// The plus sign keeps SQLite from running the query once for each row of the batch.
	return stmt.Fetch(t, store.MatchFields, "SELECT "+store.MatchColumns+` FROM (
			SELECT rowid AS number, 2 * bm25(search, 30, 0, 0) + bm25(search, 0, 1, 0) AS score FROM search
			WHERE search MATCH $1 AND rowid BETWEEN $2 AND $3 AND +rowid IN (SELECT value FROM json_each($4))
			ORDER BY score, number DESC LIMIT $5 OFFSET $6
		) CROSS JOIN records r USING (number) ORDER BY score, number DESC`,
		query, slices.Min(batch), slices.Max(batch), stmt.Encode(batch), limit, offset)
}

func (t *tx) Frequencies(projectID string, kind ledger.Kind, words []search.Word) map[string]int {
	// Many projects have no handoffs or no decisions, yet each question asks about them.
	if !stmt.FetchValue[bool](t, "SELECT true FROM records WHERE project_id = $1 AND kind = $2 LIMIT 1", projectID, kind) {
		return nil
	}
	var terms []string
	for _, w := range words {
		terms = append(terms, w.Term)
	}
	const holders = `SELECT value, (
			SELECT count(*) FROM (SELECT 1 FROM search WHERE search MATCH '"' || value || '" AND ' || $2 LIMIT $3)
		) FROM json_each($1)`
	counts, scope := map[string]int{}, tag(projectID, kind)
	t.catchUp()
	t.Read(stmt.Map(counts, holders, terms, scope, search.Common))
	guesses := search.Guesses(words, counts)
	t.Read(stmt.Map(counts, holders+" WHERE value IN (SELECT term FROM spellings)", guesses, scope, search.Common))
	return counts
}
