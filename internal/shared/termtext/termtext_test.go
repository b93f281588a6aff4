package termtext_test

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"assync/internal/shared/termtext"
)

func TestClean(t *testing.T) {
	for text, want := range map[string]string{
		"a\x1b[2Jb":                "ab",
		"a\x1b]0;title\x07b":       "ab",
		"a\x1b]8;;http://x\x1b\\b": "ab",
		"a\x1b]0;open\nnext line":  "a]0;open\nnext line",
		"a\rb\r\nc\td":             "ab\nc\td",
		"a\u009b31mb\u202ec\x00":   "abc",
		"日本語 👩\u200d💻 \xff":        "日本語 👩\u200d💻 \ufffd",
	} {
		if got := termtext.Clean(text); got != want {
			t.Errorf("Clean(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestShorten(t *testing.T) {
	for text, want := range map[string]string{"": "", "日本語": "日本語", "日本語です": "日本…"} {
		if got := termtext.Shorten(text, 3); got != want {
			t.Errorf("Shorten(%q, 3) = %q, want %q", text, got, want)
		}
	}
}

func FuzzLine(f *testing.F) {
	f.Add("a\x1b\x1b[[2J\n\xc2\x00\x9b")
	f.Fuzz(func(t *testing.T, text string) {
		if got := termtext.Line(text); strings.ContainsFunc(got, unicode.IsControl) || !utf8.ValidString(got) {
			t.Errorf("Line(%q) = %q", text, got)
		}
	})
}
