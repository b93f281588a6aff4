package console

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"assync/internal/shared/cli"
	"assync/internal/shared/fault"
)

// Ask returns the reply to a question, before any chat is open. A hidden reply never shows.
func Ask(ctx context.Context, o Options, question string, hidden bool) (string, error) {
	cooked, err := makeRaw(o)
	if err != nil {
		return "", err
	}
	defer restore(o, cooked)
	question = o.safe(question)
	editor := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{o.In, o.Out}, question)
	width, height := size(o.Out)
	_ = editor.SetSize(width, height) // It fails only where reading does.
	read := editor.ReadLine
	if hidden {
		read = func() (string, error) { return editor.ReadPassword(question) }
	}
	reply, err := cli.Await(ctx, read)
	if err != nil && !errors.Is(err, term.ErrPasteIndicator) {
		write(o.Out, "\n")
		return "", cmp.Or[error](context.Cause(ctx), fault.New(fault.Interrupted, "the question was not answered"))
	}
	if !hidden { // A key that was given by mistake must not stay on the screen.
		write(o.Out, erase(ansi.StringWidth(question+reply)/width+1)+question+o.safe(reply)+"\n")
	}
	return strings.TrimSpace(reply), nil
}
