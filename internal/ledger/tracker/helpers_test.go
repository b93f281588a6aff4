package tracker

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"assync/internal/ledger"
)

// result is all that a source yields.
type result struct {
	Summary
	records []ledger.Record
}

func collect(tb testing.TB, source *Source, err error) result {
	tb.Helper()
	if err != nil || source == nil {
		tb.Fatalf("opening gave the source %v and the error %v", source, err)
	}
	var got result
	for it := range source.items {
		got.records = append(got.records, it.Record)
	}
	if source.err != nil {
		tb.Fatal(source.err)
	}
	got.Summary = source.Summary
	return got
}

func readFile(tb testing.TB, text string) result {
	tb.Helper()
	source, err := OpenFile(strings.NewReader(text))
	return collect(tb, source, err)
}

func readFolder(tb testing.TB, dir string) result {
	tb.Helper()
	source, err := OpenFolder(dir, "")
	return collect(tb, source, err)
}

// writeFolder writes the files of a txtar archive to a new folder.
func writeFolder(tb testing.TB, archive string) string {
	tb.Helper()
	dir := tb.TempDir()
	for _, file := range txtar.Parse([]byte(archive)).Files {
		name := filepath.Join(dir, file.Name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(name, file.Data, 0o600); err != nil {
			tb.Fatal(err)
		}
	}
	return dir
}

func fixture(tb testing.TB, name string) string {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

func (r result) record(tb testing.TB, ref string) ledger.Record {
	tb.Helper()
	for _, record := range r.records {
		if record.Ref == ref {
			return record
		}
	}
	tb.Fatalf("no record has the ref %s, among %v", ref, r.states())
	return ledger.Record{}
}

func (r result) states() map[string]ledger.State {
	states := map[string]ledger.State{}
	for _, record := range r.records {
		states[record.Ref] = record.State
	}
	return states
}

func equal[T any](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if !reflect.DeepEqual(got, want) {
		gotJSON, _ := json.MarshalIndent(got, "", " ")
		wantJSON, _ := json.MarshalIndent(want, "", " ")
		tb.Errorf("%s:\n got %s\nwant %s", what, gotJSON, wantJSON)
	}
}

func at(text string) time.Time {
	parsed, err := time.Parse("2006-01-02 15:04", text)
	if err != nil {
		panic(err)
	}
	return parsed
}
