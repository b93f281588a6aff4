package console

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"assync/internal/shared/cli"
	"assync/internal/shared/fault"
)

// HideTyping keeps what is typed off the screen until done, as a key may be typed ahead of its question.
func (s Streams) HideTyping() (done func()) {
	before, err := term.GetState(int(s.In.Fd()))
	if err != nil {
		return func() {} // It is no terminal, so nothing shows.
	}
	stopEcho(s.In)
	return func() { _ = term.Restore(int(s.In.Fd()), before) } // Only a terminal that is gone fails.
}

// Ask returns the reply to a question, before any chat is open. A hidden reply never shows.
func (s Streams) Ask(ctx context.Context, question string, hidden bool) (string, error) {
	cooked, err := s.makeRaw()
	if err != nil {
		return "", err
	}
	defer s.restore(cooked)
	question = s.safe(question)
	editor := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{s.In, s.Out}, question)
	width, height := size(s.Out)
	_ = editor.SetSize(width, height) // It fails only where reading does.
	read := editor.ReadLine
	if hidden {
		read = func() (string, error) { return readHidden(editor, question) }
	}
	reply, err := cli.Await(ctx, read)
	if err != nil && !errors.Is(err, term.ErrPasteIndicator) {
		write(s.Out, "\n")
		if ctx.Err() == nil {
			err = fault.New(fault.Interrupted, "the question was not answered")
		}
		return "", err
	}
	if !hidden { // A key that was given by mistake must not stay on the screen.
		write(s.Out, erase(ansi.StringWidth(question+reply)/width+1)+question+s.safe(reply)+"\n")
	}
	return strings.TrimSpace(reply), nil
}

// readHidden reads on past the line breaks of a paste. Otherwise the Enter after
// a key that was copied with its line break would answer the next question.
func readHidden(editor *term.Terminal, question string) (string, error) {
	var reply string
	for {
		line, err := editor.ReadPassword(question)
		if !errors.Is(err, term.ErrPasteIndicator) {
			return reply + line, err
		}
		reply, question = reply+line+"\n", ""
	}
}
