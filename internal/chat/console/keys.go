package console

import (
	"context"
	"slices"
	"strings"
)

// receive takes each key as it comes. It acts on those that cannot wait, and
// leaves the rest to applyKeys. The zero keystroke ends the input.
func (t *Terminal) receive(stroke keystroke) {
	t.mu.Lock()
	defer t.mu.Unlock()
	interrupts := stroke.key == "ctrl+c" || stroke.key == "esc"
	switch {
	case stroke.key == "":
		t.inputEnded = true
		t.interrupt()
	case stroke.key == "ctrl+z":
		t.suspend()
	case interrupts && t.stop != nil:
		t.interrupt()
	case t.awaitsApproval() && !t.isMidSentence():
		t.turn.decide(stroke.key)
	default:
		t.unapplied = append(t.unapplied, stroke)
	}
	select {
	case t.keyArrived <- struct{}{}:
	default:
	}
}

func (t *Terminal) awaitsApproval() bool { return t.turn != nil && t.turn.reply != nil }

// isMidSentence keeps the y of "why" from approving a call that came up while it was typed.
func (t *Terminal) isMidSentence() bool { return !t.editor.isEmpty() || len(t.unapplied) > 0 }

// interrupt stops the work under way. Messages that waited for it go back to
// the editor, since the user may no longer want to send them.
func (t *Terminal) interrupt() {
	if t.stop == nil {
		return
	}
	t.stop()
	if !t.editor.isEmpty() {
		t.queued = append(t.queued, t.editor.before)
	}
	t.editor.before, t.queued = strings.Join(t.queued, "\n"), nil
}

// Interruptible lets Ctrl-C call stop until done. In raw mode that key sends no signal.
func (t *Terminal) Interruptible(stop func()) (done func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.stop = stop
	if early := slices.Index(t.unapplied, keystroke{key: "ctrl+c"}); early >= 0 || t.inputEnded {
		t.unapplied = t.unapplied[early+1:]
		t.interrupt()
	}
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.stop = nil
	}
}

// applyKeys gives the editor the keys that have come, up to the first that
// sends the text or ends the input. The caller holds the lock.
func (t *Terminal) applyKeys(ctx context.Context, p prompt) (sent bool, err error) {
	for len(t.unapplied) > 0 && !sent && err == nil {
		stroke := t.unapplied[0]
		t.unapplied, t.hints = t.unapplied[1:], nil
		sent, err = t.applyKey(ctx, p, stroke)
	}
	return sent, err
}

// applyKey applies one key, and reports whether it sends the text.
func (t *Terminal) applyKey(ctx context.Context, p prompt, stroke keystroke) (sent bool, err error) {
	e := &t.editor
	takesLines := !p.isQuestion && !e.isEmpty() && !StartsWithCommand(e.before)
	switch key := stroke.key; {
	case key == keyPastedEnter && takesLines:
		e.insert("\n")
	case key == "enter", key == keyPastedEnter:
		return !e.isEmpty() || p.isQuestion, nil
	case key == "ctrl+d" && e.isEmpty(), key == "ctrl+c" && p.isQuestion:
		return false, ErrEnded
	case key == "ctrl+c" && e.isEmpty():
		t.hints = []string{"Ctrl-D leaves"}
	case key == "ctrl+c":
		e.killed = e.take()
	case key == "ctrl+l":
		t.screen.clear()
	case key == "tab" && !p.isQuestion:
		t.completeWord(ctx)
	case stroke.text != "":
		e.insert(stroke.text)
	default:
		e.press(key)
	}
	return false, nil
}

// typeAhead applies the keys that come during a turn. Enter queues a message,
// and Ctrl-D leaves once the queue is empty. The caller holds the lock.
func (t *Terminal) typeAhead(ctx context.Context) {
	for len(t.unapplied) > 0 {
		sent, err := t.applyKeys(ctx, messagePrompt())
		if sent {
			t.queued = append(t.queued, t.editor.take())
		}
		t.leaving = t.leaving || err != nil
	}
}
