// Command assync-agent answers one question from a project's ledger, and can
// never change it.
package main

import (
	"context"
	"os"

	"assync/internal/oneshot"
	"assync/internal/shared/cli"
	"assync/internal/shared/fault"
)

func main() {
	ctx := cli.UntilSignal(context.Background())
	cli.ExitSoonAfter(ctx)
	err := oneshot.Main(ctx, os.Args[1:], oneshot.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr})
	os.Exit(fault.Report(os.Stderr, err))
}
