package console

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"assync/internal/agentrun"
	"assync/internal/chat/markdown"
	"assync/internal/shared/termtext"
)

// frameTime paces the spinner and the draft, however fast the text streams.
const frameTime = 50 * time.Millisecond

// progress is the turn that is under way.
type progress struct {
	started time.Time
	doing   string
	running []agentrun.Call
	draft   string

	question string
	reply    chan bool // not nil while the question is open
}

// Busy shows the progress of a turn and what is typed meanwhile, until done. Ctrl-C calls stop.
func (t *Terminal) Busy(ctx context.Context, stop func()) (done func()) {
	endInterruptible := t.Interruptible(stop)
	t.redraw(func() {
		t.turn = &progress{started: time.Now(), doing: "Reading the ledger"}
	})
	animating, end := context.WithCancel(ctx)
	var animation sync.WaitGroup
	animation.Go(func() { t.animate(animating) })
	return func() {
		end()
		animation.Wait()
		endInterruptible()
		t.redraw(func() {
			t.turn = nil
		})
	}
}

// animate draws a frame at each tick and each key.
func (t *Terminal) animate(ctx context.Context) {
	for tick := time.Tick(frameTime); ; {
		select {
		case <-tick:
		case <-t.keyArrived:
		case <-ctx.Done():
			return
		}
		t.redraw(func() {
			t.typeAhead(context.WithoutCancel(ctx)) // The end of the turn must not cut a completion short.
		})
	}
}

// Observe shows the step that is under way, and the text as it streams.
func (t *Terminal) Observe(event agentrun.Event) error {
	if draft, ok := event.(agentrun.Draft); ok {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.turn.draft = draft.Text // for the next frame
		return nil
	}
	t.show(func() string {
		// Whoever has read a draft must learn that it was turned down.
		_, isRepair := event.(agentrun.Repairing)
		line, isWanted := describeStep(event), t.Verbose || isRepair && t.turn.draft != ""
		if t.turn.advance(event); line == "" || !isWanted {
			return ""
		}
		return t.style.Faint("  "+strings.ReplaceAll(markdown.Wrap(t.safe(line), t.textWidth()-4), "\n", "\n    ")) + "\n"
	})
	return nil
}

// advance moves the status line on.
func (p *progress) advance(event agentrun.Event) {
	switch event := event.(type) {
	case agentrun.ModelStarted:
		p.doing, p.draft = "Thinking", ""
	case agentrun.ToolStarted:
		p.doing, p.draft, p.running = "Reading the ledger", "", append(p.running, event.Call)
	case agentrun.ToolFinished:
		p.running = slices.DeleteFunc(p.running, func(call agentrun.Call) bool { return call.ID == event.ID })
	}
}

// Approve asks y or n. Only a key that is pressed after the question counts.
func (t *Terminal) Approve(ctx context.Context, call agentrun.Call) (bool, error) {
	reply := make(chan bool, 1)
	t.redraw(func() {
		t.turn.question, t.turn.reply, t.turn.draft = describeQuestion(call), reply, ""
	})
	select {
	case allowed := <-reply:
		return allowed, nil
	case <-ctx.Done():
		return false, context.Cause(ctx)
	}
}

// decide answers the open question, if the key is y or n.
func (p *progress) decide(key string) {
	if key = strings.TrimPrefix(key, "shift+"); key == "y" || key == "n" {
		p.reply <- key == "y"
		p.reply = nil
	}
}

// turnFrame is the progress of the turn, and below it what the user has typed meanwhile.
func (t *Terminal) turnFrame(width, height int) frame {
	var typed frame
	if !t.editor.isEmpty() {
		typed = t.promptFrame(messagePrompt(), width, max(height/2, 1))
	}
	rows := t.progressRows(width, height)
	for _, message := range t.queued {
		rows = append(rows, t.faintRow("Next: "+termtext.Shorten(message, width), width))
	}
	rows = rows[max(len(rows)+len(typed.rows)-height, 0):]
	if t.editor.isEmpty() {
		// From its first row, the draft can be erased however a resized window has folded it.
		return frame{rows: rows, noCursor: true}
	}
	return typed.withRowsAbove(rows)
}

func (t *Terminal) progressRows(width, height int) (rows []string) {
	add := func(text string, paint func(string) string) {
		wrapped := ansi.Wrap(strings.ReplaceAll(t.safe(text), "\t", "    "), min(width-3, maxTextWidth), "")
		for row := range strings.SplitSeq(wrapped, "\n") {
			rows = append(rows, ansi.Truncate("  "+paint(row), width-1, ""))
		}
	}
	doing := t.turn.doing
	if len(t.turn.running) > 0 {
		doing += ": " + strings.TrimPrefix(t.turn.running[0].Tool, "assync_")
	}
	if t.turn.draft != "" {
		add(tail(t.turn.draft, 4*width*height), t.style.Faint)
		doing = "Draft, not checked yet"
	}
	switch {
	case t.awaitsApproval() && t.isMidSentence():
		add(t.turn.question+" First send your line (Enter) or clear it (Ctrl-U).", t.style.Yellow)
	case t.awaitsApproval():
		add(t.turn.question, t.style.Yellow)
	default:
		elapsed := time.Since(t.turn.started)
		spinner := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
		spin := t.style.Accent(string(spinner[int(elapsed/(2*frameTime))%len(spinner)]))
		status := t.style.Faint(fmt.Sprintf(" %s · %ds · Ctrl-C stops", doing, elapsed/time.Second))
		rows = append(rows, ansi.Truncate("  "+spin+status, width-1, ""))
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
