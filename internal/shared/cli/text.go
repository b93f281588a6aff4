package cli

import (
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/kong"

	"assync/internal/shared/fault"
)

// textMark makes an argument plain text, whatever it starts with. No real argument can hold it.
const textMark = "\x00"

// markText keeps the parser from taking a sentence such as "- first" for a flag. No flag has a space in its name.
func markText(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		if name, _, _ := strings.Cut(arg, "="); strings.HasPrefix(name, "-") && strings.ContainsFunc(name, unicode.IsSpace) {
			args[i] = textMark + arg
		}
	}
	return args
}

// Text is how flags and arguments read their text. A value may start with a dash, unless it names a flag.
type Text struct {
	// Stdin, if set, is read for a value that is "-". One that names a file keeps its "-" with the tag stdin:"no".
	Stdin io.Reader
	// Piped is the flag or the argument that read it.
	Piped *kong.Value

	parser    *kong.Kong
	stdinText string // empty until it is read
}

func (t *Text) decode(ctx *kong.DecodeContext, target reflect.Value) (err error) {
	token := ctx.Scan.Pop()
	text := token.String()
	if token.IsEOL() || token.Type == kong.UntypedToken && isFlag(t.parser.Model.Node, text) {
		return errors.New("it needs a value")
	}
	if text == "-" && t.Stdin != nil && ctx.Value.Tag.Get("stdin") != "no" {
		if text, err = t.replaceDash(ctx); err != nil {
			return err
		}
	}
	if !utf8.ValidString(text) {
		return fault.New(fault.Usage, "the text for %s is not valid UTF-8", ctx.Value.ShortSummary()).
			WithHint("Set the terminal, or convert the text, to UTF-8.")
	}
	target.SetString(strings.TrimPrefix(text, textMark))
	return nil
}

// isFlag reports whether an argument is a flag of the command, or of any below it.
func isFlag(command *kong.Node, arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	isNamed := func(flag *kong.Flag) bool { return name == "--"+flag.Name || name == "-"+string(flag.Short) }
	hasIt := func(child *kong.Node) bool { return isFlag(child, arg) }
	return arg == "--" || slices.ContainsFunc(command.Flags, isNamed) || slices.ContainsFunc(command.Children, hasIt)
}
