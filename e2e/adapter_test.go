package e2e_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"assync/internal/testkit"
	fake "assync/internal/testkit/fakemodel"
)

const (
	onlyPart = notRead + " The server gives only part of its list of missions, so that cannot be filtered, sorted or counted."
	paged    = `{"tool":"assync_mission_list","schema":{"type":"object","properties":{"cursor":{"type":"string"}}}}`
)

// page is a line of the stand-in's script: what its list of missions returns for some arguments.
func page(arguments, result string) string {
	return fmt.Sprintf(`{"tool":"assync_mission_list","arguments":%s,"result":%s}`, arguments, result)
}

func newScripted(t *testing.T, lines ...string) *scene {
	t.Helper()
	path := filepath.Join(t.TempDir(), "script.jsonl")
	s := newScene(t, says("unused"), "-script", path)
	s.Write(path, strings.Join(lines, "\n"))
	return s
}

func TestQueriesOnAnotherServer(t *testing.T) {
	const status = "project_atlas (Atlas) is on branch trunk at commit 9fceb02d0ae5, with a clean working tree."
	each(t, map[string][]string{"plain": nil, "a required project": {"-require-project"}}, func(t *testing.T, flags []string) {
		newScene(t, says("unused"), flags...).answersEach(map[string]string{
			"status":                            status + "\nIn progress:\n  mission_001  active  Index the archive",
			"show mission_001":                  "mission_001  active  Index the archive\n  Note  this mission is completed",
			"is mission_001 state:done":         "No: mission_001 is not completed.\n  mission_001  active  Index the archive",
			"list state:blocked":                oneBlocked + "\n  mission_003  blocked  Move to new storage",
			"list text:importer":                "There is 1 mission matching \"importer\".\n  mission_002  completed  Ship the importer",
			"count state:open by:state":         "There are 2 open missions.\n  active   1\n  blocked  1",
			"count handoffs parent:mission_001": "There is 1 handoff under mission_001 (active: Index the archive).",
			"find archive":                      "The closest matches:\n  mission_001  active  Index the archive",
			"change mission_001 state:done":     readOnly + "\nmission_001  active  Index the archive",
			"list assignee:me":                  notRead + " The server's list of missions does not show the field assignee.",
			"list sort:oldest":                  notRead + " The server's list of missions does not show the field created.",
			"list ready:true":                   notRead + " The server's list of missions does not show the field ready.",
			"history":                           notRead + " The server gives no history.",
			"list project:nope":                 notRead + ` The server says: no project "project_nope"`,
		})
	})
}

func TestAnotherServersListInPages(t *testing.T) {
	const first, second = `{"id":"mission_1","state":"active","title":"One"}`, `{"id":"mission_2","state":"blocked","title":"Two"}`
	type want struct {
		script  []string
		answers map[string]string
	}
	each(t, map[string]want{
		"a cursor": {
			[]string{paged, page(`{"cursor":"b"}`, `{"items":[`+first+`,`+second+`]}`), page("{}", `{"items":[`+first+`],"next_cursor":"b"}`)},
			map[string]string{"count": "There are 2 missions.", "count state:blocked": oneBlocked},
		},
		"a cursor that is stuck": {
			[]string{paged, page("{}", `{"items":[`+first+`],"next_cursor":"b"}`)},
			map[string]string{"count": "There is at least 1 mission.", "count state:blocked": onlyPart},
		},
		"more, and no cursor": {
			[]string{page("{}", `{"items":[`+first+`,`+second+`],"has_more":true}`)},
			map[string]string{
				"count": "There are at least 2 missions.", "count by:state": onlyPart, "count state:blocked": onlyPart,
				"list": "There are at least 2 missions. The first 2:\n  mission_1  active   One\n  mission_2  blocked  Two",
			},
		},
		"a total": {
			[]string{page("{}", `{"items":[`+first+`],"total":9}`)},
			map[string]string{"list": "There are 9 missions. The first:\n  mission_1  active  One", "count state:active": onlyPart},
		},
		"a filter of its own, and more": {
			[]string{
				`{"tool":"assync_mission_list","schema":{"type":"object","properties":{"status":{"enum":["BLOCKED"]}}}}`,
				page(`{"status":"BLOCKED"}`, `{"items":[`+second+`],"has_more":true}`), page("{}", `{"items":[`+first+`],"has_more":true}`),
			},
			map[string]string{
				"count state:blocked":       "There is at least 1 blocked mission.",
				"is missions state:blocked": "Yes: there is at least 1 blocked mission. The first:\n  mission_2  blocked  Two",
			},
		},
		"a filter that it ignores": {
			[]string{
				`{"tool":"assync_mission_list","schema":{"type":"object","properties":{"state":{"enum":["blocked"]}}}}`,
				page("{}", `[`+first+`,`+second+`]`),
			},
			map[string]string{"count state:blocked": oneBlocked},
		},
		"fields by other names": {
			[]string{page("{}", `[{"id":"mission_1","status":"In Progress","name":"One","tags":["Web"],"owner":"kim","created":"2026-03-04"},`+
				`{"id":"mission_2","status":"Done","name":"Two","tags":[],"owner":null,"created":"2026-01-02T10:00:00Z"}]`)},
			map[string]string{
				"count state:active label:web assignee:kim created:2026-03": "There is 1 active mission with the label web, assigned to kim, created in March 2026.",
				"count by:assignee": "There are 2 missions.\n  kim     1\n  nobody  1",
			},
		},
		"an error that is not flagged": {[]string{page("{}", `{"error":"locked"}`)}, map[string]string{"list": notRead + " The server says: locked"}},
		"no records":                   {[]string{page("{}", `[1,2]`)}, map[string]string{"count": notRead + " The server's list of missions cannot be read."}},
	}, func(t *testing.T, c want) {
		newScripted(t, c.script...).answersEach(c.answers)
	})
}

func TestAnEmptyFieldHidesNoOtherOfItsMeaning(t *testing.T) {
	t.Parallel()
	const shown = `{"tool":"assync_mission_show","result":{"id":"mission_1","state":"active","title":"One","labels":[],"tags":["web","ui"]}}`
	newScripted(t, shown).answersEach(map[string]string{"show mission_1 labels": "mission_1  active  One\n  Labels  web, ui"})
}

func TestAHandoffMayGoToSeveralPeople(t *testing.T) {
	t.Parallel()
	const list = `{"tool":"assync_execution_handoff_list","result":[{"id":"handoff_1","state":"pending","title":"One","from":"kim","to":["ann","bo"]}]}`
	newScripted(t, list).answersEach(map[string]string{"list handoffs": "There is 1 handoff.\n  handoff_1  pending  kim → ann, bo  One"})
}

func TestWordsThatStartLikeAProjectNameARecord(t *testing.T) {
	t.Parallel()
	const record = `{"id":"mission_1","state":"active","title":"Check project_id in imports"}`
	s := newScripted(t, page("{}", "["+record+"]"), `{"tool":"assync_mission_show","result":`+record+`}`)
	s.answersEach(map[string]string{`show "project_id in imports"`: "mission_1  active  Check project_id in imports"})
}

func TestPlainTextPrintsAsItCame(t *testing.T) {
	t.Parallel()
	const list, status = "Found 1:\n\n- **One**  (`mission_1`): active", "# Atlas\n\nproject_atlas, on trunk"
	s := newScripted(t, page("{}", fmt.Sprintf("%q", list)), `{"tool":"assync_mission_show","result":"## One\n\nUse radar"}`,
		fmt.Sprintf(`{"tool":"assync_status_show","schema":{"type":"object"},"result":%q}`, status))
	s.answersEach(map[string]string{
		"list": list, "status": status, "status project:atlas": status,
		"count state:blocked": "The server answers in plain text, which cannot be filtered, sorted or searched. It says:\n" + list,
		"status project:nope": notRead + " The server's status does not name that project.",
	})
	s.ask("--no-model", "What is mission_1?").answers("## One\n\nUse radar")
	model := fake.Start(t, replies("show mission_1")) // Only the list names it, between backticks.
	s.ask("--base-url", model.URL, unread).answers("## One\n\nUse radar")
	contains(t, s.ask("--brief").Stdout, status+"\n\n"+list)
	s.ask("--brief", "--project-id", "project_nope").fails(2, "PROJECT_NOT_FOUND")
}

func TestAServerThatTakesNoProjectAnswersForNoOther(t *testing.T) {
	t.Parallel()
	newScene(t, says("unused"), "-schema", `{"type":"object"}`).answersEach(map[string]string{
		"count project:atlas": "There are 3 missions.", "count project:nope": notRead + " The server answers only for project_atlas.",
	})
}

// The script is what the server of ae6eaf1 says of the sample ledger.
func TestQueriesOnTheReleasedServer(t *testing.T) {
	t.Parallel()
	newScene(t, says("unused"), "-script", filepath.Join(testkit.Root(), "e2e", "testdata", "released-server.jsonl")).answersEach(map[string]string{
		"status ready":               "Ready to start:\n  mission_c6710d9f  planned  medium  Resume chat sessions after a crash",
		"show a05b":                  windows + windowsWaits,
		"is a05b state:done":         "No: mission_a05be318 is not completed.\n" + windowsBelow,
		"count state:open":           "There are 3 open missions.",
		"count label:agent":          "There is 1 mission with the label agent.",
		"count ready:true":           "There is 1 ready mission.",
		"count -state:open,canceled": "There are 2 missions not open or cancelled.",
		"count by:assignee":          "There are 6 missions.\n  claude-code  2\n  codex        1\n  nobody       3",
		"count handoffs parent:a05b": "There is 1 handoff under mission_a05be318 (blocked: Package releases for Windows).",
		"count -label:agent":         notRead + " The server's list of missions does not show the field label.",
	})
}
