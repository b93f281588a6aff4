// Package storetest opens the store that tests run against: SQLite, or with
// ASSYNC_TEST_STORE=postgres a database on a real server.
package storetest

import (
	"context"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"pgregory.net/rapid"

	"assync/internal/ledger/store"
	"assync/internal/ledger/store/postgres"
	"assync/internal/ledger/store/sqlite"
	"assync/internal/testkit/pgtest"
)

// Open returns an empty ledger that ends with the test.
func Open(tb testing.TB) store.Store {
	tb.Helper()
	if pgtest.Chosen() {
		return OpenPostgres(tb, borrow(tb))
	}
	s := sqlite.InMemory(false, nil)
	tb.Cleanup(func() { s.Close() })
	return s
}

// Case is the test as one case of a property sees it: a ledger opened with it ends with that case.
func Case(tb testing.TB, r *rapid.T) testing.TB { //nolint:thelper // It reports nothing.
	return oneCase{tb, r}
}

type oneCase struct {
	testing.TB
	r *rapid.T
}

func (c oneCase) Cleanup(f func()) { c.r.Cleanup(f) }

// database is one that tests take turns to use. Emptying it costs far less than making one.
type database struct {
	url string
	// cleaner stays open, since a new session would cost more than its work.
	cleaner *pgconn.PgConn
}

// spare holds the databases whose tests are over.
var spare = make(chan database, 64)

// emptyTables keeps the row that holds the format. As a replica, the session
// fires neither the foreign keys nor the trigger that guards the audit log.
const emptyTables = `SET session_replication_role = replica;
DO $$ DECLARE name text; BEGIN
	FOR name IN SELECT tablename FROM pg_tables WHERE schemaname = 'assync' AND tablename <> 'ledger' LOOP
		EXECUTE format('DELETE FROM assync.%I', name);
	END LOOP;
END $$`

// borrow returns the URL of a database with no records, which is the test's own until it ends.
func borrow(tb testing.TB) string {
	tb.Helper()
	var db database
	var err error
	select {
	case db = <-spare:
		err = db.cleaner.Exec(tb.Context(), emptyTables).Close()
	default:
		server := pgtest.Shared(tb)
		db.url = server.URL(server.Database(tb))
		db.cleaner, err = pgconn.Connect(tb.Context(), db.url)
	}
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		select {
		case spare <- db:
		default:
			db.cleaner.Close(context.Background())
		}
	})
	return db.url
}

// OpenPostgres returns the ledger at a URL as a new machine sees it, and creates it if there is none.
func OpenPostgres(tb testing.TB, url string) store.Store {
	tb.Helper()
	s, err := postgres.New(url, tb.TempDir(), false)
	if err == nil {
		tb.Cleanup(func() { s.Close() })
		err = s.Create(tb.Context())
	}
	if err != nil {
		tb.Fatal(err)
	}
	return s
}
