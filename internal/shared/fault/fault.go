// Package fault gives each failure a code, a cause, a hint and an exit status.
// All of the programs report their failures through it.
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

	cause error
}

// New returns an error whose message names the cause. It formats as
// [fmt.Errorf] does, so an error given for %w stays in the chain. A fault
// that is wrapped in this way lends its message, and not its code.
func New(code Code, format string, args ...any) *Error {
	cause := fmt.Errorf(format, args...)
	message := cause.Error()
	if inner, ok := errors.AsType[*Error](cause); ok {
		message = strings.Replace(message, inner.Error(), inner.Message, 1)
	}
	return &Error{Code: code, Message: message, cause: cause}
}

// WithHint returns a copy of e that also names the next step.
func (e *Error) WithHint(format string, args ...any) *Error {
	hinted := *e
	hinted.Hint = fmt.Sprintf(format, args...)
	return &hinted
}

func (e *Error) Error() string { return string(e.Code) + ": " + e.Message }

func (e *Error) Unwrap() error { return e.cause }

// From returns the fault in err's chain. Any other error counts as internal.
func From(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	return New(Internal, "%w", err).WithHint("Run again with -v, and report the output as a bug.")
}

// Is reports whether the first fault in err's chain has this code.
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
	return secret.Known(strings.TrimSpace(os.Getenv("OPENAI_API_KEY"))).Hide(termtext.Clean(text))
}
