package console

import (
	"bytes"
	"context"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"time"

	uv "github.com/charmbracelet/ultraviolet"

	"assync/internal/shared/termtext"
)

// Keys of our own making.
const (
	// keyPastedEnter is a line break that more text followed faster than anyone types.
	keyPastedEnter = "pasted enter"
	keyPaste       = "paste"
)

// How long a line break waits for more text, in a terminal that does not mark pastes.
const (
	typingGap  = 2 * time.Millisecond
	pastingGap = 250 * time.Millisecond // enough for a busy machine, or a slow link
)

// keyboard notices a read that holds several lines, which nobody can have typed.
type keyboard struct {
	io.Reader
	pasting atomic.Bool
}

func (k *keyboard) Read(buffer []byte) (int, error) {
	n, err := k.Reader.Read(buffer)
	k.pasting.Store(bytes.ContainsAny(bytes.TrimRight(buffer[:n], "\r\n"), "\r\n"))
	return n, err
}

func (k *keyboard) gap() time.Duration {
	if k.pasting.Load() {
		return pastingGap
	}
	return typingGap
}

// keystroke is a key by its name, and the text that it stands for, if any.
type keystroke struct{ key, text string }

// readKeys sends what the user types until the input ends.
func readKeys(in io.Reader, send func(keystroke)) {
	keys, events := &keyboard{Reader: in}, make(chan uv.Event, 256)
	go func() {
		defer close(events)
		// An error means that the terminal is gone, which is the end of the input.
		_ = uv.NewTerminalReader(keys, os.Getenv("TERM")).StreamEvents(context.Background(), events)
	}()
	var breaks string // that wait for what follows them
	flush := func(key string) {
		for range strings.ReplaceAll(breaks, "\r\n", "\n") {
			send(keystroke{key: key})
		}
		breaks = ""
	}
	for {
		var pause <-chan time.Time
		if breaks != "" {
			pause = time.After(keys.gap())
		}
		select {
		case <-pause:
			flush("enter")
		case event, open := <-events:
			switch stroke := translate(event); {
			case !open:
				flush("enter")
				return
			case stroke.key == "enter":
				breaks += "\r"
			case stroke.key == "ctrl+j":
				breaks += "\n"
			case stroke.key != keyPaste && stroke.text != "":
				flush(keyPastedEnter)
				send(stroke)
			case stroke.key != "":
				flush("enter")
				send(stroke)
			}
		}
	}
}

func translate(event uv.Event) keystroke {
	switch event := event.(type) {
	case uv.PasteEvent:
		return keystroke{keyPaste, termtext.Clean(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(event.Content))}
	case uv.KeyPressEvent:
		if event.Code == uv.KeyTab && event.Mod == 0 {
			return keystroke{"tab", "\t"}
		}
		return keystroke{event.Keystroke(), termtext.Clean(event.Text)}
	}
	return keystroke{}
}
