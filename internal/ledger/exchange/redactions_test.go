package exchange_test

import (
	"strings"
	"testing"

	"assync/internal/ledger/exchange"
	"assync/internal/ledger/merge"
	"assync/internal/ledger/ops"
)

const leaky = `{"kind":"mission","id":"mission_1","title":"First","goal":"Log in with hunter2x"}` + "\n"

func (s side) redact(id, field string) ops.Redaction {
	s.t.Helper()
	report, err := s.Redact(s.t.Context(), id, field)
	want(s.t, err, nil)
	return report
}

func (s side) wantNoSecret() {
	s.t.Helper()
	if backup := s.export(true); strings.Contains(backup, "hunter2") {
		s.t.Errorf("the secret is there:\n%s", backup)
	}
}

func TestRedactionAlwaysWins(t *testing.T) {
	for _, prefer := range []merge.Side{merge.Neither, merge.Ours, merge.Theirs} {
		a, b := pair(t, leaky)
		old := b.export(true)
		a.redact("mission_1", "goal")
		b.move("active", "")
		b.set(ops.MissionFields{Goal: "Log in with hunter2x, please"})
		a.expect(b.export(false), prefer, 1, `"goal":"[redacted]"`)
		report, err := b.load(a.export(false), prefer)
		want(t, err, nil)
		want(t, report.Redacted, []exchange.Field{{ID: "mission_1", Name: "goal"}})

		// A copy that has been through the redaction can set the field again.
		b.set(ops.MissionFields{Goal: "Use the vault"})
		a.swap(b)
		a.expect(old, prefer, 0, `"goal":"Use the vault"`)
		a.expect(leaky, prefer, 0, `"goal":"Use the vault"`)
		a.wantNoSecret()
		b.wantNoSecret()
	}
}

func TestRedactionReachesCopiesMadeBeforeItWasHeardOf(t *testing.T) {
	a, b := pair(t, `{"kind":"mission","id":"mission_1","title":"T","acceptance_criteria":["hunter2-one works"]}`)
	request := a.ask("Because of hunter2-two")
	comment := a.must(a.Comment(t.Context(), ops.NewComment{ID: "mission_1", Text: "Try hunter2-three"})).Comments[0].ID
	b.swap(a)
	b.must(b.Grant(t.Context(), request, ""))
	b.edit(ops.MissionEdit{Met: []int{1}})
	a.redact(request, "rationale")
	a.redact("mission_1", "acceptance_criteria")
	a.redact("mission_1", comment)
	a.take(b)
	a.wantNoSecret()
	b.swap(a)
	b.wantNoSecret()
}

func TestRedactionNamesOtherHolders(t *testing.T) {
	a, b := pair(t, leaky+`{"kind":"mission","id":"mission_2","title":"Why does PASSWORD=hunter2x fail?"}
		{"kind":"mission","id":"mission_3","title":"Log in with a passkey"}`)
	want(t, a.redact("mission_1", "goal").StillIn, []string{"mission_2"})
	want(t, b.take(a).StillIn, []string{"mission_2"})
}

func TestTrackerDoesNotUndoARedaction(t *testing.T) {
	const line = `{"kind":"mission","title":"Revoke hunter2","ref":"gh?token=hunter2","comments":[{"text":"hunter2"}]}`
	s := newSide(t, project+line)
	record := s.record("gh?token=hunter2")
	for _, field := range []string{"title", "ref", record.Comments[0].ID} {
		s.redact(record.ID, field)
	}
	s.expect(line, merge.Theirs, 0, record.ID)
	s.wantNoSecret()
}

func TestCredentialsAreBlankedAndReported(t *testing.T) {
	token := "ghp_" + strings.Repeat("q7Rw", 9)
	line := `{"kind":"mission","id":"mission_1","title":"Rotate ` + token + `","comments":[{"id":"comment_1","text":"` + token + `"}],"history":[` +
		`{"id":"event_1","at":"2026-01-01T00:00:00Z","actor":"a","via":"cli","action":"edit","changes":[{"field":"goal","before":"` + token + `"}]}]}`
	s := newSide(t, project)
	report, err := s.load(line, merge.Neither)
	want(t, err, nil)
	want(t, report.Secrets, []exchange.Field{{ID: "mission_1", Name: "title"}, {ID: "mission_1", Name: "comment_1"}, {ID: "mission_1", Name: "goal"}})
	want(t, strings.Contains(s.export(true), token), false)
	s.expect(line, merge.Neither, 0, `"title":"Rotate [key]"`)
}

func TestHarmlessItemsCanBeSetAgainAfterARedaction(t *testing.T) {
	a, b := pair(t, `{"kind":"mission","id":"mission_1","title":"T","acceptance_criteria":["Refunds work","Use hunter2x"]}`)
	old := a.export(false)
	a.redact("mission_1", "acceptance_criteria")
	a.set(ops.MissionFields{AcceptanceCriteria: []string{"Refunds work"}})
	a.edit(ops.MissionEdit{Met: []int{1}})
	const kept = `"acceptance_criteria":["Refunds work"],"criteria_met":["Refunds work"]`
	b.expect(a.export(false), merge.Neither, 1, kept)
	a.expect(old, merge.Neither, 0, kept)
	a.swap(b)
	b.wantNoSecret()
}

func TestTrackerDoesNotTickOffARedactedCriterion(t *testing.T) {
	const line = `{"kind":"mission","id":"mission_1","title":"T","acceptance_criteria":["Use hunter2x"]`
	s := newSide(t, project+line+"}")
	s.redact("mission_1", "acceptance_criteria")
	s.expect(line+`,"criteria_met":["Use hunter2x"]}`, merge.Neither, 0, "")
	s.wantNoSecret()
}
