package sqlite

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"runtime"

	modernc "modernc.org/sqlite"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/ledger/store/stmt"
)

//go:embed migrations/0001_ledger.sql
var format1 string

//go:embed migrations/0002_backlog.sql
var format2 string

// migration leads from one format to the next: a script, then any work that SQL cannot do.
type migration struct {
	script string
	then   func(*tx)
}

// migrations holds the step that leads to each format. A file's format is its
// user_version, the number of steps that it has been through.
func migrations() []migration { return []migration{{script: format1}, {format2, reindexFormat1}} }

// reindexFormat1 carries the records over. Format 1 had no dependencies, so each
// planned mission is ready, and no closing times, for which the last change stands.
func reindexFormat1(t *tx) {
	put := func(r ledger.Record) error {
		if !r.State.Open() {
			r.ClosedAt = r.UpdatedAt
		}
		return t.Tx().Put(store.NewEntry(&r, r.State == ledger.Planned))
	}
	t.Read(
		stmt.Each(stmt.Document[ledger.Record], put, "SELECT body FROM records_format1 ORDER BY rowid"),
		stmt.Command("DROP TABLE records_format1"))
}

func (s *Store) migrate(ctx context.Context, db *sql.DB) error {
	return s.transact(ctx, db, writing, func(t *tx) error {
		for _, step := range s.migrations[t.format:] {
			if _, err := t.sql.Exec(step.script); err != nil {
				return err
			}
			if step.then != nil {
				step.then(t)
			}
		}
		t.Queue(stmt.Command(fmt.Sprintf("PRAGMA user_version = %d", len(s.migrations))))
		return nil
	})
}

// upgrade brings a file, which may be empty, to this release's format.
func (s *Store) upgrade(ctx context.Context, path string) error {
	db, err := connect(runtime.GOOS, uri(path, writeOptions))
	if err != nil {
		return err
	}
	if err = s.migrate(ctx, db); err == nil {
		_, err = db.ExecContext(ctx, "PRAGMA journal_mode = WAL")
	}
	return errors.Join(err, db.Close())
}

// inMemory builds a ledger of this release's format, from a copy of the source if there is one.
func (s *Store) inMemory(ctx context.Context, source string) (*sql.DB, error) {
	db, err := connect(runtime.GOOS, memory)
	if err != nil {
		return nil, err
	}
	if source != "" {
		err = restore(ctx, db, source)
	}
	if err == nil {
		err = s.migrate(ctx, db)
	}
	if err == nil && s.isScratch {
		_, err = db.ExecContext(ctx, "CREATE TABLE unindexed (id TEXT UNIQUE)")
	}
	if err == nil && s.fill != nil {
		err = s.fill(ctx, &Store{path: memory, migrations: s.migrations, reader: db})
	}
	if err == nil && s.readOnly {
		_, err = db.ExecContext(ctx, "PRAGMA query_only = ON")
	}
	if err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

func restore(ctx context.Context, db *sql.DB, source string) error {
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Raw(func(driverConn any) error {
		type restorer interface {
			NewRestore(source string) (*modernc.Backup, error)
		}
		backup, err := driverConn.(restorer).NewRestore(source)
		if err != nil {
			return err
		}
		_, err = backup.Step(-1)
		return errors.Join(err, backup.Finish())
	})
}
