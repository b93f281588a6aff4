package tracker

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"assync/internal/ledger"
)

func TestOtherFilesAreNotTaken(t *testing.T) {
	for _, text := range []string{
		"", "hello", `[1, 2]`, `{"name":"shop"}`,
		`{"kind":"mission","id":"mission_1","title":"Assync's own"}`,
		`{"Kind":"mission","id":"mission_1","title":"Assync's own"}`,
		`{"id":"mission_1","title":"Assync's own, with its kind forgotten"}`,
	} {
		if source, err := OpenFile(strings.NewReader(text)); source != nil || err != nil {
			t.Errorf("%q gave the source %v and the error %v", text, source, err)
		}
	}
	if source, err := OpenFolder(writeFolder(t, "-- guide.md --\n# Guide\n\nStatus: draft\n"), ""); source != nil || err != nil {
		t.Errorf("a folder of other Markdown gave the source %v and the error %v", source, err)
	}
}

func TestABrokenListIsRefusedWhole(t *testing.T) {
	for text, place := range map[string]string{
		`[{"number":NaN}]`: "item 1", `[{"number":1},{"number":2`: "item 2", `[{"number":1}`: "item 2", `[{"number":1}] oops`: "item 2",
	} {
		if _, err := OpenFile(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), place) {
			t.Errorf("%q gave the error %v", text, err)
		}
	}
}

func TestOddLinesAreNamedAndCostNoOthers(t *testing.T) {
	got := readFile(t, strings.Join([]string{
		`<<<<<<< ours`,
		`{"id":"a-1","title":"One","status":"closed","updated_at":"2026-07-02T09:00:00Z"}`,
		`{"id":"a-1","title":"One","status":"open","updated_at":"2026-07-01T09:00:00Z"}`,
		`{"id":"A-1","title":"Another","status":"open","created_at":"2026-07-01T09:00:00Z"}`,
		`{"id":"a-2","title":"Cut`,
		`{"id":"a-3","title":"Caf` + "\xe9" + `"}`,
		`{"title":"No id"}`,
		`{"id":"a-4","title":"Four","status":"simmering","priority":"soon"}`,
	}, "\n"))
	equal(t, "states", got.states(), states{"a-1": "completed", "A-1~595d": "planned", "a-4": "planned"})
	equal(t, "what was not understood", []string{got.record(t, "a-4").Note, got.record(t, "a-4").Goal}, []string{"Status: simmering", "priority: soon"})
	equal(t, "problems", got.Problems, []string{
		"line 1: skipped: it is not one whole JSON object",
		"line 5: skipped: it is not one whole JSON object",
		"line 6: skipped: the text is not UTF-8",
		"line 7: skipped: it has no id",
		`line 8: the status "simmering" is unknown, and is read as planned`,
		"line 3: a-1 appears more than once; only its newest copy is read",
		"line 4: another item has the id A-1, so this one is A-1~595d",
	})
}

func TestLongTextContinuesInComments(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		piece := rapid.SampledFrom([]string{"日本語", "a word ", `a line\n`}).Draw(rt, "piece")
		long := strings.Repeat(piece, rapid.IntRange(ledger.MaxText/7, ledger.MaxText/3).Draw(rt, "count"))
		got := readFile(t, fmt.Sprintf(`{"id":"a-1","title":"T","status":"open","description":"%s"}`, long))
		record := got.records[0]
		checkValid(t, record)
		whole := record.Goal
		for _, comment := range record.Comments {
			whole += strings.TrimPrefix(comment.Text, "The goal continues:")
		}
		if squeeze := strings.NewReplacer(" ", "", "\n", "", `\n`, ""); squeeze.Replace(whole) != squeeze.Replace(long) {
			rt.Fatalf("%d bytes of %d are left", len(whole), len(long))
		}
		if moved := len(record.Comments) > 0; moved != (len(got.Problems) == 1) {
			rt.Fatalf("%d comments, but the problems %q", len(record.Comments), got.Problems)
		}
	})
}

func TestTextPastEveryLimitIsReportedAndCostsNoRecord(t *testing.T) {
	name := strings.Repeat("n", ledger.MaxName+1)
	got := readFile(t, fmt.Sprintf(`{"id":"a-1","title":"T","status":"open","assignee":%[1]q,"labels":[%[1]q],"comments":[{"text":%q}]}`,
		name, strings.Repeat("x", ledger.MaxComments+1)))
	checkValid(t, got.records[0])
	equal(t, "goal", got.records[0].Goal, "assignee: "+name+"\nlabel: "+name)
	equal(t, "problems", got.Problems, []string{"line 1: the comments of a-1 pass the limit of 2 MiB, and their last 65537 bytes are left out"})
}

func TestHowAFileWasSavedMakesNoDifference(t *testing.T) {
	utf16, crlf := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder(), strings.NewReplacer("\n", "\r\n")
	for way, save := range map[string]func(string) string{
		"BOM and CRLF": func(text string) string { return "\ufeff" + crlf.Replace(text) },
		"blank lines":  func(text string) string { return "\n\n" + text + "\n\n" },
		"UTF-16":       func(text string) string { text, _ = utf16.String(text); return text },
	} {
		for _, name := range []string{"beads.jsonl", "github.json"} {
			equal(t, name+" with "+way, readFile(t, save(fixture(t, name))).records, readFile(t, fixture(t, name)).records)
		}
		for name, place := range map[string]string{"backlog.txtar": "", "adr.txtar": "", "checklists.txtar": "specs", "taskmaster.txtar": ".taskmaster"} {
			dir := filepath.Join(writeFolder(t, fixture(t, name)), place)
			want := readFolder(t, dir).records
			eachFile(os.DirFS(dir), ".", &Summary{}, func(file string) {
				data, _ := os.ReadFile(filepath.Join(dir, file))
				if err := os.WriteFile(filepath.Join(dir, file), []byte(save(string(data))), 0o600); err != nil {
					t.Fatal(err)
				}
			})
			equal(t, name+" with "+way, readFolder(t, dir).records, want)
		}
	}
}

func TestASourceReadsTheSameTwice(t *testing.T) {
	source, err := OpenFolder(writeFolder(t, fixture(t, "backlog.txtar")), "")
	first, second := collect(t, source, err), collect(t, source, err)
	equal(t, "records", second.records, first.records)
	equal(t, "summary", second.Summary, first.Summary)
}

const decisionFile = "# A choice\n\n## Decision\n\nYes.\n"

func TestALinkOutOfTheFolderIsNotFollowed(t *testing.T) {
	dir := writeFolder(t, "-- adr/0001-a.md --\n"+decisionFile+"-- private.md --\n"+decisionFile)
	if err := os.Symlink(filepath.Join(dir, "private.md"), filepath.Join(dir, "adr", "0002-b.md")); err != nil && runtime.GOOS == "windows" {
		t.Skip("a link takes a privilege here:", err)
	} else if err != nil {
		t.Fatal(err)
	}
	got := readFolder(t, filepath.Join(dir, "adr"))
	equal(t, "states", got.states(), states{"ADR-0001": "resolved"})
	equal(t, "problems", len(got.Problems), 1)
}

func TestFind(t *testing.T) {
	archive := "-- .beads/issues.jsonl --\n{}\n-- backlog.config.yml --\nbacklog_directory: plan\n" +
		"-- plan/tasks/task-1.md --\n---\nid: task-1\n---\n-- .adr-dir --\nnotes/design\n-- docs/adr/README.md --\n" + decisionFile
	for _, dir := range []string{"notes/design", "apps/web/docs/adr", "decisions", "plan/decisions", "node_modules/x/adr", "tests/adr", "clone/adr", "docs"} {
		archive += "-- " + dir + "/0001-a.md --\n" + decisionFile
	}
	root := writeFolder(t, archive+"-- clone/.git --\n")
	equal(t, "found", Find(os.DirFS(root)), []string{".beads/issues.jsonl", "plan", "notes/design", "decisions", "apps/web/docs/adr"})

	for dir, want := range map[string]string{"notes/design": "ADR-0001", "apps/web/docs/adr": "apps/web/docs/adr/ADR-0001"} {
		source, err := OpenFolder(filepath.Join(root, dir), root)
		equal(t, "the ref in "+dir, collect(t, source, err).records[0].Ref, want)
	}
}

func TestItemsKnowTheirFiles(t *testing.T) {
	t.Parallel()
	root := writeFolder(t, "-- .beads/issues.jsonl --\n{\"id\":\"a-1\"}\n-- backlog/tasks/a.md --\n---\nid: task-1\n---\n"+
		"-- docs/adr/0001-a.md --\n"+decisionFile+"-- docs/adr/plan.png --\n")
	repo := os.DirFS(root)
	var read []string
	for _, name := range Find(repo) {
		equal(t, "the files that are stamped", StampOf(root, name).Files, 1)
		source, err := Open(repo, name)
		if err != nil {
			t.Fatal(err)
		}
		for it := range source.items {
			read = append(read, it.file)
		}
	}
	want := []string{".beads/issues.jsonl", "backlog/tasks/a.md", "docs/adr/0001-a.md"}
	equal(t, "read", read, want)
}

// Ledgers hold stamps, so the recipe must stay as it is.
func TestAStampIsTheOneThatWasStored(t *testing.T) {
	t.Chdir(writeFolder(t, "-- TODO.md --\n- [ ] Pay\n"))
	equal(t, "error", os.Chtimes(TodoFile, time.Time{}, time.Unix(1_700_000_000, 0)), nil)
	equal(t, "stamp", StampOf(".", TodoFile), Stamp{Sum: "kjtjt86nsn0c", Files: 1, Bytes: 10})
}
