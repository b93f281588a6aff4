package console

import (
	"io"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestUnmarkedPasteOutlastsAPause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in, typist := io.Pipe()
		go func() {
			defer typist.Close()
			for _, read := range []string{"a\rb\r", "c", "\r", "d"} {
				_, _ = io.WriteString(typist, read)
				time.Sleep(20 * time.Millisecond)
			}
		}()
		var got []string
		readKeys(in, func(stroke keystroke) { got = append(got, stroke.key) })
		if want := []string{"a", keyPastedEnter, "b", keyPastedEnter, "c", "enter", "d"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
