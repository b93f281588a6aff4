package evidence_test

import (
	"slices"
	"strings"
	"testing"

	"assync/internal/agent/adapter"
	"assync/internal/agent/evidence"
	"assync/internal/query"
)

const (
	statusTool  = "assync_status_show"
	showTool    = "assync_mission_show"
	handoffList = "assync_execution_handoff_list"
)

type result struct {
	Tool, Arguments, Output string
	Failed                  bool
}

func add(ev *evidence.Set, r result) {
	ev.Add(adapter.Call{Tool: r.Tool, Arguments: r.Arguments}, adapter.Output{Text: r.Output, Failed: r.Failed})
}

func TestAnEchoIsNoEvidence(t *testing.T) {
	t.Parallel()
	for _, r := range []result{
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
		add(&ev, r)
		if fact, known := ev.Lookup("mission_abcdef12"); known || holds(ev, "abcdef12") {
			t.Errorf("%s made %+v known", r.Output, fact)
		}
	}
}

func TestAnErrorMayNameRealIDs(t *testing.T) {
	t.Parallel()
	var ev evidence.Set
	add(&ev, result{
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
	t.Parallel()
	var ev evidence.Set
	add(&ev, result{Tool: showTool, Arguments: `{"id":"mission_1"}`, Output: `{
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
	t.Parallel()
	var ev evidence.Set
	for _, read := range [][2]string{{"active", "main"}, {"blocked", "wip"}} {
		add(&ev, result{Tool: showTool, Output: `{"id":"mission_1","state":"` + read[0] + `"}`})
		add(&ev, result{Tool: statusTool, Output: `{"project_id":"project_p","branch":"` + read[1] + `"}`})
	}
	add(&ev, result{Tool: handoffList, Output: `[{"id":"handoff_1","mission_id":"mission_1","state":"pending"}]`})
	if fact, _ := ev.Lookup("mission_1"); fact.State != "blocked" {
		t.Errorf("state = %q", fact.State)
	}
	if got := ev.Statuses; len(got) != 1 || got[0].Branch != "wip" {
		t.Errorf("statuses = %+v", got)
	}
}

func TestTotalsComeFromCountsListsAndGroups(t *testing.T) {
	t.Parallel()
	const (
		list = "assync_mission_list"
		two  = `[{"id":"mission_1","state":"active","assignee":"Kim"},{"id":"mission_2","state":"blocked"}]`
	)
	blocked, kims := evidence.Filter{"state": {"blocked"}}, evidence.Filter{"assignee": {"kim"}}
	for name, c := range map[string]struct {
		tool, arguments, output string
		asked                   evidence.Filter
		want                    []int
	}{
		"counts":                {statusTool, "", `{"waiting_for_a_person":[],"counts":{"missions":{"active":2,"blocked":1,"completed":7}}}`, evidence.Filter{"state": {"active", "blocked"}}, []int{3}},
		"counts know no people": {statusTool, "", `{"waiting_for_a_person":[],"counts":{"missions":{"active":2}}}`, kims, nil},
		"all projects":          {statusTool, "", `{"projects":[{"waiting_for_a_person":[],"counts":{"missions":{"blocked":2}}},{"waiting_for_a_person":[],"counts":{"missions":{"blocked":5}}}]}`, blocked, []int{2, 5}},
		"a total":               {list, "", `{"query":"list state:blocked","total":40,"items":[]}`, blocked, []int{40}},
		"a whole list":          {list, "", `{"query":"list","total":2,"items":` + two + `}`, kims, []int{1}},
		"a page":                {list, "", `{"query":"list","total":9,"items":` + two + `}`, kims, nil},
		"a ranking":             {list, "", `{"query":"list","items":` + two + `}`, nil, nil},
		"groups":                {list, "", `{"query":"list by:assignee","total":9,"groups":[{"name":"kim","total":6},{"name":"","total":3}]}`, kims, []int{6}},
		"cut groups":            {list, "", `{"query":"list by:assignee","total":9,"groups":[{"name":"omar","total":6}],"more_groups":2}`, kims, nil},
		"months":                {list, "", `{"query":"list by:month","total":9,"groups":[{"name":"2026-03","total":4},{"name":"2026-04","total":5}]}`, evidence.Filter{"month": {"March"}}, []int{4}},
		"another date":          {list, "", `{"query":"list updated:2026-03","total":4}`, evidence.Filter{"created": {evidence.Dated}}, nil},
		"none of some":          {list, "", `{"query":"list state:blocked label:web","total":0}`, blocked, nil},
		"another server":        {list, `{"project_id":"project_p"}`, two, blocked, []int{1}},
		"its arguments":         {list, `{"status":"BLOCKED"}`, `{"items":[],"totalCount":0}`, blocked, []int{0}},
		"its first page":        {list, "", `{"items":` + two + `,"hasMore":true}`, nil, nil},
	} {
		var ev evidence.Set
		add(&ev, result{Tool: c.tool, Arguments: c.arguments, Output: c.output})
		if got := ev.Totals(query.Mission, c.asked); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func FuzzEachRecordOfAResultCanBeLookedUp(f *testing.F) {
	f.Add(`{"query":"list closed:2026-03","total":1,"items":[{"id":"mission_1","ref":"A-1","state":"active","date":"2026-03-01"}]}`)
	f.Add(`{"project":{"id":"project_p","name":"P"},"counts":{"missions":{"active":1}},"ready":[]}` + "\n" + `["\ud800"]`)
	f.Fuzz(func(t *testing.T, output string) {
		var ev evidence.Set
		for _, tool := range []string{statusTool, showTool, handoffList} {
			add(&ev, result{Tool: tool, Output: output})
		}
		ev.Totals(query.Handoff, evidence.Filter{"state": {"pending"}})
		for _, record := range ev.Records {
			if _, known := ev.Lookup(record.ID); !known || record.Kind == "" {
				t.Errorf("%+v is no known record", record)
			}
		}
	})
}
