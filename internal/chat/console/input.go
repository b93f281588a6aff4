package console

import (
	"context"
	"io"
	"os"
	"strings"
	"time"

	uv "github.com/charmbracelet/ultraviolet"

	"assync/internal/shared/termtext"
)

// These two keystrokes stand for pastes. All others have the name of a real key.
const (
	// keyPaste is a paste that the terminal has marked as one.
	keyPaste = "paste"
	// keyPastedEnter is a line break inside a paste that it has not marked.
	keyPastedEnter = "pasted enter"
)

// Some terminals do not mark a paste, so timing must tell its line breaks from
// Enter. A line break waits for more text, and waits longer the likelier a paste is.
const (
	fastestTyping  = 30 * time.Millisecond // between two keys
	waitAfterTyped = 2 * time.Millisecond  // for the LF of a CRLF
	waitAfterBurst = 60 * time.Millisecond
	waitInPaste    = 250 * time.Millisecond // enough for a busy machine or a slow link
)

// keystroke is a key by its name, and the text that it stands for, if any.
type keystroke struct {
	key, text string
	at        time.Time
}

// readKeys sends what the user types, and closes keys when the input ends.
func readKeys(in io.Reader, keys chan<- keystroke) {
	defer close(keys)
	events := make(chan uv.Event, 256)
	go func() {
		defer close(events)
		// An error means that the terminal is gone, which is the end of the input.
		_ = uv.NewTerminalReader(in, os.Getenv("TERM")).StreamEvents(context.Background(), events)
	}()
	detector := pasteDetector{keys: keys}
	for {
		select {
		case <-detector.pause():
			detector.release("enter")
		case event, open := <-events:
			if !open {
				detector.release("enter")
				return
			}
			detector.add(translate(event))
		}
	}
}

// pasteDetector holds line breaks back until it knows whether text follows them.
type pasteDetector struct {
	keys     chan<- keystroke
	held     string    // CRs and LFs
	lastText time.Time // when a character last came
	inPaste  bool
}

func (d *pasteDetector) add(stroke keystroke) {
	switch {
	case stroke.key == "":
	case stroke.key == "enter":
		d.held += "\r"
	case stroke.key == "ctrl+j":
		d.held += "\n"
	case stroke.key == keyPaste || stroke.text == "":
		d.release("enter")
		d.keys <- stroke
	default:
		d.inPaste = d.held != "" || d.inPaste && time.Since(d.lastText) < waitInPaste
		d.release(keyPastedEnter)
		d.keys <- stroke
		d.lastText = time.Now()
	}
}

// pause fires once the line breaks that are held have waited long enough.
func (d *pasteDetector) pause() <-chan time.Time {
	switch {
	case d.held == "":
		return nil
	case d.inPaste && time.Since(d.lastText) < waitInPaste:
		return time.After(waitInPaste)
	case time.Since(d.lastText) < fastestTyping:
		return time.After(waitAfterBurst)
	}
	return time.After(waitAfterTyped)
}

// release sends each line break that is held as this key.
func (d *pasteDetector) release(key string) {
	for range strings.ReplaceAll(d.held, "\r\n", "\n") {
		d.keys <- keystroke{key: key}
	}
	d.held, d.inPaste = "", d.inPaste && key == keyPastedEnter
}

func translate(event uv.Event) keystroke {
	switch event := event.(type) {
	case uv.PasteEvent:
		text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(event.Content)
		return keystroke{keyPaste, termtext.Clean(text), time.Now()}
	case uv.KeyPressEvent:
		if event.Code == uv.KeyTab && event.Mod == 0 {
			return keystroke{"tab", "\t", time.Now()}
		}
		return keystroke{event.Keystroke(), termtext.Clean(event.Text), time.Now()}
	}
	return keystroke{}
}
