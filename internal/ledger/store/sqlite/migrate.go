package sqlite

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"

	modernc "modernc.org/sqlite"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/ledger/store/stmt"
	"assync/internal/shared/fault"
)

//go:embed migrations/0001_ledger.sql
var format1 string

//go:embed migrations/0002_backlog.sql
var format2 string

// migration leads from one format to the next: a script, then any work that SQL cannot do.
type migration struct {
	script string
	then   func(*tx) error
}

// migrations holds the step that leads to each format. A file's format is its
// user_version, the number of steps that it has been through.
func migrations() []migration { return []migration{{script: format1}, {format2, reindexFormat1}} }

// reindexFormat1 carries the records over. Format 1 had no dependencies, so each
// planned mission is ready, and no closing times, for which the last change stands.
func reindexFormat1(t *tx) error {
	put := func(r ledger.Record) error {
		if !r.State.Open() {
			r.ClosedAt = r.UpdatedAt
		}
		return t.Tx().Put(store.NewEntry(&r, r.State == ledger.Planned))
	}
	return t.Read(
		stmt.Each(stmt.Document[ledger.Record], put, "SELECT body FROM records_format1 ORDER BY rowid"),
		stmt.Command("DROP TABLE records_format1"))
}

func (m migration) apply(t *tx) error {
	if _, err := t.sql.Exec(m.script); err != nil || m.then == nil {
		return err
	}
	return m.then(t)
}

type querier interface {
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// format reads the ledger's format, and refuses one that this release does not know.
func (s *Store) format(ctx context.Context, db querier) (int, error) {
	var format int
	if err := db.QueryRowContext(context.WithoutCancel(ctx), "PRAGMA user_version").Scan(&format); err != nil {
		return 0, err
	}
	if format < 0 || format > len(s.migrations) {
		return 0, fault.New(ledger.TooNew, "%s has format %d, from a newer version; this one reads up to %d", s.path, format, len(s.migrations)).
			WithHint("Upgrade assync. The ledger was not changed.")
	}
	return format, nil
}

func (s *Store) migrate(ctx context.Context, db *sql.DB) error {
	return s.transact(ctx, db, nil, func(t *tx) error {
		format, err := s.format(ctx, t.sql)
		if err != nil {
			return err
		}
		for _, step := range s.migrations[format:] {
			if err := step.apply(t); err != nil {
				return err
			}
		}
		_, err = t.sql.Exec(fmt.Sprintf("PRAGMA user_version = %d", len(s.migrations)))
		return err
	})
}

// inMemory builds a ledger of this release's format, from a copy of the source
// or by fill, whichever is given.
func (s *Store) inMemory(ctx context.Context, source string, fill func(context.Context, store.Store) error) (*sql.DB, error) {
	db, err := connect(memory)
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
	if err == nil && fill != nil {
		err = fill(ctx, &Store{path: memory, migrations: s.migrations, reader: db, writer: db})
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
