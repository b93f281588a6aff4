package oneshot

import (
	"cmp"
	"context"
	"io"
	"strings"

	"golang.org/x/term"

	"assync/internal/agent/config"
	"assync/internal/agent/trace"
	"assync/internal/agentrun"
	"assync/internal/shared/cli"
	"assync/internal/shared/fault"
	"assync/internal/shared/secret"
	"assync/internal/shared/textfile"
)

// single answers the one question of a plain or --json run.
func (c *command) single(ctx context.Context) error {
	question, err := c.question(ctx)
	if err != nil {
		return err
	}
	report, upload, err := c.ask(ctx, question, c.console.follow())
	defer upload()
	switch {
	case c.options.JSON && err != nil:
		return cmp.Or(err, c.printJSON(context.WithoutCancel(ctx), report))
	case c.options.JSON:
		return c.printJSON(ctx, report)
	case err != nil:
		return err
	}
	return c.print(ctx, []byte(report.Answer+"\n"))
}

// ask runs the loop. The caller uploads the trace once the answer is out.
func (c *command) ask(ctx context.Context, question string, observe func(agentrun.Event) error) (report Report, upload func(), err error) {
	spans, clock := trace.Start(c.agent.Settings, "assync-agent", ""), startStopwatch()
	result, err := c.agent.Run(ctx, agentrun.Request{
		Question: question,
		Format:   c.format,
		Observe:  agentrun.Observers(observe, clock.observe, spans.Observe),
	})
	report = newReport(result, c.agent.Settings.Model, clock.stop())
	switch {
	case c.format == nil || err != nil:
	case result.NotVerified:
		reason := strings.TrimSpace(strings.TrimPrefix(result.Answer, agentrun.NotVerified+":"))
		err = fault.New(fault.NotVerified, "%s", cmp.Or(reason, "the ledger does not tell")).
			WithHint("No value was made up to fit the schema. Ask about what the ledger holds.")
	default:
		report.Data = []byte(result.Answer)
	}
	if err != nil {
		report.Answer, report.Error = "", reportable(err)
	}
	return report, func() { c.console.warn(spans.Finish(ctx, err)) }, err
}

// question reads stdin only when asked to, or when nothing else could hold a question.
func (c *command) question(ctx context.Context) (string, error) {
	words := strings.Join(c.options.Question, " ")
	if words != "-" && (len(c.options.Question) > 0 || term.IsTerminal(int(c.streams.In.Fd()))) {
		return tidy(words), nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, c.agent.Settings.Timeout,
		fault.New(fault.Timeout, "stdin gave no whole question within %v", c.agent.Settings.Timeout).WithHint("Give the question as an argument, or close the pipe."))
	defer cancel()
	text, err := cli.Await(ctx, func() ([]byte, error) {
		return io.ReadAll(io.LimitReader(textfile.NewReader(c.streams.In), int64(maxLine)))
	})
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err != nil:
		return "", fault.New(fault.Usage, "cannot read the question from stdin: %v", err).WithHint("Give it as an argument.")
	case len(text) == maxLine:
		return string(text), nil // trimmed, it might pass for a whole question
	}
	return tidy(string(text)), nil
}

// maxLine is more than the longest question and its line ending.
const maxLine = agentrun.MaxQuestion + len("\r\n") + 1

// tidy also takes the key out, since a pasted log may hold it, and a batch prints its questions.
func tidy(question string) string {
	question = strings.ReplaceAll(strings.ReplaceAll(question, "\r\n", "\n"), "\r", "\n")
	return secret.Keys{config.EnvKey()}.Hide(strings.TrimSpace(question))
}
