package console

import (
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

// frame is the text at the foot of the screen that each redraw replaces.
type frame struct {
	rows        []string // none is wider than the screen
	row, column int      // of the cursor
	noCursor    bool
}

// withRowsAbove returns the frame with rows put on top of it.
func (f frame) withRowsAbove(rows []string) frame {
	f.rows, f.row = slices.Concat(rows, f.rows), f.row+len(rows)
	return f
}

// screen writes to the normal scrollback, above one frame. It asks the
// terminal nothing, so it cannot wait for one that never answers.
type screen struct {
	out   *os.File
	shown frame
}

func (s *screen) size() (width, height int) {
	width, height, err := term.GetSize(int(s.out.Fd()))
	if err != nil || width == 0 || height == 0 {
		return 80, 24
	}
	return max(width, 10), height
}

// draw replaces the frame, and adds text to the scrollback above it.
func (s *screen) draw(text string, next frame) error {
	var out strings.Builder
	// The space keeps tmux from taking an erasure at the top left for a clear
	// screen, which it would save in the scrollback.
	out.WriteString(ansi.HideCursor + "\r" + up(s.rowsAboveCursor()) + " " + ansi.EraseScreenBelow + "\r")
	// Wrapping is off for the frame: a window may narrow before it tells us, and
	// we could not count the rows that it folded.
	out.WriteString(forRawMode(text + ansi.ResetModeAutoWrap + strings.Join(next.rows, "\n") + ansi.SetModeAutoWrap))
	if len(next.rows) > 0 {
		out.WriteString("\r" + up(len(next.rows)-1-next.row))
	}
	if next.column > 0 {
		out.WriteString(ansi.CursorForward(next.column))
	}
	if !next.noCursor {
		out.WriteString(ansi.ShowCursor)
	}
	s.shown = next
	_, err := s.out.WriteString(out.String())
	return err
}

func (s *screen) clear() {
	_, _ = s.out.WriteString(ansi.CursorHomePosition + ansi.EraseEntireScreen) // The next draw reports a failure.
	s.shown = frame{}
}

// rowsAboveCursor allows for a window that has since narrowed, and folded the frame.
func (s *screen) rowsAboveCursor() int {
	width, _ := s.size()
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

func forRawMode(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
