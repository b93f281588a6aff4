package mcpserver

import (
	"encoding/json"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"assync/internal/ledger/ops"
)

// Every coding agent sends the tool list to its model with each request.
func TestToolListIsLean(t *testing.T) {
	const limit = 10_000
	server := New(ops.Service{})
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	if _, err := server.Connect(t.Context(), serverEnd, nil); err != nil {
		t.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), clientEnd, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	size := 0
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		schema, err := json.Marshal(tool.InputSchema)
		if err != nil {
			t.Fatal(err)
		}
		size += len(tool.Name) + len(tool.Description) + len(schema)
	}
	if t.Logf("%d bytes", size); size > limit {
		t.Errorf("the names, descriptions and input schemas take %d bytes; the limit is %d", size, limit)
	}
}
