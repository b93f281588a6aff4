package console

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"assync/internal/chat/markdown"
	"assync/internal/shared/termtext"
)

// frame is the text at the foot of the screen that each redraw replaces.
type frame struct {
	rows        []string // none is wider than the screen
	row, column int      // of the cursor
	noCursor    bool
}

// frame returns the prompt, or else the progress of the turn and below it what the user has
// typed meanwhile. It takes at most half of the screen, so that no row scrolls out of reach.
func (t *Terminal) frame() frame {
	width, height := size(t.Out)
	height = max(height/2, 1)
	if t.reading {
		return t.promptFrame(width, height)
	}
	if t.turn == nil {
		return frame{}
	}
	rows := t.progressRows(width, height)
	for _, message := range t.queued {
		rows = append(rows, t.faintRow("Next: "+termtext.Line(termtext.Shorten(message, width)), width))
	}
	if t.editor.isEmpty() {
		// From its first row, the draft can be erased however a resized window has folded it.
		return frame{rows: rows[max(len(rows)-height, 0):], noCursor: true}
	}
	typed := t.promptFrame(width, max(height/2, 1))
	rows = rows[max(len(rows)+len(typed.rows)-height, 0):]
	return frame{rows: slices.Concat(rows, typed.rows), row: len(rows) + typed.row, column: typed.column}
}

// promptFrame is the editor, with as many hints below it as there is room for.
func (t *Terminal) promptFrame(width, height int) frame {
	view := t.editor.view(markdown.Accent(prompt), width, height)
	for i, hint := range t.hints[:min(len(t.hints), height-len(view.rows))] {
		if len(view.rows) == height-1 && i < len(t.hints)-1 {
			hint = "…"
		}
		view.rows = append(view.rows, t.faintRow(hint, width))
	}
	return view
}

// faintRow is one indented row of a frame, cut to the width.
func (t *Terminal) faintRow(line string, width int) string {
	return "  " + markdown.Faint(ansi.Truncate(t.safe(line), width-3, "…"))
}

// progressRows are the draft, and then the open question or else the status line.
func (t *Terminal) progressRows(width, height int) (rows []string) {
	add := func(text string, paint func(string) string) {
		for row := range strings.SplitSeq(markdown.Wrap(t.safe(text), min(width-3, maxTextWidth), 0), "\n") {
			rows = append(rows, ansi.Truncate("  "+paint(row), width-1, ""))
		}
	}
	p, doing := t.turn, t.turn.doing
	if len(p.running) > 0 {
		doing += ": " + strings.TrimPrefix(p.running[0].Tool, "assync_")
	}
	if p.draft != "" {
		add(tail(p.draft, 4*width*height), markdown.Faint)
		doing = "Draft, not checked yet"
	}
	switch {
	case p.question != "" && !t.editor.isEmpty():
		add(p.question+" First send your line (Enter) or clear it (Ctrl-U).", markdown.Yellow)
	case p.question != "":
		add(p.question, markdown.Yellow)
	default:
		elapsed, spinner := time.Since(p.started), []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
		spin := spinner[int(elapsed/(2*frameTime))%len(spinner)]
		rows = append(rows, t.faintRow(fmt.Sprintf("%c %s · %ds · Ctrl-C stops", spin, doing, elapsed/time.Second), width))
	}
	return rows
}

// tail returns about the last size bytes, from the start of a line if there is
// one, so that the rows do not shift as the text grows.
func tail(text string, size int) string {
	cut := max(len(text)-size, 0)
	start := strings.LastIndexByte(text[:cut], '\n') + 1
	return text[cut-(cut-start)%size:]
}
