package tracker

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"assync/internal/ledger"
)

// readRepo reads the one source of a repository.
func readRepo(tb testing.TB, archive string) result {
	tb.Helper()
	repo := os.DirFS(writeFolder(tb, archive))
	found := Find(repo)
	if len(found) != 1 {
		tb.Fatalf("found %q", found)
	}
	source, err := Open(repo, found[0])
	return collect(tb, source, err)
}

// standing is a record's state, labels and dependencies.
func standing(r ledger.Record) string {
	return strings.Join(append(append([]string{string(r.State)}, r.Labels...), r.DependsOn...), " ")
}

func TestBeadsIsReadAsBeadsReadsIt(t *testing.T) {
	t.Parallel()
	link := func(kind, target string) string {
		return fmt.Sprintf(`"dependencies":[{"type":%q,"depends_on_id":%q}]`, kind, target)
	}
	const waitsForAny = `"dependencies":[{"type":"waits-for","depends_on_id":%q,"metadata":"{\"gate\":\"any-children\"}"}]`
	issues := []struct{ id, fields, want string }{
		{"later", `"defer_until":"2999-01-01T00:00:00Z"`, "planned shelved deferred"},
		{"due", `"defer_until":"2020-01-01T00:00:00Z"`, "planned"},
		{"pin", `"pinned":true`, "planned shelved pinned"},
		{"wisp", `"ephemeral":true`, "planned shelved ephemeral"},
		{"gate", `"issue_type":"gate"`, "planned gate shelved"},
		{"mail", `"issue_type":"message"`, "planned message shelved"},
		{"read", `"issue_type":"message","status":"closed"`, "completed message"},
		{"mol", `"issue_type":"molecule"`, "planned molecule shelved"},
		{"step", link("parent-child", "mol"), "planned"},
		{"step2", `"status":"closed",` + link("parent-child", "mol"), "completed"},
		{"grandchild", link("parent-child", "child"), "planned shelved deferred"},
		{"child", link("parent-child", "epic"), "planned shelved deferred"},
		{"epic", `"status":"deferred"`, "planned shelved deferred"},
		{"loop", link("parent-child", "loop"), "planned"},
		{"gone", `"status":"deleted"`, "cancelled"},
		{"twin", `"status":"closed",` + link("duplicates", "due"), "cancelled"},
		{"bare", `"dependencies":["due"]`, "planned due"},
		{"all", link("waits-for", "mol"), "planned step step2"},
		{"none", link("waits-for", "due"), "planned"},
		{"any", fmt.Sprintf(waitsForAny, "mol"), "planned"},
		{"any2", fmt.Sprintf(waitsForAny, "epic"), "planned child"},
		{"twice", `"title":"Old","created_at":"2026-07-01T09:00:00Z","status":"deferred"`, "completed"},
		{"twice", `"title":"New","created_at":"2026-07-01T09:00:00Z","status":"closed"`, "completed"},
		{"freed", link("parent-child", "twice"), "planned"},
	}
	archive := "-- .beads/issues.jsonl --\n"
	for _, issue := range issues {
		archive += fmt.Sprintf(`{"id":%q,%s}`+"\n", issue.id, issue.fields)
	}
	got := readRepo(t, archive)
	for _, issue := range issues {
		equal(t, issue.id, standing(got.record(t, issue.id)), issue.want)
	}
	equal(t, "records", len(got.records), len(issues)-1)
}

func TestABeadsDatabaseIsNamed(t *testing.T) {
	t.Parallel()
	for export, records := range map[string]int{"": 0, "-- .beads/issues.jsonl --\n{\"id\":\"a-1\"}\n": 1} {
		got := readRepo(t, "-- .beads/embeddeddolt/data --\n"+export)
		if len(got.records) != records || len(got.Problems) != 1 || !strings.Contains(got.Problems[0], "bd export | assync import -") {
			t.Errorf("%d records, and the problems %q", len(got.records), got.Problems)
		}
	}
}

func TestColumns(t *testing.T) {
	t.Parallel()
	for columns, want := range map[string]string{
		"To Do, In Progress, Done, Parked": "planned shelved parked",
		"To Do, Done, Geparkt":             "planned shelved geparkt",
		"To Do, Done, Deployed":            "completed",
		"Offen, In Arbeit, Fertig":         "completed",
	} {
		task := "-- backlog/tasks/a.md --\n---\nid: task-1\nstatus: " + columns[strings.LastIndex(columns, ",")+1:] + "\n---\n"
		for _, settings := range []string{"backlog/config.yml", "backlog.config.yml"} {
			got := readRepo(t, task+"-- "+settings+" --\nstatuses: ["+columns+"]\n")
			equal(t, columns+" in "+settings, standing(got.records[0]), want)
		}
	}
}

func TestWarningsAreCountedByKind(t *testing.T) {
	t.Parallel()
	archive := "-- backlog/tasks/a.md --\n---\nid: task-1\nstatus: Simmering\n---\n```\n<<<<<<< an example\n```\n"
	for i := range 12 {
		archive += fmt.Sprintf("-- backlog/tasks/note-%02d.md --\nNo front matter.\n", i)
	}
	got := readRepo(t, archive)
	var warnings []string
	for _, warning := range got.Warnings {
		warnings = append(warnings, fmt.Sprint(warning.Count, " ", warning.First))
	}
	equal(t, "skipped", got.Skipped, 12)
	equal(t, "warnings", warnings, []string{
		`1 tasks/a.md: the status "Simmering" is unknown, and is read as planned`,
		"12 tasks/note-00.md: skipped: it has no front matter with an id",
	})
}
