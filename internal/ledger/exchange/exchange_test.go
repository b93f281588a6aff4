package exchange_test

import (
	"cmp"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
	"assync/internal/ledger/merge"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store"
	"assync/internal/shared/fault"
	"assync/internal/testkit/storetest"
)

const (
	project = `{"kind":"project","id":"project_a"}` + "\n"
	mission = `{"kind":"mission","id":"mission_1","title":"First","created_at":"2026-01-02T03:04:05+01:00"}` + "\n"
)

// side is one person's ledger.
type side struct {
	ops.Service
	t testing.TB
}

func newSide(tb testing.TB, lines string) side {
	tb.Helper()
	s := side{ops.Service{Store: storetest.Open(tb), ProjectID: "project_a", Actor: ledger.Actor{Name: "tester", Via: ledger.CLI}}, tb}
	if _, err := s.load(lines, merge.Neither); err != nil {
		tb.Fatal(err)
	}
	return s
}

func (s side) load(lines string, prefer merge.Side) (exchange.Report, error) {
	return exchange.Import(s.t.Context(), s.Service, strings.NewReader(lines), exchange.Options{Prefer: prefer})
}

func (s side) export(all bool) string {
	s.t.Helper()
	var out strings.Builder
	if err := exchange.Export(s.t.Context(), s.Service, &out, all); err != nil {
		s.t.Fatal(err)
	}
	return out.String()
}

func (s side) retitle(title string) {
	s.t.Helper()
	if _, err := s.EditMission(s.t.Context(), ops.MissionEdit{ID: "mission_1", Title: title}); err != nil {
		s.t.Fatal(err)
	}
}

// expect imports lines, and checks how many records changed and what the ledger then holds.
func (s side) expect(lines string, prefer merge.Side, changed int, holds string) {
	s.t.Helper()
	report, err := s.load(lines, prefer)
	if after := s.export(false); err != nil || report.Added+report.Updated != changed || !strings.Contains(after, holds) {
		s.t.Fatalf("have %+v, %v and\n%swant %d changed, and %s", report, err, after, changed, holds)
	}
}

func (s side) refuse(lines string, code fault.Code, cause string) {
	s.t.Helper()
	before := s.export(true)
	if _, err := s.load(lines, merge.Neither); !fault.Is(err, code) || !strings.Contains(err.Error(), cause) {
		s.t.Errorf("have %v, want %s and %q", err, code, cause)
	}
	if s.export(true) != before {
		s.t.Error("a failed import changed the ledger")
	}
}

// clone is another person's ledger, made from an export of this one.
func (s side) clone(name string) side {
	s.t.Helper()
	other := newSide(s.t, s.export(false))
	other.Actor.Name = name
	return other
}

func (s side) edit(edit ops.MissionEdit) {
	s.t.Helper()
	edit.ID = cmp.Or(edit.ID, "mission_1")
	s.must(s.EditMission(s.t.Context(), edit))
}

func (s side) set(fields ops.MissionFields) {
	s.t.Helper()
	s.edit(ops.MissionEdit{MissionFields: fields})
}

func (s side) move(state, note string) {
	s.t.Helper()
	s.must(s.Transition(s.t.Context(), ledger.Mission, ops.Transition{ID: "mission_1", State: state, Note: note}))
}

func (s side) must(written ops.Written, err error) ops.Written {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
	return written
}

// record returns the record with this id or ref.
func (s side) record(name string) (record *ledger.Record) {
	s.t.Helper()
	err := s.Store.View(s.t.Context(), func(tx store.Tx) (err error) {
		record = cmp.Or(tx.Find(name), tx.FindRef("project_a", ledger.Mission, name))
		return nil
	})
	if err != nil || record == nil {
		s.t.Fatalf("%s was not found: %v", name, err)
	}
	return record
}

// take merges another's export, which must raise no conflict.
func (s side) take(other side) exchange.Report {
	s.t.Helper()
	report, err := s.load(other.export(false), merge.Neither)
	if err != nil {
		s.t.Fatal(err)
	}
	return report
}

// swap merges both ways, and checks that the two ledgers then agree to the byte.
func (s side) swap(other side) {
	s.t.Helper()
	s.take(other)
	other.take(s)
	if ours, theirs := s.export(false), other.export(false); ours != theirs {
		s.t.Fatalf("the copies differ:\n%s\n%s", ours, theirs)
	}
}

func want[T any](tb testing.TB, have, wanted T) {
	tb.Helper()
	if !reflect.DeepEqual(have, wanted) {
		tb.Fatalf("have %+v, want %+v", have, wanted)
	}
}

func TestCutOrEmptyBackupIsRefused(t *testing.T) {
	t.Parallel()
	full := newSide(t, project+mission+`{"kind":"decision","ref":"d","question":"Q"}`)
	empty := newSide(t, project)
	empty.refuse(" \n", ledger.Invalid, "the file is empty")
	for _, file := range []string{full.export(true), full.export(false)} {
		file = strings.TrimSpace(file)
		for length := 1; length < len(file); length++ {
			if file[length] == '\n' || length%97 == 0 {
				empty.refuse(file[:length], ledger.Invalid, "")
			}
		}
	}
	empty.refuse(`{"format":1,"kind":"project","id":"project_a","backup":true}`+"\n"+mission, ledger.Invalid, "cut short")
}

func TestDryRunReportsAndChangesNothing(t *testing.T) {
	t.Parallel()
	a := newSide(t, project+mission)
	b := a.clone("b")
	b.retitle("Second")
	before := a.export(true)
	report, err := exchange.Import(t.Context(), a.Service, strings.NewReader(b.export(false)), exchange.Options{DryRun: true})
	want(t, err, nil)
	want(t, report.Changed, []exchange.Changed{{ID: "mission_1", Title: "Second", Fields: []string{"title"}, By: []string{"b"}}})
	want(t, a.export(true), before)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	clean := newSide(t, project+strings.Replace(mission, "First", "Été 日本", 1)).export(false)
	windows := "\r\n" + strings.ReplaceAll(clean, "\n", "\r\n \r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	if err != nil {
		t.Fatal(err)
	}
	for _, saved := range []string{"\ufeff" + clean, windows, utf16, strings.TrimSpace(clean)} {
		if have := newSide(t, saved).export(false); have != clean {
			t.Errorf("%q gave %s", saved, have)
		}
	}
}

func TestBadLineIsNamedAndNothingIsImported(t *testing.T) {
	t.Parallel()
	s := newSide(t, project+`{"kind":"project","id":"project_b"}`+"\n"+`{"kind":"mission","id":"mission_b","title":"B"}`)
	const event = `{"kind":"event","id":"event_1","project_id":"project_a","record_id":"project_a","actor":"a","via":"cli","action":"x",`
	for _, bad := range []struct {
		line, cause string
		code        fault.Code
	}{
		{line: `{"kind":"mission"`, cause: "unexpected end"},
		{line: `[{"kind":"mission"}]`, cause: "each line must be one whole JSON object"},
		{line: `{"kind":"task"}`, cause: `the kind is "task"`},
		{line: `{"kind":"mission","title":"T"}`, cause: "each mission needs an id or a ref"},
		{line: `{"kind":"mission","ref":"r"}`, cause: "each mission needs a value for title"},
		{line: `{"kind":"mission","ref":12,"title":"T"}`, cause: "ref holds a JSON number where a string belongs"},
		{line: `{"kind":"mission","ref":"r","title":"T","body":"B"}`, cause: `unknown field "body"`},
		{line: `{"kind":"mission","ref":"r","title":"T","outcome":"O"}`, cause: "no mission has a field outcome"},
		{line: `{"kind":"mission","ref":"r","title":"T","state":"open"}`, cause: `"open" is no mission state`},
		{line: `{"kind":"mission","id":"decision_1","title":"T"}`, cause: `"decision_1" is no mission id`},
		{line: "{\"kind\":\"mission\",\"ref\":\"r\",\"title\":\"\xe9\"}", cause: "the text is not UTF-8"},
		{line: `{"kind":"mission","ref":"r","title":"` + strings.Repeat("x", ledger.MaxText+1) + `"}`, cause: "title is longer than"},
		{line: `{"kind":"mission","created_at":"2026/01/02"}`, cause: `"2026/01/02" is no RFC 3339 time`},
		{line: event + `"at":"9999-12-31T23:59:59-12:00"}`, cause: "the time 10000-01-01T11:59:59Z is outside"},
		{line: event + `"at":"1970-01-01T00:00:00Z"}`, cause: "the time 1970-01-01T00:00:00Z is outside"},
		{line: `{"kind":"event","id":"event_1"}`, cause: "each event needs"},
		{line: `{"kind":"mission","ref":"r","title":"T","history":[{"id":"event_1"}]}`, cause: "each event needs"},
		{`{"kind":"mission","id":"mission_b","title":"T"}`, "mission_b already belongs to project_b", ledger.Conflict},
		{`{"format":3,"kind":"sprint"}`, "format 3 is from a newer version", ledger.TooNew},
	} {
		s.refuse(mission+"\n"+bad.line, cmp.Or(bad.code, ledger.Invalid), "line 3: "+bad.cause)
	}
	s.refuse(project+`{"kind":"decision","ref":"r","question":"Q","mission_id":"mission_b"}`, ledger.NotFound, "mission_b, which is not in project_a")
}

// FuzzImport checks that a file is either refused by name, with nothing changed,
// or taken in such a way that its backup restores to the same lines.
func FuzzImport(f *testing.F) {
	f.Add(mission + `{"kind":"handoff","ref":"h","mission_id":"mission_1","from":"a","to":"b","done":["x",""],"base_commit":"abcdef0"}`)
	f.Add(mission + `{"kind":"authorization","id":"authorization_1","action":"cancel","target_id":"mission_1","requested_by":"a"}`)
	f.Add(`{"kind":"decision","ref":"a\u0000b","question":"\u009b\ud800","revisions":["x"],"updated_at":"2026-01-01T00:00:00.0001Z"}`)
	f.Add(`{"kind":"project","id":"project_b","path":"/b","backup":true}` + "\n" + `{"kind":"event","id":"event_1","project_id":"project_b",` +
		`"record_id":"project_b","at":"2026-01-01T00:00:00Z","actor":"a","via":"cli","action":"x","changes":[{"field":"f","after":["y"]}]}`)
	f.Add(mission + "<<<<<<< HEAD\n" + `{"kind":"mission","id":"mission_1","title":"Next","labels":["a"],"depends_on":["gh#1"],"comments":[{"text":"Hi"}],` +
		`"history":[{"id":"event_1","at":"2026-01-01T00:00:00Z","actor":"a","via":"cli","action":"redact","changes":[{"field":"title"}]}]}`)
	f.Fuzz(func(t *testing.T, lines string) {
		s := newSide(t, project)
		before := s.export(true)
		_, err := s.load(lines, merge.Neither)
		after := s.export(true)
		if err != nil && (ledger.Fault(err).Code == ledger.Failed || after != before) {
			t.Fatalf("the import failed with %v, and left %s", err, after)
		}
		if restored := newSide(t, after).export(true); restored != after {
			t.Fatalf("the backup\n%sgave\n%s", after, restored)
		}
	})
}

func TestLongLinesAreNotHeldByTheHundred(t *testing.T) {
	t.Parallel()
	long := `{"kind":"mission","ref":"A","title":"` + strings.Repeat("a", 1<<20) + `"}` + "\n"
	file := strings.NewReader(strings.Repeat(long, 8))
	_, err := exchange.Import(t.Context(), newSide(t, project).Service, file, exchange.Options{})
	if !fault.Is(err, ledger.Invalid) || file.Len() < len(long) {
		t.Errorf("the first line gave %v, with %d bytes unread", err, file.Len())
	}
}
