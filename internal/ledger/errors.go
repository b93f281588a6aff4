package ledger

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"time"

	"assync/internal/query"
	"assync/internal/shared/fault"
)

// The ways in which an operation on the ledger fails. docs/ledger.md explains each.
const (
	Missing           fault.Code = "LEDGER_MISSING"
	TooNew            fault.Code = "LEDGER_TOO_NEW"
	ReadOnly          fault.Code = "LEDGER_READ_ONLY"
	Failed            fault.Code = "LEDGER_FAILED"
	Unavailable       fault.Code = "LEDGER_UNAVAILABLE"
	OutcomeUnknown    fault.Code = "LEDGER_OUTCOME_UNKNOWN"
	NotFound          fault.Code = "RECORD_NOT_FOUND"
	Invalid                      = query.Invalid
	IllegalTransition fault.Code = "ILLEGAL_TRANSITION"
	NeedsPerson       fault.Code = "AUTHORIZATION_REQUIRED"
	Conflict          fault.Code = "CONFLICT"
)

// RegisterHint tells a user how to start a ledger or add a project to it.
const RegisterHint = "Run `assync init` in a repository, or `assync project register PATH --id project_NAME`, to add a project."

// Fault is err as a user or a model sees it. An error with no code of its own
// comes from the disk or the database.
func Fault(err error) *fault.Error {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known
	}
	return fault.New(Failed, "%w", err)
}

// InvalidJSON says why JSON could not be read into a record or a tool's arguments.
func InvalidJSON(err error) error {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known // A field that decodes itself has said why.
	}
	if wrong, ok := errors.AsType[*time.ParseError](err); ok {
		return fault.New(Invalid, "%q is no RFC 3339 time, such as 2026-01-31T09:00:00Z", Brief(wrong.Value))
	}
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return fault.New(Invalid, "%s", Brief(strings.TrimPrefix(err.Error(), "json: ")))
	}
	wanted := "a " + wrong.Type.Kind().String()
	switch wrong.Type.Kind() {
	case reflect.Slice:
		wanted = "an array"
	case reflect.Int:
		wanted = "a whole number"
	}
	field := wrong.Field[strings.LastIndex(wrong.Field, ".")+1:]
	return fault.New(Invalid, "%s holds a JSON %s where %s belongs", field, Brief(wrong.Value), wanted)
}
