package console

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"assync/internal/chat/markdown"
	"assync/internal/chat/session"
	"assync/internal/query/layout"
	"assync/internal/shared/fault"
	"assync/internal/shared/secret"
	"assync/internal/shared/termtext"
)

// maxTextWidth keeps lines readable in a wide window.
const maxTextWidth = 100

// Terminal is a prompt, and the progress of each turn, in the normal scrollback.
type Terminal struct {
	// Verbose leaves each step of a turn in the scrollback.
	Verbose bool

	in, stderr *os.File
	cooked     *term.State // the mode to restore
	complete   Completer
	style      markdown.Palette
	keyArrived chan struct{} // wakes whoever applies the keys

	mu     sync.Mutex
	screen screen
	keys   secret.Keys
	editor editor
	hints  []string  // rows below the editor, until the next key
	prompt *prompt   // nil unless input is awaited
	turn   *progress // nil between turns
	stop   func()    // what Ctrl-C calls; nil if there is nothing to stop

	unapplied  []keystroke // keys that the editor has not seen yet
	queued     []string    // messages that were sent during a turn
	leaving    bool        // Ctrl-D was pressed during a turn
	inputEnded bool
}

// OpenTerminal takes the terminal over until Close. Only Read needs a completer.
func OpenTerminal(ctx context.Context, in, out, stderr *os.File, complete Completer) (*Terminal, error) {
	t := &Terminal{
		in: in, stderr: stderr, complete: complete, screen: screen{out: out},
		style: markdown.Palette{Plain: os.Getenv("NO_COLOR") != ""}, keyArrived: make(chan struct{}, 1),
	}
	if err := t.enterRawMode(); err != nil {
		return nil, fault.New(fault.OutputFailed, "cannot set up the terminal: %w", err).WithHint("Set TERM=dumb for a plain prompt.")
	}
	// After a signal, output that nobody reads can keep Close from ever running.
	cooked := t.cooked
	context.AfterFunc(ctx, func() { _ = term.Restore(int(in.Fd()), cooked) })
	go func() {
		readKeys(in, t.receive)
		t.receive(keystroke{})
	}()
	return t, nil
}

func (t *Terminal) enterRawMode() (err error) {
	if t.cooked, err = term.MakeRaw(int(t.in.Fd())); err != nil {
		return err
	}
	enableEscapes(t.screen.out)
	fmt.Fprint(t.screen.out, ansi.SetModeBracketedPaste)
	return nil
}

// leaveRawMode ignores errors, which only a terminal that is gone gives.
func (t *Terminal) leaveRawMode() {
	_ = t.screen.draw("", frame{})
	fmt.Fprint(t.screen.out, ansi.ResetModeBracketedPaste)
	_ = term.Restore(int(t.in.Fd()), t.cooked)
}

// Close gives the terminal back as it was.
func (t *Terminal) Close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.leaveRawMode()
}

// update runs change under the lock, and redraws. The text that change returns
// is added to the scrollback.
func (t *Terminal) update(change func() string) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.screen.draw(change(), t.frame())
}

// show is update without the error. A terminal that is gone also ends the input,
// so the chat stops anyway.
func (t *Terminal) show(change func() string) { _ = t.update(change) }

// redraw is show for a change that adds nothing to the scrollback.
func (t *Terminal) redraw(change func()) {
	t.show(func() string {
		change()
		return ""
	})
}

// frame returns the rows at the foot of the screen. They take at most half of it,
// so that none scrolls out of reach.
func (t *Terminal) frame() frame {
	width, height := t.screen.size()
	height = max(height/2, 1)
	switch {
	case t.prompt != nil:
		return t.promptFrame(*t.prompt, width, height)
	case t.turn != nil:
		return t.turnFrame(width, height)
	}
	return frame{}
}

// safe removes control characters and credentials from text that is to be shown.
func (t *Terminal) safe(text string) string { return t.keys.Hide(termtext.Clean(text)) }

func (t *Terminal) textWidth() int {
	width, _ := t.screen.size()
	return min(width-1, maxTextWidth)
}

// Hide keeps keys out of the scrollback.
func (t *Terminal) Hide(keys secret.Keys) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.keys = keys
}

// Greet shows the banner, and the last exchanges of a resumed session.
func (t *Terminal) Greet(banner string, recent []session.Exchange) {
	const shown = 3
	t.show(func() string {
		var text strings.Builder
		text.WriteString(markdown.Wrap(t.style.Bold("Assync")+" "+t.style.Faint(t.safe(banner)), t.textWidth()) + "\n\n")
		for i, exchange := range recent {
			t.editor.remember(t.safe(exchange.Message))
			if i >= len(recent)-shown {
				text.WriteString(t.echo(messageMark, exchange.Message) + t.render(exchange.Answer))
			}
		}
		return text.String()
	})
}

// Answer shows a checked answer.
func (t *Terminal) Answer(_ context.Context, answer session.Answer) error {
	if err := t.update(func() string { return t.render(answer) }); err != nil {
		return OutputFailed(err)
	}
	return nil
}

func (t *Terminal) render(answer session.Answer) string {
	text, sheet := t.safe(answer.Text), answer.Sheet
	if answer.Facts == "" {
		return "\n" + markdown.Render(text, t.textWidth(), t.style) + "\n\n"
	}
	if sheet == nil || text != answer.Text { // A key to hide may span the cells of a row.
		sheet = &layout.Sheet{}
		sheet.Text(text)
	}
	return "\n" + markdown.Facts(sheet, t.textWidth(), t.style) + "\n\n"
}

// Clear empties the screen. The scrollback stays.
func (t *Terminal) Clear() { t.redraw(t.screen.clear) }

// Note shows a remark.
func (t *Terminal) Note(text string) { t.remark(text, t.style.Faint) }

// Warn shows a warning.
func (t *Terminal) Warn(text string) { t.remark("warning: "+text, t.style.Yellow) }

// Fail shows why a turn or a command failed.
func (t *Terminal) Fail(err error) {
	if fault.Is(err, fault.Interrupted) {
		t.Note("Stopped.")
		return
	}
	t.remark(describeFailure(err), t.style.Red)
}

// Outcome is nil: the user has seen each failure, and left by choice.
func (*Terminal) Outcome() error { return nil }

// remark shows text on the screen, and copies it to stderr if that is redirected.
func (t *Terminal) remark(text string, paint func(string) string) {
	t.show(func() string {
		if text = t.safe(text); !IsTerminal(t.stderr) {
			fmt.Fprintln(t.stderr, text)
		}
		var lines []string
		width, _ := t.screen.size()
		for line := range strings.SplitSeq(text, "\n") {
			if ansi.StringWidth(line) > width {
				line = markdown.Wrap(line, width)
			}
			lines = append(lines, paint(line))
		}
		return strings.Join(lines, "\n") + "\n\n"
	})
}
