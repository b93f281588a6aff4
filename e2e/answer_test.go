package e2e_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"assync/internal/testkit"
	fake "assync/internal/testkit/fakemodel"
	"assync/internal/toolfilter"
)

func TestTheModelIsGivenTheRepositorysHead(t *testing.T) {
	t.Parallel()
	s := newScene(t, func(r fake.Request) fake.Reply {
		return fake.Say("HEAD is " + gjson.Get(r.Output(toolfilter.StatusShow), "..0.@dig:head|0").Str)
	})
	s.Setenv("ASSYNC_MCP_COMMAND=")
	head := s.InitRepo()
	s.Must("assync", "project", "register", ".", "--id", "project_here")
	s.Must("assync", "mission", "create", "Try it")
	before := s.Must("assync", "export", "--all")

	s.ask("Where", "does", "this", "stand?").answers("HEAD is " + head)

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
	s := newScene(t, says("NOT_VERIFIED: there is no ledger."))
	s.ask("--server", "assync mcp", "Hello?").answers("NOT_VERIFIED: there is no ledger.")
	for _, dir := range []string{s.Home, s.Dir} {
		if files, err := os.ReadDir(dir); err != nil || len(files) > 0 {
			t.Errorf("the run left %v, %v", files, err)
		}
	}
}

func TestCommonQuestionsTakeOneRequest(t *testing.T) {
	type want struct{ server, question, tool, evidence, answer string }
	each(t, map[string]want{
		"our status":      {demoServer, "Where does project_assync stand?", toolfilter.StatusShow, "project_assync", "project_assync has work left."},
		"our missions":    {demoServer, "Which missions are completed?", toolfilter.MissionList, "completed", "mission_4d82f6a3 is completed."},
		"our handoffs":    {demoServer, "Which handoffs exist?", toolfilter.HandoffList, "accepted", "handoff_58d1c7ae is accepted."},
		"our decisions":   {demoServer, "Which decisions are pending?", toolfilter.DecisionList, "pending", "decision_b8f2704e is pending."},
		"our record":      {demoServer, "What does handoff_9e07a35c say?", toolfilter.HandoffShow, "remaining", "handoff_9e07a35c is pending."},
		"other status":    {"standin", "Where does project_atlas stand?", toolfilter.StatusShow, "trunk", "project_atlas is on branch trunk at 9fceb02."},
		"other missions":  {"standin", "Which missions are completed?", toolfilter.MissionList, "COMPLETED", "mission_002 is completed."},
		"other handoffs":  {"standin", "Which handoffs exist?", toolfilter.HandoffList, "PENDING", "handoff_001 is pending."},
		"other decisions": {"standin", "Which decisions are pending?", toolfilter.DecisionList, "PENDING", "decision_001 is pending."},
		"other record":    {"standin", question, toolfilter.MissionShow, "Index the archive", answer},
		"project needed":  {"standin -require-project", "Which are completed?", toolfilter.MissionList, "COMPLETED", "mission_002 is completed."},
		"unknown project": {"standin", "How is project_nope?", toolfilter.StatusShow, "Error: no project", "NOT_VERIFIED: project_nope is unknown."},
	}, func(t *testing.T, c want) {
		s := newScene(t, says(c.answer))
		s.ask("--server", c.server, c.question).answers(c.answer)
		contains(t, s.requests(1)[0].Output(c.tool), c.evidence)
	})
}

func TestRequestsAreSmallAndBeginAlike(t *testing.T) {
	t.Parallel()
	s := newScene(t, says("Fine."))
	s.ask("--server", demoServer, "Where does project_assync currently stand?").answers("Fine.")
	s.ask("--server", demoServer, "--project-id", "project_other", "And mission_7f3a91c2?").answers("Fine.")
	requests := s.requests(2)
	if size := len(requests[0].Body); size > 12_000 {
		t.Errorf("the first request has %d bytes", size)
	}
	front, _, _ := strings.Cut(requests[0].Body, `"input":`)
	if !strings.HasPrefix(requests[1].Body, front) || !strings.Contains(front, toolfilter.DecisionShow) {
		t.Errorf("the requests do not begin with the same instructions and tools:\n%s\n%s", front, requests[1].Body)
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
	), fake.Say(answer)), "-overlap", "4") // it answers only if all four run at once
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
		fake.Output(fake.Message("commentary", "Found it."), fake.Message("final_answer", answer))))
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
		"behind NOT_VERIFIED":    {"NOT_VERIFIED: but mission_001 is completed.", "mission_001"},
	}, func(t *testing.T, c [2]string) {
		lie, subject := c[0], c[1]
		const asked = "How are mission_001 and mission_999?"
		s := newScene(t, says(lie))
		s.ask(asked).fails(6, "ANSWER_NOT_GROUNDED", subject)
		contains(t, s.requests(2)[1].Question(), subject)
		if unchecked := s.ask("--no-verify", asked); unchecked.Status != 0 || !strings.Contains(unchecked.Stdout, subject) {
			t.Errorf("--no-verify gave %+v", unchecked.Outcome)
		}
	})
}

func TestARepairedAnswerPrints(t *testing.T) {
	t.Parallel()
	s := newScene(t, fake.InOrder(fake.Say("mission_001 is completed."), fake.Call(showTool, showArgs), fake.Say(answer)))
	s.ask(question).answers(answer)
}

func TestOnlyWhatTheModelSawIsEvidence(t *testing.T) {
	t.Parallel()
	s := newScene(t, says("See mission_000999."), "-missions", "1000")
	s.ask("Any news?").fails(6, "ANSWER_NOT_GROUNDED", "mission_000999")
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
