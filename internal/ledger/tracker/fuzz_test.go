package tracker

import (
	"cmp"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"assync/internal/ledger"
)

// checkValid fails unless the ledger would take the record, once it has ids.
func checkValid(tb testing.TB, r ledger.Record) {
	tb.Helper()
	r = r.Clone()
	r.ID, r.DependsOn, r.ParentID, r.SupersededBy = ledger.RefID(r.Kind, "project_shop", r.Ref), nil, "", ""
	for i := range r.Comments {
		r.Comments[i].ID, r.Comments[i].At = "comment_1", cmp.Or(r.Comments[i].At, time.Now())
	}
	r.Tidy()
	if err := r.Validate(); err != nil {
		tb.Fatalf("%s: %v", r.Ref, err)
	}
}

// checkSource holds for any input: each record is valid and has a ref of its
// own, and each link leads to a record.
func checkSource(t *testing.T, source *Source, err error) {
	t.Helper()
	if source == nil || err != nil {
		return
	}
	records, refs := collect(t, source, nil).records, map[string]bool{"": true}
	for _, r := range records {
		checkValid(t, r)
		if refs[strings.ToLower(r.Ref)] {
			t.Fatalf("the ref %q is empty or taken", r.Ref)
		}
		refs[strings.ToLower(r.Ref)] = true
	}
	for _, r := range records {
		for _, ref := range append(r.DependsOn, r.ParentID, r.SupersededBy) {
			if !refs[strings.ToLower(ref)] {
				t.Fatalf("%s links to %q, which was not read", r.Ref, ref)
			}
		}
	}
}

func fuzzFile(f *testing.F, seed string) {
	f.Helper()
	f.Add(fixture(f, seed))
	f.Fuzz(func(t *testing.T, text string) {
		source, err := OpenFile(strings.NewReader(text))
		checkSource(t, source, err)
	})
}

func FuzzBeads(f *testing.F)  { fuzzFile(f, "beads.jsonl") }
func FuzzGitHub(f *testing.F) { fuzzFile(f, "github.json") }

// fuzzFolder varies one file of a folder whose other files are sound.
func fuzzFolder(f *testing.F, seed, varied string, read func(fstest.MapFS, *Summary) []item) {
	f.Helper()
	files := txtar.Parse([]byte(fixture(f, seed))).Files
	for _, file := range files {
		f.Add(file.Data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		folder := fstest.MapFS{varied: {Data: data}}
		for _, file := range files {
			folder[file.Name] = &fstest.MapFile{Data: file.Data}
		}
		checkSource(t, heldSource(BacklogMD, ".", func(summary *Summary) []item { return read(folder, summary) }), nil)
	})
}

func FuzzBacklog(f *testing.F) {
	fuzzFolder(f, "backlog.txtar", "tasks/shop-1.md", func(folder fstest.MapFS, summary *Summary) []item {
		return readBacklog(folder, folder, summary)
	})
}

func FuzzDecisionRecords(f *testing.F) {
	fuzzFolder(f, "adr.txtar", "0009-varied.md", func(folder fstest.MapFS, summary *Summary) []item {
		return readDecisions(readDocuments(folder, ".", summary), "", summary)
	})
}

// fuzzPlace varies the one file of a source.
func fuzzPlace(f *testing.F, seed, place, file string) {
	f.Helper()
	for _, sample := range txtar.Parse([]byte(fixture(f, seed))).Files {
		f.Add(sample.Data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		source, err := Open(fstest.MapFS{file: {Data: data}}, place)
		checkSource(t, source, err)
	})
}

func FuzzChecklist(f *testing.F) { fuzzPlace(f, "checklists.txtar", specKitDir, "specs/shop/tasks.md") }

func FuzzTaskMaster(f *testing.F) { fuzzPlace(f, "taskmaster.txtar", taskMasterFile, taskMasterFile) }
