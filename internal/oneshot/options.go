package oneshot

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"assync/internal/agent/config"
	"assync/internal/shared/cli"
	"assync/internal/shared/fault"
)

const (
	defaultConcurrency = 8
	maxConcurrency     = 256
)

// Options are the command line of assync-agent.
type Options struct {
	Question []string `arg:"" optional:""`

	JSON        bool   `group:"Modes" name:"json" help:"Print one JSON object, on failure too."`
	Schema      string `group:"Modes" placeholder:"FILE" help:"Answer in JSON that fits this JSON Schema."`
	Batch       string `group:"Modes" placeholder:"FILE" help:"Answer each line (- is stdin), as JSON Lines."`
	Concurrency *int   `group:"Modes" placeholder:"N" help:"Batch questions at a time (8)."`
	Brief       bool   `group:"Modes" help:"Sum up the project with no model and no key."`
	Doctor      bool   `group:"Modes" help:"Check the set-up, spending no tokens."`

	config.Flags
	Verbose bool `group:"Run" short:"v" help:"Log each model and tool call to stderr."`
	cli.Standard
}

func parse(args []string) (Options, error) {
	var options Options
	parsed, err := cli.Parse("assync-agent", &options, args, kong.Help(printHelp))
	if err != nil {
		return Options{JSON: asksForJSON(args)}, err
	}
	for _, given := range parsed.Path {
		// A script's unset variable must not turn a mode off.
		if flag := given.Flag; flag != nil && flag.PlaceHolder == "FILE" && flag.Target.String() == "" {
			return options, fault.New(fault.Usage, "--%s names no file", flag.Name).WithHint("Give it a path, or drop it.")
		}
	}
	return options, options.check()
}

// asksForJSON finds --json in arguments that could not be parsed.
func asksForJSON(args []string) bool {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	return slices.Contains(args, "--json")
}

// check refuses flags that contradict each other.
func (o Options) check() error {
	const question = "a question"
	given := map[string]bool{
		question: len(o.Question) > 0, "--schema": o.Schema != "", "--batch": o.Batch != "", "--brief": o.Brief, "--doctor": o.Doctor,
		"--no-model": o.NoModel, "--facts": o.Facts, "--no-prefetch": o.NoPrefetch, "--local": o.Local != nil && *o.Local, "--trace": o.Trace != nil && *o.Trace,
	}
	// The first of each row cannot go with any of the rest.
	for _, row := range [][]string{
		{"--brief", "--doctor", "--batch", "--schema", "--no-prefetch", question},
		{"--doctor", "--batch", "--schema", question},
		{"--batch", question},
		{"--facts", "--schema"},
		{"--local", "--trace"},
		{"--no-model", "--schema", "--trace"},
	} {
		if other := slices.IndexFunc(row[1:], func(name string) bool { return given[name] }); given[row[0]] && other >= 0 {
			return fault.New(fault.Usage, "%s and %s cannot go together", row[0], row[1+other]).WithHint("Drop one of them.")
		}
	}
	switch {
	case o.Concurrency == nil:
	case o.Batch == "":
		return fault.New(fault.Usage, "--concurrency needs --batch").WithHint("Add --batch FILE, or drop --concurrency.")
	case *o.Concurrency < 1 || *o.Concurrency > maxConcurrency:
		return fault.New(fault.Usage, "--concurrency is %d", *o.Concurrency).WithHint("Choose from 1 to %d.", maxConcurrency)
	}
	return nil
}

const helpHead = `Usage: assync-agent [flags] [--] QUESTION   (or - to read it from stdin)
Answers from a project's ledger and never changes it. Needs OPENAI_API_KEY.

Examples:
  assync-agent "Where does project_assync currently stand?"
  assync-agent --no-model "Who has the most open bugs?"
  assync-agent --json "Which decisions are pending?" | jq -r .answer
`

// printHelp fits one screen, which kong's own layout does not.
func printHelp(_ kong.HelpOptions, parsed *kong.Context) error {
	var text strings.Builder
	text.WriteString(helpHead)
	group := ""
	for _, flag := range parsed.Model.Flags {
		if flag.Group == nil {
			continue
		}
		if flag.Group.Title != group {
			group = flag.Group.Title
			fmt.Fprintf(&text, "%s:\n", group)
		}
		name := "--" + flag.Name + " " + flag.PlaceHolder
		if flag.Short != 0 {
			name = fmt.Sprintf("-%c, %s", flag.Short, name)
		}
		fmt.Fprintf(&text, "  %-18s %s\n", name, flag.Help)
	}
	text.WriteString("Also: --version, --completion bash|zsh|fish, --help\n")
	_, err := fmt.Fprint(parsed.Stdout, text.String())
	return err
}
