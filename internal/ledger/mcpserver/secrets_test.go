package mcpserver

import (
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"assync/internal/ledger"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store"
	"assync/internal/testkit/storetest"
)

func TestStoredCredentialReachesNoClientWholeOrCut(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	service := ops.Service{Store: storetest.Open(t), ProjectID: "project_a", Actor: ledger.Actor{Name: "tester", Via: ledger.CLI}}
	_, err := service.Register(t.Context(), ops.Registration{Path: t.TempDir(), ID: "project_a"})
	must(err)
	// The write path would refuse this record. Its title is cut within the token, and so is a snippet.
	token := "ghp_" + strings.Repeat("q7Rw", 9)
	old := &ledger.Record{
		Kind: ledger.Mission, ID: "mission_1", ProjectID: "project_a", State: ledger.Planned, CreatedAt: ledger.Now(), UpdatedAt: ledger.Now(),
		Title: strings.Repeat("word ", 18) + token, Goal: "TOKEN=" + token + ",deploy",
	}
	must(service.Store.Update(t.Context(), func(tx store.Tx) error { return tx.Put(store.NewEntry(old, true)) }))

	server := New(service)
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	_, err = server.Connect(t.Context(), serverEnd, nil)
	must(err)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), clientEnd, nil)
	must(err)
	defer session.Close()
	for _, call := range []mcp.CallToolParams{
		{Name: "assync_mission_show", Arguments: map[string]string{"id": "mission_1"}},
		{Name: "assync_mission_list", Arguments: map[string]string{"about": "deploy"}},
		{Name: "assync_status_show"},
	} {
		result, err := session.CallTool(t.Context(), &call)
		must(err)
		if text := result.Content[0].(*mcp.TextContent).Text; strings.Contains(text, "q7Rw") || !strings.Contains(text, "[key]") {
			t.Errorf("%s gave %s", call.Name, text)
		}
	}
}
