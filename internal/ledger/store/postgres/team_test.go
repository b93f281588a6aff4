package postgres_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"assync/internal/ledger"
	"assync/internal/ledger/ops"
	"assync/internal/shared/fault"
	"assync/internal/testkit"
	"assync/internal/testkit/pgtest"
	"assync/internal/testkit/storetest"
)

// The tests of the operations and the commands run on both stores. Those here
// are of what only a server brings: many machines, roles, a network and a pooler.

const projectID = "project_a"

// team is a database with one project.
type team struct {
	server   *pgtest.Server
	database string
	url      string
}

func emptyDatabase(t *testing.T, server *pgtest.Server) team {
	t.Helper()
	database := server.Database(t)
	return team{server, database, server.URL(database)}
}

func newTeam(t *testing.T, server *pgtest.Server) team {
	t.Helper()
	tm := emptyDatabase(t, server)
	_, err := service(t, tm.url, "founder").Register(t.Context(), ops.Registration{Path: t.TempDir(), ID: projectID})
	must(t, err)
	return tm
}

// through is the URL of the team's database at another address.
func (tm team) through(address string) string {
	return strings.Replace(tm.url, tm.server.Address, address, 1)
}

// service is a person at a machine of their own, in this process.
func service(t *testing.T, url, name string) ops.Service {
	t.Helper()
	return ops.Service{Store: storetest.OpenPostgres(t, url), ProjectID: projectID, Actor: ledger.Actor{Name: name, Via: ledger.CLI}}
}

// member is a person at a machine of their own, with the real binaries.
func member(t *testing.T, url string) *testkit.User {
	t.Helper()
	user := testkit.NewUser(t)
	user.Setenv("ASSYNC_DATABASE_URL="+url, "ASSYNC_PROJECT_ID="+projectID)
	return user
}

// agent is a session with a member's `assync mcp`.
type agent struct{ *mcp.ClientSession }

func connect(t *testing.T, user *testkit.User) agent {
	t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "test-client"}, nil)
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: user.Command("assync", "mcp")}, nil)
	must(t, err)
	t.Cleanup(func() { session.Close() })
	return agent{session}
}

// call returns a tool's text, or its failure as an error.
func (a agent) call(ctx context.Context, tool, arguments string) (string, error) {
	result, err := a.CallTool(ctx, &mcp.CallToolParams{Name: "assync_" + tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		return "", err
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		return "", errors.New(text)
	}
	return text, nil
}

func createMission(t *testing.T, s ops.Service, title string) string {
	t.Helper()
	written, err := s.CreateMission(t.Context(), ops.NewMission{Title: title})
	must(t, err)
	return written.ID
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fails wants a command to end with this code and these words, and to show no password.
func fails(t *testing.T, got testkit.Outcome, code fault.Code, words ...string) {
	t.Helper()
	if got.Status == 0 || !strings.HasPrefix(got.Stderr, string(code)+": ") || strings.Contains(got.Stdout+got.Stderr, pgtest.Password) {
		t.Errorf("want %s, have %+v", code, got)
	}
	has(t, got.Stderr, words...)
}

func has(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("no %q in:\n%s", word, text)
		}
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
