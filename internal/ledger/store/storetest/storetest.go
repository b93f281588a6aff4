// Package storetest opens the store that tests run against.
package storetest

import (
	"testing"

	"assync/internal/ledger/store"
	"assync/internal/ledger/store/sqlite"
)

// Open returns an empty ledger that ends with the test.
func Open(t testing.TB) store.Store {
	t.Helper()
	s := sqlite.InMemory(false, nil)
	t.Cleanup(func() { s.Close() })
	return s
}
