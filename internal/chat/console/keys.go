package console

import (
	"context"
	"strings"
	"time"

	"assync/internal/shared/fault"
)

// takeKeys applies keys, and redraws after them and at each tick. During a turn it
// goes on until ctx ends, and else until a message is sent or the user leaves.
func (t *Terminal) takeKeys(ctx context.Context, tick <-chan time.Time) {
	for ctx.Err() == nil && (t.turn != nil || len(t.queued) == 0 && !t.leaving) {
		select {
		case stroke := <-t.input:
			t.press(stroke)
		case <-tick:
		case <-ctx.Done():
		}
		if len(t.input) == 0 { // A paste that is not marked is drawn as a whole.
			t.print("")
		}
	}
}

// press applies one key.
func (t *Terminal) press(stroke keystroke) {
	if stroke.key == "tab" && t.completeWord() {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	e := &t.editor
	t.hints = nil
	switch key := stroke.key; {
	case key == "": // The input has ended.
		t.leaving = true
		t.interrupt()
	case key == "ctrl+z":
		t.suspend()
	case t.turn != nil && (key == "ctrl+c" || key == "esc"):
		t.interrupt()
	case t.turn != nil && t.turn.isAskedBefore(stroke) && e.isEmpty(): // The y of "why" must approve nothing.
		t.turn.decide(key)
	case key == keyPastedEnter && !e.isEmpty() && !StartsWithCommand(e.before):
		e.insert("\n")
	case key == "enter", key == keyPastedEnter:
		if !e.isEmpty() {
			t.queued = append(t.queued, e.take())
		}
	case key == "ctrl+d" && e.isEmpty():
		t.leaving = true
	case key == "ctrl+c" && e.isEmpty():
		t.hints = []string{"Ctrl-D leaves"}
	case key == "ctrl+c":
		e.killed = e.take()
	case key == "ctrl+l":
		t.screen.clear()
	case stroke.text != "":
		e.insert(stroke.text)
	default:
		e.press(key)
	}
}

// interrupt stops the turn. Messages that waited for it go back to the editor,
// since the user may no longer want to send them.
func (t *Terminal) interrupt() {
	if t.turn == nil {
		return
	}
	t.turn.stop(fault.New(fault.Interrupted, "you stopped the turn"))
	if !t.editor.isEmpty() {
		t.queued = append(t.queued, t.editor.before)
	}
	t.editor.before, t.queued = strings.Join(t.queued, "\n"), nil
}
