package ledger

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"assync/internal/query"
	"assync/internal/shared/fault"
)

// Role says what sort of value a field holds.
type Role int

const (
	// Words are people's own. They are searched, and can be redacted.
	Words Role = iota
	// Link values are the ids of other records.
	Link
	// Code values are names and hashes that the ledger itself interprets.
	Code
)

// Field describes one part of a record. Validation, search, audit, redaction,
// export and merge all work from these descriptions.
type Field struct {
	// Name is the field's name in JSON.
	Name     string
	Kinds    []Kind
	Role     Role
	Required bool
	// Unordered lists are sets: each item occurs once, and the order means nothing.
	Unordered bool
	// Target is the kind of record that a Link names, if that is always the same.
	Target Kind
	// at returns the field's address in a record: a *string, a *[]string or a **Priority.
	at func(*Record) any
}

var (
	ofMission  = []Kind{Mission}
	ofHandoff  = []Kind{Handoff}
	ofDecision = []Kind{Decision}
	ofRequest  = []Kind{Authorization}
	ofAll      = []Kind{Mission, Handoff, Decision, Authorization}
)

// fields is never changed. Its order is part of the stored format, because
// [Record.Fingerprint] follows it.
var fields = []Field{
	{Name: "state", Kinds: ofAll, Role: Code, Required: true, at: func(r *Record) any { return (*string)(&r.State) }},
	{Name: "mission_id", Kinds: []Kind{Handoff, Decision}, Role: Link, Target: Mission, at: func(r *Record) any { return &r.MissionID }},
	{Name: "title", Kinds: ofMission, Required: true, at: func(r *Record) any { return &r.Title }},
	{Name: "goal", Kinds: ofMission, at: func(r *Record) any { return &r.Goal }},
	{Name: "acceptance_criteria", Kinds: ofMission, at: func(r *Record) any { return &r.AcceptanceCriteria }},
	{Name: "criteria_met", Kinds: ofMission, Unordered: true, at: func(r *Record) any { return &r.CriteriaMet }},
	{Name: "assignee", Kinds: ofMission, at: func(r *Record) any { return &r.Assignee }},
	{Name: "priority", Kinds: ofMission, Role: Code, at: func(r *Record) any { return &r.Priority }},
	{Name: "labels", Kinds: ofMission, Unordered: true, at: func(r *Record) any { return &r.Labels }},
	{Name: "depends_on", Kinds: ofMission, Role: Link, Target: Mission, Unordered: true, at: func(r *Record) any { return &r.DependsOn }},
	{Name: "parent_id", Kinds: ofMission, Role: Link, Target: Mission, at: func(r *Record) any { return &r.ParentID }},
	{Name: "from", Kinds: ofHandoff, Required: true, at: func(r *Record) any { return &r.From }},
	{Name: "to", Kinds: ofHandoff, Required: true, at: func(r *Record) any { return &r.To }},
	{Name: "done", Kinds: ofHandoff, at: func(r *Record) any { return &r.Done }},
	{Name: "remaining", Kinds: ofHandoff, at: func(r *Record) any { return &r.Remaining }},
	{Name: "uncertain", Kinds: ofHandoff, at: func(r *Record) any { return &r.Uncertain }},
	{Name: "branch", Kinds: ofHandoff, at: func(r *Record) any { return &r.Branch }},
	{Name: "base_commit", Kinds: ofHandoff, Role: Code, at: func(r *Record) any { return &r.BaseCommit }},
	{Name: "action", Kinds: ofRequest, Role: Code, Required: true, at: func(r *Record) any { return (*string)(&r.Action) }},
	{Name: "target_id", Kinds: ofRequest, Role: Link, Required: true, at: func(r *Record) any { return &r.TargetID }},
	{Name: "target_version", Kinds: ofRequest, Role: Code, at: func(r *Record) any { return &r.TargetVersion }},
	{Name: "requested_by", Kinds: ofRequest, Required: true, at: func(r *Record) any { return &r.RequestedBy }},
	{Name: "question", Kinds: ofDecision, Required: true, at: func(r *Record) any { return &r.Question }},
	{Name: "options", Kinds: ofDecision, at: func(r *Record) any { return &r.Options }},
	{Name: "outcome", Kinds: []Kind{Decision, Authorization}, at: func(r *Record) any { return &r.Outcome }},
	{Name: "rationale", Kinds: []Kind{Decision, Authorization}, at: func(r *Record) any { return &r.Rationale }},
	{Name: "superseded_by", Kinds: ofDecision, Role: Link, Target: Decision, at: func(r *Record) any { return &r.SupersededBy }},
	{Name: "note", Kinds: ofAll, at: func(r *Record) any { return &r.Note }},
	{Name: "ref", Kinds: []Kind{Mission, Handoff, Decision}, at: func(r *Record) any { return &r.Ref }},
}

// Fields describes the fields of all kinds of record, the state first. Callers
// must not change the list.
func Fields() []Field { return fields }

// Fields describes the fields that records of this kind have.
func (k Kind) Fields() []Field {
	return slices.DeleteFunc(slices.Clone(fields), func(f Field) bool { return !slices.Contains(f.Kinds, k) })
}

// Field finds one of the kind's fields by its JSON name.
func (k Kind) Field(name string) (Field, bool) {
	for _, f := range fields {
		if f.Name == name && slices.Contains(f.Kinds, k) {
			return f, true
		}
	}
	return Field{}, false
}

// Has reports whether records of this kind have the field with this JSON name.
func (k Kind) Has(name string) bool {
	_, found := k.Field(name)
	return found
}

// FieldNames lists the names of those of the kind's fields that keep accepts.
func (k Kind) FieldNames(keep func(Field) bool) (names []string) {
	for _, f := range k.Fields() {
		if keep(f) {
			names = append(names, f.Name)
		}
	}
	return names
}

// IsList reports whether the field can hold several items.
func (f Field) IsList() bool {
	_, list := f.at(&Record{}).(*[]string)
	return list
}

// Get returns the field's value in r. A list is not copied.
func (f Field) Get(r *Record) Value {
	switch place := f.at(r).(type) {
	case *[]string:
		return *place
	case *string:
		return textValue(*place)
	case **Priority:
		if *place != nil {
			return Value{(*place).String()}
		}
	}
	return nil
}

// Set replaces the field's value in r. Text that is no priority clears a priority.
func (f Field) Set(r *Record, value Value) {
	switch place := f.at(r).(type) {
	case *[]string:
		*place = value
	case *string:
		*place = strings.Join(value, "")
	case **Priority:
		*place = nil
		if len(value) == 0 {
			return
		}
		if priority, err := query.ParsePriority(value[0]); err == nil {
			*place = &priority
		}
	}
}

// Links lists the ids of the records that r names, each once.
func (r *Record) Links() (ids []string) {
	for _, f := range fields {
		if f.Role == Link {
			ids = append(ids, f.Get(r)...)
		}
	}
	return unique(ids)
}

// Fingerprint is a short hash of the record's state and fields. Comments and
// times do not enter it.
func (r *Record) Fingerprint() string {
	hash := sha256.New()
	for _, f := range fields {
		items := f.Get(r)
		if f.Unordered {
			items = slices.Sorted(slices.Values(items))
		}
		for _, item := range items {
			fmt.Fprintf(hash, "%s %d %s\n", f.Name, len(item), item)
		}
	}
	return hex.EncodeToString(hash.Sum(nil)[:5])
}

// Text returns people's own words: a field by its name, or a comment by its id.
func (r *Record) Text(name string) (Value, error) {
	if comment := r.Comment(name); comment != nil {
		return Value{comment.Text}, nil
	}
	if f, found := r.Kind.Field(name); found && f.Role == Words {
		return f.Get(r), nil
	}
	names := r.Kind.FieldNames(func(f Field) bool { return f.Role == Words })
	return nil, fault.New(Invalid, "%s has no text field %q; its text fields are %s, and each comment by its id", r.ID, Brief(name), Join(names))
}

// SetText replaces the words that [Record.Text] returns.
func (r *Record) SetText(name string, value Value) {
	if comment := r.Comment(name); comment != nil {
		comment.Text = strings.Join(value, "")
	} else if f, found := r.Kind.Field(name); found {
		f.Set(r, value)
	}
}
