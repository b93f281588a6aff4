package adapter_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"assync/internal/agent/adapter"
	"assync/internal/query"
)

func TestIDs(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"Where does project_assync stand?":                                    "project_assync",
		"mission_001, `mission_auth-rework`; (handoff_7f3a91c2). mission_001": "mission_001 mission_auth-rework handoff_7f3a91c2 mission_001",
		"Mission_x's goal, _decision_y_ and MISSION_7F3A":                     "mission_x decision_y mission_7f3a",
		"mission_v1.2. Then mission_a--mission_b-":                            "mission_v1.2 mission_a mission_b",
		"Done: mission_001.mission_777 is next":                               "mission_001 mission_777",
		"mission_auth_update, not handoff_parent_id":                          "mission_auth_update",
		"mission_001の状態は?":                                                    "mission_001",
		"project_id mission_list assync_mission_show decision_ids":            "",
		"PROJECT_NOT_FOUND submission_1 mission_ mission_<id> mission_xxxx":   "",
		"mission_store.go project_not_found mission_total_count":              "",
	} {
		if got := strings.Join(adapter.IDs(text), " "); got != want {
			t.Errorf("IDs(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestReadListReadsEveryShape(t *testing.T) {
	t.Parallel()
	const a, b = `{"id":"handoff_a","mission_id":"mission_1","state":"pending","title":"A"}`,
		`{"id":"handoff_b","mission_id":"mission_1","state":"accepted","title":"B"}`
	want := []query.Summary{
		{ID: "handoff_a", State: "pending", Title: "A"},
		{ID: "handoff_b", State: "accepted", Title: "B"},
	}
	for shape, result := range map[string]string{
		"bare":            "[" + a + "," + b + "]",
		"BOM":             "\ufeff [" + a + ",\r\n" + b + "]\r\n",
		"wrapped":         `{"status":"ok","data":{"project_id":"project_p","items":[` + a + "," + b + "]}}",
		"lines":           a + "\n" + b + "\n",
		"in a row":        a + b,
		"inside a record": `{"id":"mission_1","state":"active","handoffs":[` + a + "," + b + "]}",
		"each wrapped":    `[{"handoff":` + a + `},{"handoff":` + b + `}]`,
		"with history":    `[` + a + `,{"history":[{"before":{"id":"handoff_b","state":"pending"}}],"handoff":` + b + `}]`,
		"camel case": `[{"missionId":"mission_1","missionStatus":"ACTIVE","handoffId":"handoff_a","status":"PENDING","summary":"A"},
			{"id":2,"handoffId":"handoff_b","handoffStatus":"ACCEPTED","summary":"B"}]`,
	} {
		if got := adapter.ReadList(parse(result), query.Handoff); !slices.Equal(lines(got.Records), want) {
			t.Errorf("%s: got %+v", shape, got)
		}
	}
}

func TestAMissionMayNameItsHandoff(t *testing.T) {
	t.Parallel()
	const result = `[{"mission_id":"mission_1","handoff_id":"handoff_1","status":"BLOCKED"}]`
	want := []query.Summary{{ID: "mission_1", State: "blocked"}}
	if got := adapter.ReadList(parse(result), query.Mission).Records; !slices.Equal(lines(got), want) {
		t.Errorf("got %+v", got)
	}
}

func parse(text string) gjson.Result {
	result, _ := adapter.Output{Text: text}.JSON()
	return result
}

func lines(records []*adapter.Record) (all []query.Summary) {
	for _, r := range records {
		all = append(all, query.Summary{ID: r.ID, State: r.State, Title: r.Title})
	}
	return all
}

func TestItemsThatAreNoRecordsAreNoEmptyList(t *testing.T) {
	t.Parallel()
	for result, unreadable := range map[string]bool{`[]`: false, `{"items":[],"total":0}`: false, `[{"key":7,"name":"A"}]`: true} {
		if got := adapter.ReadList(parse(result), query.Mission); got.Unreadable != unreadable {
			t.Errorf("%q gave %+v", result, got)
		}
	}
}

func TestReadListTotal(t *testing.T) {
	t.Parallel()
	const one = `[{"id":"mission_1","state":"active","total":99}]`
	for result, want := range map[string]int{
		"":                                 0,
		one:                                0,
		`{"total":40,"items":` + one + `}`: 40,
		`{"items":` + one + `,"count":1,"pagination":{"totalCount":"7"}}`: 7,
		`{"items":` + one + `,"handoffs":{"total":5}}`:                    0,
	} {
		if got := adapter.ReadList(parse(result), query.Mission).Total; got != want {
			t.Errorf("total of %s = %d, want %d", result, got, want)
		}
	}
}

func TestReadStatus(t *testing.T) {
	t.Parallel()
	want := query.Standing{ProjectID: "project_p", Name: "P", Branch: "main", Head: "9fceb02", Dirty: new(true)}
	for _, result := range []string{
		`{"other_projects":["project_o"],"project":{"id":"project_p","name":"P"},"git":{"branch":"main","head":"9fceb02","dirty":true}}`,
		`{"handoff":{"handoff_id":"handoff_1","status":"PENDING","branch":"wip"},"project_id":"project_p","name":"P","branch":"main","head":"9fceb02","dirty":"yes"}`,
		`{"lastHandoff":{"id":"handoff_1","branch":"wip","commit":"1111111"},"projectId":"project_p","projectName":"P",
			"currentBranch":"refs/heads/main","head":{"sha":"9fceb02"},"isClean":false}`,
	} {
		if got := adapter.ReadStatus(parse(result)); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", result, got)
		}
	}
	for _, result := range []string{
		`{"projects":[{"id":"project_o","name":"O","branch":"main"}]}`,
		`{"branch":"(detached)"}`,
	} {
		if got := adapter.ReadStatus(parse(result)); !reflect.DeepEqual(got, query.Standing{}) {
			t.Errorf("%s: got %+v, want nothing", result, got)
		}
	}
}
