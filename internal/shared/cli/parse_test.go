package cli_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/alecthomas/kong"

	"assync/internal/shared/cli"
	"assync/internal/shared/fault"
)

func TestParse(t *testing.T) {
	var grammar struct{ cli.Standard }
	var out bytes.Buffer
	options := []kong.Option{kong.Writers(&out, &out), kong.Exit(func(int) {})}
	if _, err := cli.Parse("tool", &grammar, []string{"--completion", "BASH"}, options...); err != nil || !strings.Contains(out.String(), "-C tool tool") {
		t.Errorf("--completion printed %q, %v", out.String(), err)
	}
	for _, args := range [][]string{{"--completion", "csh"}, {"--nope"}} {
		if _, err := cli.Parse("tool", &grammar, args, options...); !fault.Is(err, fault.Usage) {
			t.Errorf("%q gave %v, want a usage fault", args, err)
		}
	}
}

func TestTheHintNamesTheSubcommand(t *testing.T) {
	var grammar struct {
		Add struct{} `cmd:""`
	}
	if _, err := cli.Parse("tool", &grammar, []string{"add", "--nope"}); !strings.Contains(fault.From(err).Hint, "tool add --help") {
		t.Errorf("got %+v", fault.From(err))
	}
}

// Any sentence reaches the command as it was typed, as an argument and as a flag's value.
func FuzzTextIsKept(f *testing.F) {
	f.Add("- first")
	f.Add("--note is wrong")
	f.Add("-x y=z")
	f.Fuzz(func(t *testing.T, text string) {
		text += " and more"
		if name, _, _ := strings.Cut(text, "="); !strings.Contains(name, " ") || !utf8.ValidString(text) || strings.Contains(text, "\x00") {
			t.Skip("a flag with its value, or no argument that a shell can pass")
		}
		var grammar struct {
			Title string   `arg:""`
			Note  *string  `short:"n"`
			Item  []string `sep:"none"`
		}
		if _, err := cli.Parse("tool", &grammar, []string{"-n", text, text, "--item", text}); err != nil {
			t.Fatal(err)
		}
		if grammar.Title != text || *grammar.Note != text || grammar.Item[0] != text {
			t.Errorf("%q became %q, %q and %q", text, grammar.Title, *grammar.Note, grammar.Item)
		}
	})
}

func TestStdinIsReadOnlyForSoundArguments(t *testing.T) {
	for line, want := range map[string]string{
		"T --item a --item - --item d": "T [a b c d]", "- --item a": "b\nc [a]",
		"- --typo": "", "--item -": "", "- --item -": "", "T --note - --note x": "",
	} {
		var grammar struct {
			Title string `arg:""`
			Note  string
			Item  []string
		}
		stdin := strings.NewReader("b\nc\n")
		text := cli.Text{Stdin: stdin}
		_, err := text.Parse("tool", &grammar, strings.Fields(line))
		switch got := fmt.Sprint(grammar.Title, " ", grammar.Item); {
		case want == "" && (!fault.Is(err, fault.Usage) || stdin.Len() == 0):
			t.Errorf("%s gave %v, and left %d bytes", line, err, stdin.Len())
		case want != "" && (err != nil || got != want):
			t.Errorf("%s gave %q, %v", line, got, err)
		}
	}
}
