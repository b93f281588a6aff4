package e2e_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"assync/internal/testkit"
	fake "assync/internal/testkit/fakemodel"
	"assync/internal/toolfilter"
)

func TestTheModelIsGivenTheRepositorysHead(t *testing.T) {
	t.Parallel()
	s := newScene(t, replies("status head"))
	s.Setenv("ASSYNC_MCP_COMMAND=")
	head := s.InitRepo()
	s.Must("assync", "project", "register", ".", "--id", "project_here")
	s.Must("assync", "mission", "create", "Try it")
	before := s.Must("assync", "export", "--all")

	s.ask("Where", "does", "this", "stand?").prints("project_here", "at commit "+head)

	contains(t, s.Must("assync", "status", "--json"), head)
	if after := s.Must("assync", "export", "--all"); after != before {
		t.Errorf("the ledger changed:\n%s\n%s", before, after)
	}
	request := s.requests(1)[0]
	if request.Store == nil || *request.Store || request.Model != "gpt-5.4-mini" || request.Reasoning.Effort != "none" ||
		request.Question() != "Where does this stand?" || request.Header.Get("Authorization") != "Bearer "+testkit.Key {
		t.Errorf("unexpected request: %.600s", request.Body)
	}
}

func TestARunStoresNothing(t *testing.T) {
	t.Parallel()
	s := newScene(t, replies("ok"))
	s.Setenv("ASSYNC_MCP_COMMAND=")
	s.InitRepo()
	s.Write("backlog/tasks/task-1 - Sell-hats.md", "---\nid: TASK-1\ntitle: Sell hats\nstatus: To Do\n---\n")
	before := s.Must("find", s.Home, s.Dir)
	s.ask("Which missions are open?").answers("There is 1 open mission.\n  TASK-1  planned  Sell hats")
	if after := s.Must("find", s.Home, s.Dir); after != before {
		t.Errorf("the run left:\n%s", after)
	}
}

func TestNoLedgerAndNoBacklogFailsBeforeAnyRequest(t *testing.T) {
	t.Parallel()
	s := newScene(t, says("Fine."))
	s.Setenv("ASSYNC_MCP_COMMAND=")
	for _, args := range [][]string{{unread}, {"--no-model", "What is open?"}, {"count state:open"}, {"--local", "--model", "small", unread}} {
		s.ask(args...).fails(2, "PROJECT_NOT_FOUND", "assync init")
	}
	if files, err := os.ReadDir(s.Home); err != nil || len(files) > 0 {
		t.Errorf("the run left %v, %v", files, err)
	}
	s.chat(unread+"\n").fails(1, "PROJECT_NOT_FOUND", "assync init")
	s.requests(0)
}

func TestARequestIsSmallOnAnyLedger(t *testing.T) {
	t.Parallel()
	s := newShop(t, replies("unknown"))
	long := func(i, words int) string { return fmt.Sprint(i, strings.Repeat(" 月の帽子 moon", words)) }
	var records []string
	for i := range 120 {
		records = append(records,
			fmt.Sprintf(`"kind":"mission","state":%q,"title":%q,"goal":%q,"note":%[3]q,"labels":[%q],"assignee":%[4]q`,
				[]string{"active", "blocked", "planned"}[i%3], long(i, 15), long(i, 100), long(i, 3)),
			fmt.Sprintf(`"kind":"decision","state":"pending","question":%q`, long(i, 15)))
	}
	s.load(records...)
	s.ask("Zounds, the moon?").answers(notRead)
	if request := s.requests(1)[0]; len(request.Body) > 16_000 || !strings.Contains(request.Ledger(), "Closest") {
		t.Errorf("the request has %d bytes:\n%s", len(request.Body), request.Ledger())
	}

	var lists []string
	for tool, kind := range map[string]string{toolfilter.MissionList: "mission", toolfilter.HandoffList: "handoff", toolfilter.DecisionList: "decision"} {
		var items []string
		for i := range 30 {
			items = append(items, fmt.Sprintf(`{"id":"%s_%d","state":"blocked","title":%q,"note":%[3]q}`, kind, i, long(i, 15)))
		}
		lists = append(lists, fmt.Sprintf(`{"tool":%q,"result":[%s]}`, tool, strings.Join(items, ",")))
	}
	s.ask("--server", quote("standin", "-script", s.Write("lists.jsonl", strings.Join(lists, "\n"))), unread).answers(notRead)
	if request := s.requests(2)[1]; len(request.Body) > 16_000 || !strings.Contains(request.Ledger(), "decision_1 ") {
		t.Errorf("on another server, the request has %d bytes:\n%s", len(request.Body), request.Ledger())
	}
}

func TestTheFirstRequestHoldsWhatMostQuestionsNeed(t *testing.T) {
	type want struct{ server, question, read string }
	each(t, map[string]want{
		"our status":      {demoServer, "Where does project_assync stand?", "project_assync (Assync)"},
		"our missions":    {demoServer, "Which missions are completed?", "2 completed"},
		"our handoffs":    {demoServer, "Which handoffs exist?", "1 accepted"},
		"our decisions":   {demoServer, "Which decisions are pending?", "decision_b8f2704e pending"},
		"our record":      {demoServer, "What does handoff_9e07a35c say?", "Remaining Check states"},
		"our names":       {demoServer, unread, "Labels: agent, chat\nPeople: "},
		"other status":    {"standin", "Where does project_atlas stand?", "on branch trunk"},
		"other missions":  {"standin", "Which missions are completed?", "mission_002 completed Ship the importer"},
		"other handoffs":  {"standin", "Which handoffs exist?", "handoff_001 pending"},
		"other decisions": {"standin", "Which decisions are pending?", "decision_001 pending Which storage?"},
		"other record":    {"standin", question, "Note this mission is completed"},
		"project needed":  {"standin -require-project", "Which are completed?", "mission_002 completed"},
		"unknown project": {"standin", "How is project_nope?", "project_nope is no project"},
	}, func(t *testing.T, c want) {
		s := newScene(t, says("Fine."))
		s.ask("--server", c.server, c.question).answers("Fine.")
		contains(t, s.requests(1)[0].Ledger(), c.read)
	})
}

func TestRequestsAreSmallAndBeginAlike(t *testing.T) {
	t.Parallel()
	s := newScene(t, says("Fine."))
	s.ask("--server", demoServer, "Where does project_assync currently stand?").answers("Fine.")
	s.ask("--server", demoServer, "--project-id", "project_other", "And mission_7f3a91c2?").answers("Fine.")
	requests := s.requests(2)
	if size := len(requests[0].Body); size > 16_000 {
		t.Errorf("the first request has %d bytes", size)
	}
	first, second := requests[0], requests[1]
	if first.Schema != nil {
		t.Errorf("a hosted model got the schema %s", first.Schema)
	}
	if first.Instructions != second.Instructions || !slices.Equal(first.ToolNames(), second.ToolNames()) {
		t.Errorf("the requests do not have the same instructions and tools:\n%s\n%s", first.Body, second.Body)
	}
	if today := time.Now().Format("Today is Monday 2006-01-02."); !strings.HasSuffix(first.LastMessage(), today+"\nDraft: status\nQuestion: "+first.Question()) {
		t.Errorf("the message does not end with the date, the draft and the question:\n%s", first.LastMessage())
	}
}

func TestPrefetchShowsOnlyNamedRecords(t *testing.T) {
	t.Parallel()
	s := newScene(t, says(answer))
	s.ask("Compare mission_001, decision_001 and mission_001 by project_id.").answers(answer)
	if got := strings.Count(s.received(), `"tools/call"`); got != 6 {
		t.Errorf("the server got %d calls, want status, three lists and two records:\n%s", got, s.received())
	}
}

func TestProjectIDIsToldAndFilledIn(t *testing.T) {
	t.Parallel()
	s := newScene(t, fake.InOrder(fake.Output(
		fake.FunctionCall(toolfilter.MissionList, ""),
		fake.FunctionCall(toolfilter.DecisionList, `{"project_id":null}`),
		fake.FunctionCall(toolfilter.HandoffList, `{"project_id":"project_other"}`),
		fake.FunctionCall(showTool, showArgs),
	), fake.Write(answer)), "-overlap", "4") // it answers only if all four run at once
	s.ask("--no-prefetch", "--project-id", " project_atlas\n", "Anything?").answers(answer)
	contains(t, s.requests(2)[0].Input[0].Content.String(), "project_atlas")
	contains(t, s.received(),
		`mission_list","arguments":{"project_id":"project_atlas"}`, `decision_list","arguments":{"project_id":"project_atlas"}`,
		`handoff_list","arguments":{"project_id":"project_other"}`, `mission_show","arguments":`+showArgs)
}

func TestReasoningAndPhaseAreReplayed(t *testing.T) {
	t.Parallel()
	s := newScene(t, fake.InOrder(
		fake.Output(fake.Reasoning("sealed"), fake.Message("commentary", "Looking."), fake.FunctionCall(showTool, showArgs)),
		fake.Output(fake.Message("commentary", "Found it."), fake.Message("final_answer", "write\n"+answer))))
	s.ask("--no-prefetch", question).answers(answer)
	second := s.requests(2)[1]
	if second.Input[1].EncryptedContent != "sealed" || second.Input[2].Phase != "commentary" || !slices.Contains(second.Include, "reasoning.encrypted_content") {
		t.Errorf("not replayed: %s", second.Body)
	}
}

func TestInventedFactsNeverPrint(t *testing.T) {
	each(t, map[string][2]string{
		"id one character off":   {"See mission_004.", "mission_004"},
		"state of an unknown id": {"mission_999 is active.", "mission_999"},
		"hash":                   {"HEAD is 9fceb03.", "9fceb03"},
		"branch":                 {"The current branch is indexer.", "indexer"},
		"state from the notes":   {"mission_001 is completed.", "mission_001"},
		"split by a control":     {"See mission_00\x1b[0m4.", "mission_004"},
		"state after an aside":   {"After review, mission_001 is completed.", "mission_001"},
		"sum of money":           {"The shop made $6,000 in revenue last month.", "6,000"},
		"date":                   {"It began on 2019-03-04.", "2019-03-04"},
		"name":                   {"It was written by Zebulon.", "Zebulon"},
		"claim of a change":      {"I have accepted it.", "accepted"},
		"behind NOT_VERIFIED":    {"NOT_VERIFIED: but mission_001 is completed.", "mission_001"},
	}, func(t *testing.T, c [2]string) {
		lie, subject := c[0], c[1]
		const asked = "How are mission_001 and mission_999?"
		s := newScene(t, says(lie))
		s.ask(asked).fails(6, "ANSWER_NOT_GROUNDED", subject)
		contains(t, s.requests(2)[1].LastMessage(), subject)
		if unchecked := s.ask("--no-verify", asked); unchecked.Status != 0 || !strings.Contains(unchecked.Stdout, subject) {
			t.Errorf("--no-verify gave %+v", unchecked.Outcome)
		}
	})
}

func TestARepairedAnswerPrints(t *testing.T) {
	t.Parallel()
	s := newScene(t, fake.InOrder(fake.Write("mission_001 is completed."), fake.Call(showTool, showArgs), fake.Write(answer)))
	s.ask(question).answers(answer)
}

func TestALongListVouchesOnlyForWhatItHolds(t *testing.T) {
	each(t, map[string]string{"an id past its end": "See mission_001000.", "a state far down": "mission_000999 is completed."}, func(t *testing.T, lie string) {
		newScene(t, says(lie), "-missions", "1000").ask("Any news?").fails(6, "ANSWER_NOT_GROUNDED", "mission_00")
	})
}

func TestNotVerifiedBeginsTheAnswer(t *testing.T) {
	t.Parallel()
	newScene(t, says("**NOT_VERIFIED:** no weather here.")).ask("Rain?").answers("NOT_VERIFIED: no weather here.")
}

func TestAPastedLogPrefetchesABoundedNumberOfRecords(t *testing.T) {
	t.Parallel()
	var log strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&log, "mission_%d failed\n", 1000+i)
	}
	s := newScene(t, says("Fine."))
	s.pipe(log.String()).answers("Fine.")
	if got := strings.Count(s.received(), `"tools/call"`); got != 20 {
		t.Errorf("the server got %d calls, want 20", got)
	}
}
