// Package cli holds what the three binaries share at their edge: parsing
// arguments, piped text, shell completion and signals.
package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/willabides/kongplete"

	"assync/internal/shared/fault"
	"assync/internal/shared/version"
)

// Standard holds the flags of every binary. Embed it in the grammar.
type Standard struct {
	Version    versionFlag    `help:"Print the version."`
	Completion completionFlag `help:"Print the completion script for bash, zsh or fish." placeholder:"SHELL"`
}

// Parse reads args into grammar. A mistake is a usage fault. For --help,
// --version, --completion and a shell's request to complete a word, it prints
// the reply and exits.
func Parse(name string, grammar any, args []string, options ...kong.Option) (*kong.Context, error) {
	return new(Text).Parse(name, grammar, args, options...)
}

// Parse is the package's [Parse] with t's stdin. It reads that only once the arguments have
// proved sound, so that --help does not wait for it and a mistake loses no typed text.
func (t *Text) Parse(name string, grammar any, args []string, options ...kong.Option) (parsed *kong.Context, err error) {
	options = append(options, kong.Name(name), kong.WithHyphenPrefixedParameters(true),
		kong.KindMapper(reflect.String, kong.MapperFunc(t.decode)))
	if t.parser, err = kong.New(grammar, options...); err != nil {
		return nil, err
	}
	if os.Getenv("COMP_LINE") != "" {
		kongplete.Complete(t.parser)
	}
	if parsed, err = t.parse(args); err != nil || t.Piped == nil {
		return parsed, err
	}
	if t.stdinText, err = readText(t.Stdin, t.Piped.ShortSummary()); err != nil {
		return nil, err
	}
	return t.parse(args)
}

func (t *Text) parse(args []string) (*kong.Context, error) {
	parsed, err := t.parser.Parse(markText(args))
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return nil, known
	}
	if mistake, ok := errors.AsType[*kong.ParseError](err); ok {
		return nil, fault.New(fault.Usage, "%w", err).WithHint("%s", hintFor(mistake.Context, args))
	}
	if err != nil {
		return nil, err
	}
	return parsed, refuseRepeats(parsed)
}

// refuseRepeats fails if a flag that holds one value was given twice. The
// parser would keep the last one, and say nothing.
func refuseRepeats(parsed *kong.Context) error {
	seen := map[*kong.Flag]bool{}
	for _, step := range parsed.Path {
		flag := step.Flag
		if flag == nil || flag.IsBool() || flag.IsCumulative() {
			continue
		}
		if seen[flag] {
			return fault.New(fault.Usage, "--%s is given more than once, but holds one value", flag.Name).
				WithHint("Give it once. Quoted text can have several lines.")
		}
		seen[flag] = true
	}
	return nil
}

// hintFor tells what the command takes at the point where parsing stopped.
func hintFor(parsed *kong.Context, args []string) string {
	command := cmp.Or(parsed.Selected(), parsed.Model.Node)
	hint := "See " + command.FullPath() + " --help."
	if len(command.Children) > 0 {
		return "The commands are " + strings.Join(Commands(command), ", ") + ". " + hint
	}
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") }) {
		hint += " If text is taken for a flag, write --FLAG=TEXT, or put -- before an argument."
	}
	return hint
}

// Commands names the commands of a group, as its help lists them.
func Commands(group *kong.Node) []string {
	var names []string
	for _, child := range group.Children {
		if !child.Hidden {
			names = append(names, child.Name)
		}
	}
	return names
}

// binary is the file of a program that people may call by two words, as in `assync chat`.
func binary(app *kong.Application) string { return strings.ReplaceAll(app.Name, " ", "-") }

type versionFlag bool

// BeforeReset is the kong hook that runs before any argument is validated.
func (versionFlag) BeforeReset(app *kong.Kong) error {
	fmt.Fprintln(app.Stdout, binary(app.Model), version.String())
	app.Exit(0)
	return nil
}

type completionFlag string

// BeforeReset prints the lines that make a shell ask this program for completions.
func (completionFlag) BeforeReset(parsed *kong.Context, flag *kong.Path) error {
	const register = "complete -o default -C PROGRAM PROGRAM"
	var script string
	switch shell := fmt.Sprint(parsed.FlagValue(flag.Flag)); strings.ToLower(shell) {
	case "bash":
		script = register
	case "zsh":
		script = "(( $+functions[compdef] )) || { autoload -U compinit && compinit -D -i; }\n" +
			"autoload -U +X bashcompinit && bashcompinit\n" + register
	case "fish":
		script = "complete -c PROGRAM -a '(env COMP_LINE=(commandline -cp) PROGRAM)'"
	default:
		return fmt.Errorf("--completion takes bash, zsh or fish, not %q", shell)
	}
	fmt.Fprintln(parsed.Stdout, strings.ReplaceAll(script, "PROGRAM", binary(parsed.Model)))
	parsed.Exit(0)
	return nil
}
