package postgres

import (
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/ledger/store/stmt"
	"assync/internal/query/search"
	"assync/internal/shared/fault"
)

// scope is a prefix that stands for one project and one kind of record. Each lexeme
// starts with it, so that the index of terms alone narrows a search to those records.
type scope string

func scopeOf(projectID string, kind ledger.Kind) scope {
	sum := sha256.Sum256([]byte(projectID + " " + string(kind)))
	return scope(base64.RawURLEncoding.EncodeToString(sum[:])[:6])
}

// lexeme is a term as a tsvector or a tsquery spells it. A term never holds a quotation mark.
func (s scope) lexeme(term string) string { return "'" + string(s) + term + "'" }

// expression is the tsquery for the records that hold all the words.
func (s scope) expression(words []search.Word) string {
	parts := make([]string, len(words))
	for i, w := range words {
		if parts[i] = s.lexeme(w.Term); w.Prefix != "" {
			parts[i] = "(" + parts[i] + " | " + s.lexeme(w.Prefix) + ":*)"
		}
	}
	return strings.Join(parts, " & ")
}

// maxLexemeBytes is PostgreSQL's limit on one tsvector, less some room. It is
// reached at about 60,000 different words in one record.
const maxLexemeBytes = 1_000_000

// tsvector is a cell of that type.
type tsvector string

// Index refuses an entry with too many words, since a search would miss the rest without a word of warning.
func (t *tx) Index(e store.Entry) error {
	title, other := e.Terms(t.stems)
	scope, lexemes := scopeOf(e.ProjectID, e.Kind), slices.Compact(slices.Sorted(slices.Values(slices.Concat(title, other))))
	for i, term := range lexemes {
		lexemes[i] = scope.lexeme(term)
	}
	vector := tsvector(strings.Join(lexemes, " "))
	if len(vector) > maxLexemeBytes {
		return fault.New(ledger.Invalid, "%s would hold more different words than PostgreSQL can index, which is about 60,000", e.ID).
			WithHint("Nothing was saved. Keep long text in a file of the repository, or go on in a new record.")
	}
	t.Add(`INSERT INTO search (id, project_id, class, facets, terms, title, other) %s
		ON CONFLICT (id) DO UPDATE SET (class, facets, terms, title, other) =
			(excluded.class, excluded.facets, excluded.terms, excluded.title, excluded.other)`,
		e.ID, e.ProjectID, e.Class, stmt.JSONB(stmt.Encode(e.Facets)), vector, bracketed(title), bracketed(other))
	t.projects = nil // The entry may be its project's last change.
	return nil
}

// bracketed writes terms so that replace() can count a whole one, "<term>", or
// those with some start, "<ter".
func bracketed(terms []string) string { return "<" + strings.Join(terms, "><") + ">" }

// matches returns the FROM and WHERE clauses for the matches of a tsquery that pass a filter.
func matches(f store.Filter, tsquery string, p *stmt.Params) string {
	if f.Order == store.Ready {
		f.Facets = append(slices.Clip(f.Facets), store.Ready)
	}
	return " FROM search r WHERE r.terms @@ " + tsquery + "::tsquery AND r.project_id = " + p.Add(f.ProjectID) +
		" AND r.class = ANY (" + p.Add(stmt.Texts(f.Classes)) + ")" + dialect().Checks(f, p)
}

func (t *tx) Matches(f store.Filter, words []search.Word) []string {
	p := stmt.Params{scopeOf(f.ProjectID, f.Classes[0].Kind()).expression(words)}
	from := matches(f, "$1", &p)
	return stmt.Fetch(t, stmt.Plain[string], "SELECT r.id"+from, p...)
}

func (t *tx) Search(q store.SearchQuery) (result store.Result) {
	scope := scopeOf(q.ProjectID, q.Classes[0].Kind())
	statements := []stmt.Statement{selectRanked(&result.Rows, q, scope)}
	if !q.Any {
		p := stmt.Params{scope.expression(q.Words)}
		from := matches(q.Filter, "$1", &p)
		statements = append(statements, stmt.Value(&result.Total, "SELECT count(*)"+from, p...))
	}
	t.QueueTotals()
	t.Read(statements...)
	return result
}

// selectRanked orders a batch by BM25, as the SQLite store does: with k1 = 1.2 and
// b = 0.75, and the title scored apart, with a weight of 30 and a double share.
//
// The planner may expect one row in the batch. So the mean size is a subquery, which runs
// once, and no join, which could work it out anew for each row. The newest matches are
// picked by their ctid, since a sort of their texts would spill to disk.
func selectRanked(into *[]store.Row, q store.SearchQuery, scope scope) stmt.Statement {
	var tsqueries, needles, phrases []string
	groups, skip := q.Batch()
	for _, words := range groups {
		tsqueries = append(tsqueries, scope.expression(words))
	}
	for _, w := range q.Words {
		// A whole word counts twice, and so ranks above the longer ones that it starts.
		needles, phrases = append(needles, "<"+w.Term+">"), append(phrases, scope.lexeme(w.Term))
		if w.Prefix != "" {
			needles, phrases = append(needles, "<"+w.Prefix), append(phrases, scope.lexeme(w.Prefix)+":*")
		}
	}
	p := stmt.Params{
		tsqueries, store.RankedAtOnce, skip, needles, phrases, q.ProjectID, string(store.All), q.Limit, q.Offset - skip, search.Common,
	}
	from := matches(q.Filter, "word", &p)
	return stmt.All(into, store.MatchFields, `WITH batch AS MATERIALIZED (
			SELECT id, number, title, other, octet_length(title) + octet_length(other) AS size FROM search WHERE ctid = ANY (ARRAY(
				SELECT m.ctid FROM unnest($1::text[]) word, LATERAL (SELECT r.ctid`+from+` ORDER BY r.number DESC LIMIT $2 OFFSET $3) m
			))
		), phrases AS MATERIALIZED (
			SELECT needle, ln(1 + (greatest(everyone, holders) - holders + 0.5::float8) / (holders + 0.5::float8)) AS rarity
			FROM unnest($4::text[], $5::text[]) p (needle, phrase),
				LATERAL (SELECT count(*) AS holders FROM (SELECT FROM search WHERE terms @@ phrase::tsquery LIMIT $10) h) h,
				(SELECT sum(total)::bigint AS everyone FROM counts WHERE project_id = $6 AND facet = $7) e
		), page AS (
			SELECT id, number, (
				SELECT sum(rarity * (2 * in_title / (in_title + damping) + elsewhere / (elsewhere + damping))) FROM (
					SELECT rarity, 0.3::float8 + 0.9::float8 * size / (SELECT avg(size)::float8 FROM batch) AS damping,
						30 * (octet_length(title) - octet_length(replace(title, needle, ''))) / octet_length(needle) AS in_title,
						(octet_length(other) - octet_length(replace(other, needle, ''))) / octet_length(needle) AS elsewhere
					FROM phrases OFFSET 0
				) counted
			) AS score FROM batch ORDER BY score DESC, number DESC LIMIT $8 OFFSET $9
		) SELECT `+store.MatchColumns+` FROM page, LATERAL (
			SELECT * FROM records WHERE id = page.id LIMIT 1 -- For a join, the planner might read them all.
		) r ORDER BY page.score DESC, page.number DESC`, p...)
}

// Frequencies sends the spellings near every word, and the server picks the guesses among them.
func (t *tx) Frequencies(projectID string, kind ledger.Kind, words []search.Word) map[string]int {
	var terms, near []string
	for _, w := range words {
		terms, near = append(terms, w.Term), append(near, strings.Join(w.Misspellings(), " "))
	}
	const holders = "(SELECT count(*) FROM (SELECT FROM search WHERE terms @@ quote_literal($3 || term)::tsquery LIMIT $4) h)"
	counts := map[string]int{}
	t.Read(stmt.Map(counts, `WITH words AS MATERIALIZED (
			SELECT *, `+holders+` AS total FROM unnest($1::text[], $2::text[]) WITH ORDINALITY w (term, near, place)
		), guesses AS (
			SELECT g.term FROM words, unnest(string_to_array(near, ' ')) WITH ORDINALITY g (term, place)
			WHERE total = 0 ORDER BY words.place, g.place LIMIT $5
		) SELECT term, total FROM words UNION ALL SELECT term, `+holders+" FROM guesses",
		terms, near, string(scopeOf(projectID, kind)), search.Common, search.MaxGuesses))
	return counts
}
