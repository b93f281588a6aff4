package commands_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"assync/internal/query"
	"assync/internal/testkit"
	"assync/internal/testkit/pgtest"
	"assync/internal/toolfilter"
)

func dial(ctx context.Context, server *exec.Cmd) (*mcp.ClientSession, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "test-client"}, nil)
	return client.Connect(ctx, &mcp.CommandTransport{Command: server}, nil)
}

func connect(tb testing.TB, user *testkit.User, flags ...string) *mcp.ClientSession {
	tb.Helper()
	session, err := dial(tb.Context(), user.Command("assync", append(flags, "mcp")...))
	must(tb, err)
	tb.Cleanup(func() { session.Close() })
	return session
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func text(result *mcp.CallToolResult) string { return result.Content[0].(*mcp.TextContent).Text }

// try returns a tool's text, and its failure as an error.
func try(ctx context.Context, session *mcp.ClientSession, tool, arguments string) (string, error) {
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		return "", err
	}
	if result.IsError {
		return "", fmt.Errorf("%s: %s", tool, text(result))
	}
	return text(result), nil
}

func decode[T any](tb testing.TB, data string) (value T) {
	tb.Helper()
	must(tb, json.Unmarshal([]byte(data), &value))
	return value
}

// newUser has no ledger yet, on the store that the suite runs against.
func newUser(tb testing.TB) *testkit.User {
	tb.Helper()
	user := testkit.NewUser(tb)
	if pgtest.Chosen() {
		server := pgtest.Shared(tb)
		user.Setenv("ASSYNC_DATABASE_URL=" + server.URL(server.Database(tb)))
	}
	return user
}

// needFile skips a test of the SQLite file when the suite runs on PostgreSQL.
func needFile(t *testing.T) {
	t.Helper()
	if pgtest.Chosen() {
		t.Skip("this test is about the SQLite file")
	}
}

// sampleUser has the sample ledger, and an empty project, in a home of their own.
func sampleUser(tb testing.TB) *testkit.User {
	tb.Helper()
	user := newUser(tb)
	user.InitRepo()
	const twin = `{"kind":"decision","id":"decision_twin","question":"Sign them?"}`
	user.Must("assync", "import", user.Write("sample.jsonl", user.Must("assync", "--demo", "export")+"\n"+twin))
	user.Must("assync", "project", "register", user.Home, "--id", "project_empty")
	return user
}

// validCalls holds, for every tool, arguments that succeed on the sample in any order.
func validCalls() map[string]string {
	return map[string]string{
		"assync_status_show":                  `{}`,
		"assync_mission_list":                 `{}`,
		"assync_mission_show":                 `{"id":"mission_a05be318"}`,
		"assync_execution_handoff_list":       `{}`,
		"assync_execution_handoff_show":       `{"id":"handoff_9e07a35c"}`,
		"assync_decision_list":                `{}`,
		"assync_decision_show":                `{"id":"decision_6c15b2f9"}`,
		"assync_authorization_list":           `{}`,
		"assync_project_list":                 `{}`,
		"assync_audit_list":                   `{}`,
		"assync_mission_create":               `{"title":"New"}`,
		"assync_mission_edit":                 `{"id":"mission_c6710d9f","goal":"Other"}`,
		"assync_mission_transition":           `{"id":"mission_a05be318","state":"active"}`,
		"assync_mission_claim":                `{}`,
		"assync_comment_add":                  `{"id":"decision_3a4e9d61","text":"Still right"}`,
		"assync_execution_handoff_create":     `{"mission_id":"mission_7f3a91c2","to":"reviewer"}`,
		"assync_execution_handoff_transition": `{"id":"handoff_9e07a35c","state":"rejected"}`,
		"assync_decision_propose":             `{"question":"Why?"}`,
		"assync_decision_supersede":           `{"id":"decision_twin","by":"decision_b8f2704e"}`,
		"assync_authorization_request":        `{"action":"cancel","target_id":"mission_7f3a91c2"}`,
		"assync_project_register":             `{"path":".","name":"Renamed"}`,
		"assync_project_remove":               `{"id":"project_empty"}`,
	}
}

func listTools(tb testing.TB, session *mcp.ClientSession) []*mcp.Tool {
	tb.Helper()
	list, err := session.ListTools(tb.Context(), nil)
	must(tb, err)
	if len(list.Tools) != len(validCalls()) {
		tb.Fatalf("%d tools are listed, want %d", len(list.Tools), len(validCalls()))
	}
	return list.Tools
}

func conform(t *testing.T, schema any, value string) {
	t.Helper()
	data, err := json.Marshal(schema)
	must(t, err)
	resolved, err := decode[*jsonschema.Schema](t, string(data)).Resolve(nil)
	must(t, err)
	if err := resolved.Validate(decode[any](t, value)); err != nil {
		t.Errorf("%s: %v", value, err)
	}
}

func TestToolsKeepToTheirSchemasAndAnnotations(t *testing.T) {
	t.Parallel()
	user := sampleUser(t)
	session := connect(t, user)
	before := user.Must("assync", "export", "--all")
	for _, tool := range listTools(t, session) {
		if tool.Name == "assync_status_show" {
			all, err := try(t.Context(), session, tool.Name, `{"all":true}`)
			must(t, err)
			conform(t, tool.OutputSchema, all)
		}
		result, err := try(t.Context(), session, tool.Name, validCalls()[tool.Name])
		must(t, err)
		conform(t, tool.InputSchema, validCalls()[tool.Name])
		conform(t, tool.OutputSchema, result)
		after := user.Must("assync", "export", "--all")
		if tool.Annotations.ReadOnlyHint != (before == after) {
			t.Errorf("%s has readOnlyHint %v, which is not so", tool.Name, tool.Annotations.ReadOnlyHint)
		}
		before = after
	}
}

func TestReadOnlyStoreFailsEveryWriteTool(t *testing.T) {
	t.Parallel()
	user := sampleUser(t)
	before := user.Must("assync", "export", "--all")
	user.Setenv("ASSYNC_READ_ONLY=1")
	session := connect(t, user)
	for _, tool := range listTools(t, session) {
		_, err := try(t.Context(), session, tool.Name, validCalls()[tool.Name])
		if refused := err != nil && strings.Contains(err.Error(), "LEDGER_READ_ONLY"); refused == tool.Annotations.ReadOnlyHint {
			t.Errorf("%s gave %v", tool.Name, err)
		} else if !refused {
			must(t, err)
		}
	}
	if user.Must("assync", "export", "--all") != before {
		t.Error("the ledger changed")
	}
}

func TestServerSeesALedgerMadeAfterItsStart(t *testing.T) {
	t.Parallel()
	user := newUser(t)
	session := connect(t, user)
	if _, err := try(t.Context(), session, "assync_status_show", "{}"); err == nil {
		t.Fatal("status succeeded with no ledger")
	}
	user.Must("assync", "project", "register", ".", "--id", "project_late")
	_, err := try(t.Context(), session, "assync_status_show", "{}")
	must(t, err)

	home := filepath.Join(user.Home, "assync")
	files, _ := filepath.Glob(filepath.Join(home, "*"))
	for _, path := range append(files, home) {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is not private: %v", path, err)
		}
	}
}

// These limits are the server's share of the agent's first request.
func TestSampleFitsTheFirstRequest(t *testing.T) {
	t.Parallel()
	session := connect(t, testkit.NewUser(t), "--demo")
	var definitions, results int
	for _, tool := range listTools(t, session) {
		if !slices.Contains(toolfilter.Names(), tool.Name) {
			continue
		}
		schema, err := json.Marshal(tool.InputSchema)
		must(t, err)
		definitions += len(tool.Name) + len(tool.Description) + len(schema)
		if validCalls()[tool.Name] == "{}" {
			result, err := try(t.Context(), session, tool.Name, "{}")
			must(t, err)
			results += len(result)
		}
	}
	if definitions > 4200 || results > 4500 {
		t.Errorf("the seven tools take %d bytes, and status and the lists %d", definitions, results)
	}
}

func TestPagesFitTheirBudgetAndMissNothing(t *testing.T) {
	t.Parallel()
	const total = 60
	user := newUser(t)
	lines := `{"kind":"project","id":"project_a"}` + "\n"
	for i := range total {
		state := []string{"completed", "planned", "active"}[i%3]
		lines += fmt.Sprintf(`{"kind":"mission","ref":"%d","state":%q,"title":%q,"note":%[3]q}`+"\n", i, state, strings.Repeat("<", 1<<(i%17)))
	}
	user.Must("assync", "import", user.Write("long.jsonl", lines))
	session := connect(t, user, "--project-id", "project_a")
	seen, closed := map[string]bool{}, false
	for cursor := ""; ; {
		result, err := try(t.Context(), session, "assync_mission_list", fmt.Sprintf(`{"cursor":%q}`, cursor))
		must(t, err)
		page := decode[query.Page](t, result)
		if len(result) > 8<<10 || *page.Total != total {
			t.Fatalf("a page has %d bytes, and a total of %d", len(result), page.Total)
		}
		for _, item := range page.Items {
			if seen[item.ID] || closed && item.State.Open() {
				t.Fatalf("%s is repeated or out of order", item.ID)
			}
			seen[item.ID], closed = true, !item.State.Open()
		}
		if cursor = page.NextCursor; cursor == "" {
			break
		}
	}
	if len(seen) != total {
		t.Errorf("the pages held %d records", len(seen))
	}
}
