package ledger

import (
	"encoding/json"
	"slices"
)

// Redacted stands in the place of a value that was removed.
const Redacted = "[redacted]"

// Value is the content of a field: no text, one, or the items of a list.
type Value []string

func textValue(text string) Value {
	if text == "" {
		return nil
	}
	return Value{text}
}

// IsRedacted reports whether the value was removed.
func (v Value) IsRedacted() bool { return slices.Equal(v, Value{Redacted}) }

// Redact blanks the value, and reports whether it held any text.
func (v *Value) Redact() bool {
	if len(*v) == 0 || v.IsRedacted() {
		return false
	}
	*v = Value{Redacted}
	return true
}

// MarshalJSON writes a single text as a string, and several as an array.
func (v Value) MarshalJSON() ([]byte, error) {
	if len(v) == 1 {
		return json.Marshal(v[0])
	}
	return json.Marshal([]string(v))
}

// UnmarshalJSON reads what MarshalJSON writes.
func (v *Value) UnmarshalJSON(data []byte) error {
	if len(data) > 0 && data[0] == '"' {
		*v = Value{""}
		return json.Unmarshal(data, &(*v)[0])
	}
	return json.Unmarshal(data, (*[]string)(v))
}
