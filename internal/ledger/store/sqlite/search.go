package sqlite

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/ledger/store/sqlrow"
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

// matches returns the FROM and WHERE clauses for the matches of an FTS5 query
// that pass a filter.
func matches(f store.Filter, query string) (sql string, args []any) {
	args = []any{query + " AND " + scope(f)}
	if !f.Timed() {
		return " FROM search WHERE search MATCH ?", args
	}
	f.Facets, f.OneOf = nil, nil
	checks, checkArgs := conditions(f)
	return " FROM search CROSS JOIN records r ON r.number = search.rowid WHERE search MATCH ?" + checks, append(args, checkArgs...)
}

// batch lists the rows of the newest matches, after the first skip.
func (t *tx) batch(f store.Filter, query string, skip int) ([]int64, error) {
	from, args := matches(f, query)
	return all(t, sqlrow.Plain[int64], "SELECT search.rowid"+from+" ORDER BY search.rowid DESC LIMIT ? OFFSET ?", append(args, store.RankedAtOnce, skip)...)
}

func (t *tx) Search(q store.SearchQuery) (result store.Result, err error) {
	if err := t.index(); err != nil {
		return result, err
	}
	if q.Any {
		result.Rows, err = t.searchAny(q)
		return result, err
	}
	query, skip := expression(q.Words, " AND ", false), q.Offset-q.Offset%store.RankedAtOnce
	batch, err := t.batch(q.Filter, query, skip)
	if err != nil {
		return result, err
	}
	if result.Total = len(batch); skip > 0 || len(batch) == store.RankedAtOnce {
		from, args := matches(q.Filter, query)
		if result.Total, err = value[int](t, "SELECT count(*)"+from, args...); err != nil {
			return result, err
		}
	}
	result.Rows, err = t.rank(expression(q.Words, " AND ", true), batch, q.Offset-skip, q.Limit)
	return result, err
}

// searchAny ranks the newest matches of each word together.
func (t *tx) searchAny(q store.SearchQuery) ([]store.Row, error) {
	var batch []int64
	for i := range q.Words {
		more, err := t.batch(q.Filter, expression(q.Words[i:i+1], "", false), 0)
		if err != nil {
			return nil, err
		}
		batch = append(batch, more...)
	}
	return t.rank(expression(q.Words, " OR ", true), batch, q.Offset, q.Limit)
}

// rank orders a batch by BM25. Its query holds no tag, since BM25 would count
// all the records that have one.
//
// The title is scored apart and counts double. In one score, a long text that
// repeats a word would earn as much as a title that holds it. The weight of 30
// gives a title's word nearly full marks, however long the rest of the record is.
func (t *tx) rank(query string, batch []int64, offset, limit int) ([]store.Row, error) {
	if len(batch) == 0 {
		return nil, nil
	}
	// The plus sign keeps SQLite from running the query once for each row of the batch.
	return all(t, sqlrow.MatchFields,
		"SELECT "+sqlrow.RowColumns+`, r.body FROM (
			SELECT rowid AS number, 2 * bm25(search, 30, 0, 0) + bm25(search, 0, 1, 0) AS score FROM search
			WHERE search MATCH ? AND rowid BETWEEN ? AND ? AND +rowid IN (SELECT value FROM json_each(?))
			ORDER BY score, number DESC LIMIT ? OFFSET ?
		) CROSS JOIN records r USING (number) ORDER BY score, number DESC`,
		query, slices.Min(batch), slices.Max(batch), sqlrow.JSON(batch), limit, offset)
}

func (t *tx) Frequencies(projectID string, kind ledger.Kind, words []search.Word) (map[string]int, error) {
	sizes, err := t.counts(projectID, store.All)
	if err != nil {
		return nil, err
	}
	counts := map[string]int{}
	// Many projects have no handoffs or no decisions, yet each question asks about them.
	if !slices.ContainsFunc(store.ClassesOf(kind, kind.States()...), func(class store.Class) bool { return sizes[class] > 0 }) {
		return counts, nil
	}
	if err := t.index(); err != nil {
		return nil, err
	}
	var terms []string
	for _, w := range words {
		terms = append(terms, w.Term)
	}
	if err := t.countHolders(counts, tag(projectID, kind), terms); err != nil {
		return nil, err
	}
	guesses, err := all(t, sqlrow.Plain[string],
		"SELECT term FROM spellings WHERE term IN (SELECT value FROM json_each(?))", sqlrow.JSON(search.Guesses(words, counts)))
	if err != nil {
		return nil, err
	}
	return counts, t.countHolders(counts, tag(projectID, kind), guesses)
}

// countHolders notes, for each term, how many of the records with a tag hold it.
func (t *tx) countHolders(counts map[string]int, tag string, terms []string) error {
	if len(terms) == 0 {
		return nil
	}
	return each(t, sqlrow.TallyFields[string], sqlrow.Into(counts), `SELECT term.value, (
			SELECT count(*) FROM (SELECT 1 FROM search WHERE search MATCH '"' || term.value || '" AND ' || ? LIMIT ?)
		) FROM json_each(?) term`, tag, search.Common, sqlrow.JSON(terms))
}
