package console

import (
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"assync/internal/chat/markdown"
	"assync/internal/shared/fault"
)

// screen writes to the normal scrollback, above one frame. It asks the
// terminal nothing, so it cannot wait for one that never answers.
type screen struct {
	out   *os.File
	shown frame
}

// draw replaces the frame, and adds text to the scrollback above it.
func (s *screen) draw(text string, next frame) {
	// Wrapping is off for the frame: a window may narrow before it tells us, and
	// we could not count the rows that it folded.
	text += ansi.ResetModeAutoWrap + strings.Join(next.rows, "\n") + ansi.SetModeAutoWrap + "\r" + up(len(next.rows)-1-next.row)
	if next.column > 0 {
		text += ansi.CursorForward(next.column)
	}
	if !next.noCursor {
		text += ansi.ShowCursor
	}
	write(s.out, ansi.HideCursor+erase(s.rowsAboveCursor())+text)
	s.shown = next
}

func (s *screen) clear() {
	write(s.out, ansi.CursorHomePosition+ansi.EraseEntireScreen)
	s.shown = frame{}
}

// rowsAboveCursor allows for a window that has since narrowed, and folded the frame.
func (s *screen) rowsAboveCursor() int {
	width, _ := size(s.out)
	rows := s.shown.column / width
	for _, row := range s.shown.rows[:s.shown.row] {
		rows += 1 + max(ansi.StringWidth(row)-1, 0)/width
	}
	return rows
}

func up(rows int) string {
	if rows <= 0 {
		return ""
	}
	return ansi.CursorUp(rows)
}

// erase empties the screen from some rows above the cursor. The space keeps tmux from
// taking an erasure at the top left for a clear screen, which it would save in the scrollback.
func erase(rows int) string { return "\r" + up(rows) + " " + ansi.EraseScreenBelow + "\r" }

// write is for a terminal in raw mode. One that is gone also ends the input, so the chat stops anyway.
func write(out *os.File, text string) {
	if os.Getenv("NO_COLOR") != "" {
		text = markdown.WithoutColour(text)
	}
	_, _ = out.WriteString(strings.ReplaceAll(text, "\n", "\r\n"))
}

func size(out *os.File) (width, height int) {
	width, height, err := term.GetSize(int(out.Fd()))
	if err != nil || width == 0 || height == 0 {
		return 80, 24
	}
	return max(width, 10), height
}

// makeRaw returns the mode to restore.
func (s Streams) makeRaw() (*term.State, error) {
	cooked, err := term.MakeRaw(int(s.In.Fd()))
	if err != nil {
		return nil, fault.New(fault.OutputFailed, "cannot set up the terminal: %w", err).WithHint("Set TERM=dumb for a plain prompt.")
	}
	enableEscapes(s.Out)
	write(s.Out, ansi.SetModeBracketedPaste)
	return cooked, nil
}

func (s Streams) restore(cooked *term.State) {
	write(s.Out, ansi.ResetModeBracketedPaste)
	_ = term.Restore(int(s.In.Fd()), cooked) // Only a terminal that is gone fails.
}
