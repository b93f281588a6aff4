package ops

import (
	"encoding/json"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/shared/fault"
)

// overlay gives r each field that is not blank in given.
func overlay(r, given *ledger.Record) {
	given.Tidy()
	for _, f := range ledger.Fields() {
		if value := f.Get(given); len(value) > 0 {
			f.Set(r, value)
		}
	}
}

// refuseBlank refuses an edit that gives nothing but the record's id. It looks at
// the edit's JSON, so that it serves any kind of edit and cannot miss a new field.
func refuseBlank(edit any) error {
	data, err := json.Marshal(edit)
	if err != nil {
		return err
	}
	var given map[string]json.RawMessage
	if err := json.Unmarshal(data, &given); err != nil {
		return err
	}
	delete(given, "id")
	for _, value := range given {
		if strings.Trim(string(value), `[]", `) != "" {
			return nil
		}
	}
	return fault.New(ledger.Invalid, "nothing to change: give a new value for a field").
		WithHint("A blank value changes nothing. To empty a field, name it: --clear goal (clear over MCP).")
}

// clearFields empties the fields that a caller names, as JSON or a flag spells them.
func clearFields(r *ledger.Record, names []string) error {
	flags := map[string]string{
		"criterion": "acceptance_criteria", "criteria": "acceptance_criteria", "met": "criteria_met",
		"label": "labels", "after": "depends_on", "parent": "parent_id", "option": "options", "mission": "mission_id",
	}
	clearable := r.Kind.FieldNames(func(f ledger.Field) bool { return !f.Required && f.Name != "superseded_by" })
	for _, name := range splitAll(names) {
		name = strings.ReplaceAll(strings.ToLower(name), "-", "_")
		if spelled, isFlag := flags[name]; isFlag {
			name = spelled
		} else if at := slices.IndexFunc(clearable, func(field string) bool { return strings.ReplaceAll(field, "_", "") == name }); at >= 0 {
			name = clearable[at] // It was in camelCase.
		}
		if !slices.Contains(clearable, name) {
			return fault.New(ledger.Invalid, "%q cannot be cleared; the fields that can are %s", ledger.Brief(name), ledger.Join(clearable))
		}
		field, _ := r.Kind.Field(name)
		field.Set(r, nil)
	}
	return nil
}

func (w *Write) mayEdit(r *ledger.Record) error {
	if r.State.Open() || !w.byAgent() {
		return nil
	}
	return fault.New(ledger.NeedsPerson, "%s is %s, so only a person can edit it", r.ID, r.State).
		WithHint("Add a comment or a new mission, or ask the user to run `assync mission edit %s`.", r.ID)
}
