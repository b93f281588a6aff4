// Package console is the user's end of a chat: a terminal, or a pipe.
package console

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"

	"assync/internal/shared/cli"
	"assync/internal/shared/fault"
	"assync/internal/shared/secret"
	"assync/internal/shared/termtext"
)

// ErrEnded means that the user has left, or that the input has run out. It is
// not io.EOF, which is also the cause of a turn whose connection was dropped.
var ErrEnded = errors.New("the chat has ended")

// Streams are the standard files, and what may be shown on them.
type Streams struct {
	In, Out, Err *os.File
	Keys         secret.Keys // never shown
	Verbose      bool        // each step of a turn is shown
}

// safe removes control characters and credentials from text that is to be shown.
func (s Streams) safe(text string) string { return s.Keys.Hide(termtext.Clean(text)) }

// Note writes a remark to stderr.
func (s Streams) Note(text string) { fmt.Fprintln(s.Err, s.safe(text)) }

// Printf writes to stdout, and gives up when ctx ends.
func (s Streams) Printf(ctx context.Context, format string, args ...any) error {
	if _, err := cli.Await(ctx, func() (int, error) { return fmt.Fprintf(s.Out, format, args...) }); err != nil {
		return fault.New(fault.OutputFailed, "cannot write the output: %w", err).
			WithHint("Check the pipe or the disk. `assync chat sessions show` prints a session's answers.")
	}
	return nil
}

// IsTerminal reports whether file is a terminal of any kind.
func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// IsInteractive reports whether a person types and reads at a terminal that can move its cursor.
func (s Streams) IsInteractive() bool {
	return IsTerminal(s.In) && IsTerminal(s.Out) && os.Getenv("TERM") != "dumb"
}

// StartsWithCommand reports whether the first word is a slash and letters alone.
// So /etc/hosts or /* a comment */ starts a message.
func StartsWithCommand(text string) bool {
	rest, slash := strings.CutPrefix(text, "/")
	rest = strings.TrimLeftFunc(rest, unicode.IsLetter)
	next, _ := utf8.DecodeRuneInString(rest)
	return slash && (rest == "" || unicode.IsSpace(next))
}
