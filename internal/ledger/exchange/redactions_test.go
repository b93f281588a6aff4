package exchange_test

import (
	"slices"
	"strings"
	"testing"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
	"assync/internal/ledger/ops"
)

const leaky = `{"kind":"mission","id":"mission_1","title":"First","goal":"hunter2"}`

func (s side) redact(id, field string) {
	s.t.Helper()
	if _, err := s.Redact(s.t.Context(), id, field); err != nil {
		s.t.Fatal(err)
	}
}

func (s side) setGoal(goal string) {
	s.t.Helper()
	if _, err := s.EditMission(s.t.Context(), ops.MissionEdit{ID: "mission_1", Goal: &goal}); err != nil {
		s.t.Fatal(err)
	}
}

func (s side) wantNoSecret() {
	s.t.Helper()
	if backup := s.export(true); strings.Contains(backup, "hunter2") {
		s.t.Errorf("the secret is back:\n%s", backup)
	}
}

func TestImportDoesNotUndoARedaction(t *testing.T) {
	a, b := newSide(t, project+leaky), newSide(t, project+leaky)
	a.redact("mission_1", "goal")
	a.expect(b.export(true), exchange.Neither, 0, `"goal":"[redacted]"`)
	b.retitle("From b")
	a.refuse(b.export(false), ledger.Conflict, "mission_1")
	a.expect(b.export(true), exchange.Theirs, 1, `"title":"From b","goal":"[redacted]"`)
	a.setGoal("Use the vault")
	a.expect(strings.Replace(leaky, "First", "Minimal", 1), exchange.Theirs, 1, `"title":"Minimal","goal":"Use the vault"`)
	a.wantNoSecret()

	// A copy that has been through the redaction can set the field again.
	b.expect(a.export(false), exchange.Neither, 1, "Use the vault")
	b.setGoal("Use the keychain")
	a.retitle("From a")
	a.expect(b.export(false), exchange.Theirs, 1, "Use the keychain")
}

func TestMinimalLineDoesNotUndoARedaction(t *testing.T) {
	const line = `{"kind":"mission","title":"Revoke hunter2","ref":"gh?token=hunter2"}`
	s := newSide(t, project+line)
	id := "mission_" + strings.Split(s.export(false), `"mission_`)[1][:8]
	s.redact(id, "title")
	s.redact(id, "ref")
	s.expect(line, exchange.Neither, 0, id)
	s.wantNoSecret()
}

func TestImportNamesTheRedactionsThatItBrings(t *testing.T) {
	a, b := newSide(t, project+leaky), newSide(t, project+leaky)
	a.redact("mission_1", "goal")
	report, err := b.load(a.export(false), exchange.Neither)
	if want := []exchange.Field{{ID: "mission_1", Name: "goal"}}; err != nil || !slices.Equal(report.Redacted, want) {
		t.Fatalf("have %+v, %v", report, err)
	}
	b.redact("mission_1", "goal")
	b.wantNoSecret()
}
