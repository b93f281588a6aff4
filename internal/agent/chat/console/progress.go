package console

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"assync/internal/agent/chat/markdown"
	"assync/internal/agentrun"
)

// frameTime paces the spinner and the draft, however fast the text streams.
const frameTime = 50 * time.Millisecond

// progress is the turn that is under way.
type progress struct {
	stop    func()
	started time.Time
	doing   string
	running []agentrun.Call
	read    []string // the lists of the prefetch, which share one line
	draft   string

	question string
	reply    chan bool // not nil while the question is open
}

// Busy shows the progress of a turn, until done. Ctrl-C calls stop.
func (t *Terminal) Busy(stop func()) (done func()) {
	t.show(func() string {
		t.turn = &progress{stop: stop, started: time.Now(), doing: "Starting the server"}
		if t.gone || slices.ContainsFunc(t.ahead, func(k keystroke) bool { return k.key == "ctrl+c" }) {
			t.ahead = nil
			stop()
		}
		return ""
	})
	ended := make(chan struct{})
	go func() {
		for tick := time.Tick(frameTime); ; {
			select {
			case <-tick:
				t.show(func() string { return "" })
			case ended <- struct{}{}:
				return
			}
		}
	}()
	return func() {
		<-ended
		t.show(func() string {
			t.turn = nil
			return ""
		})
	}
}

// Observe shows each tool call, and the text as it streams.
func (t *Terminal) Observe(event agentrun.Event) error {
	if draft, ok := event.(agentrun.Draft); ok {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.turn.draft = draft.Text // for the next frame
		return nil
	}
	t.show(func() string {
		line := t.turn.advance(event)
		if line == "" {
			return ""
		}
		return t.style.Faint("  "+strings.ReplaceAll(markdown.Wrap(t.safe(line), t.textWidth()-4), "\n", "\n    ")) + "\n"
	})
	return nil
}

// advance returns the line that an event leaves in the scrollback, if any.
func (p *progress) advance(event agentrun.Event) (line string) {
	switch event := event.(type) {
	case agentrun.Connected:
		p.doing = "Reading the ledger"
	case agentrun.ModelStarted:
		if len(p.read) > 0 {
			line = "✓ " + strings.Join(p.read, ", ")
		}
		p.doing, p.draft, p.read = "Thinking", "", nil
	case agentrun.ToolStarted:
		p.doing, p.draft, p.running = "Reading the ledger", "", append(p.running, event.Call)
	case agentrun.ToolFinished:
		p.running = slices.DeleteFunc(p.running, func(call agentrun.Call) bool { return call.ID == event.ID })
		if !event.Prefetched || event.Failed {
			return describeResult(event)
		}
		p.read = append(p.read, strings.TrimPrefix(event.Tool, "assync_"))
		slices.Sort(p.read) // they finish in any order
		p.read = slices.Compact(p.read)
	case agentrun.Repairing:
		p.draft = ""
		return repairNote
	}
	return line
}

// Approve asks y or n. Only a key that is pressed after the question counts.
func (t *Terminal) Approve(ctx context.Context, call agentrun.Call) (bool, error) {
	reply := make(chan bool, 1)
	t.show(func() string {
		t.turn.question, t.turn.reply, t.turn.draft = describeQuestion(call), reply, ""
		return ""
	})
	select {
	case allowed := <-reply:
		return allowed, nil
	case <-ctx.Done():
		return false, context.Cause(ctx)
	}
}

func (p *progress) decide(key string) {
	if key = strings.TrimPrefix(key, "shift+"); key == "y" || key == "n" {
		p.reply <- key == "y"
		p.reply = nil
	}
}

func (p *progress) view(style markdown.Palette, safe func(string) string, width, height int) frame {
	var rows []string
	add := func(text string, paint func(string) string) {
		for row := range strings.SplitSeq(ansi.Wrap(strings.ReplaceAll(safe(text), "\t", "    "), min(width-3, maxTextWidth), ""), "\n") {
			rows = append(rows, ansi.Truncate("  "+paint(row), width-1, ""))
		}
	}
	for _, call := range p.running {
		add("… "+describeCall(call, width), style.Faint)
	}
	doing := p.doing
	if p.draft != "" {
		add(tail(p.draft, 4*width*height), style.Faint)
		doing = "Draft, not checked yet"
	}
	if p.reply != nil {
		add(p.question, style.Yellow)
	} else {
		elapsed := time.Since(p.started)
		spinner := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
		status := style.Faint(fmt.Sprintf(" %s · %ds · Ctrl-C stops", doing, elapsed/time.Second))
		rows = append(rows, ansi.Truncate("  "+style.Accent(string(spinner[int(elapsed/(2*frameTime))%len(spinner)]))+status, width-1, ""))
	}
	// From its first row, the draft can be erased however a resized window has folded it.
	return frame{rows: rows[max(len(rows)-height, 0):], noCursor: true}
}

// tail returns about the last size bytes, from the start of a line if there is
// one, so that the rows do not shift as the text grows.
func tail(text string, size int) string {
	cut := max(len(text)-size, 0)
	start := strings.LastIndexByte(text[:cut], '\n') + 1
	return text[cut-(cut-start)%size:]
}
