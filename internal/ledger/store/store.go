// Package store says what the operations need of a database, and derives from a
// record all that a database indexes. Each database has a package below this one,
// which holds its SQL and no rules.
package store

import (
	"context"
	"slices"
	"time"

	"assync/internal/ledger"
	"assync/internal/query"
	"assync/internal/query/search"
	"assync/internal/shared/fault"
)

// Store is a ledger. It connects on first use, so that a server can start before
// there is a ledger, and is safe for concurrent use.
type Store interface {
	// Create makes an empty ledger, unless there is one.
	Create(ctx context.Context) error
	// View runs fn once, on one snapshot of the ledger.
	View(ctx context.Context, fn func(Tx) error) error
	// Update runs fn as the only writer. All of its changes last, or none. Other
	// writers wait meanwhile, so fn must not wait for anything but the store.
	Update(ctx context.Context, fn func(Tx) error) error
	// Scrub removes what traces it can of text that was overwritten.
	Scrub(ctx context.Context) error
	Close() error
}

// Tx is a transaction, valid until the function that was given it returns. Each
// method can be one round trip to a server.
type Tx interface {
	ProjectTx
	RecordTx
	ListTx
	EventTx
	// Expect names what is about to be looked up, so that a server can be asked for
	// it all at once. It changes no result.
	Expect(next Lookups) error
}

// Lookups holds the arguments of calls to come.
type Lookups struct {
	// Records are ids for Find and Rows, and Refs are for FindRef.
	Records, Refs []string
	// Histories are ids for History, Linking for a list by [LinksTo], and Events for Log.
	Histories, Linking, Events []string
}

// ProjectTx reads and writes projects. A project's id, name and repository are
// shared by all who use the ledger. Its folder, its HEAD and its settings are this machine's own.
type ProjectTx interface {
	// Projects lists all projects by id.
	Projects() ([]Project, error)
	// Project returns the project with this id, or nil.
	Project(id string) (*ledger.Project, error)
	// PutProject adds or replaces a project.
	PutProject(p ledger.Project) error
	// RemoveProject removes a project that has no records, and its settings.
	RemoveProject(id string) error
	// Counts returns the totals of each of these projects.
	Counts(projectIDs ...string) ([]Counts, error)
	// MarkHead notes the commit at which a project's records last changed.
	MarkHead(projectID, head string) error
	// Setting returns what SetSetting stored, or "".
	Setting(projectID, key string) (string, error)
	SetSetting(projectID, key, value string) error
}

// RecordTx reads and writes whole records.
type RecordTx interface {
	// Find returns the record with this id, or nil.
	Find(id string) (*ledger.Record, error)
	// FindRef returns the record with this ref, or nil. Of refs that differ only
	// in letter case, it prefers the one that is spelled as given.
	FindRef(projectID string, kind ledger.Kind, ref string) (*ledger.Record, error)
	// Candidates returns the records, in any project, that have this [ledger.RefKey], and
	// for each prefix the first limit by id of those whose ids start so. An empty key matches nothing.
	Candidates(refKey string, idPrefixes []string, limit int) ([]ledger.Record, error)
	// Records returns those of the records that exist, in any order.
	Records(ids ...string) ([]ledger.Record, error)
	// Rows returns those of the records that exist, in any order.
	Rows(ids ...string) ([]Row, error)
	// EachRecord visits a project's records of one kind, by id. The visitor may read.
	EachRecord(projectID string, kind ledger.Kind, visit func(ledger.Record) error) error
	// Put adds or replaces a record. Only the write path of package ops calls it.
	Put(entry Entry) error
}

// ListTx finds records by their facets and their words.
type ListTx interface {
	// List answers each query.
	List(queries ...Query) ([]Result, error)
	// Overview is Counts and List in one round trip.
	Overview(projectIDs []string, queries []Query) ([]Counts, []Result, error)
	// Search returns matches, the most relevant first. It ranks among the newest
	// [RankedAtOnce] matches, then among the next as many, and so on; a page ends
	// early where such a batch does.
	Search(q SearchQuery) (Result, error)
	// Matches lists the ids of all records that pass a filter and hold all the words, in any order.
	Matches(f Filter, words []search.Word) ([]string, error)
	// Scan visits records in any order, for a query that no one range of facets answers.
	Scan(q ScanQuery, visit func(*query.Item)) error
	// Names lists what follows a prefix, such as [Labels], in a project's facets, the most used first.
	Names(projectID string, prefix Facet) ([]string, error)
	// Frequencies is a [search.Counter] over a project's records of one kind.
	Frequencies(projectID string, kind ledger.Kind, words []search.Word) (map[string]int, error)
	// Surroundings reads what is shown beside a record, with at most this many
	// linking records and events.
	Surroundings(r *ledger.Record, linking, history int) (Surroundings, error)
}

// EventTx reads and writes the audit log. Events are in the order of their times,
// and of their arrival where the times are equal. A negative limit means all.
type EventTx interface {
	// Log appends an event, and reports false if the log already had its id.
	Log(e ledger.Event) (bool, error)
	// Append is Log without the report, which saves a round trip for each event.
	Append(events ...ledger.Event) error
	// RewriteChanges replaces the values that an event holds. It is for redaction alone.
	RewriteChanges(e ledger.Event) error
	// History lists a record's events, newest first.
	History(recordID string, limit int) ([]ledger.Event, error)
	// Audit lists a project's events, newest first.
	Audit(q AuditQuery) ([]ledger.Event, error)
	// Actors lists all who have changed a project.
	Actors(projectID string) ([]string, error)
	// EventCount is the number of a project's events.
	EventCount(projectID string) (int, error)
	// EachEvent visits the whole log, in the order of arrival.
	EachEvent(visit func(ledger.Event) error) error
	// Redactions lists the events that blanked a field.
	Redactions() ([]ledger.Event, error)
	// Holders lists up to 20 records whose content or history contains text.
	Holders(text string) ([]string, error)
}

// Project is a project, and when its records last changed.
type Project struct {
	ledger.Project
	ChangedAt   time.Time
	ChangedHead string
}

// Counts holds the number of records in each class.
type Counts map[Class]int

// Total is the number of all records.
func (c Counts) Total() (total int) {
	for _, count := range c {
		total += count
	}
	return total
}

// Of returns the counts of one kind by state, zeros included.
func (c Counts) Of(kind ledger.Kind) map[ledger.State]int {
	counts := map[ledger.State]int{}
	for _, state := range kind.States() {
		counts[state] = c[ClassOf(kind, state)]
	}
	return counts
}

// Position is a record's place in a list, which a cursor holds. The zero Position comes before them all.
type Position struct {
	Class Class  `json:"c"`
	Key   int64  `json:"k"`
	ID    string `json:"i"`
}

// Query asks for up to Limit records that come after a position.
type Query struct {
	Filter
	After Position
	Limit int
	// Count asks for the total too, which can cost as much as there are matches.
	Count bool
}

// RankedAtOnce bounds the work of ranking a common word.
const RankedAtOnce = 5000

// SearchQuery asks for up to Limit matches, after the first Offset. If any word
// is enough, no total is counted, and there is one batch: the newest matches of
// each word.
type SearchQuery struct {
	Filter
	search.Query
	Offset, Limit int
}

// ScanQuery asks for the records with these ids or, if IDs is nil, for at least those that pass the filter.
type ScanQuery struct {
	Filter
	IDs []string
	// Created asks for the times of creation too, which no facet holds.
	Created bool
}

// AuditQuery asks for up to Limit events of a project that lie between the filter's times.
type AuditQuery struct {
	Filter
	// Actors, unless it is nil, holds those of whom one must have made the change.
	Actors []string
	Limit  int
}

// Result is a page of records, and the number of all that match.
type Result struct {
	Rows  []Row
	Total int
}

// Row is a record as a list holds it.
type Row struct {
	Summary   ledger.Summary
	ProjectID string
	Facets    Facets
	// Record is set by a search alone, which needs the text for a snippet.
	Record *ledger.Record
}

// Position is the row's place in a list with this order.
func (r Row) Position(order Facet) Position {
	return Position{ClassOf(ledger.KindOf(r.Summary.ID), r.Summary.State), r.Facets[order], r.Summary.ID}
}

// Surroundings is what is shown beside a record.
type Surroundings struct {
	// Linked holds the records that it names.
	Linked []Row
	// Linking holds the first of those that name it, in the order of [Classes].
	Linking []Row
	// Children counts the missions whose parent it is.
	Children Counts
	// History holds its newest events.
	History []ledger.Event
}

// ErrReadOnly is a store's answer to a change under ASSYNC_READ_ONLY.
func ErrReadOnly() error {
	return fault.New(ledger.ReadOnly, "the ledger is open read-only, because ASSYNC_READ_ONLY is set").
		WithHint("A person can make the change with the assync command.")
}

// SpelledAs picks from records whose refs differ only in letter case: the one
// with exactly this ref, else the first, else nil.
func SpelledAs(ref string, records []ledger.Record) *ledger.Record {
	if len(records) == 0 {
		return nil
	}
	return &records[max(0, slices.IndexFunc(records, func(r ledger.Record) bool { return r.Ref == ref }))]
}
