package console

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"assync/internal/agentrun"
	"assync/internal/chat/session"
	"assync/internal/shared/cli"
	"assync/internal/shared/fault"
	"assync/internal/shared/secret"
	"assync/internal/shared/termtext"
	"assync/internal/shared/textfile"
)

// Pipe reads a message from each line. Its stdout holds checked answers alone.
type Pipe struct {
	lines          *bufio.Reader
	stdout, stderr io.Writer
	typed          bool // a person is at stdin, and needs a prompt
	verbose        bool
	keys           secret.Keys

	unread   []string // at most one line, which came in place of y or n and is the next message
	afterCR  bool
	ended    bool
	failures int
}

// NewPipe returns a console that shows the steps of a turn on stderr if verbose.
func NewPipe(stdin, stdout, stderr *os.File, verbose bool) *Pipe {
	typed := IsTerminal(stdin)
	var input io.Reader = stdin
	if !typed {
		input = textfile.NewReader(stdin)
	}
	return &Pipe{lines: bufio.NewReader(input), stdout: stdout, stderr: stderr, typed: typed, verbose: verbose}
}

// Greet says nothing: a script needs no welcome.
func (*Pipe) Greet(string, []session.Exchange) {}

// Read returns the next line, or ErrEnded.
func (p *Pipe) Read(ctx context.Context) (string, error) {
	if p.typed {
		fmt.Fprint(p.stderr, "> ")
	}
	return p.next(ctx)
}

func (p *Pipe) next(ctx context.Context) (line string, err error) {
	if len(p.unread) > 0 {
		line, p.unread = p.unread[0], nil
		return line, nil
	}
	if p.ended {
		return "", ErrEnded
	}
	line, err = cli.Await(ctx, p.readLine)
	p.ended = err != nil
	switch {
	case err == nil, errors.Is(err, io.EOF) && line != "":
		return line, nil
	case errors.Is(err, io.EOF):
		return "", ErrEnded
	case ctx.Err() != nil:
		return "", err
	}
	return "", fault.New(fault.Usage, "cannot read stdin: %w", err).WithHint("Pipe in text, one message to a line.")
}

// readLine takes any of the three line endings, and does not wait to see whether
// an LF follows a CR. It keeps only the start of a line that is over the limit.
func (p *Pipe) readLine() (string, error) {
	var line []byte
	for {
		next, err := p.lines.ReadByte()
		completesCRLF := p.afterCR && next == '\n'
		p.afterCR = next == '\r'
		switch {
		case completesCRLF:
		case err != nil || next == '\n' || next == '\r':
			return string(line), err
		case len(line) <= agentrun.MaxQuestion:
			line = append(line, next)
		}
	}
}

// Busy shows nothing. A signal ends a piped chat as a whole.
func (*Pipe) Busy(context.Context, func()) func() { return func() {} }

// Observe shows each step, if the pipe is verbose.
func (p *Pipe) Observe(event agentrun.Event) error {
	if line := describeStep(event); line != "" && p.verbose {
		p.Note(line)
	}
	return nil
}

// Approve takes the next line for the reply. Any other line than y or n rejects
// the call, and is kept as the next message.
func (p *Pipe) Approve(ctx context.Context, call agentrun.Call) (bool, error) {
	p.Note(describeQuestion(call))
	line, err := p.next(ctx)
	if err != nil {
		return false, context.Cause(ctx)
	}
	switch strings.ToLower(strings.TrimSpace(line)) {
	case "y", "yes":
		return true, nil
	case "n", "no", "":
	default:
		p.unread = []string{line}
	}
	return false, nil
}

// Answer prints a checked answer.
func (p *Pipe) Answer(ctx context.Context, answer session.Answer) error {
	text := p.keys.Hide(termtext.Clean(answer.Text))
	if _, err := cli.Await(ctx, func() (int, error) { return fmt.Fprintln(p.stdout, text) }); err != nil {
		return OutputFailed(err)
	}
	return nil
}

// Note writes to stderr.
func (p *Pipe) Note(text string) { fmt.Fprintln(p.stderr, p.keys.Hide(termtext.Clean(text))) }

// Warn writes to stderr.
func (p *Pipe) Warn(text string) { p.Note("warning: " + text) }

// Fail reports a turn or a command that failed.
func (p *Pipe) Fail(err error) {
	p.failures++
	p.Note(describeFailure(err))
}

// Outcome fails if any line did.
func (p *Pipe) Outcome() error {
	if p.failures == 0 {
		return nil
	}
	return fault.New(fault.SomeFailed, "%d of the lines failed", p.failures).WithHint("The causes are above.")
}

// Hide keeps keys out of all notes.
func (p *Pipe) Hide(keys secret.Keys) { p.keys = keys }

// Clear has no screen to clear.
func (*Pipe) Clear() {}
