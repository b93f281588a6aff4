package postgres

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"assync/internal/ledger/store"
)

// pending holds what a transaction has yet to write. Records and events go out
// together, before the next read. Totals wait until they are read or committed:
// PostgreSQL keeps each version of a row until the transaction ends, so an import
// that updated a count for every record would slow down with each one.
type pending struct {
	// records holds the latest version of each record, and order holds their ids in
	// the order of their first Put.
	records map[string]record
	order   []string
	events  table
	bytes   int
	totals  store.Totals
}

// maxPendingBytes keeps a batch small enough for a slow link to carry in time.
const maxPendingBytes = 256 << 10

// record is an entry as it was when it was put. Its caller may go on to change the original.
type record struct {
	storedRecord
	// old is how it is indexed on the server.
	old indexed
	// terms, title and other are the columns of its row in the search table.
	terms, title, other string
}

// storedRecord is a row of the records table.
type storedRecord struct {
	indexed
	projectID, refKey, summary, body string
}

// indexed is what a record has put into the facets and the counts.
type indexed struct {
	id     string
	class  store.Class
	facets store.Facets
}

func (i indexed) has(facet store.Facet, class store.Class, key int64) bool {
	return i.class == class && i.facets.Has(facet) && i.facets[facet] == key
}

func encode(value any) string {
	data, _ := json.Marshal(value) // Records and events always encode.
	return string(data)
}

func (t *tx) Put(e store.Entry) error {
	title, other := e.Terms(nil)
	terms, err := lexemes(e, slices.Concat(title, other))
	if err = cmp.Or(err, t.load([]string{e.ID}, nil)); err != nil {
		return err
	}
	facets := store.Facets{}
	for facet, key := range e.Facets {
		facets[store.Facet(storable(string(facet)))] = key
	}
	row := storedRecord{indexed{e.ID, e.Class, facets}, e.ProjectID, refKey(e.Ref), encode(e.Summary()), encode(e.Record)}
	next, waiting := t.pending.records[e.ID]
	if !waiting {
		t.pending.order = append(t.pending.order, e.ID)
		next.old = cmp.Or(t.known.records[e.ID], &storedRecord{}).indexed
	}
	t.pending.records[e.ID] = record{row, next.old, terms, bracketed(title), bracketed(other)}
	t.known.put(row)
	t.pending.totals.Touch(e.Record)
	return t.grow(len(row.body))
}

// grow sends what is pending once there is enough of it.
func (t *tx) grow(bytes int) error {
	t.pending.bytes += bytes
	if t.pending.bytes < maxPendingBytes {
		return nil
	}
	return t.sendAhead()
}

// flush queues the pending records and events.
func (t *tx) flush() {
	p := &t.pending
	var rows, searchRows, removed, added table
	for _, id := range p.order {
		r, old := p.records[id], p.records[id].old
		facets := encode(r.facets)
		rows.add(id, r.projectID, r.class.Kind(), r.class, r.refKey, facets, r.summary, r.body)
		searchRows.add(id, r.projectID, r.class, facets, r.terms, r.title, r.other)
		p.totals.Add(r.projectID, old.class, old.facets, -1)
		p.totals.Add(r.projectID, r.class, r.facets, +1)
		for facet, key := range old.facets {
			if !r.has(facet, old.class, key) {
				removed.add(r.projectID, facet, old.class, key, id)
			}
		}
		for facet, key := range r.facets {
			if !old.has(facet, r.class, key) {
				added.add(r.projectID, facet, r.class, key, id)
			}
		}
	}
	t.queueTable(rows, `INSERT INTO assync.records SELECT id, project_id, kind, class, nullif(ref_key, ''), facets, summary, body
		FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::text[], $6::jsonb[], $7::text[], $8::text[])
			AS r (id, project_id, kind, class, ref_key, facets, summary, body)
		ON CONFLICT (id) DO UPDATE SET (class, ref_key, facets, summary, body) =
			(excluded.class, excluded.ref_key, excluded.facets, excluded.summary, excluded.body)`)
	t.queueTable(searchRows, `INSERT INTO assync.search (id, project_id, class, facets, terms, title, other)
		SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::jsonb[], $5::tsvector[], $6::text[], $7::text[])
		ON CONFLICT (id) DO UPDATE SET (class, facets, terms, title, other) =
			(excluded.class, excluded.facets, excluded.terms, excluded.title, excluded.other)`)
	const facetRows = "SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::bigint[], $5::text[])"
	t.queueTable(removed, "DELETE FROM assync.facets WHERE (project_id, facet, class, key, id) IN ("+facetRows+")")
	t.queueTable(added, "INSERT INTO assync.facets "+facetRows)
	t.queueTable(p.events, insertEvents)
	clear(p.records)
	p.order, p.events, p.bytes = nil, nil, 0
}

// readTotals is read, for queries of the counts.
func (t *tx) readTotals(queries ...statement) error {
	if err := t.flushTotals(); err != nil {
		return err
	}
	return t.send(queries...)
}

// flushTotals queues all that is pending.
func (t *tx) flushTotals() error {
	t.flush()
	totals := t.pending.totals
	t.pending.totals = store.Totals{}
	for id, at := range totals.Changed {
		t.projects = nil
		t.queue(command("UPDATE assync.projects SET changed_at = $2 WHERE id = $1 AND changed_at < $2", id, at))
	}
	maps.DeleteFunc(totals.Counts, func(_ store.Counter, change int) bool { return change == 0 })
	// An import can change more counts than one batch should carry.
	const maxCounters = 5000
	for counters := range slices.Chunk(slices.Collect(maps.Keys(totals.Counts)), maxCounters) {
		var changed, lowered table
		for _, c := range counters {
			changed.add(c.ProjectID, c.Facet, c.Class, totals.Counts[c])
			if totals.Counts[c] < 0 {
				lowered.add(c.ProjectID, c.Facet, c.Class)
			}
		}
		t.queueTable(changed, `INSERT INTO assync.counts SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::bigint[])
			ON CONFLICT (project_id, facet, class) DO UPDATE SET total = counts.total + excluded.total`)
		// A count of zero would keep the text of a label that was redacted.
		t.queueTable(lowered, `DELETE FROM assync.counts
			WHERE total = 0 AND (project_id, facet, class) IN (SELECT * FROM unnest($1::text[], $2::text[], $3::text[]))`)
		if len(totals.Counts) > maxCounters {
			if err := t.send(); err != nil {
				return err
			}
		}
	}
	return nil
}
