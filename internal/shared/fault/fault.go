// Package fault gives each failure of the agent and chat a code, a cause, a
// hint and an exit status.
package fault

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"assync/internal/shared/secret"
	"assync/internal/shared/termtext"
)

// Error is a failure as the user sees it.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	Hint    string `json:"hint"`
}

// New returns an error whose message names the cause.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// WithHint returns a copy of e that also names the next step.
func (e *Error) WithHint(format string, args ...any) *Error {
	return &Error{Code: e.Code, Message: e.Message, Hint: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return string(e.Code) + ": " + e.Message }

// From returns the fault in err's chain. Any other error counts as internal.
func From(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	return New(Internal, "%v", err).WithHint("Run again with -v, and report the output as a bug.")
}

// Is reports whether err's chain holds a fault with this code.
func Is(err error, code Code) bool {
	known, ok := errors.AsType[*Error](err)
	return ok && known.Code == code
}

// Report writes err and its hint to stderr, and returns the exit status.
// A nil error writes nothing and gives 0.
func Report(stderr io.Writer, err error) int {
	if err == nil {
		return 0
	}
	known := From(err)
	text := known.Error() + "\n"
	if known.Hint != "" {
		text += "hint: " + known.Hint + "\n"
	}
	fmt.Fprint(stderr, Printable(text))
	return known.Code.Status()
}

// Printable makes an error's text safe to show. It may quote an argument, and
// people do paste a key in the wrong place.
func Printable(text string) string {
	return secret.Keys{strings.TrimSpace(os.Getenv("OPENAI_API_KEY"))}.Hide(termtext.Clean(text))
}
