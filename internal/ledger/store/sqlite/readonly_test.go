package sqlite

import (
	"bytes"
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/query/search"
	"assync/internal/shared/fault"
)

func addProject(id string) func(store.Tx) error {
	return func(tx store.Tx) error {
		tx.PutProject(ledger.Project{ID: id, Name: id})
		return nil
	}
}

// newFile makes a ledger with one project, and returns its path and its bytes.
func newFile(t *testing.T) (string, []byte) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "odd ?#% name", "ledger.db")
	s := New(path, false)
	must(t, s.Create(t.Context()))
	must(t, s.Update(t.Context(), addProject("project_a")))
	must(t, s.Close())
	data, err := os.ReadFile(path)
	must(t, err)
	return path, data
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantUnchanged(t *testing.T, path string, before []byte) {
	t.Helper()
	after, err := os.ReadFile(path)
	must(t, err)
	if log, _ := os.ReadFile(path + "-wal"); !bytes.Equal(before, after) || len(log) > 0 {
		t.Error("the ledger file was changed")
	}
}

func projectNames(t *testing.T, s *Store) (names string) {
	t.Helper()
	must(t, s.View(t.Context(), func(tx store.Tx) error {
		for _, project := range tx.Projects() {
			names += project.Name
		}
		return nil
	}))
	return names
}

// nextRelease is a store that knows one format more than the file has.
func nextRelease(path string, readOnly bool) *Store {
	s := New(path, readOnly)
	s.migrations = append(s.migrations, migration{script: "UPDATE projects SET name = 'upgraded'"})
	return s
}

func TestReadOnlyStoreRefusesWrites(t *testing.T) {
	path, before := newFile(t)
	s := New(path, true)
	for name, err := range map[string]error{
		"Update": s.Update(t.Context(), addProject("project_b")),
		"View":   s.View(t.Context(), addProject("project_b")),
		"Scrub":  s.Scrub(t.Context()),
	} {
		if !fault.Is(err, ledger.ReadOnly) {
			t.Errorf("%s gave %v, want %s", name, err, ledger.ReadOnly)
		}
	}
	if names := projectNames(t, s); names != "project_a" {
		t.Errorf("the projects are %q", names)
	}
	must(t, s.Close())
	wantUnchanged(t, path, before)
}

func TestReadOnlyStoreCreatesNothing(t *testing.T) {
	home := t.TempDir()
	s := New(filepath.Join(home, "assync", "ledger.db"), true)
	if err := s.Create(t.Context()); !fault.Is(err, ledger.ReadOnly) {
		t.Errorf("Create gave %v", err)
	}
	if err := s.Update(t.Context(), addProject("project_a")); !fault.Is(err, ledger.Missing) {
		t.Errorf("Update gave %v", err)
	}
	if entries, _ := os.ReadDir(home); len(entries) > 0 {
		t.Errorf("it made %v", entries)
	}
}

func TestReadOnlyStoreAnswersFromAnOlderFormat(t *testing.T) {
	path, before := newFile(t)
	s := nextRelease(path, true)
	if names := projectNames(t, s); names != "upgraded" {
		t.Errorf("the projects are %q", names)
	}
	if err := s.Update(t.Context(), addProject("project_b")); !fault.Is(err, ledger.ReadOnly) {
		t.Errorf("Update gave %v", err)
	}
	must(t, s.Close())
	wantUnchanged(t, path, before)
}

func TestReadOnlyStoreFollowsChangesToAnOlderFormat(t *testing.T) {
	path, _ := newFile(t)
	chat := nextRelease(path, true)
	defer chat.Close()
	projectNames(t, chat)
	firstCopy := chat.reader
	if projectNames(t, chat); chat.reader != firstCopy {
		t.Error("a file that had not changed was copied again")
	}

	older, newer := New(path, false), nextRelease(path, false)
	defer older.Close()
	defer newer.Close()
	must(t, older.Update(t.Context(), addProject("project_b")))
	if names := projectNames(t, chat); names != "upgradedupgraded" {
		t.Errorf("after a write by the older release, the projects are %q", names)
	}
	must(t, newer.Update(t.Context(), addProject("project_c")))
	if names := projectNames(t, chat); names != "upgradedupgradedproject_c" {
		t.Errorf("after the upgrade, the projects are %q", names)
	}
}

func TestNewerFormatIsRefusedUntouched(t *testing.T) {
	path, _ := newFile(t)
	running := New(path, false)
	projectNames(t, running)
	next := nextRelease(path, false)
	if names := projectNames(t, next); names != "upgraded" {
		t.Fatalf("the projects are %q", names)
	}
	if err := running.View(t.Context(), func(store.Tx) error { return nil }); !fault.Is(err, ledger.TooNew) {
		t.Errorf("a process that was already running got %v", err)
	}
	must(t, running.Close())
	must(t, next.Update(t.Context(), func(store.Tx) error { return nil }))
	must(t, next.Close())

	before, err := os.ReadFile(path)
	must(t, err)
	s := New(path, false)
	if err := s.Update(t.Context(), addProject("project_b")); !fault.Is(err, ledger.TooNew) {
		t.Errorf("Update gave %v", err)
	}
	must(t, s.Close())
	wantUnchanged(t, path, before)
}

func TestOpenStoreFollowsAReplacedFile(t *testing.T) {
	path, _ := newFile(t)
	server, person := New(path, false), New(path, false)
	defer server.Close()
	must(t, server.Update(t.Context(), addProject("project_old")))
	projectNames(t, server)

	must(t, os.Remove(path))
	must(t, person.Create(t.Context()))
	must(t, person.Update(t.Context(), addProject("project_b")))
	must(t, server.Update(t.Context(), addProject("project_c")))
	for _, s := range []*Store{server, person} {
		if names := projectNames(t, s); names != "project_bproject_c" {
			t.Errorf("have %s", names)
		}
	}
	must(t, person.Close())

	must(t, os.RemoveAll(filepath.Dir(path)))
	if err := server.Update(t.Context(), addProject("project_lost")); !fault.Is(err, ledger.Missing) {
		t.Errorf("a write to a deleted ledger gave %v", err)
	}
}

// Records of format 1 gain what lists and searches need, in the file or in a copy of it.
func TestFormat1IsIndexed(t *testing.T) {
	before, err := os.ReadFile("../../commands/testdata/format1/ledger.db")
	must(t, err)
	for _, readOnly := range []bool{true, false} {
		path := filepath.Join(t.TempDir(), "ledger.db")
		must(t, os.WriteFile(path, before, 0o600))
		s := New(path, readOnly)
		must(t, s.View(t.Context(), func(tx store.Tx) error {
			missions := store.Filter{ProjectID: "project_assync", Classes: store.ClassesOf(ledger.Mission, ledger.Mission.States()...), Order: store.All}
			found := tx.Search(store.SearchQuery{Filter: missions, Query: search.Text("crashes writer"), Limit: 5})
			missions.Order = store.Ready
			ready := tx.List(store.Query{Filter: missions, Limit: 5})
			counts := tx.Counts(missions.ProjectID)
			if len(found.Rows) != 1 || found.Rows[0].Record.ClosedAt.IsZero() || len(ready[0].Rows) != 1 || counts.Total() != 13 {
				t.Errorf("read-only %v: found %v, ready %v, counts %v", readOnly, found, ready, counts)
			}
			return nil
		}))
		if must(t, s.Close()); readOnly {
			wantUnchanged(t, path, before)
		}
	}
}

// The calls of one question run at once, and any of them may be the one that finds the copy outdated.
func TestCallsInProgressOutliveAnOutdatedCopy(t *testing.T) {
	path, _ := newFile(t)
	chat, older := nextRelease(path, true), New(path, false)
	defer chat.Close()
	defer older.Close()
	firstAttempt := true
	must(t, chat.with(t.Context(), reading, func(db *sql.DB) error {
		if firstAttempt {
			firstAttempt = false
			must(t, older.Update(t.Context(), addProject("project_b")))
			projectNames(t, chat)
		}
		return chat.transact(t.Context(), db, reading, func(*tx) error { return nil })
	}))

	must(t, chat.Close())
	if err := chat.View(t.Context(), func(store.Tx) error { return nil }); !isClosed(err) {
		t.Errorf("a closed store gave %v", err)
	}
}
