package cli_test

import (
	"bytes"
	"strings"
	"testing"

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
