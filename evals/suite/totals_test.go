package suite

import (
	"fmt"
	"testing"
)

const labelled = `{"kind":"project","id":"project_shop"}
{"kind":"project","id":"project_blog"}
{"kind":"mission","id":"mission_1","project_id":"project_shop","state":"completed","priority":0,"labels":["bug","API"],"assignee":"Codex, cursor","closed_at":"2026-07-15T12:00:00Z"}
{"kind":"mission","id":"mission_2","project_id":"project_shop","state":"planned","priority":1,"labels":["bug"],"assignee":"@owner","depends_on":["mission_1"]}
{"kind":"mission","id":"mission_3","project_id":"project_shop","state":"planned","labels":["good first issue"],"ref":"S-3","depends_on":["mission_2"]}
{"kind":"mission","id":"mission_4","project_id":"project_blog","state":"active","labels":["bug"]}
`

func tallyOf(query, text string) tally {
	fact := Fact{Query: query, Text: text, Total: new(0), Groups: []struct{}{{}}}
	if verdictLine.MatchString(text) {
		fact.Total = nil
	}
	return NewFixture(`{"project_id":"project_shop","user":"owner"}`, labelled, "").totals(Answer{Facts: []Fact{fact}}, reading{}, "")
}

func TestOnlyTheTrueTotalPasses(t *testing.T) {
	const total = "There are %d of them."
	for _, test := range []struct {
		query, text string
		want        int
	}{
		{"count label:bug label:api", total, 1},
		{`list label:"good first issue",api sort:oldest limit:1`, total, 2},
		{"count -label:bug assignee:none", total, 1},
		{"count assignee:me,codex", total, 2},
		{"count priority:critical,high", total, 2},
		{"count closed:2026-07", total, 1},
		{"count -closed:2026-07-01..2026-07-13", total, 3},
		{"count ready:true", total, 1},
		{"count blocking:S-3", total, 2},
		{"count blocked-by:mission_2", total, 1},
		{"count project:project_blog", "In project_blog, there are %d missions.", 1},
		{"count by:label", "There are 3.\n  bug  %d", 2},
		{"count by:priority", "There are 3.\n  no priority  %d", 1},
		{"count by:month", "There are 3 missions. By the month in which they were closed:\n  2026-07  %d", 1},
		{"status", "Missions  %d planned, 1 completed", 2},
		{"status all", "project_blog\n  Missions  %d active", 1},
	} {
		for printed := range 4 {
			if got := tallyOf(test.query, fmt.Sprintf(test.text, printed)); (got.wrong == nil) != (printed == test.want) || got.unchecked > 0 {
				t.Errorf("%s: a total of %d gives %+v, and the true one is %d", test.query, printed, got, test.want)
			}
		}
	}
}

func TestVerdictsAndTotalsThatCannotBeChecked(t *testing.T) {
	if yes, no := tallyOf("is S-3 ready:true", "Yes: S-3 is ready."), tallyOf("is S-3 ready:true", "No: S-3 is not ready."); yes.wrong == nil || no.wrong != nil {
		t.Errorf("a false yes gives %+v, and a true no %+v", yes, no)
	}
	if got := tallyOf("list text:fax", "There are 9 missions.\nand 4 more"); got.unchecked != 2 || got.checked != 0 {
		t.Errorf("got %+v", got)
	}
}
