package postgres

import (
	"context"
	_ "embed"
	"fmt"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/ledger/store/stmt"
	"assync/internal/shared/fault"
)

//go:embed schema.sql
var schema string

// format is the version of the schema. It is counted apart from the SQLite file's.
const format = 1

// creationLock is the advisory lock of those who create the schema: "assync" in ASCII.
const creationLock = 0x617373796e63

// checkFormat refuses a ledger that a newer release has upgraded. Its row also
// shows that the transaction has begun.
func (t *tx) checkFormat() stmt.Statement {
	return stmt.Each(stmt.Plain[int], func(found int) error {
		if t.begun = true; found != format {
			return store.ErrTooNew("the ledger in "+t.store.name, found, format)
		}
		return nil
	}, "SELECT format FROM assync.ledger")
}

// Create makes an empty ledger, unless there is one. It is one transaction, so
// neither a rival nor a crash leaves half of a schema.
func (s *Store) Create(ctx context.Context) error {
	err := s.View(ctx, func(tx store.Tx) error {
		tx.Projects()
		return nil
	})
	if !fault.Is(err, ledger.Missing) {
		return err
	}
	if s.readOnly {
		return store.ErrReadOnly()
	}
	t := s.newTx(ctx, "", true)
	defer t.end()
	var hasSchema, hasLedger bool
	err = t.open(
		stmt.Command(beginWriting),
		writerSettings(),
		stmt.Command("SELECT pg_advisory_xact_lock($1)", creationLock),
		stmt.Value(&hasSchema, "SELECT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'assync')"),
		stmt.Value(&hasLedger, "SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = 'assync' AND tablename = 'ledger')"),
	)
	if err != nil || hasLedger {
		return err
	}
	// An administrator may have made the schema for a role that cannot make one.
	script := schema + fmt.Sprintf("INSERT INTO assync.ledger VALUES (%d)", format)
	if !hasSchema {
		script = "CREATE SCHEMA assync;" + script
	}
	if err := t.script(script, s.batchTimeout); err != nil {
		return err
	}
	return t.commit()
}

// rebuiltUpTo is the size of the largest table that Scrub rebuilds. Nobody can
// read a table meanwhile, and a larger one would keep them waiting for too long.
const rebuiltUpTo = 100 << 20

// Scrub rebuilds the tables that hold text, so that their files keep no old row.
// It passes over those that are large, in use, or owned by another role.
func (s *Store) Scrub(ctx context.Context) error {
	if s.readOnly {
		return store.ErrReadOnly()
	}
	t := s.newTx(ctx, "", true)
	defer t.end()
	var tables string
	err := t.open(stmt.Value(&tables, `SELECT coalesce(string_agg(name, ', '), '')
		FROM unnest('{assync.records,assync.facets,assync.counts,assync.search,assync.events}'::text[]) name
		WHERE pg_total_relation_size(name::regclass) <= $1`, rebuiltUpTo))
	if err != nil || tables == "" {
		return err
	}
	return t.script("VACUUM (FULL, SKIP_LOCKED) "+tables, longTimeout)
}
