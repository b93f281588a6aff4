// Package store keeps a ledger in SQL tables, and derives from a record all that they
// index. It holds the SQL that both databases share. Each has a package below this
// one, for its connections, its projects and its search index.
package store

import (
	"context"
	"slices"
	"time"

	"assync/internal/ledger"
	"assync/internal/ledger/store/stmt"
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

// Tx is a transaction, valid until the function that was given it returns. Each read
// can be one round trip to a server, and a write may be put off until the next.
//
// Like a [bufio.Writer], it keeps its first failure. After that, reads find nothing and
// writes do nothing, and View or Update returns that failure in place of any other result.
// So only code that acts outside the ledger, as an export does, needs to ask for [Tx.Err].
type Tx struct {
	Database
	session *Session
}

// Err is the transaction's first failure so far, or nil.
func (t Tx) Err() error { return t.session.failed }

// Database is the part of a transaction for which each database has tables of its own.
//
// A project's id, name and repository are shared by all who use the ledger. Its
// folder, its HEAD and its settings are this machine's own.
type Database interface {
	// Projects lists all projects by id.
	Projects() []Project
	// PutProject adds or replaces a project.
	PutProject(p ledger.Project)
	// RemoveProject removes a project that has no records, and its settings.
	RemoveProject(id string)
	// MarkHead notes the commit at which a project's records last changed.
	MarkHead(projectID, head string)
	// Setting returns what SetSetting stored, or "".
	Setting(projectID, key string) string
	SetSetting(projectID, key, value string)

	// Search returns matches, the most relevant first. It ranks among the newest
	// [RankedAtOnce] matches, then among the next as many, and so on; a page ends
	// early where such a batch does.
	Search(q SearchQuery) Result
	// Matches lists the ids of all records that pass a filter and hold all the words, in any order.
	Matches(f Filter, words []search.Word) []string
	// Frequencies is a [search.Counter] over a project's records of one kind.
	Frequencies(projectID string, kind ledger.Kind, words []search.Word) map[string]int
}

// Project is a project, and when its records last changed.
type Project struct {
	ledger.Project
	ChangedAt   time.Time
	ChangedHead string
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

// Batch says which records a page is ranked among: for each group of words, the
// newest [RankedAtOnce] that hold them all, after the first skip.
func (q SearchQuery) Batch() (groups [][]search.Word, skip int) {
	if q.Any {
		return slices.Collect(slices.Chunk(q.Words, 1)), 0
	}
	return [][]search.Word{q.Words}, q.Offset - q.Offset%RankedAtOnce
}

// MatchColumns are those of the records r that a search reads.
const MatchColumns = rowColumns + ", r.body"

// MatchFields takes [MatchColumns].
func MatchFields(r *Row) []any { return append(rowFields(r), stmt.JSON(&r.Record)) }

// ErrReadOnly is a store's answer to a change under ASSYNC_READ_ONLY.
func ErrReadOnly() error {
	return fault.New(ledger.ReadOnly, "the ledger is open read-only, because ASSYNC_READ_ONLY is set").
		WithHint("A person can make the change with the assync command.")
}

// ErrTooNew is a store's answer to a ledger that a newer release has upgraded.
func ErrTooNew(name string, format, known int) error {
	return fault.New(ledger.TooNew, "%s has format %d, from a newer version; this one reads up to %d", name, format, known).
		WithHint("Upgrade assync. The ledger was not changed.")
}
