package answer_test

import (
	"reflect"
	"strings"
	"testing"

	"assync/internal/agent/answer"
)

func TestParseIsLenient(t *testing.T) {
	blocked := answer.Reply{Facts: []answer.Fact{{Op: answer.List, Kind: "mission", Filters: []answer.Filter{{Name: "state", Value: "blocked"}}}}}
	const fact = `{"op":"list","kind":"mission","filters":[{"name":"state","value":"blocked"}]}`
	for text, want := range map[string]answer.Reply{
		`{"facts":[` + fact + `],"words":""}`:                            blocked,
		"```json\n{ \"facts\": [" + fact + "] }\n```":                    blocked,
		`Here it is: {"facts":[` + fact + `]} Anything else?`:            blocked,
		`{"op":"LIST","kind":"mission","filters":{"state":["blocked"]}}`: blocked,
		`{"kind":"mission","filters":{"state":"blocked"},"op":"list"}`:   blocked,
		`From {"id": 1}: {"why":"x","facts":[` + fact + `]}`:             blocked,
		`[` + fact + `,` + fact + `]`:                                    {Facts: append(blocked.Facts, blocked.Facts...)},
		`{"why":"x","words":"Hello."}`:                                   {Words: "Hello."},
		`{}`:                                                             {},
		`Send [{"op":"add"}].`:                                           {Words: `Send [{"op":"add"}].`},
		`{"op":"list","filters":{"parent":"project_a"}}`:                 {Facts: []answer.Fact{{Op: answer.List, Filters: []answer.Filter{{Name: "project_id", Value: "project_a"}}}}},
		`{"words":" Hello. ","facts":null}`:                              {Words: "Hello."},
		`Plain prose, with {"a": 1} in it.`:                              {Words: `Plain prose, with {"a": 1} in it.`},
	} {
		if got, err := answer.Parse(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s gave %+v, %v", text, got, err)
		}
	}
	for _, broken := range []string{
		`{"facts":[{"op":"list"`, `{"why":"x","facts":[` + fact + `,{"op"`, `{'facts': []}`, `{"words":"{\"facts\":[]}"}`,
		`{"facts":[` + strings.Repeat(fact+",", 20) + fact + `]}`,
	} {
		if got, err := answer.Parse(broken); err == nil {
			t.Errorf("%s gave %+v", broken, got)
		}
	}
}

func TestADraftIsNeverJSON(t *testing.T) {
	const words = `It is "blocked".`
	for _, reply := range []string{
		`{"facts":[{"op":"show","id":"mission_1"}],"words":"It is \"blocked\"."}`,
		"```json\n" + `{"words": "It is \"blocked\".", "facts": []}` + "\n```",
		words,
	} {
		for end := range len(reply) {
			if draft := answer.Draft(reply[:end]); !strings.HasPrefix(words, draft) {
				t.Errorf("%s gave the draft %q", reply[:end], draft)
			}
		}
		if draft := answer.Draft(reply); draft != words {
			t.Errorf("%s gave the draft %q", reply, draft)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"facts":[{"op":"list","kind":"mission","fields":["a"],"filters":[{"name":"state","value":"blocked"}]}],"words":"a\"b"}`)
	f.Add("<tool_call>{\"name\":\"assync_status_show\",\"arguments\":{}}")
	f.Fuzz(func(t *testing.T, text string) {
		answer.Draft(text)
		if reply, err := answer.Parse(text); err == nil && answer.IsToolCall(reply.Words) {
			t.Errorf("%q gave a tool call as words", text)
		}
	})
}
