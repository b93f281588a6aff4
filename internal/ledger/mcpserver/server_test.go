package mcpserver

import (
	"slices"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"assync/internal/ledger/ops"
)

// Models make up values such as "your-project-id" for an argument that does not say where its value comes from.
func TestOpaqueArgumentsOfReadToolsAreDescribed(t *testing.T) {
	for _, tool := range readTools() {
		for name, property := range tool.input.Properties {
			if slices.Contains([]string{"id", "project_id", "cursor"}, name) && property.Description == "" {
				t.Errorf("%s does not describe %s", tool.name, name)
			}
		}
	}
}

// BenchmarkStart is what every question pays before its first tool call: the
// server is built, and a client connects and lists the tools.
func BenchmarkStart(b *testing.B) {
	for b.Loop() {
		server := New(ops.Service{})
		serverEnd, clientEnd := mcp.NewInMemoryTransports()
		if _, err := server.Connect(b.Context(), serverEnd, nil); err != nil {
			b.Fatal(err)
		}
		session, err := mcp.NewClient(&mcp.Implementation{Name: "benchmark"}, nil).Connect(b.Context(), clientEnd, nil)
		if err != nil {
			b.Fatal(err)
		}
		if _, err := session.ListTools(b.Context(), nil); err != nil {
			b.Fatal(err)
		}
		session.Close()
	}
}
