package postgres

import (
	"encoding/json"
	"maps"
	"slices"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/ledger/store/sqlrow"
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
	// stored remembers how some records are indexed on the server. An entry with no
	// facets means that the server has no such record.
	stored map[string]indexed
	totals store.Totals
}

// maxPendingBytes keeps a batch small enough for a slow link to carry in time.
const maxPendingBytes = 256 << 10

func newPending() pending {
	return pending{records: map[string]record{}, stored: map[string]indexed{}}
}

// record is an entry as it was when it was put. Its caller may go on to change the original.
type record struct {
	storedRecord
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

func indexedFields(i *indexed) []any { return []any{&i.id, &i.class, sqlrow.JSON(&i.facets)} }

func (i indexed) has(facet store.Facet, class store.Class, key int64) bool {
	return i.class == class && i.facets.Has(facet) && i.facets[facet] == key
}

// remember saves a later Put the round trip of [tx.lookUpStored].
func (p *pending) remember(id string, old indexed) {
	if len(p.stored) >= pageSize {
		clear(p.stored)
	}
	p.stored[id] = old
}

func (p *pending) isAbsent(id string) bool {
	old, known := p.stored[id]
	return known && old.facets == nil
}

func encode(value any) string {
	data, _ := json.Marshal(value) // Records and events always encode.
	return string(data)
}

func (t *tx) Put(e store.Entry) error {
	terms, err := lexemes(e)
	if err != nil {
		return err
	}
	facets := store.Facets{}
	for facet, key := range e.Facets {
		facets[store.Facet(storable(string(facet)))] = key
	}
	row := storedRecord{indexed{e.ID, e.Class, facets}, e.ProjectID, ledger.RefKey(e.Ref), encode(e.Summary()), encode(e.Record)}
	_, waiting := t.pending.records[e.ID]
	if !waiting {
		t.pending.order = append(t.pending.order, e.ID)
	}
	if t.mirror != nil {
		if !waiting {
			t.pending.stored[e.ID] = t.mirror.records[e.ID].indexed
		}
		t.mirror.put(row)
	}
	t.pending.records[e.ID] = record{row, terms, bracketed(e.TitleTerms), bracketed(e.OtherTerms)}
	t.pending.totals.Touch(e.Record)
	return t.grow(len(row.body))
}

// grow sends what is pending once there is enough of it.
func (t *tx) grow(bytes int) error {
	t.pending.bytes += bytes
	if t.pending.bytes < maxPendingBytes {
		return nil
	}
	return t.read()
}

// flush queues the pending records and events.
func (t *tx) flush() error {
	p := &t.pending
	if err := t.lookUpStored(); err != nil {
		return err
	}
	var rows, searchRows, removed, added table
	for _, id := range p.order {
		r, old := p.records[id], p.stored[id]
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
		delete(p.stored, id)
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
	return nil
}

// lookUpStored learns how the pending records are indexed now, unless Find has told.
func (t *tx) lookUpStored() error {
	unknown := slices.DeleteFunc(slices.Clone(t.pending.order), func(id string) bool {
		_, known := t.pending.stored[id]
		return known
	})
	if len(unknown) == 0 {
		return nil
	}
	return t.send(query(indexedFields, func(old indexed) error {
		t.pending.stored[old.id] = old
		return nil
	}, "SELECT id, class, facets FROM assync.records WHERE id = ANY ($1)", unknown))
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
	if err := t.flush(); err != nil {
		return err
	}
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
