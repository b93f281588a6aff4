package store

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"assync/internal/ledger"
	"assync/internal/ledger/store/stmt"
)

// Find returns the record with this id, or nil.
func (t Tx) Find(id string) (*ledger.Record, error) {
	if err := t.session.load(id); err != nil {
		return nil, err
	}
	return t.session.known.records[id].decode()
}

func (r *storedRecord) decode() (record *ledger.Record, err error) {
	if r != nil {
		err = json.Unmarshal([]byte(r.body), &record)
	}
	return record, err
}

// FindRef returns the record with this ref, or nil. Of refs that differ only
// in letter case, it prefers the one that is spelled as given.
func (t Tx) FindRef(projectID string, kind ledger.Kind, ref string) (*ledger.Record, error) {
	s, key := t.session, ledger.RefKey(ref)
	s.forgetBeyond(maxKnownBytes)
	if keys := unasked(s.known.refs, []string{key}); len(keys) > 0 {
		if err := s.Read(s.selectStored("ref_key", keys)); err != nil {
			return nil, err
		}
	}
	var found *storedRecord
	for _, id := range slices.Sorted(slices.Values(s.known.refs[key])) {
		r := s.known.records[id]
		fits := r.projectID == projectID && r.class.Kind() == kind && ledger.RefKey(r.ref()) == key
		if fits && (found == nil || r.ref() == ref && found.ref() != ref) {
			found = r
		}
	}
	return found.decode()
}

// Candidates returns the records, in any project, that have this [ledger.RefKey], and
// for each prefix the first limit by id of those whose ids start so. An empty key matches nothing.
func (t Tx) Candidates(refKey string, idPrefixes []string, limit int) ([]ledger.Record, error) {
	p, found := stmt.Params{refKey}, "SELECT id, body FROM records WHERE ref_key = $1"
	for _, prefix := range idPrefixes {
		// Every character of an id sorts before the tilde.
		found += fmt.Sprintf(" UNION SELECT * FROM (SELECT id, body FROM records WHERE id >= %s AND id < %s ORDER BY id LIMIT %d) r",
			p.Add(prefix), p.Add(prefix+"~"), limit)
	}
	return stmt.Fetch(t.session, stmt.Document[ledger.Record], "SELECT body FROM ("+found+") found ORDER BY id", p...)
}

// Records returns those of the records that exist, in any order.
func (t Tx) Records(ids ...string) ([]ledger.Record, error) {
	return stmt.Fetch(t.session, stmt.Document[ledger.Record], "SELECT body FROM records WHERE id"+t.session.dialect.in("$1"), ids)
}

// Rows returns those of the records that exist, in any order.
func (t Tx) Rows(ids ...string) (rows []Row, err error) {
	s := t.session
	if !s.isWriter { // It will not come back for the bodies, as a writer does.
		err = s.Read(s.dialect.selectRows(&rows, ids))
		return rows, err
	}
	err = s.load(ids...)
	for _, id := range ids {
		if r := s.known.records[id]; r != nil && err == nil {
			row := Row{ProjectID: r.projectID, Facets: r.facets}
			err = json.Unmarshal([]byte(r.summary), &row.Summary)
			rows = append(rows, row)
		}
	}
	return rows, err
}

func (d Dialect) selectRows(into *[]Row, ids []string) stmt.Statement {
	return stmt.All(into, rowFields, "SELECT "+rowColumns+" FROM records r WHERE id"+d.in("$1"), ids)
}

// EachRecord visits a project's records of one kind, by id. The visitor may read.
func (t Tx) EachRecord(projectID string, kind ledger.Kind, visit func(ledger.Record) error) error {
	// An id starts with its kind, so the records of one kind are a range of ids.
	after := string(kind)
	return eachPage(t.session, visit, func(page *[]ledger.Record) stmt.Statement {
		return stmt.All(page, func(r *ledger.Record) []any { return []any{stmt.JSON(r), &after} },
			"SELECT body, id FROM records WHERE project_id = $1 AND kind = $2 AND id > $3 AND id < $4 ORDER BY id",
			projectID, string(kind), after, string(kind)+"~")
	})
}

// eachPage visits the rows of a query, a page at a time. Each row must leave its key
// behind as it is scanned, so that the query of the next page starts after the last.
func eachPage[T any](s *Session, visit func(T) error, next func(page *[]T) stmt.Statement) error {
	const pageSize = 1000
	for {
		var page []T
		query := next(&page)
		// Until it has statistics of an import, PostgreSQL would sort all that is left for each page.
		query.SQL, query.Unsorted = query.SQL+upTo(pageSize), true
		if err := s.Read(query); err != nil {
			return err
		}
		for _, row := range page {
			if err := visit(row); err != nil {
				return err
			}
		}
		if len(page) < pageSize {
			return nil
		}
	}
}

// Put adds or replaces a record. Only the write path of package ops calls it.
func (t Tx) Put(e Entry) error {
	s := t.session
	if s.added[e.ID] {
		s.seal() // One statement cannot write a row twice.
	}
	if err := cmp.Or(s.load(e.ID), s.conn.Index(e)); err != nil {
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
	return s.grow(len(r.body))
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
