package evidence_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"assync/internal/agent/evidence"
)

func TestIDs(t *testing.T) {
	for text, want := range map[string]string{
		"Where does project_assync stand?":                                    "project_assync",
		"mission_001, `mission_auth-rework`; (handoff_7f3a91c2). mission_001": "mission_001 mission_auth-rework handoff_7f3a91c2",
		"Mission_x's goal, _decision_y_ and MISSION_7F3A":                     "mission_x decision_y mission_7f3a",
		"mission_v1.2. Then mission_a--mission_b-":                            "mission_v1.2 mission_a mission_b",
		"mission_auth_update, not handoff_parent_id":                          "mission_auth_update",
		"mission_001の状態は?":                                                    "mission_001",
		"project_id mission_list assync_mission_show decision_ids":            "",
		"PROJECT_NOT_FOUND submission_1 mission_ mission_<id> mission_xxxx":   "",
		"mission_store.go project_not_found mission_total_count":              "",
	} {
		if got := strings.Join(evidence.IDs(text), " "); got != want {
			t.Errorf("IDs(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestKindOf(t *testing.T) {
	for id, want := range map[string]evidence.Kind{
		"project_a": evidence.Project, "mission_1": evidence.Mission, "handoff_a-b": evidence.Handoff,
		"decision_x": evidence.Decision, "mission_": "", "mission": "", "authorization_1": "", "mission_1 is late": "",
	} {
		if got := evidence.KindOf(id); got != want {
			t.Errorf("KindOf(%q) = %q, want %q", id, got, want)
		}
	}
}

func TestReadListReadsEveryShape(t *testing.T) {
	const a, b = `{"id":"handoff_a","mission_id":"mission_1","state":"pending","title":"A"}`,
		`{"id":"handoff_b","mission_id":"mission_1","state":"accepted","title":"B"}`
	want := []evidence.Record{
		{ID: "handoff_a", Kind: evidence.Handoff, State: "pending", Title: "A"},
		{ID: "handoff_b", Kind: evidence.Handoff, State: "accepted", Title: "B"},
	}
	for shape, result := range map[string]string{
		"bare":            "[" + a + "," + b + "]",
		"BOM":             "\ufeff [" + a + ",\r\n" + b + "]\r\n",
		"wrapped":         `{"status":"ok","data":{"project_id":"project_p","items":[` + a + "," + b + "]}}",
		"lines":           a + "\n" + b + "\n",
		"in a row":        a + b,
		"after prose":     "Found 2 handoffs:\n" + a + "\n" + b,
		"inside a record": `{"id":"mission_1","state":"active","handoffs":[` + a + "," + b + "]}",
		"each wrapped":    `[{"handoff":` + a + `},{"handoff":` + b + `}]`,
		"with history":    `[` + a + `,{"history":[{"before":{"id":"handoff_b","state":"pending"}}],"handoff":` + b + `}]`,
		"keyed":           `{"handoff_a":{"status":"PENDING","name":"A"},"handoff_b":{"status":"Accepted","name":"B"}}`,
		"camel case": `[{"missionId":"mission_1","missionStatus":"ACTIVE","handoffId":"handoff_a","status":"PENDING","summary":"A"},
			{"id":2,"handoffId":"handoff_b","handoffStatus":"ACCEPTED","summary":"B"}]`,
		"text": "Handoff: handoff_a\nMission: mission_1\nStatus: PENDING\nTitle: A\n\n[2] handoff_b  accepted  was pending\n  Title: B",
	} {
		if got := evidence.ReadList(result, evidence.Handoff); !slices.Equal(withoutFields(got.Records), want) || got.Total != 2 {
			t.Errorf("%s: got %+v", shape, got)
		}
	}
}

func TestAMissionMayNameItsHandoff(t *testing.T) {
	const result = `[{"mission_id":"mission_1","handoff_id":"handoff_1","status":"BLOCKED"}]`
	want := []evidence.Record{{ID: "mission_1", Kind: evidence.Mission, State: "blocked"}}
	if got := evidence.ReadList(result, evidence.Mission).Records; !slices.Equal(withoutFields(got), want) {
		t.Errorf("got %+v", got)
	}
}

func withoutFields(records []evidence.Record) []evidence.Record {
	for i := range records {
		records[i].JSON = ""
	}
	return records
}

func TestOnlyAListThatSaysSoIsEmpty(t *testing.T) {
	for result, empty := range map[string]bool{
		``: true, `[]`: true, `{"items":[],"total":0}`: true, "Found 0:": true, "No missions.": true,
		`{"error":"denied"}`: false, `[{"key":7,"name":"A"}]`: false, "The database is locked": false, "Error: no such project": false,
	} {
		if got := evidence.ReadList(result, evidence.Mission); got.Total != 0 || got.Unreadable == empty {
			t.Errorf("%q gave %+v", result, got)
		}
	}
}

func TestMarkdownRecordsKeepTheirTitlesAndFields(t *testing.T) {
	list := evidence.ReadList("Found 1:\n\n- **Draw the map** (`mission_b2`): completed", evidence.Mission)
	if len(list.Records) != 1 || list.Records[0].Title != "Draw the map" {
		t.Errorf("got %+v", list)
	}
	record, _ := evidence.ReadRecord("## Draw the map\n\n**ID:** mission_b2\n**Status:** active\n**Owner:** codex\n\nUse radar", evidence.Mission)
	if record.Title != "Draw the map" || record.Field("owner").Str != "codex" || record.Field("text").Str != "Use radar" {
		t.Errorf("got %+v", record)
	}
}

func TestReadListTotal(t *testing.T) {
	const one = `[{"id":"mission_1","state":"active","total":99}]`
	for result, want := range map[string]int{
		"":                                 0,
		one:                                1,
		`{"total":40,"items":` + one + `}`: 40,
		`{"items":` + one + `,"count":1,"pagination":{"totalCount":"7"}}`: 7,
		`{"items":` + one + `,"handoffs":{"total":5}}`:                    1,
		"mission_1 [active]\nTotal: 12 missions":                          12,
	} {
		if got := evidence.ReadList(result, evidence.Mission).Total; got != want {
			t.Errorf("total of %s = %d, want %d", result, got, want)
		}
	}
}

func TestReadStatus(t *testing.T) {
	want := evidence.Status{ProjectID: "project_p", Name: "P", Branch: "main", Head: "9fceb02", Dirty: new(true)}
	for _, result := range []string{
		`{"other_projects":["project_o"],"project":{"id":"project_p","name":"P"},"git":{"branch":"main","head":"9fceb02","dirty":true}}`,
		`{"lastHandoff":{"id":"handoff_1","branch":"wip","commit":"1111111"},"projectId":"project_p","projectName":"P",
			"currentBranch":"refs/heads/main","head":{"sha":"9fceb02"},"isClean":false}`,
		"Project: project_p\nName: P\nBranch: main\nHEAD: 9fceb02 (2 days ago)\nDirty: yes",
	} {
		if got := evidence.ReadStatus(result); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", result, got)
		}
	}
	for _, result := range []string{
		`{"projects":[{"id":"project_o","name":"O","branch":"main"}]}`,
		`{"project_id":"project_nope","error":"unknown project","registered":["project_o"]}`,
		`{"branch":"(detached)"}`,
		`{"project_o":{"id":"project_o"}}`,
		"no project here; registered: project_o",
	} {
		if got := evidence.ReadStatus(result); got != (evidence.Status{}) {
			t.Errorf("%s: got %+v, want nothing", result, got)
		}
	}
}
