package console

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"assync/internal/chat/markdown"
	"assync/internal/chat/session"
	"assync/internal/query/layout"
)

const (
	prompt = "> "
	// maxTextWidth keeps lines readable in a wide window.
	maxTextWidth = 100
)

// Terminal is a prompt, and the progress of each turn, in the normal scrollback.
type Terminal struct {
	Streams
	cooked   *term.State // the mode to restore
	complete Completer
	input    chan keystroke // Keys wait here until Read or Busy takes them.

	mu      sync.Mutex
	screen  screen
	editor  editor
	hints   []string  // rows below the editor, until the next key
	reading bool      // a message is awaited
	turn    *progress // nil between turns
	queued  []string  // messages that have been sent, and not read yet
	leaving bool      // the chat ends once none is queued
}

// OpenTerminal takes the terminal over until Close.
func OpenTerminal(ctx context.Context, s Streams, complete Completer) (*Terminal, error) {
	cooked, err := s.makeRaw()
	if err != nil {
		return nil, err
	}
	// After a signal, output that nobody reads can keep Close from ever running.
	context.AfterFunc(ctx, func() { _ = term.Restore(int(s.In.Fd()), cooked) })
	t := &Terminal{Streams: s, cooked: cooked, complete: complete, input: make(chan keystroke, 4096), screen: screen{out: s.Out}}
	go readKeys(s.In, t.input)
	return t, nil
}

// Close gives the terminal back as it was.
func (t *Terminal) Close() { t.restore(t.cooked) }

// update makes a change under the lock, and redraws.
func (t *Terminal) update(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
	t.screen.draw("", t.frame())
}

// print adds text to the scrollback.
func (t *Terminal) print(text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.screen.draw(text, t.frame())
}

func (t *Terminal) textWidth() int {
	width, _ := size(t.Out)
	return min(width-1, maxTextWidth)
}

// Greet shows the banner, and the last exchanges of a resumed session.
func (t *Terminal) Greet(banner string, past []session.Exchange) {
	const shown = 3
	t.print(markdown.Wrap(markdown.Bold("Assync")+" "+markdown.Faint(t.safe(banner)), t.textWidth(), 0) + "\n\n")
	for i, exchange := range past {
		t.editor.remember(t.safe(exchange.Message.Text))
		if i >= len(past)-shown {
			t.print(t.echo(exchange.Message.Text) + t.render(*exchange.Answer))
		}
	}
}

// Read returns the next message or command, or ErrEnded after Ctrl-D.
func (t *Terminal) Read(ctx context.Context) (string, error) {
	t.update(func() { t.reading = true })
	t.takeKeys(ctx, nil)
	t.update(func() { t.reading = false })
	if len(t.queued) == 0 || ctx.Err() != nil {
		return "", ErrEnded
	}
	message := t.queued[0]
	t.queued = t.queued[1:]
	t.editor.remember(t.safe(message))
	t.print(t.echo(message))
	return message, nil
}

// echo is a message as the scrollback keeps it. A long paste is cut.
func (t *Terminal) echo(message string) string {
	const most = 20
	width, _ := size(t.Out)
	rows := strings.Split(ansi.Wrap(strings.TrimSpace(t.safe(message)), width-3, ""), "\n")
	if len(rows) > most+1 {
		rows = append(rows[:most], markdown.Faint(fmt.Sprintf("… and %d more lines", len(rows)-most)))
	}
	return markdown.Accent(prompt) + markdown.Bold(strings.Join(rows, "\n  ")) + "\n"
}

// Answer shows a checked answer.
func (t *Terminal) Answer(_ context.Context, answer session.Answer) error {
	t.print(t.render(answer))
	return nil
}

func (t *Terminal) render(answer session.Answer) string {
	text, sheet := t.safe(answer.Text), answer.Sheet
	if answer.Facts == "" {
		return "\n" + markdown.Render(text, t.textWidth()) + "\n\n"
	}
	if sheet == nil || text != answer.Text { // A key to hide may span the cells of a row.
		sheet = &layout.Sheet{}
		sheet.Text(text)
	}
	return "\n" + markdown.Sheet(sheet, t.textWidth()) + "\n\n"
}

// Clear empties the screen. The scrollback stays.
func (t *Terminal) Clear() { t.update(t.screen.clear) }

// Say shows a remark, and copies it to stderr if that is redirected.
func (t *Terminal) Say(text string, paint func(string) string) {
	if text = t.safe(text); !IsTerminal(t.Err) {
		fmt.Fprintln(t.Err, text)
	}
	width, _ := size(t.Out)
	t.print(paint(markdown.Wrap(text, width, 0)) + "\n\n")
}
