package tracker

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store"
	"assync/internal/ledger/store/sqlite"
	"assync/internal/query"
)

// outline gives each record's standing, and its parent, by its ref.
func outline(r result) map[string]string {
	lines := map[string]string{}
	for _, record := range r.records {
		lines[record.Ref] = strings.TrimSuffix(standing(record)+" < "+record.ParentID, " < ")
	}
	return lines
}

func TestChecklists(t *testing.T) {
	t.Parallel()
	repo := os.DirFS(writeFolder(t, fixture(t, "checklists.txtar")))
	equal(t, "found", Find(repo), []string{"specs", "openspec/changes", ".kiro/specs"})
	var got result
	for _, name := range Find(repo) {
		source, err := Open(repo, name)
		one := collect(t, source, err)
		got.records, got.Problems = append(got.records, one.records...), append(got.Problems, one.Problems...)
	}
	equal(t, "outline", outline(got), map[string]string{
		"001-mail":                   "active",
		"001-mail/T001":              "completed < 001-mail",
		"001-mail/T002":              "planned parallel US1 < 001-mail",
		"001-mail/name-its-fields":   "planned < 001-mail/T002",
		"001-mail/T003":              "planned 001-mail/T001 001-mail/T002 < 001-mail",
		"001-mail/number-used-twice": "planned < 001-mail",
		"001-mail/T004":              "cancelled < 001-mail",
		"002-empty":                  "planned",
		"search":                     "completed",
		"search/1.1":                 "completed < search",
		"search/1.2":                 "cancelled < search",
		"search-2":                   "completed",
		"search-2/1.1":               "completed < search-2",
		"search-3":                   "active",
		"search-3/1":                 "active < search-3",
		"search-3/1.1":               "completed < search-3/1",
		"search-3/1.2":               "planned optional < search-3/1",
	})
	model := got.record(t, "001-mail/T002")
	equal(t, "text", []string{model.Title, model.Goal},
		[]string{"Add the model, which wraps", "- In `src/model.go`\n\nfile: specs/001-mail/tasks.md\nsection: Phase 1: Setup"})
	equal(t, "proposal", got.record(t, "search-2").Goal, "## Why\n\nIt is slow.\n\nfile: openspec/changes/search/tasks.md")
	equal(t, "archived on", got.record(t, "search").ClosedAt, at("2026-07-01 12:00"))
	equal(t, "problems", got.Problems, []string{"specs/002-empty/tasks.md: it has no check boxes, so 002-empty has no tasks"})
}

func TestATodoFileNeedsABox(t *testing.T) {
	t.Parallel()
	equal(t, "found", Find(os.DirFS(writeFolder(t, "-- TODO.md --\n- Fix it\n-- specs/api/spec.md --\n"))), nil)
	equal(t, "outline", outline(readRepo(t, "-- TODO.md --\n- [ ] Fix it\n-\u00a0[x]\u00a0Fix it!\n1. [ ] 3 more tries\n")), map[string]string{
		"TODO/fix-it": "planned", "TODO/fix-it-2": "completed", "TODO/3-more-tries": "planned",
	})
}

func TestTaskMaster(t *testing.T) {
	t.Parallel()
	got := readRepo(t, fixture(t, "taskmaster.txtar"))
	equal(t, "outline", outline(got), map[string]string{
		"master/1": "completed", "master/1.1": "planned shelved left-over < master/1",
		"master/2": "active master/1", "master/2.1": "active master/1 < master/2",
		"master/2.2": "planned master/2.1 master/3.1 master/1 < master/2",
		"master/3":   "planned shelved deferred", "master/3.1": "planned shelved deferred < master/3",
		"master/4": "cancelled", "master/4.1": "cancelled < master/4",
		"mobile/1": "blocked",
	})
	equal(t, "goal", got.record(t, "master/2").Goal, "Take payment.\n\n## Details\n\nOne form.\n\n## Test strategy\n\nBy card.\n\ncomplexity: 7")
	form := got.record(t, "master/2.1")
	equal(t, "a subtask", []any{*form.Priority, form.AcceptanceCriteria}, []any{query.High, []string{"Takes cards"}})
	equal(t, "problems", got.Problems, []string{".taskmaster/tasks/tasks.json: a task in master has no id, and is left out"})

	const file = "-- .taskmaster/tasks/tasks.json --\n"
	equal(t, "before tags", readRepo(t, file+`{"meta":{},"tasks":[{"id":1,"title":"A"}]}`).states(), states{"master/1": "planned"})
	cut := readRepo(t, file+`{"tasks":[{"id":1,"title":"A"},{"id":2`)
	equal(t, "cut short", []int{len(cut.records), cut.Skipped}, []int{0, 1})
}

// However a list is shuffled, renumbered, ticked, cut and added to, each title keeps one record.
func TestABoxKeepsItsRecord(t *testing.T) {
	t.Parallel()
	titles := []string{"Pay", "Ship", "Refund", "Print", "Search", "Mail"}
	rapid.Check(t, func(rt *rapid.T) {
		service := newProject(t)
		defer service.Store.Close()
		ids, want := map[string]string{}, map[string]ledger.State{}
		for range 3 {
			listed := rapid.Permutation(titles).Draw(rt, "order")[:rapid.IntRange(0, len(titles)).Draw(rt, "count")]
			text := drawBoxes(rt, listed, want)
			records := importAll(t, service, fstest.MapFS{"specs/shop/tasks.md": {Data: []byte(text)}}, specKitDir)
			if len(records) != len(want)+1 {
				rt.Fatalf("%d records for %v", len(records), want)
			}
			for _, r := range slices.DeleteFunc(records, func(r ledger.Record) bool { return r.Ref == "shop" }) {
				if id, known := ids[r.Title]; known && id != r.ID || r.State != want[r.Title] {
					rt.Fatalf("%s is %s and %s; want %s and %s", r.Title, r.ID, r.State, id, want[r.Title])
				}
				if place := slices.Index(listed, r.Title); place >= 0 && r.Ref != fmt.Sprintf("shop/T%03d", place+1) {
					rt.Fatalf("%s has the ref %s in %q", r.Title, r.Ref, text)
				}
				ids[r.Title] = r.ID
			}
		}
	})
}

// drawBoxes writes a checklist of these titles, and updates the state that each title should have.
func drawBoxes(rt *rapid.T, listed []string, want map[string]ledger.State) string {
	for title, state := range want {
		if state.Open() {
			want[title] = ledger.Cancelled
		}
	}
	text := "# Tasks\n"
	for i, title := range listed {
		mark := rapid.SampledFrom([]string{" ", "x"}).Draw(rt, "mark")
		want[title] = map[string]ledger.State{" ": ledger.Planned, "x": ledger.Completed}[mark]
		text += fmt.Sprintf("- [%s] T%03d %s\n", mark, i+1, title)
	}
	return text
}

// importAll imports a source, and returns all the project's records of its kind.
func importAll(t *testing.T, service ops.Service, repo fs.FS, path string) (records []ledger.Record) {
	t.Helper()
	source, err := Open(repo, path)
	if err == nil {
		_, err = source.Import(t.Context(), service, Checkout{}, exchange.Options{})
	}
	if err == nil {
		err = service.Store.View(t.Context(), func(tx store.Tx) error {
			for page := range tx.RecordPages(service.ProjectID, source.index.entries[0].kind) {
				records = append(records, page...)
			}
			return nil
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	return records
}

func newProject(t *testing.T) ops.Service {
	t.Helper()
	service := ops.Service{Store: sqlite.InMemory(false, func(context.Context, store.Store) error { return nil }), ProjectID: "project_shop"}
	if _, err := exchange.Import(t.Context(), service, strings.NewReader(`{"kind":"project","id":"project_shop","name":"shop"}`), exchange.Options{}); err != nil {
		t.Fatal(err)
	}
	return service
}
