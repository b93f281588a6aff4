// Package console is the user's end of a chat: a terminal, or a pipe.
package console

import (
	"errors"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"

	"assync/internal/shared/fault"
	"assync/internal/shared/secret"
	"assync/internal/shared/termtext"
)

// ErrEnded means that the user has left, or that the input has run out. It is
// not io.EOF, which is also the cause of a turn whose connection was dropped.
var ErrEnded = errors.New("the chat has ended")

// Options are what every console is given.
type Options struct {
	In, Out, Err *os.File
	Keys         secret.Keys // never shown
	Verbose      bool        // each step of a turn is shown
}

// safe removes control characters and credentials from text that is to be shown.
func (o Options) safe(text string) string { return o.Keys.Hide(termtext.Clean(text)) }

// IsTerminal reports whether file is a terminal of any kind.
func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// IsInteractive reports whether a person types and reads at a terminal that can move its cursor.
func (o Options) IsInteractive() bool {
	return IsTerminal(o.In) && IsTerminal(o.Out) && os.Getenv("TERM") != "dumb"
}

// StartsWithCommand reports whether the first word is a slash and letters alone.
// So /etc/hosts or /* a comment */ starts a message.
func StartsWithCommand(text string) bool {
	rest, slash := strings.CutPrefix(text, "/")
	rest = strings.TrimLeftFunc(rest, unicode.IsLetter)
	next, _ := utf8.DecodeRuneInString(rest)
	return slash && (rest == "" || unicode.IsSpace(next))
}

// OutputFailed is the fault of a write to stdout.
func OutputFailed(err error) error {
	return fault.New(fault.OutputFailed, "cannot write the output: %w", err).
		WithHint("Check the pipe or the disk. `assync chat sessions show` prints a session's answers.")
}
