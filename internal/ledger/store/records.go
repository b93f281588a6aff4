package store

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"slices"

	"assync/internal/ledger"
	"assync/internal/ledger/store/stmt"
)

// Find returns the record with this id, or nil.
func (t Tx) Find(id string) *ledger.Record {
	t.session.load(id)
	return t.session.record(t.session.known.records[id])
}

func (s *Session) record(r *storedRecord) (record *ledger.Record) {
	if r != nil {
		s.failed = cmp.Or(s.failed, json.Unmarshal([]byte(r.body), &record))
	}
	return record
}

// FindRef returns the record with this ref, or nil. Of refs that differ only
// in letter case, it prefers the one that is spelled as given.
func (t Tx) FindRef(projectID string, kind ledger.Kind, ref string) *ledger.Record {
	s, key := t.session, ledger.RefKey(ref)
	s.forgetBeyond(maxKnownBytes)
	if keys := unasked(s.known.refs, []string{key}); len(keys) > 0 {
		s.Read(s.selectStored("ref_key", keys))
	}
	var found *storedRecord
	for _, id := range slices.Sorted(slices.Values(s.known.refs[key])) {
		r := s.known.records[id]
		fits := r.projectID == projectID && r.class.Kind() == kind && ledger.RefKey(r.ref()) == key
		if fits && (found == nil || r.ref() == ref && found.ref() != ref) {
			found = r
		}
	}
	return s.record(found)
}

// Candidates returns the records, in any project, that have this [ledger.RefKey], and
// for each prefix the first limit by id of those whose ids start so. An empty key matches nothing.
func (t Tx) Candidates(refKey string, idPrefixes []string, limit int) []ledger.Record {
	p, found := stmt.Params{refKey}, "SELECT id, body FROM records WHERE ref_key = $1"
	for _, prefix := range idPrefixes {
		// Every character of an id sorts before the tilde.
		found += fmt.Sprintf(" UNION SELECT * FROM (SELECT id, body FROM records WHERE id >= %s AND id < %s ORDER BY id LIMIT %d) r",
			p.Add(prefix), p.Add(prefix+"~"), limit)
	}
	return stmt.Fetch(t.session, stmt.Document[ledger.Record], "SELECT body FROM ("+found+") found ORDER BY id", p...)
}

// Records returns those of the records that exist, in any order.
func (t Tx) Records(ids ...string) []ledger.Record {
	if len(ids) == 0 {
		return nil // This saves a round trip.
	}
	return stmt.Fetch(t.session, stmt.Document[ledger.Record], "SELECT body FROM records WHERE id"+t.session.dialect.in("$1"), ids)
}

// Rows returns those of the records that exist, in any order.
func (t Tx) Rows(ids ...string) (rows []Row) {
	s := t.session
	if !s.isWriter { // It will not come back for the bodies, as a writer does.
		s.Read(s.dialect.selectRows(&rows, ids))
		return rows
	}
	s.load(ids...)
	for _, id := range ids {
		if r := s.known.records[id]; r != nil {
			row := Row{ProjectID: r.projectID, Facets: r.facets}
			s.failed = cmp.Or(s.failed, json.Unmarshal([]byte(r.summary), &row.Summary))
			rows = append(rows, row)
		}
	}
	return rows
}

func (d Dialect) selectRows(into *[]Row, ids []string) stmt.Statement {
	return stmt.All(into, rowFields, "SELECT "+rowColumns+" FROM records r WHERE id"+d.in("$1"), ids)
}

// RecordPages yields a project's records of one kind, by id. The loop may read.
func (t Tx) RecordPages(projectID string, kind ledger.Kind) iter.Seq[[]ledger.Record] {
	// An id starts with its kind, so the records of one kind are a range of ids.
	after := string(kind)
	return paged(t.session, func(page *[]ledger.Record) stmt.Statement {
		return stmt.All(page, func(r *ledger.Record) []any { return []any{stmt.JSON(r), &after} },
			"SELECT body, id FROM records WHERE project_id = $1 AND kind = $2 AND id > $3 AND id < $4 ORDER BY id",
			projectID, string(kind), after, string(kind)+"~")
	})
}

// paged yields the rows of a query, a page at a time. Each row must leave its key
// behind as it is scanned, so that the query of the next page starts after the last.
func paged[T any](s *Session, next func(page *[]T) stmt.Statement) iter.Seq[[]T] {
	const pageSize = 1000
	return func(yield func([]T) bool) {
		for more := true; more; {
			var page []T
			query := next(&page)
			// Until it has statistics of an import, PostgreSQL would sort all that is left for each page.
			query.SQL, query.Unsorted = query.SQL+upTo(pageSize), true
			s.Read(query)
			more = yield(page) && len(page) == pageSize
		}
	}
}

// Put adds or replaces a record. Only the write path of package ops calls it.
func (t Tx) Put(e Entry) error {
	s := t.session
	if s.added[e.ID] {
		s.seal() // One statement cannot write a row twice.
	}
	s.load(e.ID)
	if err := s.conn.Index(e); err != nil {
		return err
	}
	old := cmp.Or(s.known.records[e.ID], &storedRecord{})
	r := storedRecord{e.ID, e.ProjectID, e.Class, e.Facets, stmt.Encode(e.Summary()), stmt.Encode(e.Record)}
	var refKey any // It is NULL if there is no ref.
	if key := ledger.RefKey(e.Ref); key != "" {
		refKey = key
	}
	s.Add(`INSERT INTO records (id, project_id, kind, class, ref_key, facets, summary, body) %s
		ON CONFLICT (id) DO UPDATE SET (class, ref_key, facets, summary, body) =
			(excluded.class, excluded.ref_key, excluded.facets, excluded.summary, excluded.body)`,
		r.id, r.projectID, e.Kind, r.class, refKey, stmt.JSONB(stmt.Encode(r.facets)), r.summary, r.body)
	s.moveFacets(old, &r, -1, "DELETE FROM facets WHERE (project_id, facet, class, key, id) IN (%s)")
	s.moveFacets(&r, old, +1, "INSERT INTO facets %s")
	s.added[r.id], s.changed[r.projectID] = true, max(s.changed[r.projectID], e.UpdatedAt.UnixMilli())
	s.known.put(r)
	s.grow(len(r.body))
	return s.failed // This ends a long import early.
}

// moveFacets counts in or out those rows of the facets table that r has and its other version lacks.
func (s *Session) moveFacets(r, other *storedRecord, change int64, sql string) {
	for facet, key := range r.facets {
		if otherKey, has := other.facets[facet]; !has || otherKey != key || other.class != r.class {
			s.Add(sql, r.projectID, facet, r.class, key, r.id)
			s.counts[counter{r.projectID, facet, r.class}] += change
		}
	}
}
