// Package oneshot holds the modes of assync-agent around the one agent loop:
// a question, a batch, the brief and the doctor.
package oneshot

import (
	"bytes"
	"context"
	"os"

	"assync/internal/agent/config"
	"assync/internal/agentrun"
	"assync/internal/shared/cli"
	"assync/internal/shared/fault"
	"assync/internal/shared/termtext"
	"assync/internal/toolfilter"
	"assync/internal/trace"
)

// Streams are the process's standard files.
type Streams struct{ In, Out, Err *os.File }

// command is one run of the program.
type command struct {
	options Options
	streams Streams
	console *console
	agent   *agentrun.Agent
	format  agentrun.Format // nil without --schema
	printed bool            // stdout has been written to
}

// Main runs assync-agent. When it returns, no child process is left.
func Main(ctx context.Context, args []string, streams Streams) error {
	options, err := parse(args)
	c := &command{options: options, streams: streams, console: newConsole(streams, options)}
	defer c.console.show("")
	if err == nil {
		err = c.run(ctx)
	}
	if err != nil && options.JSON && !c.printed {
		_ = c.printJSON(context.WithoutCancel(ctx), Report{ToolCalls: []ToolCall{}, Error: reportable(err)}) // err is the cause to report
	}
	return err
}

func (c *command) run(ctx context.Context) error {
	settings, err := config.Load(c.options.Flags)
	if c.options.Doctor {
		return c.doctor(ctx, settings, err)
	}
	if err == nil && c.options.Schema != "" {
		c.format, err = loadSchema(c.options.Schema)
	}
	if err == nil && !c.options.Brief {
		err = settings.SetKey(config.EnvKey())
	}
	if err != nil {
		return err
	}
	c.agent = agentrun.New(settings)
	defer c.agent.Close()
	context.AfterFunc(ctx, c.agent.Close) // This stops the server even if we are then blocked on stderr.
	if c.options.Brief {
		return c.brief(ctx)
	}
	c.console.warn(trace.Check(settings))
	if c.options.Batch != "" {
		return c.batch(ctx)
	}
	return c.single(ctx)
}

// connect starts the server ahead of any question.
func connect(ctx context.Context, agent *agentrun.Agent) (*toolfilter.Session, error) {
	limit := agent.Settings.Timeout
	ctx, cancel := context.WithTimeoutCause(ctx, limit,
		fault.New(fault.Timeout, "the server did not start within %v", limit).WithHint("Raise --timeout, or run the server's command by hand."))
	defer cancel()
	return agent.Connect(ctx)
}

// print makes one write, and gives it up if a signal comes while the reader stalls.
func (c *command) print(ctx context.Context, text []byte) error {
	c.printed = true
	c.console.show("")
	_, err := cli.Await(ctx, func() (int, error) { return c.streams.Out.Write(text) })
	if err != nil && ctx.Err() == nil {
		return fault.New(fault.OutputFailed, "cannot write the output: %w", err).
			WithHint("Check that the pipe's reader is running, and that the disk has room.")
	}
	return err
}

func (c *command) printJSON(ctx context.Context, value any) error {
	var line bytes.Buffer
	if err := termtext.NewJSONEncoder(&line).Encode(value); err != nil {
		return err
	}
	return c.print(ctx, line.Bytes())
}
