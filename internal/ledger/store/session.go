package store

import (
	"cmp"
	"slices"

	"assync/internal/ledger/store/stmt"
)

// Conn is a transaction as a database gives it.
type Conn interface {
	Database
	// Run runs statements in order. If none has rows to visit, it may return at
	// once, and leave a failure for a later call to report.
	Run(statements ...stmt.Statement) error
	// Index makes a search find an entry that is about to be stored.
	Index(e Entry) error
}

// Dialect holds the SQL that the databases spell differently. Each %s is the placeholder of a list.
type Dialect struct {
	// In follows a column that must be in the list.
	In string
	// List is a table of the list, whose column is named value.
	List string
	// HasFacet is the condition that the record r has a facet of the list.
	HasFacet string
	// Created is the time of creation as a record's body has it, or "".
	Created string
	// Among is the condition that a record is one of many. Its %s is a query of their ids.
	Among string
	// Touch moves the last change of the project $1 forward to $2.
	Touch string
	// Intersect, if it is set, counts the records that have several facets without reading them.
	Intersect func(total *int, f Filter) stmt.Statement
}

// Session holds a transaction's writes back, so that they travel with the next read
// or with the commit, and many rows share one statement.
type Session struct {
	conn     Conn
	dialect  Dialect
	isWriter bool
	// failed is the first failure, after which nothing more runs.
	failed error

	// queued are the statements that wait, and bytes is about their size.
	queued []stmt.Statement
	bytes  int
	// tables come after queued, and still take rows. added holds the ids of their records.
	tables []stmt.Statement
	added  map[string]bool
	// counts holds what to add to each counter, and changed the time of each project's
	// newest record. They wait until they are read or committed: PostgreSQL keeps each
	// version of a row until then, so an import that wrote them often would keep slowing down.
	counts  map[counter]int64
	changed map[string]int64

	known known
}

// counter names the number of a project's records of one class that have a facet.
type counter struct {
	projectID string
	facet     Facet
	class     Class
}

// NewSession returns the session of a transaction that has just begun.
func NewSession(conn Conn, dialect Dialect, isWriter bool) *Session {
	return &Session{
		conn: conn, dialect: dialect, isWriter: isWriter, known: newKnown(),
		added: map[string]bool{}, counts: map[counter]int64{}, changed: map[string]int64{},
	}
}

// Tx is the transaction as the operations see it.
func (s *Session) Tx() Tx { return Tx{s.conn, s} }

// Queue puts statements off.
func (s *Session) Queue(statements ...stmt.Statement) {
	s.seal()
	s.queued = append(s.queued, statements...)
}

// Add puts off one row of a statement that takes a [stmt.Statement.Table].
func (s *Session) Add(sql string, row ...any) {
	at := slices.IndexFunc(s.tables, func(table stmt.Statement) bool { return table.SQL == sql })
	if at < 0 {
		at, s.tables = len(s.tables), append(s.tables, stmt.Statement{SQL: sql})
	}
	s.tables[at].Table = append(s.tables[at].Table, row)
}

// seal ends the tables, so that later rows go into new statements.
func (s *Session) seal() {
	s.queued, s.tables = append(s.queued, s.tables...), nil
	clear(s.added)
}

// Take hands over the statements that wait.
func (s *Session) Take() (queued []stmt.Statement) {
	s.seal()
	queued, s.queued, s.bytes = s.queued, nil, 0
	return queued
}

// Read runs what waits and then these statements, in one round trip. A read of the
// counts, or of a project's last change, needs [Session.QueueTotals] first.
func (s *Session) Read(statements ...stmt.Statement) { s.run(append(s.Take(), statements...)) }

func (s *Session) run(statements []stmt.Statement) {
	if s.failed == nil && len(statements) > 0 {
		// A statement's visitor may run others, whose failure then comes first.
		err := s.conn.Run(statements...)
		s.failed = cmp.Or(s.failed, err)
	}
}

// grow sends what waits once there is enough of it. A slow link must carry each batch in time.
func (s *Session) grow(bytes int) {
	const maxBatch = 256 << 10
	if s.bytes += bytes; s.bytes >= maxBatch {
		s.Read()
	}
}

// QueueTotals brings the counts and each project's last change up to date.
func (s *Session) QueueTotals() {
	const counterBytes = 50
	s.seal()
	for id, at := range s.changed {
		s.queued = append(s.queued, stmt.Command(s.dialect.Touch, id, at))
	}
	for c, change := range s.counts {
		if change == 0 {
			continue
		}
		s.Add("INSERT INTO counts %s ON CONFLICT (project_id, facet, class) DO UPDATE SET total = counts.total + excluded.total",
			c.projectID, c.facet, c.class, change)
		if change < 0 {
			// A count of zero would keep the text of a label that was redacted.
			s.Add("DELETE FROM counts WHERE total = 0 AND (project_id, facet, class) IN (%s)", c.projectID, c.facet, c.class)
		}
		s.grow(counterBytes)
	}
	clear(s.changed)
	clear(s.counts)
}
