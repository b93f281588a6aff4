package exchange_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
	"assync/internal/ledger/merge"
	"assync/internal/ledger/ops"
)

// The release that wrote format 1 made the files in testdata/format1. Never write
// them again. Two people shared these missions, and then each went on alone.
const (
	// Both had the title Two. The reviewer made it Three, and the maintainer set the goal.
	apart = "mission_5859f1ff"
	// The maintainer redacted the goal. The reviewer imported that, and set a new one.
	redacted = "mission_a2f9f898"
	// Both had the title Two. The maintainer made it One again.
	reverted = "mission_abc84c72"
	// The maintainer started it, the reviewer blocked it, and the maintainer started it again.
	relayed = "mission_ae2b877b"
	// The reviewer asked to cancel it, and the maintainer added a criterion.
	asked = "mission_b0898741"
)

func format1(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", "format1", name+".jsonl"))
	want(t, err, nil)
	return string(data)
}

func (s side) wantBothSidesOfFormat1() {
	s.t.Helper()
	want(s.t, []string{s.record(apart).Title, s.record(apart).Goal}, []string{"Three", "A new goal"})
	want(s.t, s.record(redacted).Goal, "Use the vault")
	want(s.t, s.record(reverted).Title, "One")
	want(s.t, []string{string(s.record(relayed).State), s.record(relayed).Note}, []string{"active", ""})
	want(s.t, s.record(asked).AcceptanceCriteria, []string{"One more thing"})
	want(s.t, s.record("authorization_1").State, ledger.Expired)
}

func TestCopiesThatSharedByFormat1MergeOnceBothHaveMigrated(t *testing.T) {
	t.Parallel()
	for _, names := range [][2]string{{"maintainer", "reviewer"}, {"reviewer", "maintainer"}} {
		a, b := newSide(t, format1(t, names[0]+"-backup")), newSide(t, format1(t, names[1]+"-backup"))
		a.swap(b)
		b.wantBothSidesOfFormat1()
		b.wantNoSecret()
	}
}

func TestNewerFileOfFormat1ConflictsWhereItDiffers(t *testing.T) {
	t.Parallel()
	s := newSide(t, format1(t, "maintainer-backup"))
	s.edit(ops.MissionEdit{ID: apart, MissionFields: ops.MissionFields{Assignee: "codex"}})
	s.refuse(format1(t, "reviewer"), ledger.Conflict, apart+` title: ours is "Two", theirs is "Three"`)
	_, err := s.load(format1(t, "reviewer"), merge.Theirs)
	want(t, err, nil)
	want(t, []string{s.record(apart).Title, s.record(apart).Assignee}, []string{"Three", "codex"})
	want(t, s.record(redacted).Goal, "Use the vault")
	// These lines are older than ours.
	want(t, []string{s.record(reverted).Title, string(s.record(relayed).State)}, []string{"One", "active"})
	want(t, s.record("authorization_1").State, ledger.Expired)
	s.expect(format1(t, "maintainer")+format1(t, "reviewer"), merge.Neither, 0, `"title":"Three"`)
	s.wantNoSecret()
}

func TestFileOfFormat1EditedByHand(t *testing.T) {
	t.Parallel()
	s := newSide(t, format1(t, "maintainer-backup"))
	edited := strings.Replace(format1(t, "maintainer"), "A new goal", "By hand", 1)
	s.refuse(edited, ledger.Conflict, `theirs is "By hand"`)
	s.expect(edited, merge.Theirs, 1, `"goal":"By hand"`)
	s.expect(format1(t, "maintainer"), merge.Neither, 0, `"goal":"By hand"`)

	// Its redactions reach the history here too.
	report, err := s.load(strings.Replace(format1(t, "maintainer"), "The asked one", ledger.Redacted, 1), merge.Neither)
	want(t, err, nil)
	want(t, report.Redacted, []exchange.Field{{ID: asked, Name: "goal"}})
	want(t, strings.Contains(s.export(true), "The asked one"), false)
}

func TestRefsOfFormat1MayDifferInLetterCaseAlone(t *testing.T) {
	t.Parallel()
	s := newSide(t, `{"format":1,"kind":"project","id":"project_a","name":"a"}
{"format":1,"kind":"mission","id":"mission_1","title":"Upper","ref":"X-1","revisions":["90057c6e9a"]}
{"format":1,"kind":"mission","id":"mission_2","title":"Lower","ref":"x-1","revisions":["1f0a7c6e9b"]}
`)
	for _, each := range []side{s, s.clone("reviewer")} {
		want(t, []string{each.record("X-1").Title, each.record("x-1").Title}, []string{"Upper", "Lower"})
	}
}

func TestBackupOfFormat1CutAmongItsEventsIsRefused(t *testing.T) {
	t.Parallel()
	s := newSide(t, project)
	for _, name := range []string{"maintainer-backup", "reviewer-backup"} {
		lines := strings.SplitAfter(strings.TrimSpace(format1(t, name)), "\n")
		for count := 1; count < len(lines); count++ {
			s.refuse(strings.Join(lines[:count], ""), ledger.Invalid, "cut short")
		}
		newSide(t, strings.Join(lines[:len(lines)-1], "")+`{"kind":"end"}`)
	}

	// A record may be newer than its events, if it came from a machine whose clock was ahead.
	newSide(t, strings.ReplaceAll(format1(t, "reviewer-backup"), `"updated_at":"2027`, `"updated_at":"2028`))
}

// The release of format 1 restored a cut backup without a word, and such a ledger
// then lacks some events for good.
func TestWholeBackupOfFormat1MayLackOlderEvents(t *testing.T) {
	t.Parallel()
	lines := strings.SplitAfter(strings.TrimSpace(format1(t, "maintainer-backup")), "\n")
	last := len(lines) - 1
	newSide(t, strings.Join(lines[:last-3], "")+lines[last])
}

func TestWordsEditedAwayUnderFormat1AreNotShared(t *testing.T) {
	t.Parallel()
	const editedAway = "The apart one"
	a := newSide(t, format1(t, "maintainer-backup"))
	a.edit(ops.MissionEdit{ID: apart, MissionFields: ops.MissionFields{Goal: "A third goal"}})
	b := a.clone("b")
	b.edit(ops.MissionEdit{ID: apart, Title: "Four"})
	a.swap(b)
	shared := a.export(false)
	want(t, []bool{strings.Contains(shared, editedAway), strings.Contains(shared, "A new goal")}, []bool{false, true})

	// The author's ledger and its backups keep them, until they are redacted.
	restored := newSide(t, a.export(true))
	want(t, []bool{strings.Contains(restored.export(true), editedAway), restored.export(false) == shared}, []bool{true, true})
	b.redact(apart, "goal")
	a.swap(b)
	want(t, strings.Contains(a.export(true), editedAway), false)
}
