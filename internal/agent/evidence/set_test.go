package evidence_test

import (
	"strings"
	"testing"

	"assync/internal/agent/evidence"
)

const (
	statusTool  = "assync_status_show"
	showTool    = "assync_mission_show"
	handoffList = "assync_execution_handoff_list"
)

func TestAnEchoIsNoEvidence(t *testing.T) {
	for _, r := range []evidence.Result{
		{Tool: showTool, Output: "mission_abcdef12 not found", Failed: true},
		{Tool: showTool, Output: `{"id":"mission_abcdef12","state":"active"}`, Failed: true},
		{Tool: showTool, Output: "No such mission: MISSION_ABCDEF12"},
		{Tool: showTool, Output: `{"mission_id":"mission_abcdef12","status":"not_found"}`},
		{Tool: showTool, Output: `{"id":"mission_abcdef12","found":false}`},
		{Tool: showTool, Output: `{"id":"mission_abcdef12","mission":null}`},
		{Tool: handoffList, Output: `{"mission_id":"mission_abcdef12","state":"completed","handoffs":[]}`},
		{Tool: handoffList, Output: `{"filter":{"id":"mission_abcdef12"},"total":0}`},
	} {
		var ev evidence.Set
		r.Arguments = `{"mission_id":"mission_abcdef12"}`
		ev.Add(r)
		if fact, known := ev.Lookup("mission_abcdef12"); known || holds(ev, "abcdef12") {
			t.Errorf("%s made %+v known", r.Output, fact)
		}
	}
}

func TestAnErrorMayNameRealIDs(t *testing.T) {
	var ev evidence.Set
	ev.Add(evidence.Result{
		Tool: statusTool, Arguments: `{"project_id":"project_nope"}`, Failed: true,
		Output: "project_nope is unknown; registered: project_a, project_b",
	})
	if !holds(ev, "project_b") || holds(ev, "project_nope") {
		t.Errorf("got %q", ev.Texts)
	}
}

func holds(ev evidence.Set, text string) bool {
	return strings.Contains(strings.ToLower(strings.Join(ev.Texts, " ")), text)
}

func TestStateComesFromTheRecordsOwnField(t *testing.T) {
	var ev evidence.Set
	ev.Add(evidence.Result{Tool: showTool, Arguments: `{"id":"mission_1"}`, Output: `{
		"mission":{"id":"mission_1","state":"active","note":"completed, see\nmission_2"},
		"handoffs":[{"mission_id":"mission_1","id":"handoff_1","state":"completed","branch":"wip"}],
		"requests":[{"id":"authorization_1","mission_id":"mission_1","state":"requested"}],
		"history":[{"mission_id":"mission_1","state":"planned","after":{"id":"mission_1","state":"blocked"}}],
		"next":["assync mission transition mission_1 completed"]}`})
	if fact, _ := ev.Lookup("mission_1"); fact.State != "active" {
		t.Errorf("mission_1 is %+v", fact)
	}
	if fact, known := ev.Lookup("mission_2"); known || !holds(ev, "mission_2") {
		t.Errorf("mission_2, which only a note names, is %+v, known: %t", fact, known)
	}
	if got := ev.Statuses; len(got) != 0 {
		t.Errorf("a handoff's branch gave the status %+v", got)
	}
}

func TestALaterReadWins(t *testing.T) {
	var ev evidence.Set
	for _, read := range [][2]string{{"active", "main"}, {"blocked", "wip"}} {
		ev.Add(evidence.Result{Tool: showTool, Output: `{"id":"mission_1","state":"` + read[0] + `"}`})
		ev.Add(evidence.Result{Tool: statusTool, Output: `{"project_id":"project_p","branch":"` + read[1] + `"}`})
	}
	ev.Add(evidence.Result{Tool: handoffList, Output: `[{"id":"handoff_1","mission_id":"mission_1","state":"pending"}]`})
	if fact, _ := ev.Lookup("mission_1"); fact.State != "blocked" {
		t.Errorf("state = %q", fact.State)
	}
	if got := ev.Statuses; len(got) != 1 || got[0].Branch != "wip" {
		t.Errorf("statuses = %+v", got)
	}
}
