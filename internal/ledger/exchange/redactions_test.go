package exchange_test

import (
	"strings"
	"testing"
	"time"

	"assync/internal/ledger"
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
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
	a, b := pair(t, leaky+`{"kind":"mission","id":"mission_2","title":"Why does PASSWORD=hunter2x fail?"}
		{"kind":"mission","id":"mission_3","title":"Log in with a passkey"}`)
	want(t, a.redact("mission_1", "goal").StillIn, []string{"mission_2"})
	want(t, b.take(a).StillIn, []string{"mission_2"})
}

func TestTrackerDoesNotUndoARedaction(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
	const line = `{"kind":"mission","id":"mission_1","title":"T","acceptance_criteria":["Use hunter2x"]`
	s := newSide(t, project+line+"}")
	s.redact("mission_1", "acceptance_criteria")
	s.expect(line+`,"criteria_met":["Use hunter2x"]}`, merge.Neither, 0, "")
	s.wantNoSecret()
}

func commented(ref string, at time.Time, texts ...string) ledger.Record {
	record := task(ref, "Log in")
	record.CreatedAt = at
	for _, text := range texts {
		record.Comments = append(record.Comments, ledger.Comment{Author: "codex", At: at, Text: text})
	}
	return record
}

func TestARedactedCommentLeavesNothingToGuessBy(t *testing.T) {
	t.Parallel()
	token := " ghp_" + strings.Repeat("q7Rw", 9)
	for _, at := range []time.Time{{}, time.Date(2026, 7, 1, 9, 0, 0, 0, time.UTC)} {
		// Three people import it apart, and the third gets an edited version.
		a, b, c := newSide(t, project), newSide(t, project), newSide(t, project)
		a.bring(commented("gh#1", at, "Try hunter2x", "Try hunter2x"))
		b.bring(commented("gh#1", at, "Try hunter2x"))
		c.bring(commented("gh#1", at, "Do try hunter2x"))
		record := a.record("gh#1")
		want(t, len(a.redact(record.ID, record.Comments[0].ID).Also), 1)
		for _, other := range []side{b, c, b} {
			a.swap(other)
			other.bring(commented("gh#1", at, "Try hunter2x again"))
			if !at.IsZero() {
				other.bring(commented("gh#1", at, "Try hunter2x or"+token))
			}
			other.wantNoSecret()
			want(t, strings.Contains(other.export(true), record.Comments[0].ID), false)
		}

		// Another text would have left the very same comment.
		other := newSide(t, project)
		other.bring(commented("gh#1", at, "Something else"))
		other.redact(record.ID, other.record("gh#1").Comments[0].ID)
		want(t, a.record("gh#1").Comment(other.record("gh#1").Comments[0].ID).Text, ledger.Redacted)
	}
}

func TestTheAuthorOfARewriteIsShownIt(t *testing.T) {
	t.Parallel()
	for _, blankedFirstBy := range []string{"its author", "the redactor"} {
		a, b := pair(t, leaky)
		bystander := a.clone("c")
		a.redact("mission_1", "goal")
		want(t, len(bystander.take(a).Lost), 0)
		b.set(ops.MissionFields{Goal: "Log in with a passkey"})
		if blankedFirstBy == "the redactor" {
			want(t, len(a.take(b).Lost), 0)
		}
		want(t, b.take(a).Lost, []merge.Lost{{ID: "mission_1", Field: "goal", Text: ledger.Value{"Log in with a passkey"}}})
		a.swap(b)
		want(t, len(b.take(a).Lost), 0)
	}
}

func TestADraftAndItsTaskShareRedactions(t *testing.T) {
	t.Parallel()
	at := time.Date(2026, 7, 1, 9, 0, 0, 0, time.UTC)
	draft, promoted, unrelated := commented("DRAFT-1", at, "Try hunter2y"), commented("TASK-2", at, "Try hunter2y"), commented("TASK-1", at, "Hello")
	draft.Goal, promoted.Goal, unrelated.Goal, unrelated.Title = "Use hunter2x", "Use hunter2x now", "Harmless", "Another"
	promoted.UpdatedAt = at.Add(time.Hour) // Two imports can fall in one millisecond.
	for _, promotedFirst := range []bool{false, true} {
		s := newSide(t, project)
		if s.bring(draft, unrelated); promotedFirst {
			s.bring(promoted, unrelated)
		}
		record := s.record("DRAFT-1")
		for _, field := range []string{"goal", "title", record.Comments[0].ID} {
			s.redact(record.ID, field)
		}
		s.bring(promoted, unrelated)
		s.wantNoSecret()
		kept := s.record("TASK-1")
		want(t, []string{s.record("TASK-2").Title, kept.Title, kept.Goal, kept.Comments[0].Text}, []string{ledger.Redacted, "Another", "Harmless", "Hello"})
	}
}
