package console

import (
	"cmp"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestTimingTellsAPasteFromTyping(t *testing.T) {
	const ms = time.Millisecond
	for _, c := range []struct {
		name  string
		reads []string
		gap   time.Duration
		want  string
	}{
		{"lines 20 ms apart", []string{"one\r", "two\r", "three\r"}, 20 * ms, "one/two/three<enter>"},
		{"lines that end in LF", []string{"one\n", "\n", "two\r\n"}, 20 * ms, "one//two<enter>"},
		{"a line break in a read of its own", []string{"one", "\r", "two", "\r"}, 20 * ms, "one/two<enter>"},
		{"a paste over a slow link", []string{"a\rb\r", "c\r", "d"}, 200 * ms, "a/b/c/d"},
		{"a fast typist", []string{"a", "\r", "b", "\r"}, 40 * ms, "a<enter>b<enter>"},
		{"lines sent one by one", []string{"one\r", "two\r"}, 100 * ms, "one<enter>two<enter>"},
	} {
		synctest.Test(t, func(t *testing.T) {
			in, typist := io.Pipe()
			go func() {
				defer typist.Close()
				for _, read := range c.reads {
					_, _ = io.WriteString(typist, read)
					time.Sleep(c.gap)
				}
			}()
			var got strings.Builder
			shown := map[string]string{keyPastedEnter: "/", "enter": "<enter>"}
			keys := make(chan keystroke)
			go readKeys(in, keys)
			for stroke := range keys {
				got.WriteString(cmp.Or(stroke.text, shown[stroke.key]))
			}
			if got.String() != c.want {
				t.Errorf("%s: got %q, want %q", c.name, got.String(), c.want)
			}
		})
	}
}
