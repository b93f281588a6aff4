package postgres

import (
	"slices"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/ledger/store/sqlrow"
)

// maxKnownBytes is how much a transaction remembers of the batches before this one.
const maxKnownBytes = 16 << 20

// known holds the answers that a transaction has had from the server. Nobody else
// can change what it sees, so only its own writes have to be followed. A key that
// is missing has not been asked about.
type known struct {
	// records has nil for an id that is free. It holds every pending record.
	records map[string]*storedRecord
	// refs holds the ids of the records that have, or had, a ref key.
	refs map[string][]string
	// linking holds the classes of the records that name, or named, another.
	linking map[store.Facet][]store.Class
	// histories are each handed out once, since the caller may change them.
	histories map[string][]ledger.Event
	logged    map[string]bool
	bytes     int
}

func newKnown() known {
	return known{map[string]*storedRecord{}, map[string][]string{}, map[store.Facet][]store.Class{}, map[string][]ledger.Event{}, map[string]bool{}, 0}
}

func (k *known) put(r storedRecord) {
	k.records[r.id] = &r
	k.bytes += len(r.summary) + len(r.body)
	note(k.refs, r.refKey, r.id)
	for facet := range r.facets {
		note(k.linking, facet, r.class)
	}
}

// note adds a value to an answer, if there is one to keep up to date.
func note[K, V comparable](answers map[K][]V, key K, value V) {
	if values, asked := answers[key]; asked && !slices.Contains(values, value) {
		answers[key] = append(values, value)
	}
}

// unasked returns the keys that have no answer yet, and gives each the empty one.
func unasked[K ~string, V any](answers map[K]V, keys []K) (fresh []string) {
	for _, key := range keys {
		if _, asked := answers[key]; !asked {
			answers[key], fresh = *new(V), append(fresh, string(key))
		}
	}
	return fresh
}

// load makes sure that the records with these ids and ref keys are known. Any
// statements that it is given go in the same round trip.
func (t *tx) load(ids, refKeys []string, statements ...statement) error {
	where := func(condition string, keys []string) {
		statements = append(statements, query(func(r *storedRecord) []any {
			return []any{&r.id, &r.class, sqlrow.JSON(&r.facets), &r.projectID, &r.refKey, &r.summary, &r.body}
		}, func(r storedRecord) error {
			t.known.put(r)
			return nil
		}, "SELECT id, class, facets, project_id, coalesce(ref_key, ''), summary, body FROM assync.records WHERE "+condition, keys))
	}
	if refKeys = unasked(t.known.refs, refKeys); len(refKeys) > 0 {
		t.flush() // A pending record may have taken or left one of them.
		where("ref_key = ANY ($1)", refKeys)
	}
	if ids = unasked(t.known.records, ids); len(ids) > 0 {
		where("id = ANY ($1)", ids)
	}
	if len(statements) == 0 {
		return t.failed
	}
	return t.send(statements...)
}

func refKey(ref string) string { return storable(ledger.RefKey(ref)) }

func (t *tx) Expect(l store.Lookups) error {
	t.flush()
	k := &t.known
	if k.bytes > maxKnownBytes {
		*k = newKnown()
	}
	var refKeys []string
	for _, ref := range l.Refs {
		if key := refKey(ref); key != "" {
			refKeys = append(refKeys, key)
		}
	}
	var links []store.Facet
	for _, id := range l.Linking {
		links = append(links, store.LinksTo(id))
	}
	clear(k.histories)
	clear(k.linking)
	clear(k.logged)
	return t.load(l.Records, refKeys,
		query(sqlrow.EventFields, func(e ledger.Event) error {
			k.histories[e.RecordID] = append(k.histories[e.RecordID], e)
			return nil
		}, selectEvents+"WHERE record_id = ANY ($1) ORDER BY at DESC, seq DESC", unasked(k.histories, l.Histories)),
		query(func(c *store.Counter) []any { return []any{&c.Facet, &c.Class} }, func(c store.Counter) error {
			note(k.linking, c.Facet, c.Class)
			return nil
		}, `SELECT name, class FROM assync.projects p, unnest($1::text[]) name,
			LATERAL (SELECT DISTINCT class FROM assync.facets WHERE project_id = p.id AND facet = name) f`, unasked(k.linking, links)),
		query(sqlrow.Plain[string], func(id string) error {
			k.logged[id] = true
			return nil
		}, "SELECT id FROM assync.events WHERE id = ANY ($1)", unasked(k.logged, l.Events)))
}

// rulesOut reports whether a filter asks for the records that name another, and there are none.
func (k *known) rulesOut(f store.Filter) bool {
	return slices.ContainsFunc(f.Facets, func(facet store.Facet) bool {
		classes, asked := k.linking[facet]
		return asked && !slices.ContainsFunc(classes, func(class store.Class) bool { return slices.Contains(f.Classes, class) })
	})
}
