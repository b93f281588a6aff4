package ledger

import (
	"encoding/json"
	"slices"
	"strings"

	"assync/internal/shared/fault"
)

// Redacted stands in the place of a value that was removed.
const Redacted = "[redacted]"

// field gives validation, search, audit and redaction one view of a record's content.
type field struct {
	name string
	text *string
	list *[]string
	// structural fields hold ids and names that the ledger itself interprets.
	structural bool
}

func (r *Record) fields() []field {
	return []field{
		{name: "mission_id", text: &r.MissionID, structural: true},
		{name: "title", text: &r.Title},
		{name: "goal", text: &r.Goal},
		{name: "acceptance_criteria", list: &r.AcceptanceCriteria},
		{name: "from", text: &r.From},
		{name: "to", text: &r.To},
		{name: "done", list: &r.Done},
		{name: "remaining", list: &r.Remaining},
		{name: "uncertain", list: &r.Uncertain},
		{name: "branch", text: &r.Branch},
		{name: "base_commit", text: &r.BaseCommit, structural: true},
		{name: "action", text: (*string)(&r.Action), structural: true},
		{name: "target_id", text: &r.TargetID, structural: true},
		{name: "requested_by", text: &r.RequestedBy},
		{name: "question", text: &r.Question},
		{name: "options", list: &r.Options},
		{name: "outcome", text: &r.Outcome},
		{name: "rationale", text: &r.Rationale},
		{name: "superseded_by", text: &r.SupersededBy, structural: true},
		{name: "note", text: &r.Note},
		{name: "ref", text: &r.Ref},
	}
}

func (f field) value() Value {
	switch {
	case f.list != nil:
		return *f.list
	case *f.text != "":
		return Value{*f.text}
	default:
		return nil
	}
}

func (k Kind) fieldNames() (required, optional []string) {
	switch k {
	case Mission:
		return []string{"title"}, []string{"goal", "acceptance_criteria", "note", "ref"}
	case Handoff:
		return []string{"mission_id", "from", "to"}, []string{"done", "remaining", "uncertain", "branch", "base_commit", "note", "ref"}
	case Decision:
		return []string{"question"}, []string{"mission_id", "options", "outcome", "rationale", "superseded_by", "note", "ref"}
	case Authorization:
		return []string{"action", "target_id", "requested_by"}, []string{"outcome", "rationale", "note"}
	default:
		return nil, nil
	}
}

// Has reports whether records of this kind have the field with this JSON name.
func (k Kind) Has(name string) bool {
	required, optional := k.fieldNames()
	return slices.Contains(required, name) || slices.Contains(optional, name)
}

// Value is the content of a field: no text, one, or the items of a list.
type Value []string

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

// Text returns the value of a field that holds people's own words.
func (r *Record) Text(name string) (Value, error) {
	var names []string
	for _, f := range r.fields() {
		if f.structural || !r.Kind.Has(f.name) {
			continue
		}
		if f.name == name {
			return f.value(), nil
		}
		names = append(names, f.name)
	}
	return nil, fault.New(Invalid, "%s has no text field %q; its text fields are %s", r.ID, Brief(name), Join(names))
}

// SetText replaces the value of a field that [Record.Text] returns.
func (r *Record) SetText(name string, value Value) {
	for _, f := range r.fields() {
		switch {
		case f.name != name:
		case f.list != nil:
			*f.list = value
		default:
			*f.text = strings.Join(value, "")
		}
	}
}
