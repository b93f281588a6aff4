//go:build interop && unix

package interop_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"assync/internal/testkit"
)

const backlog = `{"kind":"mission","id":"mission_0000000a","title":"Take payments","acceptance_criteria":["Cards work"]}
{"kind":"mission","id":"mission_0000000b","title":"Send receipts","depends_on":["mission_0000000a"]}
{"kind":"mission","id":"mission_0000000c","title":"Show the basket","state":"active"}
{"kind":"handoff","id":"handoff_0000000d","mission_id":"mission_0000000c","from":"planner","to":"any agent","remaining":["Add totals"]}
`

// routine follows the lines for AGENTS.md, up to the handoff.
func routine(client string) []step {
	const mission, handoff = `{"id":"mission_0000000a"`, `{"id":"handoff_0000000d"`
	return []step{
		{"assync_status_show", `{}`, `"branch":"main".*handoff_0000000d`},
		{"assync_execution_handoff_show", handoff + `}`, `Add totals`},
		{"assync_execution_handoff_transition", handoff + `,"state":"accepted"}`, `"state":"accepted"`},
		{"assync_execution_handoff_transition", handoff + `,"state":"completed"}`, `"state":"completed"`},
		{"assync_mission_list", `{"text":"refunds"}`, `"total":0`},
		{"assync_mission_list", `{"ready":true}`, `"total":1`},
		{"assync_mission_create", `{"title":"Give refunds"}`, `"state":"planned"`},
		{"assync_mission_claim", mission + `}`, `"state":"active"`},
		{"assync_mission_show", mission + `}`, `"assignee":"` + client + `"`},
		{"assync_comment_add", mission + `,"text":"The gateway has a test mode."}`, `"id":"mission_0000000a"`},
		{"assync_decision_propose", `{"question":"Which gateway?","options":["Ours","Theirs"]}`, `"state":"pending"`},
		{"assync_mission_transition", mission + `,"state":"blocked","note":"No gateway"}`, `"state":"blocked"`},
		{"assync_mission_transition", mission + `,"state":"active"}`, `"state":"active"`},
		{"assync_mission_edit", mission + `,"met":[1],"goal":"","acceptance_criteria":[]}`, `"id":"mission_0000000a"`},
		{"assync_mission_transition", mission + `,"state":"completed"}`, `AUTHORIZATION_REQUIRED`},
	}
}

func handoffStep(extraArguments string) step {
	return step{"assync_execution_handoff_create", `{"mission_id":"mission_0000000a","to":"reviewer","done":["Cards"]` + extraArguments + `}`, `"state":"pending"`}
}

func requestStep() step {
	return step{"assync_authorization_request", `{"action":"complete","target_id":"mission_0000000a"}`, `assync authorization grant`}
}

// documented returns the code block of docs/mcp.md that holds some text.
func documented(t *testing.T, text string) string {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(testkit.Root(), "docs", "mcp.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range regexp.MustCompile("(?s)```\\w+\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		if strings.Contains(block[1], text) {
			return block[1]
		}
	}
	t.Fatalf("docs/mcp.md has no block with %q", text)
	return ""
}

// newDeveloper has both clients, and a repository with a backlog and AGENTS.md.
func newDeveloper(t *testing.T) *testkit.User {
	t.Helper()
	dir, node := installed(t)
	user := testkit.NewUser(t)
	path := []string{testkit.Bin(t), filepath.Join(dir, "node_modules", ".bin"), filepath.Dir(node), os.Getenv("PATH")}
	user.Setenv("PATH=" + strings.Join(path, string(os.PathListSeparator)))
	user.Write("AGENTS.md", documented(t, "## Assync ledger"))
	user.Write("CLAUDE.md", "@AGENTS.md\n")
	user.InitRepo()
	user.Must("assync", "init")
	user.Must("assync", "import", user.Write(filepath.Join(user.Home, "backlog.jsonl"), backlog))
	return user
}

func proxyVariables(url string) []string {
	return []string{"HTTPS_PROXY=" + url, "HTTP_PROXY=" + url, "NO_PROXY=127.0.0.1"}
}

func TestClaudeCodeFollowsTheRoutine(t *testing.T) {
	t.Parallel()
	user := newDeveloper(t)
	// The server stays in the main checkout, so only the roots can tell it of the worktree.
	enterWorktree := step{"EnterWorktree", `{"name":"pay"}`, `worktree-pay`}
	model, url := startModel(t, append(routine("claude-code"), enterWorktree, handoffStep(""), requestStep()))
	user.Setenv(proxyVariables(url)...)
	user.Setenv("ANTHROPIC_BASE_URL="+url, "ANTHROPIC_API_KEY="+testkit.Key,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1")
	user.Write(".claude/settings.json", documented(t, "SessionStart"))
	user.Must("sh", "-c", documented(t, "claude mcp add"))
	user.Must("sh", "-c", documented(t, "claude -p"))
	checkRoutine(t, user, model, "claude-code", "worktree-pay")
}

func TestCodexFollowsTheRoutine(t *testing.T) {
	t.Parallel()
	user := newDeveloper(t)
	worktree := filepath.Join(user.Home, "pay")
	user.Must("git", "worktree", "add", "-b", "feat/pay", worktree)
	model, url := startModel(t, append(routine("codex"), handoffStep(fmt.Sprintf(`,"worktree":%q`, worktree)), requestStep()))
	user.Setenv(proxyVariables(url)...)
	user.Setenv("OPENAI_API_KEY=" + testkit.Key)
	offline, err := os.ReadFile("testdata/codex.toml")
	if err != nil {
		t.Fatal(err)
	}
	user.Write(filepath.Join(user.Home, ".codex", "config.toml"),
		strings.ReplaceAll(string(offline), "$MODEL", url)+documented(t, "[mcp_servers.assync]"))
	user.Must("sh", "-c", documented(t, "codex exec"))
	checkRoutine(t, user, model, "codex", "feat/pay")
}

// checkRoutine checks what the model was told, and what the client left in the ledger.
func checkRoutine(t *testing.T, user *testkit.User, model *scriptedModel, client, branch string) {
	t.Helper()
	model.check()
	for _, tool := range regexp.MustCompile(`assync_\w+`).FindAllString(documented(t, "## Assync ledger"), -1) {
		if !slices.ContainsFunc(model.steps, func(s step) bool { return s.tool == tool }) {
			t.Errorf("AGENTS.md names %s, which the routine does not call", tool)
		}
	}
	for what, text := range map[string]string{"AGENTS.md": "Put no secret in it", "the status": "Add totals"} {
		if !strings.Contains(model.firstRequest, text) {
			t.Errorf("the first request lacks %s", what)
		}
	}
	read := func(path string, args ...string) string {
		return gjson.Get(user.Must("assync", append(args, "--json")...), path).String()
	}
	handoff := read("items.0.id", "handoff", "list", "--state", "pending")
	if got, want := read("[from,branch]", "handoff", "show", handoff), fmt.Sprintf("[%q,%q]", client, branch); got != want {
		t.Errorf("the handoff's sender and branch are %s, want %s", got, want)
	}
	actors := gjson.Parse(read(`events.#(via=="mcp")#.actor`, "audit")).Array()
	if len(actors) == 0 || slices.ContainsFunc(actors, func(actor gjson.Result) bool { return actor.Str != client }) {
		t.Errorf("the audit log names %v, want only %s", actors, client)
	}
	user.Must("assync", "authorization", "grant", read("items.0.id", "authorization", "list"))
	if got := read("[state,acceptance_criteria.0]", "mission", "show", "mission_0000000a"); got != `["completed","Cards work"]` {
		t.Errorf("after the grant, the mission has %s", got)
	}
}
