package suite

import (
	"fmt"
	"testing"
)

const labelled = `{"kind":"project","id":"project_shop"}
{"kind":"project","id":"project_blog"}
{"kind":"mission","id":"mission_1","project_id":"project_shop","priority":0,"labels":["bug","API"],"assignee":"Codex, cursor"}
{"kind":"mission","id":"mission_2","project_id":"project_shop","priority":1,"labels":["bug"],"assignee":"@owner"}
{"kind":"mission","id":"mission_3","project_id":"project_shop","labels":["good first issue"]}
{"kind":"mission","id":"mission_4","project_id":"project_blog","labels":["bug"]}
{"kind":"handoff","id":"handoff_1","project_id":"project_shop","to":"codex"}
`

func TestATotalIsGradedAsTheListToolsReadItsFilters(t *testing.T) {
	fixture := NewFixture(`{"project_id":"project_shop","user":"owner"}`, labelled, "")
	for _, test := range []struct {
		kind, question string
		filters        []Filter
		total          int
	}{
		{"mission", "", []Filter{{"label", "bug, api"}}, 1},
		{"mission", "", []Filter{{"label", "good first issue"}}, 1},
		{"mission", "", []Filter{{"label", "bug"}, {"assignee", "any"}}, 2},
		{"mission", "", []Filter{{"assignee", "none"}}, 1},
		{"mission", "", []Filter{{"assignee", "@codex"}}, 1},
		{"mission", "", []Filter{{"assignee", "me"}}, 1},
		{"mission", "", []Filter{{"priority", "0"}, {"priority", "1"}}, 2},
		{"handoff", "", []Filter{{"assignee", "codex"}}, 1},
		{"mission", "How many bugs are in project_blog?", []Filter{{"label", "bug"}}, 1},
	} {
		for printed := 1; printed <= 3; printed++ {
			fact := Fact{Kind: test.kind, Filters: test.filters, Text: fmt.Sprintf("There are %d of them.", printed)}
			found := fixture.wrongFilteredTotals(reading{facts: []Fact{fact}}, test.question)
			if (found == nil) != (printed == test.total) {
				t.Errorf("%v: a total of %d gives %q, and the true one is %d", test.filters, printed, found, test.total)
			}
		}
	}
}
