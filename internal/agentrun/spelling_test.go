package agentrun_test

import (
	"fmt"
	"testing"

	"assync/internal/testkit"
	"assync/internal/testkit/fakemodel"
)

func TestArgumentsTakeTheServersSpelling(t *testing.T) {
	for _, c := range []struct{ project, mission, required string }{
		{"projectId", "missionId", `["projectId"]`},
		{"projectId", "missionId", `[]`},
		{"project-id", "ID", `["project-id"]`},
		{"ProjectID", "key", `["ProjectID","key"]`},
	} {
		t.Run(c.project+c.required, func(t *testing.T) {
			t.Parallel()
			user, model := testkit.NewUser(t), fakemodel.Start(t, fakemodel.InOrder(fakemodel.Say("Done.")))
			user.Setenv("OPENAI_API_KEY="+testkit.Key, "OPENAI_BASE_URL="+model.URL)
			schema := fmt.Sprintf(`{"type":"object","properties":{%q:{"type":"string"},%q:{"type":"string"}},"required":%s}`,
				c.project, c.mission, c.required)
			user.Must("assync-agent", "--server", "standin -schema '"+schema+"'", "--project-id", "project_atlas", "And mission_001?")

			var got string
			for _, item := range model.Requests()[0].Input {
				if item.Name == "assync_mission_show" {
					got = item.Arguments
				}
			}
			if want := fmt.Sprintf(`{%q:"mission_001",%q:"project_atlas"}`, c.mission, c.project); got != want {
				t.Errorf("the record was fetched with %s, want %s", got, want)
			}
		})
	}
}
