package e2e_test

import (
	"bufio"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"assync/internal/oneshot"
	"assync/internal/testkit"
	fake "assync/internal/testkit/fakemodel"
)

// fields wants these raw values in a JSON document.
func fields(t *testing.T, document string, want map[string]string) {
	t.Helper()
	if !gjson.Valid(document) {
		t.Fatalf("not one JSON value: %q", document)
	}
	for path, value := range want {
		if got := gjson.Get(document, path).Raw; got != value {
			t.Errorf("%s is %s, want %s in %s", path, got, value, document)
		}
	}
}

func TestJSONReportsTheRun(t *testing.T) {
	t.Parallel()
	got := newScene(t, showsThenAnswers()).ask("--json", "Any news?")
	fields(t, got.Stdout, map[string]string{
		"answer": `"` + answer + `"`, "outcome": `"answered"`, "checked": "true", "error": "",
		"project_id": `"project_atlas"`, "model": `"gpt-5.4-mini"`, "requests": "2",
		"usage":                   `{"input_tokens":200,"output_tokens":20,"cached_tokens":80}`,
		"tool_calls.#.prefetched": "[true,true,true,true,false]", "tool_calls.4.tool": `"` + showTool + `"`, "tool_calls.4.arguments": showArgs,
	})
	report := decode[oneshot.Report](t, got.Stdout)
	if ms := report.Timings; report.ToolCalls[4].DurationMS <= 0 || ms.ModelMS <= 0 || ms.TotalMS < ms.ModelMS+ms.ToolsMS+ms.ServerStartMS {
		t.Errorf("timings: %s", got.Stdout)
	}

	got = newScene(t, says("NOT_VERIFIED: no idea.")).ask("--json", "--no-verify", "Rain?")
	fields(t, got.Stdout, map[string]string{"outcome": `"not_verified"`, "checked": "false"})
}

func TestJSONIsSafeForATerminal(t *testing.T) {
	t.Parallel()
	got := newScene(t, says(answer)).pipe("Is a\u009b2J <b>\u202e?\n", "--batch", "-")
	fields(t, got.Stdout, map[string]string{"question": `"Is a\u009b2J <b>\u202e?"`})
}

func TestJSONReportsFailures(t *testing.T) {
	type want struct {
		args   []string
		status int
		code   string
	}
	each(t, map[string]want{
		"flag":   {[]string{"--nope"}, 2, "USAGE"},
		"config": {[]string{"--effort", "x"}, 2, "CONFIG_INVALID"},
		"server": {[]string{"--server", "false"}, 3, "MCP_SERVER_FAILED"},
		"lie":    {nil, 6, "ANSWER_NOT_GROUNDED"},
	}, func(t *testing.T, c want) {
		got := newScene(t, says("mission_001 is completed.")).ask(append(c.args, "--json", question)...)
		fields(t, got.Stdout, map[string]string{"error.code": `"` + c.code + `"`, "answer": "", "outcome": ""})
		if failure := decode[oneshot.Report](t, got.Stdout).Error; got.Status != c.status || failure.Message == "" || failure.Hint == "" {
			t.Errorf("got %+v", got.Outcome)
		}
	})
}

const missionSchema = "\ufeff{\r\n" + `"type":"object","required":["id","state"],"properties":{"id":{"type":"string"},"state":{"$ref":"#/$defs/state"}},
	"$defs":{"state":{"type":"string"}}}`

func TestSchema(t *testing.T) {
	const valid = `{"id":"mission_001","state":"active"}`
	type want struct {
		replies []string
		status  int
		code    string
	}
	each(t, map[string]want{
		"valid":             {[]string{`{ "id": "mission_001", "state": "active" }`}, 0, ""},
		"fenced":            {[]string{"```json\n" + valid + "\n```"}, 0, ""},
		"repaired":          {[]string{`{"id":1}`, valid}, 0, ""},
		"never valid":       {[]string{answer, `{"id":"mission_001"}`}, 4, "ANSWER_SCHEMA_MISMATCH"},
		"valid but untrue":  {[]string{`{}`, `{"id":"mission_001","state":"completed"}`}, 6, "ANSWER_NOT_GROUNDED"},
		"not verified":      {[]string{"NOT_VERIFIED: no idea"}, 6, "NOT_VERIFIED"},
		"marker as a value": {[]string{`{"id":"NOT_VERIFIED: no idea","state":""}`}, 6, "NOT_VERIFIED"},
	}, func(t *testing.T, c want) {
		s := newScene(t, func(r fake.Request) fake.Reply { return fake.Say(c.replies[(r.Number-1)%len(c.replies)]) })
		path := s.Write("schema.json", missionSchema)
		got := s.ask("--schema", path, question)
		contains(t, s.requests(len(c.replies))[0].Input[0].Content.String(), `"required":["id","state"]`, "NOT_VERIFIED")
		if c.status != 0 {
			got.fails(c.status, c.code)
			return
		}
		got.answers(valid)
		fields(t, s.ask("--json", "--schema", path, question).Stdout, map[string]string{"data": valid})
	})
}

func TestSchemasAsPeopleWriteThem(t *testing.T) {
	each(t, map[string]string{
		"draft 7 with no #": `{"$schema":"http://json-schema.org/draft-07/schema"}`,
		"2020-12 with a #":  `{"$schema":"https://json-schema.org/draft/2020-12/schema#"}`,
		"a tree":            `{"$id":"https://example.com/tree","properties":{"a":{"$ref":"#"},"b":{"$ref":"#/properties/a"}}}`,
	}, func(t *testing.T, schema string) {
		s := newScene(t, replies(`{"a":{}}`))
		s.ask("--schema", s.Write("schema.json", schema), question).answers(`{"a":{}}`)
	})
}

func TestAnAnswerThatIsOneStringIsChecked(t *testing.T) {
	t.Parallel()
	s := newScene(t, replies(`"mission_001 is completed"`))
	s.ask("--schema", s.Write("schema.json", `{"type":"string"}`), question).fails(6, "ANSWER_NOT_GROUNDED")
}

func TestABadSchemaIsAUsageError(t *testing.T) {
	each(t, map[string][2]string{
		"cut":                  {`{"type":`, "unexpected end"},
		"null":                 {`null`, "not a JSON object"},
		"type":                 {`{"properties":{"a":{"type":"strng"}}}`, "strng"},
		"pattern":              {`{"pattern":"("}`, "pattern"},
		"other file":           {`{"$ref":"other.json"}`, "other.json"},
		"old draft":            {`{"$schema":"http://json-schema.org/draft-04/schema#"}`, "draft-04"},
		"circle in a property": {`{"properties":{"a/b c":{"$ref":"#/properties/a~1b%20c"}}}`, "circle"},
		"circle by anchor":     {`{"items":{"$anchor":"a","not":{"$ref":"#a"}}}`, "circle"},
		"circle by id":         {`{"$id":"https://example.com/a","$defs":{"b":{"$id":"b","$ref":"a"}},"$ref":"b"}`, "circle"},
		"circle by dependency": {`{"dependentSchemas":{"a":{"$ref":"#"}}}`, "circle"},
		"circle":               {`{"$defs":{"a":{"allOf":[{"$ref":"#"}]}},"$ref":"#/$defs/a"}`, "circle"},
	}, func(t *testing.T, c [2]string) {
		s := newScene(t, replies("{}"))
		s.ask("--schema", s.Write("schema.json", c[0]), question).fails(2, "USAGE", c[1])
		s.requests(0)
	})
}

func TestBatchKeepsOrderAndSurvivesFailures(t *testing.T) {
	t.Parallel()
	var together sync.WaitGroup // eight must be in flight at once
	together.Add(8)
	s := newScene(t, func(r fake.Request) fake.Reply {
		if r.Number <= 8 {
			together.Done()
			together.Wait()
		}
		if r.Question() == "q3" {
			return fake.Call("assync_mission_delete", "{}")
		}
		return fake.Write("Re " + r.Question())
	})
	input, want := "\ufeff", []string{}
	for i := range 20 {
		input, want = input+fmt.Sprintf(" q%d \r\n\r\n", i), append(want, fmt.Sprintf("q%d: Re q%[1]d", i))
	}
	input += testkit.Key + " " + strings.Repeat("x", 3<<20) + "\nK=" + testkit.Key + "\rlast"
	want[3], want = "q3: TOOL_NOT_FOUND", append(want, "[key] "+strings.Repeat("x", 193)+"…: INPUT_TOO_LARGE", "K=[key]: Re K=[key]", "last: Re last")

	result := s.ask("--batch", s.Write("questions.txt", input))

	var got []string
	for line := range strings.Lines(result.Stdout) {
		got = append(got, gjson.Get(line, "question").Str+": "+gjson.Get(line, "answer").Str+gjson.Get(line, "error.code").Str)
	}
	if !slices.Equal(got, want) || result.Status != 1 || strings.Count(s.received(), "pid ") != 1 {
		t.Errorf("status %d, %d servers, lines %q", result.Status, strings.Count(s.received(), "pid "), got)
	}
	contains(t, result.Stderr, "2 of 23")
}

func TestBatchAnswersAsLinesArriveAndRestartsADeadServer(t *testing.T) {
	t.Parallel()
	s := newScene(t, says("Fine."), "-die", showTool)
	cmd := s.Command("assync-agent", "--batch", "-")
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	wait, lines := s.start(cmd), bufio.NewScanner(stdout)
	for _, step := range [][2]string{{"One?", "Fine."}, {question, "MCP_SERVER_FAILED"}, {"Three?", "Fine."}} {
		fmt.Fprintln(stdin, step[0])
		lines.Scan()
		contains(t, lines.Text(), step[1])
	}
	stdin.Close()
	wait().fails(1, "SOME_FAILED")
}

func TestAQuestionThatEndsTheServerFailsAlone(t *testing.T) {
	t.Parallel()
	var s *scene
	s = newScene(t, func(r fake.Request) fake.Reply {
		if r.Question() == "Fatal?" {
			eventually(t, "both are under way", func() bool { return len(s.model.Requests()) > 1 })
			return fake.Call(showTool, showArgs)
		}
		if r.Output("assync_decision_show") != "" {
			return fake.Write("Fine.")
		}
		eventually(t, "the server has its fatal call", func() bool { return strings.Contains(s.received(), showTool) })
		return fake.Call("assync_decision_show", `{"key":"decision_001"}`)
	}, "-die", showTool)
	got := s.pipe("Fatal?\nHarmless?", "--batch", "-")
	fatal, harmless, _ := strings.Cut(got.Stdout, "\n")
	fields(t, fatal, map[string]string{"error.code": `"MCP_SERVER_FAILED"`, "requests": "2", "usage.input_tokens": "200"})
	fields(t, harmless, map[string]string{"answer": `"Fine."`})
}

func TestBriefNeedsNoModelAndNoKey(t *testing.T) {
	t.Parallel()
	s := newScene(t, says(answer))
	s.Setenv("OPENAI_API_KEY=")
	s.ask("--brief").answers(`project_atlas (Atlas) is on branch trunk at commit 9fceb02d0ae5, with a clean working tree.

There are 3 missions.
  mission_001  active     Index the archive
  mission_002  completed  Ship the importer
  mission_003  blocked    Move to new storage

There is 1 handoff.
  handoff_001  pending

There is 1 decision.
  decision_001  pending  Which storage?`)
	contains(t, s.ask("--brief", "--server", demoServer).Stdout, "project_assync", "There are 6 missions.", "decision_b8f2704e  pending")
	contains(t, s.ask("--brief", "--server", "standin -missions 997 -require-project").Stdout, "There are 1000 missions. The first 20:")
	fields(t, s.ask("--brief", "--json").Stdout, map[string]string{"branch": `"trunk"`, "missions.total": "3", "handoffs.records.0.state": `"pending"`})
	s.ask("--brief", "--project-id", "project_nope").fails(2, "PROJECT_NOT_FOUND", "project_nope")
	s.ask("--brief", "--server", "assync mcp").fails(2, "PROJECT_NOT_FOUND", "assync init")
	s.requests(0)
}

func TestBriefGivesNoFalseCount(t *testing.T) {
	const page = `{"items":[{"id":"mission_001","state":"active"}],`
	each(t, map[string][2]string{
		"a page with no total": {page + `"nextCursor":"b"}`, "There is at least 1 mission."},
		"a page with a total":  {page + `"next_cursor":"b","total":9}`, "There are 9 missions."},
		"the last page":        {page + `"next_cursor":null}`, "There is 1 mission."},
		"an unmarked error":    {`{"error":"the database is locked"}`, "missions are not available"},
		"no error":             {`{"items":[],"error":null}`, "There are no missions."},
	}, func(t *testing.T, c [2]string) {
		contains(t, newScene(t, says(answer), "-list-text", c[0]).ask("--brief").Stdout, c[1])
	})
}

func TestDoctor(t *testing.T) {
	type want struct {
		setting, statuses, cause string
	}
	each(t, map[string]want{
		"well":     {"X=", "ok ok ok ok ok ok ok", "hidden: assync_mission_delete"},
		"config":   {"ASSYNC_AGENT_EFFORT=x", "failed skipped skipped skipped skipped skipped skipped", "effort"},
		"key":      {"OPENAI_API_KEY=", "ok failed ok ok ok skipped skipped", "OPENAI_API_KEY_REQUIRED"},
		"server":   {"ASSYNC_MCP_COMMAND=standin -die initialize", "ok ok failed skipped skipped ok ok", "the disk is on fire"},
		"tools":    {"ASSYNC_MCP_COMMAND=standin -tools status", "ok ok ok failed ok ok ok", "assync_decision_show"},
		"project":  {"ASSYNC_PROJECT_ID=project_nope", "ok ok ok ok failed ok ok", "project_nope"},
		"endpoint": {"OPENAI_BASE_URL=http://127.0.0.1:1", "ok ok ok ok ok failed skipped", "refused"},
		"model":    {"ASSYNC_AGENT_MODEL=gpt-0", "ok ok ok ok ok ok skipped", fake.Model},
	}, func(t *testing.T, c want) {
		s := newScene(t, says(answer))
		s.Setenv(c.setting)
		got := s.ask("--doctor")
		if contains(t, got.Stdout, c.cause); (got.Status == 1) != strings.Contains(c.statuses, "failed") {
			t.Errorf("status %d", got.Status)
		}
		fields(t, s.ask("--doctor", "--json").Stdout, map[string]string{"checks.#.status": `["` + strings.ReplaceAll(c.statuses, " ", `","`) + `"]`})
		s.requests(0)
	})
}

func TestASlowServerFailsNoOtherCheck(t *testing.T) {
	t.Parallel()
	got := newScene(t, says(answer)).ask("--doctor", "--json", "--server", "sleep 600", "--timeout", "2")
	fields(t, got.Stdout, map[string]string{"checks.#.status": `["ok","ok","failed","skipped","skipped","ok","ok"]`})
}
