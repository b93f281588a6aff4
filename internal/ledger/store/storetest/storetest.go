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
func Open(t testing.TB) store.Store {
	t.Helper()
	if pgtest.Chosen() {
		server := pgtest.Shared(t)
		return OpenPostgres(t, server.URL(server.Database(t)))
	}
	s := sqlite.InMemory(false, nil)
	t.Cleanup(func() { s.Close() })
	return s
}

// OpenPostgres returns the ledger at a URL as a new machine sees it, and creates it if there is none.
func OpenPostgres(t testing.TB, url string) store.Store {
	t.Helper()
	s, err := postgres.New(url, t.TempDir(), false)
	if err == nil {
		t.Cleanup(func() { s.Close() })
		err = s.Create(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}
