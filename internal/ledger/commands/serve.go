package commands

import (
	"runtime/debug"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"assync/internal/ledger"
	"assync/internal/ledger/mcpserver"
	"assync/internal/ledger/ops"
	"assync/internal/shared/fault"
	"assync/internal/shared/paths"
)

type mcpCmd struct{}

func (mcpCmd) Run(e *env) error {
	// The server keeps almost nothing, and most live for one question. At the
	// default pace a collection would fall in the middle of the start.
	debug.SetGCPercent(400)
	e.service.Actor.Name = e.globals.Actor
	// Open the ledger, and make any view of it, while the client shakes hands. The first tool call reports any failure.
	go e.service.List(e.ctx, ops.Query{Kind: ledger.Handoff, Limit: 1}) //nolint:errcheck // See above.
	if err := mcpserver.New(e.service).Run(e.ctx, &mcp.StdioTransport{}); err != nil {
		return fault.New(fault.ServerFailed, "the session with the MCP client broke: %w", err).
			WithHint("This command is for an MCP client to start; it reads JSON-RPC on stdin.")
	}
	return nil
}

// chatCmd puts chat in the help. It runs only when flags came before the word,
// since `assync chat` hands over before anything is parsed.
type chatCmd struct {
	Args []string `arg:"" optional:""`
}

func (chatCmd) Run() error {
	return fault.New(fault.Usage, "chat has flags of its own, which come after it").
		WithHint(`For the sample ledger, run: assync chat --server "assync --demo mcp"`)
}

func handOver(args []string) error {
	path, err := paths.Binary("assync-chat")
	if err != nil {
		return fault.New(fault.Usage, "%w", err).WithHint("Install assync-chat beside assync; `make install` does.")
	}
	return replaceProcess(path, args)
}
