package console

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"assync/internal/shared/fault"
)

const messageMark = "> "

// prompt is input that is awaited: a message, or the reply to a question.
type prompt struct {
	label      string
	isQuestion bool
	hidden     bool
}

func messagePrompt() prompt { return prompt{label: messageMark} }

// promptFrame is the editor, with as many hints below it as there is room for.
func (t *Terminal) promptFrame(p prompt, width, height int) frame {
	shown := &t.editor
	if p.hidden {
		shown = &editor{before: strings.Repeat("•", min(len(shown.text()), 8))}
	}
	view := shown.view(t.style.Accent(p.label), width, height)
	for i, hint := range t.hints {
		room := height - len(view.rows)
		if room == 1 && i < len(t.hints)-1 {
			hint = "…"
		}
		if room > 0 {
			view.rows = append(view.rows, t.faintRow(hint, width))
		}
	}
	return view
}

// faintRow is one indented row of a frame, cut to the width.
func (t *Terminal) faintRow(text string, width int) string {
	oneLine := strings.NewReplacer("\n", " ", "\t", " ").Replace(t.safe(text))
	return "  " + t.style.Faint(ansi.Truncate(oneLine, width-3, "…"))
}

// Read returns the next message or command, or ErrEnded after Ctrl-D.
func (t *Terminal) Read(ctx context.Context) (string, error) {
	return t.await(ctx, messagePrompt())
}

// Ask returns the reply to a question.
func (t *Terminal) Ask(ctx context.Context, question string) (string, error) {
	return t.ask(ctx, prompt{label: question})
}

// AskSecret returns a reply that never shows.
func (t *Terminal) AskSecret(ctx context.Context, question string) (string, error) {
	return t.ask(ctx, prompt{label: question, hidden: true})
}

func (t *Terminal) ask(ctx context.Context, p prompt) (string, error) {
	p.label, p.isQuestion = t.safe(p.label), true
	reply, err := t.await(ctx, p)
	t.redraw(func() {
		t.editor = editor{} // Ctrl-Y must not bring back a part of a secret
	})
	if errors.Is(err, ErrEnded) {
		return "", fault.New(fault.Interrupted, "the question was not answered")
	}
	return reply, err
}

// await shows the prompt until the user sends a line.
func (t *Terminal) await(ctx context.Context, p prompt) (line string, err error) {
	for sent := false; ; {
		t.show(func() string {
			t.prompt = &p
			if line, sent, err = t.nextLine(ctx, p); sent || err != nil {
				t.prompt = nil
			}
			if !sent {
				return ""
			}
			return t.submitted(p, line)
		})
		if sent || err != nil {
			return line, err
		}
		select {
		case <-t.keyArrived:
		case <-ctx.Done():
		}
	}
}

// nextLine returns a line if one has been sent. The caller holds the lock.
func (t *Terminal) nextLine(ctx context.Context, p prompt) (line string, sent bool, err error) {
	switch {
	case ctx.Err() != nil:
		return "", false, context.Cause(ctx)
	case len(t.queued) > 0:
		line, t.queued = t.queued[0], t.queued[1:]
		return line, true, nil
	case t.leaving:
		return "", false, ErrEnded
	}
	if sent, err = t.applyKeys(ctx, p); sent {
		return t.editor.take(), true, nil
	}
	if t.inputEnded {
		err = ErrEnded
	}
	return "", false, err
}

// submitted adds a line to the editor's history, and returns its echo.
func (t *Terminal) submitted(p prompt, line string) string {
	if p.hidden {
		return t.echo(p.label, "")
	}
	if !p.isQuestion {
		t.editor.remember(t.safe(line))
	}
	return t.echo(p.label, line)
}

// echo is sent text as the scrollback keeps it. A long paste is cut.
func (t *Terminal) echo(label, text string) string {
	const most = 20
	width, _ := t.screen.size()
	rows := strings.Split(ansi.Wrap(strings.TrimSpace(t.safe(text)), width-3, ""), "\n")
	more := ""
	if len(rows) > most+1 {
		rows, more = rows[:most], "\n  "+t.style.Faint(fmt.Sprintf("… and %d more lines", len(rows)-most))
	}
	return t.style.Accent(label) + t.style.Bold(strings.Join(rows, "\n  ")) + more + "\n"
}
