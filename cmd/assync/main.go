// Command assync keeps a ledger of missions, handoffs and decisions, and serves
// it to coding agents over MCP.
package main

import (
	"context"
	"os"

	"assync/internal/ledger/commands"
)

func main() {
	os.Exit(commands.Main(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
