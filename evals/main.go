// Command evals runs cases against a real model, through the real agent and
// server. See docs/evals.md.
package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/alecthomas/kong"

	"assync/evals/report"
	"assync/evals/sandbox"
	"assync/evals/trial"
	"assync/internal/shared/cli"
	"assync/internal/shared/fault"
)

func main() {
	ctx := cli.UntilSignal(context.Background())
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	os.Exit(fault.Report(os.Stderr, cmp.Or(context.Cause(ctx), err)))
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	var o options
	if _, err := cli.Parse("evals", &o, args, kong.Description(description)); err != nil {
		return err
	}
	result, err := evaluate(ctx, &o, stderr)
	if err != nil {
		return err
	}
	text := result.Text()
	if o.JSON {
		if text, err = result.JSON(); err != nil {
			return err
		}
	}
	if _, err := io.WriteString(stdout, text); err != nil {
		return fault.New(fault.OutputFailed, "cannot write the report: %w", err)
	}
	if result.Total.Wrong > 0 {
		return fault.New(fault.SomeFailed, "%d of %d trials failed", result.Total.Wrong, result.Total.Pass1.Of)
	}
	return nil
}

// evaluate builds the binaries and runs the cases.
func evaluate(ctx context.Context, o *options, progress io.Writer) (report.Report, error) {
	settings, err := o.settings(ctx)
	if err != nil {
		return report.Report{}, err
	}
	checkout, err := sandbox.Checkout(ctx)
	if err != nil {
		return report.Report{}, err
	}
	cases, err := o.cases(checkout)
	if err != nil {
		return report.Report{}, err
	}
	scratch, err := os.MkdirTemp("", "assync-evals-")
	if err != nil {
		return report.Report{}, err
	}
	defer os.RemoveAll(scratch)

	fmt.Fprintln(progress, "Building the agent and the server")
	bin := filepath.Join(checkout, ".cache", "evalsbin", "real") // It stays, so that go build skips what is up to date.
	if err := sandbox.Build(ctx, checkout, bin); err != nil {
		return report.Report{}, err
	}
	outcomes, err := trial.Runner{
		Pool: &sandbox.Pool{Bin: bin, Parent: scratch}, Settings: settings, Trials: o.Trials, Concurrency: o.Concurrency,
		Finished: report.Progress(progress, len(cases)*o.Trials),
	}.Run(ctx, cases)
	if err != nil {
		return report.Report{}, err
	}
	return report.New(settings, outcomes), nil
}
