package console

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"assync/internal/agentrun"
	"assync/internal/chat/session"
	"assync/internal/shared/cli"
	"assync/internal/shared/fault"
	"assync/internal/shared/textfile"
)

// Pipe reads a message from each line. Its stdout holds checked answers alone.
type Pipe struct {
	Streams
	lines *bufio.Reader

	unread  string // a line that came in place of y or n, and is the next message
	afterCR bool
	ended   bool
}

// NewPipe returns a console that shows all but the answers on stderr.
func NewPipe(s Streams) *Pipe {
	if IsTerminal(s.In) {
		return &Pipe{Streams: s, lines: bufio.NewReader(s.In)}
	}
	return &Pipe{Streams: s, lines: bufio.NewReader(textfile.NewReader(s.In))}
}

// Greet says nothing: a script needs no welcome.
func (*Pipe) Greet(string, []session.Exchange) {}

// Read returns the next line, or ErrEnded.
func (p *Pipe) Read(ctx context.Context) (line string, err error) {
	if line, p.unread = p.unread, ""; line != "" {
		return line, nil
	}
	if p.ended {
		return "", ErrEnded
	}
	if IsTerminal(p.In) {
		fmt.Fprint(p.Err, prompt)
	}
	line, err = cli.Await(ctx, p.readLine)
	p.ended = err != nil
	switch {
	case err == nil, errors.Is(err, io.EOF) && line != "":
		return line, nil
	case errors.Is(err, io.EOF), ctx.Err() != nil:
		return "", ErrEnded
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
func (*Pipe) Busy(ctx context.Context) (context.Context, func()) { return ctx, func() {} }

// Observe shows each step, if the pipe is verbose.
func (p *Pipe) Observe(event agentrun.Event) error {
	if line := describeStep(event); line != "" && p.Verbose {
		p.Note(line)
	}
	return nil
}

// Approve takes the next line for the reply. Any other line than y or n rejects
// the call, and is kept as the next message.
func (p *Pipe) Approve(ctx context.Context, call agentrun.Call) (bool, error) {
	p.Note(describeQuestion(call))
	line, err := p.Read(ctx)
	if err != nil {
		return false, context.Cause(ctx)
	}
	switch strings.ToLower(strings.TrimSpace(line)) {
	case "y", "yes":
		return true, nil
	case "n", "no", "":
	default:
		p.unread = line
	}
	return false, nil
}

// Answer prints a checked answer.
func (p *Pipe) Answer(ctx context.Context, answer session.Answer) error {
	return p.Printf(ctx, "%s\n", p.safe(answer.Text))
}

// Say writes a remark to stderr, unpainted.
func (p *Pipe) Say(text string, _ func(string) string) { p.Note(text) }

// Clear has no screen to clear.
func (*Pipe) Clear() {}
