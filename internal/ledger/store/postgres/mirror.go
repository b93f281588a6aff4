package postgres

import (
	"encoding/json"
	"slices"
	"time"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/ledger/store/sqlrow"
)

// An import, a sync or an export looks records up one by one, and each lookup is
// a round trip. Once those have cost as much as fetching the whole ledger would,
// the transaction fetches it and looks them up in memory. Nobody else can change
// what a transaction sees, so only its own writes have to be followed.
const (
	// bytesPerLookup is about what a link carries in the time of one round trip.
	bytesPerLookup = 100 << 10
	// fewLookups is more than any operation on one record usually makes.
	fewLookups = 16
	// maxMirrorBytes bounds the memory. Past it, each lookup goes to the server.
	maxMirrorBytes = 64 << 20
)

// mirror is a copy of the records and the events, as one transaction sees them.
type mirror struct {
	records map[string]storedRecord
	// byRef holds the ids of the records that have, or had, each ref key.
	byRef map[string][]string
	// events holds each record's, in the order of arrival.
	events map[string][]storedEvent
	logged map[string]bool
	totals store.Totals
	bytes  int
}

// storedEvent keeps an event's changes as JSON, so that no caller can alter them.
type storedEvent struct {
	ledger.Event
	changes string
}

// mirrorForLookup counts a lookup, and returns the mirror that can answer it, or nil.
// If a query fails here, t.failed keeps the error and the caller's own query returns it.
func (t *tx) mirrorForLookup() *mirror {
	t.lookups++
	if t.lookups == fewLookups {
		var size int
		_ = t.send(value(&size, "SELECT pg_table_size('assync.records') + pg_table_size('assync.events')"))
		if size <= maxMirrorBytes {
			t.mirrorAt = fewLookups + size/bytesPerLookup
		}
	}
	if t.lookups == t.mirrorAt {
		t.fetchMirror()
	}
	// The server ends the session of a writer that stays silent, so keep it alive.
	if t.mirror != nil && time.Since(t.lastSent) > abandonedAfter/4 {
		_ = t.send(command("SELECT"))
	}
	tooLarge := t.mirror != nil && t.mirror.bytes > maxMirrorBytes
	if t.failed != nil || tooLarge {
		t.mirror = nil
	}
	return t.mirror
}

func (t *tx) fetchMirror() {
	if t.flush() != nil {
		return
	}
	m := &mirror{records: map[string]storedRecord{}, byRef: map[string][]string{}, events: map[string][]storedEvent{}, logged: map[string]bool{}}
	t.mirror = m
	_ = t.sendWithin(lockWait, []statement{
		query(func(r *storedRecord) []any {
			return append(indexedFields(&r.indexed), &r.projectID, &r.refKey, &r.summary, &r.body)
		}, func(r storedRecord) error {
			m.put(r)
			return nil
		}, "SELECT id, class, facets, project_id, coalesce(ref_key, ''), summary, body FROM assync.records"),
		query(sqlrow.EventFields, func(e ledger.Event) error {
			m.append(e, encode(e.Changes))
			return nil
		}, selectEvents+"ORDER BY seq"),
	})
}

func (m *mirror) put(r storedRecord) {
	old := m.records[r.id]
	m.totals.Add(r.projectID, old.class, old.facets, -1)
	m.totals.Add(r.projectID, r.class, r.facets, +1)
	if r.refKey != "" && !slices.Contains(m.byRef[r.refKey], r.id) {
		m.byRef[r.refKey] = append(m.byRef[r.refKey], r.id)
	}
	m.records[r.id] = r
	m.bytes += len(r.summary) + len(r.body)
}

func (m *mirror) append(e ledger.Event, changes string) {
	if m.logged[e.ID] {
		return
	}
	e.At, e.Changes = e.At.UTC().Truncate(time.Millisecond), nil
	m.logged[e.ID], m.events[e.RecordID] = true, append(m.events[e.RecordID], storedEvent{e, changes})
	m.bytes += len(changes)
}

func (m *mirror) rewrite(e ledger.Event) {
	for i, stored := range m.events[e.RecordID] {
		if stored.ID == e.ID {
			m.events[e.RecordID][i].changes = encode(e.Changes)
		}
	}
}

func (m *mirror) find(id string) (record *ledger.Record, err error) {
	if r, found := m.records[id]; found {
		err = json.Unmarshal([]byte(r.body), &record)
	}
	return record, err
}

func (m *mirror) withRef(projectID string, kind ledger.Kind, refKey string) (records []ledger.Record, err error) {
	for _, id := range slices.Sorted(slices.Values(m.byRef[refKey])) {
		if r := m.records[id]; r.refKey == refKey && r.projectID == projectID && r.class.Kind() == kind {
			record, err := m.find(id)
			if err != nil {
				return nil, err
			}
			records = append(records, *record)
		}
	}
	return records, nil
}

func (m *mirror) rows(ids []string) (rows []store.Row, err error) {
	for _, id := range ids {
		if r, found := m.records[id]; found {
			row := store.Row{ProjectID: r.projectID, Facets: r.facets}
			if err := json.Unmarshal([]byte(r.summary), &row.Summary); err != nil {
				return nil, err
			}
			rows = append(rows, row)
		}
	}
	return rows, nil
}

func (m *mirror) history(recordID string, limit int) ([]ledger.Event, error) {
	events := []ledger.Event{}
	for _, e := range slices.Backward(m.events[recordID]) {
		if err := json.Unmarshal([]byte(e.changes), &e.Changes); err != nil {
			return nil, err
		}
		events = append(events, e.Event)
	}
	slices.SortStableFunc(events, func(a, b ledger.Event) int { return b.At.Compare(a.At) })
	if limit >= 0 {
		events = events[:min(len(events), limit)]
	}
	return events, nil
}

// rulesOut reports whether a filter asks for a facet that no record of its classes
// has. That is the usual answer when a write asks which records name another.
func (m *mirror) rulesOut(f store.Filter) bool {
	return slices.ContainsFunc(f.Facets, func(facet store.Facet) bool {
		return !slices.ContainsFunc(f.Classes, func(class store.Class) bool {
			return m.totals.Counts[store.Counter{ProjectID: f.ProjectID, Facet: store.Facet(storable(string(facet))), Class: class}] > 0
		})
	})
}
