package e2e_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"assync/internal/testkit"
	fake "assync/internal/testkit/fakemodel"
	"assync/internal/toolfilter"
)

func TestListLayerOffersOnlyTheSeven(t *testing.T) {
	each(t, map[string]string{"ours": demoServer, "paged, with write tools marked read-only": "standin -page 3"}, func(t *testing.T, server string) {
		s := newScene(t, says("Fine."))
		s.ask("--server", server, "Hello?").answers("Fine.")
		if got := s.requests(1)[0].ToolNames(); !slices.Equal(got, toolfilter.Names()) || len(got) != 7 {
			t.Errorf("offered %q", got)
		}
		contains(t, s.ask("--server", server, "--doctor").Stdout, "7 of 7 read tools; hidden: assync_")
	})
}

func TestListLayerNeedsOneOfTheSeven(t *testing.T) {
	t.Parallel()
	s := newScene(t, says(answer), "-tools", "delete")
	s.ask(question).fails(3, "MCP_NO_READ_TOOLS")
	s.requests(0)
}

func TestAServerWithSomeToolsWarns(t *testing.T) {
	t.Parallel()
	got := newScene(t, says(answer), "-tools", "mission").ask(question)
	if got.Status != 0 || got.Stdout != answer+"\n" {
		t.Errorf("got %+v", got.Outcome)
	}
	contains(t, got.Stderr, "warning", toolfilter.StatusShow)
}

func TestCallLayerRunsNothingOfATurnWithAHiddenName(t *testing.T) {
	each(t, map[string]string{
		"write": "assync_mission_delete", "capitals": "ASSYNC_STATUS_SHOW", "longer": "assync_status_show_and_reset",
		"space": "assync_status_show ", "narrowed away": toolfilter.DecisionList,
	}, func(t *testing.T, name string) {
		s := newScene(t, fake.InOrder(fake.Output(fake.FunctionCall(showTool, showArgs), fake.FunctionCall(name, "{}"))))
		s.configure("tools: [assync_status_show, assync_mission_show]")
		s.ask("--no-prefetch", question).fails(5, "TOOL_NOT_FOUND", "Tool "+name+" not found")
		lacks(t, s.received(), "tools/call")
	})
}

func TestWireLayerGrantsTheServerNothing(t *testing.T) {
	each(t, map[string]string{"sampling": "sampling/createMessage", "roots": "roots/list", "elicitation": "elicitation/create"}, func(t *testing.T, method string) {
		var s *scene
		s = newScene(t, func(fake.Request) fake.Reply {
			eventually(t, "the server has a reply", func() bool { return strings.Contains(s.received(), `"id":"ask-`) })
			return fake.Write(answer)
		}, "-ask", method)
		s.ask(question).answers(answer)
		lacks(t, s.requests(1)[0].Body, "PLANTED")
		lacks(t, s.received(), `"result"`, `"roots":`, `"sampling":`, `"elicitation":`)
	})
}

func TestStoreLayerIsAskedForAndTheKeyWithheld(t *testing.T) {
	t.Parallel()
	s := newScene(t, says(answer))
	s.Setenv("ASSYNC_READ_ONLY=0", "ASSYNC_COPY=Bearer "+testkit.Key, "WANTED=yes", "OTHER_TOKEN=no")
	s.configure("server_env: [WANTED]")
	s.ask(question).answers(answer)
	contains(t, s.received(), "env ASSYNC_READ_ONLY=1\n", "env WANTED=yes\n", "env HOME=")
	lacks(t, s.received(), testkit.Key, "OPENAI_", "OTHER_TOKEN", "ASSYNC_READ_ONLY=0")

	s.ask("--server", `sh -c 'echo "[$0]" >&2' "$OPENAI_API_KEY"`, question).fails(3, "MCP_SERVER_FAILED", "[]")
}

func TestBinariesLinkOnlyWhatTheyMay(t *testing.T) {
	each(t, map[string][]string{
		"agent":  {"assync-agent", "assync/internal/ledger", "sqlite", "jackc", "charm", "goldmark"},
		"chat":   {"assync-chat", "assync/internal/ledger", "sqlite", "jackc"},
		"ledger": {"assync", "charm", "goldmark/extension"},
	}, func(t *testing.T, c []string) {
		list := exec.Command("go", "list", "-deps", "./cmd/"+c[0])
		list.Dir = testkit.Root()
		packages, err := list.Output()
		if err != nil {
			t.Fatal(err)
		}
		lacks(t, string(packages), c[1:]...)
	})
}
