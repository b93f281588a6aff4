// Command assync-chat holds conversations about a ledger with a read-only
// agent. People start it as `assync chat`.
package main

import (
	"context"
	"os"

	"assync/internal/chat"
	"assync/internal/shared/cli"
	"assync/internal/shared/fault"
)

func main() {
	ctx := cli.UntilSignal(context.Background())
	cli.ExitSoonAfter(ctx)
	os.Exit(fault.Report(os.Stderr, chat.Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)))
}
