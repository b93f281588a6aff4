package store

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"

	"modernc.org/sqlite"

	"assync/internal/ledger"
	"assync/internal/shared/fault"
)

//go:embed migrations/0001_ledger.sql
var format1 string

// migrations holds the script that leads to each format. A file's format is its
// user_version, the number of scripts that it has been through.
func migrations() []string { return []string{format1} }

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
	return s.transact(ctx, db, nil, func(t *Tx) error {
		format, err := s.format(ctx, t.tx)
		if err != nil {
			return err
		}
		for _, script := range s.migrations[format:] {
			if _, err := t.tx.Exec(script); err != nil {
				return err
			}
		}
		_, err = t.tx.Exec(fmt.Sprintf("PRAGMA user_version = %d", len(s.migrations)))
		return err
	})
}

// inMemory builds a ledger of this release's format, from a copy of the source
// or by fill, whichever is given.
func (s *Store) inMemory(ctx context.Context, source string, fill func(context.Context, *Store) error) (*sql.DB, error) {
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
			NewRestore(source string) (*sqlite.Backup, error)
		}
		backup, err := driverConn.(restorer).NewRestore(source)
		if err != nil {
			return err
		}
		_, err = backup.Step(-1)
		return errors.Join(err, backup.Finish())
	})
}
