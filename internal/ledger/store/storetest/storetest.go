// Package storetest opens the store that tests run against: SQLite, or with
// ASSYNC_TEST_STORE=postgres a database on a real server.
package storetest

import (
	"testing"

	"assync/internal/ledger/store"
	"assync/internal/ledger/store/postgres"
	"assync/internal/ledger/store/sqlite"
	"assync/internal/testkit/pgtest"
)

// Open returns an empty ledger that ends with the test.
func Open(tb testing.TB) store.Store {
	tb.Helper()
	if pgtest.Chosen() {
		server := pgtest.Shared(tb)
		return OpenPostgres(tb, server.URL(server.Database(tb)))
	}
	s := sqlite.InMemory(false, nil)
	tb.Cleanup(func() { s.Close() })
	return s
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
