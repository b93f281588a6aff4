package oneshot

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"assync/internal/agent/answer"
	"assync/internal/agent/config"
	"assync/internal/agentrun"
	"assync/internal/shared/cli"
	"assync/internal/shared/fault"
	"assync/internal/shared/secret"
	"assync/internal/shared/textfile"
	"assync/internal/trace"
)

// single answers the one question of a plain or --json run.
func (c *command) single(ctx context.Context) error {
	request, err := c.request(ctx)
	if err != nil {
		return err
	}
	report, upload, err := c.ask(ctx, request, c.console.follow())
	defer upload()
	// By now, a program that writes to our stdin has had time to do so.
	if !c.readsStdin() && cli.TextWaits(c.streams.In) {
		c.console.warn(errors.New("stdin was not read; to attach its text, give - as the last argument"))
	}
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
func (c *command) ask(ctx context.Context, request agentrun.Request, observe func(agentrun.Event) error) (report Report, upload func(), err error) {
	spans, clock := trace.Start(c.agent.Settings, "assync-agent", ""), stopwatch{start: time.Now()}
	request.Format, request.Observe = c.format, agentrun.Observers(observe, clock.observe, spans.Observe)
	result, err := c.agent.Run(ctx, request)
	report = newReport(result, clock.stop())
	if !c.agent.Settings.NoModel {
		report.Model = c.agent.Settings.Model
	}
	switch {
	case c.format == nil || err != nil:
	case result.NotVerified:
		reason := strings.TrimSpace(strings.TrimPrefix(result.Answer, answer.NotVerified+":"))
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

// readsStdin is true only when asked, or when nothing else could hold a question.
// Otherwise an idle pipe would hang a run, and a shell's read loop would lose its lines.
func (c *command) readsStdin() bool {
	words := c.options.Question
	if len(words) == 0 {
		return !isTerminal(c.streams.In)
	}
	return words[len(words)-1] == "-"
}

// request takes stdin for the question if the arguments hold none, and else attaches it.
func (c *command) request(ctx context.Context) (agentrun.Request, error) {
	words := strings.Join(c.options.Question, " ")
	if !c.readsStdin() {
		return agentrun.Request{Question: tidy(words)}, nil
	}
	piped, err := c.readStdin(ctx)
	question := tidy(strings.TrimSuffix(words, "-"))
	switch {
	case err != nil:
		return agentrun.Request{}, err
	case question == "":
		return agentrun.Request{Question: piped}, nil
	case piped == "":
		return agentrun.Request{}, fault.New(fault.Usage, "stdin holds no text to attach").
			WithHint("Check the command before the pipe, or drop the last argument, -.")
	}
	return agentrun.Request{Question: question, Attached: []string{"The user attached this text:\n\n" + piped}}, nil
}

func (c *command) readStdin(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.agent.Settings.Timeout,
		fault.New(fault.Timeout, "stdin did not end within %v", c.agent.Settings.Timeout).WithHint("Give the question as an argument, or close the pipe."))
	defer cancel()
	text, err := cli.Await(ctx, func() ([]byte, error) {
		return io.ReadAll(io.LimitReader(textfile.NewReader(c.streams.In), int64(maxLine)))
	})
	tidied := tidy(string(text))
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err != nil:
		return "", fault.New(fault.Usage, "cannot read stdin: %w", err).WithHint("Give the question as an argument.")
	case len(text) == maxLine || len(tidied) > agentrun.MaxQuestion:
		return "", fault.New(fault.InputTooLarge, "stdin is over the limit of %d KiB", agentrun.MaxQuestion>>10).WithHint("Pipe in less.")
	case !textfile.IsText(text):
		return "", fault.New(fault.Usage, "stdin is not UTF-8 text").WithHint("Save it as UTF-8.")
	}
	return tidied, nil
}

// maxLine is more than the longest question and its line ending.
const maxLine = agentrun.MaxQuestion + len("\r\n") + 1

// tidy evens out line endings, trims the text and hides credentials: a pasted
// log may hold one, and a batch prints its questions.
func tidy(question string) string {
	question = strings.ReplaceAll(strings.ReplaceAll(question, "\r\n", "\n"), "\r", "\n")
	return secret.Known(config.EnvKey()).Hide(strings.TrimSpace(question))
}
