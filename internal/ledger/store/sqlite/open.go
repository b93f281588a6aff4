package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"
	sqlite3 "modernc.org/sqlite/lib"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/shared/fault"
)

const (
	lockWait    = time.Minute
	lockAttempt = 50 * time.Millisecond
	largeLog    = 8 << 20
	memory      = ":memory:"

	readOptions = "mode=ro"
	// A statement that writes several rows keeps a small journal, which is best in
	// memory. On macOS only fullfsync makes the drive itself store a write. The
	// cache may grow to 64 MiB, which only an import fills.
	writeOptions = "mode=rw&_txlock=immediate&_pragma=foreign_keys(1)&_pragma=synchronous(FULL)&_pragma=fullfsync(1)" +
		"&_pragma=temp_store(MEMORY)&_pragma=cache_size(-65536)"
)

func uri(path, options string) string {
	// The leading slash keeps a Windows drive letter from being read as a host.
	location := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	return fmt.Sprintf("%s?_pragma=busy_timeout(%d)&%s", &location, lockAttempt.Milliseconds(), options)
}

// connect returns a pool of one connection: a second would cost more to open
// than a query takes, and in memory it would be another database.
func connect(system, source string) (*sql.DB, error) {
	db, err := sql.Open("sqlite", source)
	if err == nil {
		db.SetMaxOpenConns(1)
		// Windows cannot move a file that is open, so an idle server lets go of it.
		if system == "windows" && source != memory {
			db.SetConnMaxIdleTime(time.Second)
		}
	}
	return db, err
}

// open connects on first use. A failure is not remembered.
func (s *Store) open(ctx context.Context, a access) (_ *sql.DB, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.path == memory {
		if s.reader == nil {
			s.reader, err = s.inMemory(ctx, "")
		}
		return s.reader, err
	}
	file, err := s.stat()
	if err != nil {
		return nil, err
	}
	// A server runs for long, and must not go on with a file that a restore has
	// replaced, or with a frozen view of one that has changed since.
	outdated := s.frozenAt != "" && s.frozenAt != s.version()
	if outdated || !os.SameFile(file, s.file) {
		_ = s.disconnect() // Every write to it was committed.
		s.reader, s.writer, s.file, s.frozenAt = nil, nil, file, ""
	}
	if file == nil {
		return nil, fault.New(ledger.Missing, "there is no ledger at %s", s.path).
			WithHint("%s If you keep a ledger elsewhere, set ASSYNC_HOME, also for the MCP server.", ledger.RegisterHint)
	}
	db, options := &s.reader, readOptions
	if a == writing && !s.readOnly {
		db, options = &s.writer, writeOptions
	}
	if *db == nil {
		*db, err = s.openFile(ctx, options)
	}
	return *db, err
}

// stat returns nil if there is no ledger.
func (s *Store) stat() (fs.FileInfo, error) {
	info, err := os.Stat(s.path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return nil, nil
	}
	return info, err
}

// version is a text that changes with each write to the file or its log.
func (s *Store) version() (version string) {
	for _, path := range []string{s.path, s.path + "-wal"} {
		// A reader may create an empty log, which is no change.
		if info, err := os.Stat(path); err == nil && info.Size() > 0 {
			version += fmt.Sprintln(info.Size(), info.ModTime().UnixNano())
		}
	}
	return version
}

func (s *Store) openFile(ctx context.Context, options string) (*sql.DB, error) {
	source := uri(s.path, options)
	db, err := s.connectIfCurrent(ctx, source)
	if code := resultCode(err); options == readOptions && (code == sqlite3.SQLITE_READONLY || code == sqlite3.SQLITE_CANTOPEN) {
		// On a read-only mount SQLite cannot make its lock files. With no log
		// beside it, the file is whole and needs none.
		if _, logErr := os.Stat(s.path + "-wal"); errors.Is(logErr, fs.ErrNotExist) {
			source += "&immutable=1"
			s.frozenAt = cmp.Or(s.frozenAt, s.version())
			db, err = s.connectIfCurrent(ctx, source)
		}
	}
	if db != nil || err != nil {
		return db, err
	}
	if s.readOnly {
		// An older format is upgraded in a copy.
		s.frozenAt = cmp.Or(s.frozenAt, s.version())
		return s.inMemory(ctx, source)
	}
	if err := s.upgrade(ctx, s.path); err != nil {
		return nil, err
	}
	return connect(runtime.GOOS, source)
}

// connectIfCurrent returns nil if the ledger has an older format than this release's.
func (s *Store) connectIfCurrent(ctx context.Context, source string) (*sql.DB, error) {
	db, err := connect(runtime.GOOS, source)
	if err != nil {
		return nil, err
	}
	isCurrent := false
	err = s.transact(ctx, db, reading, func(t *tx) error {
		if isCurrent = t.format == len(s.migrations); t.format > 0 {
			return nil
		}
		return fault.New(ledger.Failed, "%s is a database, but no ledger", s.path).
			WithHint("Move the file aside, or set ASSYNC_HOME to another folder.")
	})
	if err != nil || !isCurrent {
		db.Close()
		return nil, err
	}
	return db, nil
}

// Create makes an empty ledger, unless there is one. It builds the file aside
// and renames it, so that neither a rival process nor a crash leaves half of one.
func (s *Store) Create(ctx context.Context) error {
	if s.path == memory {
		return nil
	}
	return s.explain(s.create(ctx))
}

func (s *Store) create(ctx context.Context) error {
	if file, err := s.stat(); file != nil || err != nil {
		return err
	}
	if s.readOnly {
		return store.ErrReadOnly()
	}
	if err := os.MkdirAll(filepath.Dir(s.path), 0o700); err != nil {
		return err
	}
	lock := flock.New(s.path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	if file, err := s.stat(); file != nil || err != nil {
		return err
	}
	draft := s.path + ".new"
	// SQLite gives its side files the permissions of the main one.
	if err := os.WriteFile(draft, nil, 0o600); err != nil {
		return err
	}
	if err := s.upgrade(ctx, draft); err != nil {
		return err
	}
	// SQLite would take the log and the index of a ledger that was deleted for the new one's.
	for _, suffix := range []string{"-wal", "-shm"} {
		if err := os.Remove(s.path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return os.Rename(draft, s.path)
}
