package exchange_test

import (
	"cmp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store/sqlite"
	"assync/internal/shared/fault"
)

const (
	project = `{"kind":"project","id":"project_a"}` + "\n"
	mission = `{"kind":"mission","id":"mission_1","title":"First","created_at":"2026-01-02T03:04:05+01:00"}` + "\n"
)

// side is one person's ledger.
type side struct {
	ops.Service
	t *testing.T
}

func newSide(t *testing.T, lines string) side {
	t.Helper()
	s := side{ops.Service{Store: sqlite.InMemory(false, nil), ProjectID: "project_a", Actor: ledger.Actor{Name: "tester", Via: ledger.CLI}}, t}
	t.Cleanup(func() { s.Store.Close() })
	if _, err := s.load(lines, exchange.Neither); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s side) load(lines string, prefer exchange.Side) (exchange.Report, error) {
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
func (s side) expect(lines string, prefer exchange.Side, changed int, holds string) {
	s.t.Helper()
	report, err := s.load(lines, prefer)
	if after := s.export(false); err != nil || report.Added+report.Updated != changed || !strings.Contains(after, holds) {
		s.t.Fatalf("have %+v, %v and\n%swant %d changed, and %s", report, err, after, changed, holds)
	}
}

func (s side) refuse(lines string, code fault.Code, cause string) {
	s.t.Helper()
	before := s.export(true)
	if _, err := s.load(lines, exchange.Neither); !fault.Is(err, code) || !strings.Contains(err.Error(), cause) {
		s.t.Errorf("have %v, want %s and %q", err, code, cause)
	}
	if s.export(true) != before {
		s.t.Error("a failed import changed the ledger")
	}
}

func TestNewerCopyWinsAndOlderIsSkipped(t *testing.T) {
	a := newSide(t, project+mission)
	b := newSide(t, a.export(false))
	a.retitle("Second")
	old := a.export(false)
	a.retitle("First")
	a.expect(old, exchange.Theirs, 0, `"First"`)
	b.expect(old, exchange.Neither, 1, `"Second"`)
	b.expect(a.export(false), exchange.Ours, 1, a.export(false))
}

func TestBothSidesChanged(t *testing.T) {
	for prefer, winner := range map[exchange.Side]string{exchange.Ours: `"From a"`, exchange.Theirs: `"From b"`} {
		a, b := newSide(t, project+mission), newSide(t, project+mission)
		a.retitle("From a")
		// More changes, and later ones, do not make a copy newer.
		b.retitle("Draft")
		b.retitle("From b")
		file := b.export(false) + `{"kind":"mission","ref":"new","title":"New"}`
		a.refuse(file, ledger.Conflict, "mission_1")
		a.expect(file, prefer, int(prefer), winner)
		a.expect(file, exchange.Neither, 0, winner)
		b.expect(a.export(false), exchange.Neither, 2, a.export(false))
	}
}

func TestEditingTheFileIsAChange(t *testing.T) {
	a, b := newSide(t, project+mission), newSide(t, project+mission)
	edited := strings.Replace(a.export(false), "First", "By hand", 1)
	a.expect(edited, exchange.Neither, 1, "By hand")
	a.expect(edited, exchange.Neither, 0, "By hand")
	b.retitle("By command")
	b.refuse(edited, ledger.Conflict, "mission_1")
}

func TestMinimalLines(t *testing.T) {
	const opened = `{"kind":"mission","title":"Bug","ref":"gh#12"}`
	const renamed = `{"kind":"Mission","title":"Crash","ref":"gh#12","state":"ACTIVE","goal":null}`
	const closed = `{"kind":"mission","ref":"gh#12","title":"Crash","state":"completed"}`
	a, b := newSide(t, project), newSide(t, project+opened)
	a.expect(opened+"\n"+opened, exchange.Neither, 1, `"state":"planned"`)
	a.expect(b.export(false), exchange.Neither, 0, "Bug")
	a.expect(renamed, exchange.Neither, 1, `"state":"active","title":"Crash"`)

	id, err := a.Expand(t.Context(), strings.Split(b.export(false), `"mission_`)[1][:8], ledger.Mission)
	if err == nil {
		_, err = a.EditMission(t.Context(), ops.MissionEdit{ID: id, MissionFields: ops.MissionFields{Goal: new("Local")}})
	}
	if err != nil {
		t.Fatal(err)
	}
	a.expect(renamed, exchange.Neither, 0, "Local")
	a.refuse(closed, ledger.Conflict, id)
	a.expect(closed, exchange.Theirs, 1, `"state":"completed","title":"Crash","goal":"Local"`)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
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
	s := newSide(t, project+`{"kind":"project","id":"project_b"}`+"\n"+`{"kind":"mission","id":"mission_b","title":"B"}`)
	const event = `{"kind":"event","id":"event_1","project_id":"project_a","record_id":"project_a","actor":"a","via":"cli","action":"x",`
	for _, bad := range []struct {
		line, cause string
		code        fault.Code
	}{
		{line: `{"kind":"mission"`, cause: "unexpected end"},
		{line: `[{"kind":"mission"}]`, cause: "each line must be one whole JSON object"},
		{line: `<<<<<<< HEAD`, cause: "this is a git conflict marker"},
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
		{line: strings.Repeat("x", 17<<20), cause: "the line is longer than"},
		{line: `{"kind":"mission","created_at":"2026/01/02"}`, cause: `"2026/01/02" is no RFC 3339 time`},
		{line: event + `"at":"9999-12-31T23:59:59-12:00"}`, cause: "the time 10000-01-01T11:59:59Z is outside"},
		{line: event + `"at":"1970-01-01T00:00:00Z"}`, cause: "the time 1970-01-01T00:00:00Z is outside"},
		{line: `{"kind":"event","id":"event_1"}`, cause: "each event needs"},
		{`{"kind":"decision","ref":"r","question":"Q","mission_id":"mission_b"}`, "mission_b is not in project_a", ledger.NotFound},
		{`{"kind":"mission","id":"mission_b","title":"T"}`, "mission_b already belongs to project_b", ledger.Conflict},
		{`{"format":2,"kind":"sprint"}`, "format 2 is from a newer version", ledger.TooNew},
	} {
		s.refuse(mission+"\n"+bad.line, cmp.Or(bad.code, ledger.Invalid), "line 3: "+bad.cause)
	}
}

// FuzzImport checks that a file is either refused by name, with nothing changed,
// or taken in such a way that its backup restores to the same lines.
func FuzzImport(f *testing.F) {
	f.Add(mission + `{"kind":"handoff","ref":"h","mission_id":"mission_1","from":"a","to":"b","done":["x",""],"base_commit":"abcdef0"}`)
	f.Add(mission + `{"kind":"authorization","id":"authorization_1","action":"cancel","target_id":"mission_1","requested_by":"a"}`)
	f.Add(`{"kind":"decision","ref":"a\u0000b","question":"\u009b\ud800","revisions":["x"],"updated_at":"2026-01-01T00:00:00.0001Z"}`)
	f.Add(`{"kind":"project","id":"project_b","path":"/b","backup":true}` + "\n" + `{"kind":"event","id":"event_1","project_id":"project_b",` +
		`"record_id":"project_b","at":"2026-01-01T00:00:00Z","actor":"a","via":"cli","action":"x","changes":[{"field":"f","after":["y"]}]}`)
	f.Fuzz(func(t *testing.T, lines string) {
		s := newSide(t, project)
		before := s.export(true)
		_, err := s.load(lines, exchange.Neither)
		after := s.export(true)
		if err != nil && (ledger.Fault(err).Code == ledger.Failed || after != before) {
			t.Fatalf("the import failed with %v, and left %s", err, after)
		}
		if restored := newSide(t, after).export(true); restored != after {
			t.Fatalf("the backup\n%sgave\n%s", after, restored)
		}
	})
}
