package store

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assync/internal/ledger"
	"assync/internal/ledger/store/stmt"
)

const (
	// maxKeptBytes is how much a transaction remembers of the batches before this one.
	maxKeptBytes = 8 << 20
	// maxKnownBytes bounds its memory within a batch, or if the caller names none.
	maxKnownBytes = 32 << 20
)

// known holds the answers that a transaction has had from the database. Nobody else
// can change what it sees, so only its own writes have to be followed. A key that
// is missing has not been asked about.
type known struct {
	// records has nil for an id that is free. It holds every record that waits to be written.
	records map[string]*storedRecord
	// refs holds the ids of the records that have, or had, a ref key.
	refs map[string][]string
	// linking holds the classes of the records that name, or named, another.
	linking map[Facet][]Class
	// histories are each handed out once, since the caller may change them.
	histories map[string][]ledger.Event
	logged    map[string]bool
	bytes     int
}

func newKnown() known {
	return known{records: map[string]*storedRecord{}, refs: map[string][]string{}, logged: map[string]bool{}}
}

// storedRecord is a row of the records table.
type storedRecord struct {
	id, projectID string
	class         Class
	facets        Facets
	summary, body string
}

func (r *storedRecord) ref() string { return gjson.Get(r.body, "ref").Str }

func (k *known) put(r storedRecord) {
	k.records[r.id] = &r
	k.bytes += len(r.summary) + len(r.body)
	note(k.refs, ledger.RefKey(r.ref()), r.id)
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
		if _, asked := answers[key]; !asked && key != "" {
			answers[key], fresh = *new(V), append(fresh, string(key))
		}
	}
	return fresh
}

// rulesOut reports whether a filter asks for the records that name another, and there are none.
func (k *known) rulesOut(f Filter) bool {
	return slices.ContainsFunc(f.Facets, func(facet Facet) bool {
		classes, asked := k.linking[facet]
		return asked && !slices.ContainsFunc(classes, func(class Class) bool { return slices.Contains(f.Classes, class) })
	})
}

// forgetBeyond empties the memory if it holds more than limit.
func (s *Session) forgetBeyond(limit int) {
	if s.known.bytes > limit {
		s.Read()
		s.known = newKnown()
	}
}

func (s *Session) selectStored(column string, keys []string) stmt.Statement {
	return stmt.Each(func(r *storedRecord) []any {
		return []any{&r.id, &r.projectID, &r.class, stmt.JSON(&r.facets), &r.summary, &r.body}
	}, func(r storedRecord) error {
		s.known.put(r)
		return nil
	}, "SELECT id, project_id, class, facets, summary, body FROM records WHERE "+column+s.dialect.in("$1"), keys)
}

// load makes sure that the records with these ids are known. No write that waits can matter to it.
func (s *Session) load(ids ...string) {
	s.forgetBeyond(maxKnownBytes)
	if ids = unasked(s.known.records, ids); len(ids) > 0 {
		s.run([]stmt.Statement{s.selectStored("id", ids)})
	}
}

// Lookups holds the arguments of calls to come.
type Lookups struct {
	// Records are ids for Find and Rows, and Refs are for FindRef.
	Records, Refs []string
	// Histories are ids for History, Linking for a list by [LinksTo], and Events for Log.
	Histories, Linking, Events []string
}

// Expect names what is about to be looked up, so that a server can be asked for
// it all at once. It changes no result.
func (t Tx) Expect(next Lookups) {
	s, k, d := t.session, &t.session.known, t.session.dialect
	s.forgetBeyond(maxKeptBytes)
	k.histories, k.linking, k.logged = map[string][]ledger.Event{}, map[Facet][]Class{}, map[string]bool{}
	var refKeys []string
	for _, ref := range next.Refs {
		refKeys = append(refKeys, ledger.RefKey(ref))
	}
	var links []Facet
	for _, id := range next.Linking {
		links = append(links, LinksTo(id))
	}
	noteEvent := func(e ledger.Event) error {
		k.histories[e.RecordID] = append(k.histories[e.RecordID], e)
		return nil
	}
	noteClasses := func(row [2]string) error {
		for class := range strings.SplitSeq(row[1], ",") {
			note(k.linking, Facet(row[0]), Class(class))
		}
		return nil
	}
	s.Read(
		s.selectStored("ref_key", unasked(k.refs, refKeys)),
		s.selectStored("id", unasked(k.records, next.Records)),
		stmt.Each(eventFields, noteEvent, selectEvents+"WHERE record_id"+d.in("$1")+newestFirst, unasked(k.histories, next.Histories)),
		stmt.Each(func(row *[2]string) []any { return []any{&row[0], &row[1]} }, noteClasses,
			`SELECT value, (SELECT coalesce(string_agg(class, ','), '') FROM facets WHERE project_id = p.id AND facet = value)
			FROM projects p, `+fmt.Sprintf(d.List, "$1"), unasked(k.linking, links)),
		stmt.Map(k.logged, "SELECT id, true FROM events WHERE id"+d.in("$1"), unasked(k.logged, next.Events)))
}
