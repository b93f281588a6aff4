package sqlite

import (
	"testing"
	"time"

	"assync/internal/ledger/store"
)

// No test can cut the power, so this one asks SQLite what a commit waits for.
func TestAWriteWaitsForTheDrive(t *testing.T) {
	path, _ := newFile(t)
	s := New(path, false)
	defer s.Close()
	must(t, s.Update(t.Context(), func(store.Tx) error { return nil }))
	const full, on = 2, 1
	for pragma, want := range map[string]int{"synchronous": full, "fullfsync": on} {
		var got int
		must(t, s.writer.QueryRowContext(t.Context(), "PRAGMA "+pragma).Scan(&got))
		if got != want {
			t.Errorf("%s is %d, want %d", pragma, got, want)
		}
	}
}

func TestOnWindowsAnIdleStoreLetsGoOfTheFile(t *testing.T) {
	t.Parallel()
	path, _ := newFile(t)
	db, err := connect("windows", uri(path, readOptions))
	must(t, err)
	defer db.Close()
	must(t, db.PingContext(t.Context()))
	for deadline := time.Now().Add(time.Minute); db.Stats().OpenConnections > 0; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the file stays open")
		}
	}
}
