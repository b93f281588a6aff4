package markdown_test

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"assync/internal/chat/markdown"
	"assync/internal/query/layout"
	"assync/internal/shared/termtext"
)

func TestRender(t *testing.T) {
	for _, c := range []struct{ source, want string }{
		{"# Title\n\nSome **bold**, *slanted* and `a\\_b`.", "Title\n\nSome bold, slanted and a\\_b."},
		{`C:\a\.git\_b, x\.y, \\host`, `C:\a\.git\_b, x\.y, \\host`},
		{"in C:\\a\\\nor b", "in C:\\a\\\nor b"},
		{`[a](b "not yet")`, `a (b "not yet")`},
		{"the work goes on in the branch fix/a-long-name", "the work goes on in the branch\nfix/a-long-name"},
		{"3. a first item that is too long for a line\n   - inner\n4. next", "3. a first item that is too\n   long for a line\n   • inner\n4. next"},
		{"2*3*4, 2**3**4, __init__.py", "2*3*4, 2**3**4, __init__.py"},
		{"a/*.go, b/**/*.md, (*.c, *.h)", "a/*.go, b/**/*.md, (*.c, *.h)"},
		{"(**`a`**), *b*. 日**本**語 **c/**", "(a), b. 日本語 c/"},
		{"3. a\n17. b\n    1) c\n    5) d", "3. a\n17. b\n    1. c\n    5. d"},
		{"- a\n\t1. b\n\t23. c", "• a\n  1. b\n  23. c"},
		{"|id|title|\n|-|-|\n|1|a | b|", "id  title\n──  ─────\n1   a | b"},
		{strings.Repeat("*a* ", 2049), strings.Repeat("*a* ", 2049)},
		{"> one\n> two", "│ one\n│ two"},
		{"```sh\nassync  status\n```", "  assync  status"},
		{"Run <id> &#27;[2J &amp;", "Run <id> &#27;[2J &amp;"},
		{"<!-- hidden\n-->", "<!-- hidden\n-->"},
		{"[state]: active", "[state]: active"},
		{"[here](http://a.example)", "here (http://a.example)"},
		{"|id|名前|\n|-|-|\n|mission_1|x|", "id         名前\n─────────  ────\nmission_1  x"},
		{"|id|title|by|\n|-|-|-|\n|m_1|too wide to fit beside it at all|me|", "id: m_1\ntitle: too wide to fit beside\n  it at all\nby: me"},
		{"|a|b|c|\n|-|-|-|\n|1||3|\n|4|", "a  b  c\n─  ─  ─\n1     3\n4"},
	} {
		if got := ansi.Strip(markdown.Render(c.source, 30)); got != c.want {
			t.Errorf("%q:\ngot\n%s\nwant\n%s", c.source, got, c.want)
		}
	}
}

func TestFactsWrapUnderTheirLastColumn(t *testing.T) {
	for want, draw := range map[string]func(*layout.Sheet){
		"2 missions are *open*.\n\na\\_b  `c`": func(s *layout.Sheet) { s.Text("2 missions are *open*.\n\na\\_b  `c`") },
		"mission_1  active  Package the releases\n                   for Windows": func(s *layout.Sheet) {
			s.Row("mission_1", "active", "Package the releases for Windows")
		},
		"mission_12345678  completed  Package the\n    releases": func(s *layout.Sheet) { s.Row("mission_12345678", "completed", "Package the releases") },
		"Note  Waits for the decision on code\n      signing":    func(s *layout.Sheet) { s.Field("Note", "Waits for the decision on code signing") },
		"assync decision resolve decision_b8f2704e X":            func(s *layout.Sheet) { s.Command("assync decision resolve decision_b8f2704e X") },
		"No mission of this project is blocked or\ncancelled.":   func(s *layout.Sheet) { s.Row("No mission of this project is blocked or cancelled.") },
	} {
		var sheet layout.Sheet
		draw(&sheet)
		if got := ansi.Strip(markdown.Sheet(&sheet, 40)); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func FuzzFactsLoseNothing(f *testing.F) {
	f.Add("mission_1  active  日本語 title that is long\n  Note: a\tb  c", uint8(12))
	f.Fuzz(func(t *testing.T, facts string, width uint8) {
		var sheet layout.Sheet
		sheet.Text(facts)
		sheet.Field("Note", facts)
		sheet.Row(strings.SplitN(facts, "  ", 4)...)
		facts = sheet.String()
		got := termtext.Clean(markdown.Sheet(&sheet, int(width)))
		if strings.Join(strings.Fields(got), "") != strings.Join(strings.Fields(facts), "") {
			t.Errorf("%q became %q", facts, got)
		}
	})
}

func FuzzRenderAddsOnlyStyles(f *testing.F) {
	f.Add("# a\n- b\n\n> |c|\n> |-|\n> |`d`|\n\n![e](f) &#x1b;[2J", uint8(9))
	f.Fuzz(func(t *testing.T, source string, width uint8) {
		got := markdown.Render(termtext.Clean(source), int(width))
		for code := range strings.FieldsSeq("1 2 3 22 23 36 39") {
			got = strings.ReplaceAll(got, "\x1b["+code+"m", "")
		}
		if termtext.Clean(got) != got {
			t.Errorf("control characters in %q", got)
		}
	})
}
