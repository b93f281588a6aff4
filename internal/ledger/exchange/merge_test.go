package exchange_test

import (
	"strings"
	"testing"

	"assync/internal/ledger"
	"assync/internal/ledger/merge"
	"assync/internal/ledger/ops"
)

// pair is two people who share one mission.
func pair(t *testing.T, lines string) (a, b side) {
	t.Helper()
	a = newSide(t, project+lines)
	a.Actor.Name = "a"
	return a, a.clone("b")
}

func TestOlderCopyChangesNothing(t *testing.T) {
	t.Parallel()
	a, b := pair(t, mission)
	a.retitle("Second")
	old := a.export(false)
	a.retitle("First")
	a.expect(old, merge.Theirs, 0, `"title":"First"`)
	b.expect(old, merge.Neither, 1, `"title":"Second"`)
	b.expect(a.export(false), merge.Ours, 1, a.export(false))
}

func TestChangesToDifferentFieldsAreBothKept(t *testing.T) {
	t.Parallel()
	a, b := pair(t, mission)
	a.set(ops.MissionFields{Goal: "Sell things"})
	b.move("completed", "Shipped")
	want(t, a.take(b).From, map[string]int{"b": 1})
	a.swap(b)
	merged := a.record("mission_1")
	want(t, []string{merged.Goal, string(merged.State), merged.Note}, []string{"Sell things", "completed", "Shipped"})
	want(t, merged.ClosedAt.IsZero(), false)
}

func TestConflictIsDecidedForItsFieldAlone(t *testing.T) {
	t.Parallel()
	for prefer, winner := range map[merge.Side]string{merge.Ours: "From a", merge.Theirs: "From b"} {
		a, b := pair(t, mission)
		a.edit(ops.MissionEdit{Title: "From a", MissionFields: ops.MissionFields{Goal: "Of a"}})
		// More changes, and later ones, do not make a copy win.
		b.retitle("Draft")
		b.edit(ops.MissionEdit{Title: "From b", MissionFields: ops.MissionFields{Assignee: "b"}})
		file := b.export(false)
		a.refuse(file, ledger.Conflict, `mission_1 title: ours is "From a", theirs is "From b"`)
		a.expect(file, prefer, 1, `"title":"`+winner+`","goal":"Of a","assignee":"b"`)
		a.expect(file, merge.Neither, 0, `"title":"`+winner)
		b.swap(a)
		want(t, b.record("mission_1").Title, winner)
	}
}

func TestTwoClaimsConflict(t *testing.T) {
	t.Parallel()
	a, b := pair(t, mission)
	a.must(a.ClaimMission(t.Context(), ops.Claim{}))
	b.must(b.ClaimMission(t.Context(), ops.Claim{}))
	a.refuse(b.export(false), ledger.Conflict, "1 field changed on both sides:\n"+`  mission_1 assignee: ours is "a", theirs is "b"`)
}

func TestNoteGoesWithTheStateThatWins(t *testing.T) {
	t.Parallel()
	a, b := pair(t, mission)
	a.move("completed", "")
	b.move("blocked", "Waits for keys")
	a.expect(b.export(false), merge.Ours, 0, `"state":"completed"`)
	b.swap(a)
	want(t, b.record("mission_1").Note, "")
}

func TestReasonsGoWithTheDecisionThatWins(t *testing.T) {
	t.Parallel()
	const decision = `{"kind":"decision","id":"decision_1","question":"Which?"`
	const successor = `{"kind":"decision","id":"decision_2","question":"Which now?"}` + "\n"
	const ours = decision + `,"state":"resolved","outcome":"A"}`
	for _, theirs := range []string{
		decision + `,"state":"resolved","outcome":"B","rationale":"B is cheaper"}`,
		decision + `,"state":"superseded","superseded_by":"decision_2"}`,
	} {
		a, b := pair(t, successor+decision+"}")
		a.expect(ours, merge.Neither, 1, "")
		b.expect(theirs, merge.Neither, 1, "")
		a.expect(b.export(false), merge.Ours, 0, "")
		b.swap(a)
		merged := b.record("decision_1")
		want(t, []string{merged.Outcome, merged.Rationale, merged.SupersededBy}, []string{"A", "", ""})
	}
}

func TestCommentEditedInTheFileIsAConflict(t *testing.T) {
	t.Parallel()
	s := newSide(t, project+mission)
	s.must(s.Comment(t.Context(), ops.NewComment{ID: "mission_1", Text: "Ship on Monday"}))
	edited := strings.Replace(s.export(false), "Monday", "Friday", 1)
	s.refuse(edited, ledger.Conflict, `ours is "Ship on Monday", theirs is "Ship on Friday"`)
	s.expect(edited, merge.Ours, 0, "Monday")
	s.expect(edited, merge.Theirs, 1, "Friday")
}

func TestListsMergeByItem(t *testing.T) {
	t.Parallel()
	a, b := pair(t, `{"kind":"mission","id":"mission_1","title":"T","labels":["old","kept"],"acceptance_criteria":["One","Two","Three"]}`)
	a.edit(ops.MissionEdit{Remove: []string{"old"}, MissionFields: ops.MissionFields{AcceptanceCriteria: []string{"Zero", "One", "Three"}}})
	b.edit(ops.MissionEdit{Met: []int{3}, AddCriteria: []string{"Four"}, MissionFields: ops.MissionFields{Labels: []string{"new"}}})
	a.swap(b)
	merged := a.record("mission_1")
	want(t, merged.Labels, []string{"kept", "new"})
	want(t, merged.AcceptanceCriteria, []string{"Zero", "One", "Three", "Four"})
	want(t, merged.CriteriaMet, []string{"Three"})
}

func TestItemAddedHereAndRemovedThereConflicts(t *testing.T) {
	t.Parallel()
	a, b := pair(t, mission)
	a.set(ops.MissionFields{Labels: []string{"bug"}})
	b.set(ops.MissionFields{Labels: []string{"bug", "ui"}})
	b.edit(ops.MissionEdit{Remove: []string{"bug"}})
	a.refuse(b.export(false), ledger.Conflict, `mission_1 labels: ours added "bug", theirs removed it`)
	a.expect(b.export(false), merge.Ours, 1, `"labels":["bug","ui"]`)
	b.swap(a)
}

func TestEditingTheFileIsAChange(t *testing.T) {
	t.Parallel()
	a, b := pair(t, mission)
	c := a.clone("c")
	edited := strings.Replace(a.export(false), `"title":"First"`, `"title":"By hand","labels":["typed"]`, 1)
	a.expect(edited, merge.Neither, 1, `"before":"First","after":"By hand"`)
	a.expect(edited, merge.Neither, 0, `"title":"By hand","labels":["typed"]`)
	b.retitle("By command")
	b.refuse(edited, ledger.Conflict, "mission_1 title")
	c.swap(a)
	want(t, c.record("mission_1").Title, "By hand")
}

func TestConflictMarkersAndTwoLinesForARecord(t *testing.T) {
	t.Parallel()
	a, b := pair(t, mission)
	base := a.export(false)
	a.retitle("From a")
	b.set(ops.MissionFields{Goal: "From b"})
	fresh := newSide(t, "<<<<<<< HEAD\n"+a.export(false)+"||||||| base\n"+base+"=======\n"+b.export(false)+">>>>>>> other\n")
	a.swap(b)
	want(t, fresh.export(false), a.export(false))
}

func TestCycleAndDanglingLinkAreReported(t *testing.T) {
	t.Parallel()
	a, b := pair(t, mission+`{"kind":"mission","id":"mission_2","title":"Second"}`)
	a.set(ops.MissionFields{DependsOn: []string{"mission_2"}})
	b.edit(ops.MissionEdit{ID: "mission_2", MissionFields: ops.MissionFields{DependsOn: []string{"mission_1"}}})
	report, err := a.load(b.export(false)+`{"kind":"mission","id":"mission_3","title":"T","parent_id":"mission_9"}`, merge.Neither)
	want(t, err, nil)
	want(t, report.Problems, []string{
		"depends_on makes a cycle: mission_2 -> mission_1 -> mission_2",
		"parent_id of mission_3 names mission_9, which is not in project_a",
	})
}

func TestOneRefOnTwoRecords(t *testing.T) {
	t.Parallel()
	for prefer, holder := range map[merge.Side]string{merge.Ours: "mission_1", merge.Theirs: "mission_2"} {
		a, b := pair(t, mission+`{"kind":"mission","id":"mission_2","title":"Second"}`)
		a.set(ops.MissionFields{Ref: "gh#1"})
		b.edit(ops.MissionEdit{ID: "mission_2", MissionFields: ops.MissionFields{Ref: "gh#1"}})
		a.refuse(b.export(false), ledger.Conflict, `gh#1 ref: ours is "mission_1", theirs is "mission_2"`)
		_, err := a.load(b.export(false), prefer)
		want(t, err, nil)
		b.swap(a)
		want(t, b.record("gh#1").ID, holder)
	}
}

func TestRefCanMoveToAnEarlierLine(t *testing.T) {
	t.Parallel()
	a, b := pair(t, mission+`{"kind":"mission","id":"mission_2","title":"Second","ref":"gh#1"}`)
	a.edit(ops.MissionEdit{ID: "mission_2", Clear: []string{"ref"}})
	a.set(ops.MissionFields{Ref: "gh#1"})
	b.swap(a)
	want(t, b.record("gh#1").ID, "mission_1")
}

func (s side) ask(rationale string) string {
	s.t.Helper()
	return s.must(s.RequestAuthorization(s.t.Context(), ops.Request{Action: ledger.Cancel, TargetID: "mission_1", Rationale: rationale})).ID
}

func TestTwoRecordsCanSwapRefs(t *testing.T) {
	t.Parallel()
	a := newSide(t, project+`{"kind":"mission","id":"mission_1","ref":"A","title":"One"}
{"kind":"mission","id":"mission_2","ref":"B","title":"Two"}`)
	b := a.clone("b")
	for _, step := range [][2]string{{"mission_1", "C"}, {"mission_2", "A"}, {"mission_1", "B"}} {
		b.edit(ops.MissionEdit{ID: step[0], MissionFields: ops.MissionFields{Ref: step[1]}})
	}
	a.swap(b)
	want(t, []string{a.record("A").Title, a.record("B").Title}, []string{"Two", "One"})
}

func TestRequestExpiresIfItsAuthorMissedAChange(t *testing.T) {
	t.Parallel()
	a, b := pair(t, mission)
	request := b.ask("")
	a.edit(ops.MissionEdit{AddCriteria: []string{"One more thing"}})
	fromA := a.export(false)
	want(t, a.take(b).Expired, []string{request})
	b.expect(fromA, merge.Neither, 1, `"state":"expired"`)
	a.swap(b)

	// A request that comes with the change that it saw stays open.
	b.retitle("Second")
	request = b.ask("")
	a.swap(b)
	want(t, a.record(request).State, ledger.Requested)

	// An answer that was given in time stands.
	a.must(a.Grant(t.Context(), request, "Fine"))
	b.retitle("Third")
	b.swap(a)
	want(t, []string{string(b.record(request).State), b.record(request).Note}, []string{"granted", "Fine"})
}
