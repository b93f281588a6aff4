package adapter

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assync/internal/shared/fault"
	"assync/internal/shared/termtext"
)

// Output is the whole result of a call.
type Output struct {
	Text     string
	Failed   bool
	Rejected bool // by the user, so it never ran
}

// Refusal says why the server cannot tell something. It does not end the run.
type Refusal struct {
	Cause string
	// Code is the server's own, if it gave one.
	Code fault.Code
}

func (r *Refusal) Error() string { return r.Cause }

func cannot(format string, args ...any) error { return &Refusal{Cause: fmt.Sprintf(format, args...)} }

// IsRefusal reports whether an error is a [Refusal].
func IsRefusal(err error) bool {
	_, is := errors.AsType[*Refusal](err)
	return is
}

// Plain is the error of a result that is no JSON. It is the server's text, which prints as it came.
type Plain string

func (p Plain) Error() string { return string(p) }

// JSON parses the output. Its error is a *Refusal, even for a failure that the server did not flag, or a Plain.
func (o Output) JSON() (gjson.Result, error) {
	result := parse(strings.TrimSpace(strings.TrimPrefix(o.Text, "\ufeff")))
	switch failure := result.Get("error"); {
	case o.Rejected:
		return result, cannot("You rejected the call that would have read it.")
	case o.Failed, failure.IsObject(), failure.Str != "", result.Get("found").Type == gjson.False:
		message := cmp.Or(failure.Get("message").Str, failure.Str, o.Text)
		return result, &Refusal{Cause: "The server says: " + termtext.Shorten(termtext.Line(message), 400), Code: o.code()}
	case !result.Exists() && strings.TrimSpace(o.Text) != "":
		return result, Plain(o.Text)
	}
	return result, nil
}

// parse makes one array of several values in a row. For plain text, the value does not exist.
func parse(text string) gjson.Result {
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return gjson.Result{}
	}
	if json.Valid([]byte(text)) {
		return gjson.Parse(text)
	}
	var values []string
	for decoder := json.NewDecoder(strings.NewReader(text)); decoder.InputOffset() < int64(len(text)); {
		var value json.RawMessage
		if decoder.Decode(&value) != nil {
			return gjson.Result{}
		}
		values = append(values, string(value))
	}
	return gjson.Parse("[" + strings.Join(values, ",") + "]")
}

func (o Output) code() fault.Code {
	code, _, _ := strings.Cut(o.Text, ":")
	return fault.Code(code)
}

// outage is the failure of a server that cannot reach its ledger. That is no answer,
// not even "the ledger does not tell".
func (o Output) outage() error {
	if !o.Failed || !slices.Contains([]fault.Code{"LEDGER_UNAVAILABLE", "LEDGER_FAILED", "LEDGER_TOO_NEW", fault.ConfigInvalid}, o.code()) {
		return nil
	}
	return fault.New(fault.ServerFailed, "the server cannot read its ledger: %s", termtext.Shorten(termtext.Line(o.Text), 600)).
		WithHint("Run `assync status`, which fails in the same way until that is mended.")
}
