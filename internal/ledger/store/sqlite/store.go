// Package sqlite keeps the ledger in one SQLite file.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"sync"
	"time"

	modernc "modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/shared/fault"
)

// Store is a ledger file. It is opened on first use, so that a server can start
// before there is a ledger, and is safe for concurrent use.
type Store struct {
	path       string
	readOnly   bool
	migrations []migration
	fill       func(context.Context, store.Store) error
	isScratch  bool

	mu sync.Mutex
	// Reads have a connection of their own, so that they never queue behind a
	// write that waits for another process. A ledger that is read-only, or in memory, has no other.
	reader, writer *sql.DB
	// file is the one that they were opened on.
	file fs.FileInfo
	// frozenAt is set if they cannot see later changes to that file. It is the
	// file's [Store.version] when they were opened.
	frozenAt string
}

// New returns the ledger at path. If readOnly is set, SQLite opens it so, and
// nothing creates, upgrades or changes it.
func New(path string, readOnly bool) *Store {
	return &Store{path: path, readOnly: readOnly, migrations: migrations()}
}

// InMemory returns a ledger that ends with the process. Its first use runs fill.
func InMemory(readOnly bool, fill func(context.Context, store.Store) error) *Store {
	s := New(memory, readOnly)
	s.fill = fill
	return s
}

// Scratch returns an empty ledger in memory for a few reads. Most do not search, so it
// indexes a record's words only when one does.
func Scratch() *Store {
	s := New(memory, false)
	s.isScratch = true
	return s
}

// Copy returns the ledger's file as a [Scratch] one.
func (s *Store) Copy(ctx context.Context) (copied *Store, err error) {
	if s.path == memory {
		return nil, errors.ErrUnsupported
	}
	copied = Scratch()
	copied.reader, err = copied.inMemory(ctx, uri(s.path, readOptions))
	return copied, err
}

// Close releases the file.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	// A log that an import left large would slow every later reader's start.
	if log, err := os.Stat(s.path + "-wal"); err == nil && log.Size() > largeLog && s.writer != nil {
		_ = emptyLog(s.writer) // If another process is in the way, the next writer does it.
	}
	return s.disconnect()
}

func (s *Store) disconnect() (err error) {
	for _, db := range []*sql.DB{s.reader, s.writer} {
		if db != nil {
			err = errors.Join(err, db.Close())
		}
	}
	return err
}

// access is what a transaction is for.
type access bool

const reading, writing access = false, true

// View runs fn on one snapshot of the ledger.
func (s *Store) View(ctx context.Context, fn func(store.Tx) error) error {
	return s.run(ctx, reading, fn)
}

// Update runs fn as the only writer. All of its changes reach the disk, or none.
// It has the lock before fn starts, so fn runs at most once.
func (s *Store) Update(ctx context.Context, fn func(store.Tx) error) error {
	return s.run(ctx, writing, fn)
}

func (s *Store) run(ctx context.Context, a access, fn func(store.Tx) error) error {
	return s.with(ctx, a, func(db *sql.DB) error {
		return s.transact(ctx, db, a, func(t *tx) error { return fn(t.Tx()) })
	})
}

// Scrub rebuilds the file and empties its log, so that neither holds a trace of
// text that was overwritten.
func (s *Store) Scrub(ctx context.Context) error {
	err := s.with(ctx, writing, func(db *sql.DB) error {
		// The index keeps replaced terms until it is merged, and VACUUM's temporary
		// copy is as large as the ledger.
		_, err := db.Exec(`INSERT INTO search (search) VALUES ('optimize');
			DELETE FROM spellings WHERE NOT EXISTS (SELECT 1 FROM search WHERE search MATCH '"' || term || '"');
			PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = MEMORY`)
		return err
	})
	if err != nil {
		return err
	}
	return s.with(ctx, writing, emptyLog)
}

var errLogInUse = errors.New("the log is in use")

func emptyLog(db *sql.DB) error {
	var busy, logged, moved int
	err := db.QueryRow("PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &logged, &moved)
	if err == nil && busy != 0 {
		return errLogInUse
	}
	return err
}

// with opens the database and runs use on it. It retries while another process
// holds a lock. SQLite's own wait is kept short, because it ignores ctx.
func (s *Store) with(ctx context.Context, a access, use func(*sql.DB) error) error {
	var previous *sql.DB
	for deadline := time.Now().Add(lockWait); ; time.Sleep(time.Millisecond) {
		db, err := s.open(ctx, a)
		if err == nil {
			err = use(db)
		}
		if isClosed(err) && db != previous {
			previous = db
			continue // Another call may have reopened the ledger while this one waited for the connection.
		}
		if resultCode(err) != sqlite3.SQLITE_BUSY && !errors.Is(err, errLogInUse) {
			return s.explain(err)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if time.Now().After(deadline) {
			return fault.New(ledger.Failed, "another process has kept %s locked for %v", s.path, lockWait).
				WithHint("Run the command again when that process has finished.")
		}
	}
}

// isClosed reports whether a pool was closed before it gave out a connection, so that
// nothing has run. Package sql does not export this error.
func isClosed(err error) bool { return err != nil && err.Error() == "sql: database is closed" }

// explain names the file and the next step for a failure of SQLite or the disk.
func (s *Store) explain(err error) error {
	const checkDisk = "Check that the ledger's folder is writable and that its disk has room, or set ASSYNC_HOME to another."
	_, ofFile := errors.AsType[*fs.PathError](err)
	// The caller's own fault may be about another file, such as stdout.
	_, explained := errors.AsType[*fault.Error](err)
	switch code := resultCode(err); {
	case ofFile && !explained:
		return fault.New(ledger.Failed, "%w", err).WithHint(checkDisk)
	case code == 0:
		return err
	case code == sqlite3.SQLITE_READONLY && s.readOnly:
		return store.ErrReadOnly()
	case code == sqlite3.SQLITE_NOTADB, code == sqlite3.SQLITE_CORRUPT:
		return fault.New(ledger.Failed, "%s is damaged, or is no ledger: %w", s.path, err).
			WithHint("Move it aside with its -wal file, then restore a backup with `assync import FILE`.")
	default:
		return fault.New(ledger.Failed, "%s: %w", s.path, err).WithHint(checkDisk)
	}
}

// resultCode is SQLite's primary result code, or 0 for any other error.
func resultCode(err error) int {
	if failure, ok := errors.AsType[*modernc.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}
