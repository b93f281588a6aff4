package console

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"assync/internal/agent/chat/markdown"
	"assync/internal/shared/fault"
)

const messageMark = "> "

// StartsWithCommand wants a slash and letters, so /etc/hosts or /* a comment */ starts a message.
func StartsWithCommand(text string) bool {
	rest, slash := strings.CutPrefix(text, "/")
	rest = strings.TrimLeftFunc(rest, unicode.IsLetter)
	next, _ := utf8.DecodeRuneInString(rest)
	return slash && (rest == "" || unicode.IsSpace(next))
}

// prompt is input that is awaited: a message, or the reply to a question.
type prompt struct {
	label    string
	question bool
	hidden   bool
	hint     string // shows until the next key
}

func (p *prompt) view(e *editor, style markdown.Palette, width, height int) frame {
	if p.hidden {
		e = &editor{before: strings.Repeat("•", min(len(e.text()), 8))}
	}
	view := e.view(style.Accent(p.label), width, height)
	if p.hint != "" {
		view.rows[0] = ansi.Truncate(view.rows[0]+style.Faint(p.hint), width-1, "")
	}
	return view
}

// Read returns the next message or command, or io.EOF after Ctrl-D.
func (t *Terminal) Read(ctx context.Context) (string, error) {
	return t.await(ctx, &prompt{label: messageMark})
}

// Ask returns the reply to a question.
func (t *Terminal) Ask(ctx context.Context, question string) (string, error) {
	return t.ask(ctx, &prompt{label: question})
}

// AskSecret returns a reply that never shows.
func (t *Terminal) AskSecret(ctx context.Context, question string) (string, error) {
	return t.ask(ctx, &prompt{label: question, hidden: true})
}

func (t *Terminal) ask(ctx context.Context, p *prompt) (string, error) {
	p.label, p.question = t.safe(p.label), true
	reply, err := t.await(ctx, p)
	t.show(func() string {
		t.editor = editor{} // Ctrl-Y must not bring back a part of a secret
		return ""
	})
	if errors.Is(err, io.EOF) {
		return "", fault.New(fault.Interrupted, "the question was not answered")
	}
	return reply, err
}

// receive takes each key as it comes. Those that a turn has no use for wait for
// the next prompt. The zero keystroke ends the input.
func (t *Terminal) receive(stroke keystroke) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case stroke.key == "":
		t.gone = true
		if t.turn != nil {
			t.turn.stop()
		}
	case stroke.key == "ctrl+z":
		t.suspend()
	case t.turn != nil && (stroke.key == "ctrl+c" || stroke.key == "esc"):
		t.ahead = nil
		t.turn.stop()
	case t.turn != nil && t.turn.reply != nil:
		t.turn.decide(stroke.key)
	default:
		t.ahead = append(t.ahead, stroke)
	}
	select {
	case t.typed <- struct{}{}:
	default:
	}
}

func (t *Terminal) await(ctx context.Context, p *prompt) (line string, err error) {
	for done := false; ; {
		t.show(func() (echo string) {
			t.prompt = p
			for len(t.ahead) > 0 && !done && err == nil {
				done, err = t.edit(t.ahead[0])
				t.ahead = t.ahead[1:]
			}
			switch {
			case done:
				line = t.editor.take()
				echo = t.submitted(line)
			case ctx.Err() != nil:
				err = context.Cause(ctx)
			case t.gone:
				err = io.EOF
			}
			if done || err != nil {
				t.prompt = nil
			}
			return echo
		})
		if done || err != nil {
			return line, err
		}
		select {
		case <-t.typed:
		case <-ctx.Done():
		}
	}
}

// edit applies one key, and reports whether it sends the text.
func (t *Terminal) edit(stroke keystroke) (done bool, err error) {
	p, e := t.prompt, &t.editor
	empty, isCommand := e.before == "" && e.after == "", StartsWithCommand(e.before)
	p.hint = ""
	switch key := stroke.key; {
	case key == keyPastedEnter && !p.question && !isCommand && !empty:
		e.insert("\n")
	case key == "enter" || key == keyPastedEnter:
		return !empty || p.question, nil
	case key == "ctrl+d" && empty, key == "ctrl+c" && p.question:
		return false, io.EOF
	case key == "ctrl+c":
		if e.killed = e.take(); empty {
			p.hint = "Ctrl-D leaves"
		}
	case key == "ctrl+l":
		fmt.Fprint(t.screen.out, ansi.CursorHomePosition+ansi.EraseEntireScreen)
		t.screen.shown = frame{}
	case key == "tab" && isCommand:
		e.complete(t.commands)
	case stroke.text != "":
		e.insert(stroke.text)
	default:
		e.press(key)
	}
	return false, nil
}

func (t *Terminal) submitted(line string) string {
	if t.prompt.hidden {
		return t.echo(t.prompt.label, "")
	}
	if !t.prompt.question {
		t.editor.remember(t.safe(line))
	}
	return t.echo(t.prompt.label, line)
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
