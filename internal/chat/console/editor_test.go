package console

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"
)

func TestEditingKeys(t *testing.T) {
	for _, c := range []struct{ text, keys, want string }{
		{"a👩‍👩‍👧e\u0301", "backspace backspace", "a|"},
		{"one two  three", "alt+b alt+b alt+d", "one |  three"},
		{"one two ", "ctrl+w home ctrl+y", "two |one "},
		{"one\ntwo", "left ctrl+u up left ctrl+k", "on|\no"},
		{"one\ntwo", "up home down delete end", "one\nwo|"},
		{"new", "up up up", "oldest|"},
		{"new", "up up down down down", "new|"},
	} {
		e := editor{before: c.text, history: []string{"oldest", "older"}}
		for key := range strings.FieldsSeq(c.keys) {
			e.press(key)
		}
		if got := e.before + "|" + e.after; got != c.want {
			t.Errorf("%q, then %s: got %q, want %q", c.text, c.keys, got, c.want)
		}
	}
}

func TestAKeyDoesNotCopyTheText(t *testing.T) {
	var e editor
	if copies := testing.AllocsPerRun(10_000, func() { e.insert("a") }); copies > 0 || e.text() != strings.Repeat("a", 10_001) {
		t.Errorf("%v copies for each key, and %d bytes of text", copies, len(e.text()))
	}
}

func TestPromptStaysWithinItsFrame(t *testing.T) {
	keys := strings.Fields("left right up down home end backspace delete alt+b alt+f ctrl+w ctrl+u ctrl+k ctrl+y alt+enter")
	texts := []string{"a", "word ", "日本語", "👩‍👩‍👧", "e\u0301", "\t", strings.Repeat("é", 300)}
	rapid.Check(t, func(t *rapid.T) {
		var e editor
		width, height := rapid.IntRange(10, 90).Draw(t, "width"), rapid.IntRange(1, 12).Draw(t, "height")
		t.Repeat(map[string]func(*rapid.T){
			"type":  func(t *rapid.T) { e.insert(rapid.SampledFrom(texts).Draw(t, "text")) },
			"press": func(t *rapid.T) { e.press(rapid.SampledFrom(keys).Draw(t, "key")) },
			"": func(t *rapid.T) {
				view := e.view("a long question: ", width, height)
				if !utf8.ValidString(e.before) || len(view.rows) > height || view.column > ansi.StringWidth(view.rows[view.row]) {
					t.Fatalf("%+v shows as %+v", e, view)
				}
				for _, row := range view.rows {
					if ansi.StringWidth(row) >= width {
						t.Fatalf("%q is too wide", row)
					}
				}
			},
		})
	})
}
