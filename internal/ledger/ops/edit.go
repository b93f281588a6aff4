package ops

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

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
	data, _ := json.Marshal(edit) // Strings and numbers always encode.
	for name, value := range gjson.ParseBytes(data).Map() {
		if name != "id" && strings.Trim(value.Raw, `[]", `) != "" {
			return nil
		}
	}
	return fault.New(ledger.Invalid, "nothing to change: give a new value for a field").
		WithHint("A blank value changes nothing. To empty a field, name it: --clear goal (clear over MCP).")
}

// clearFields empties the fields that a caller names, as JSON or a flag spells them, or in camelCase.
func clearFields(r *ledger.Record, names []string) error {
	flags := map[string]string{
		"criterion": "acceptance_criteria", "criteria": "acceptance_criteria", "met": "criteria_met",
		"label": "labels", "after": "depends_on", "parent": "parent_id", "option": "options", "mission": "mission_id",
	}
	clearable := r.Kind.FieldNames(func(f ledger.Field) bool { return !f.Required && f.Name != "superseded_by" })
	letters := strings.NewReplacer("_", "", "-", "").Replace
	for _, name := range splitAll(names) {
		name = cmp.Or(flags[strings.ToLower(name)], name)
		at := slices.IndexFunc(clearable, func(field string) bool { return strings.EqualFold(letters(field), letters(name)) })
		if at < 0 {
			return fault.New(ledger.Invalid, "%q cannot be cleared; the fields that can are %s", ledger.Brief(name), ledger.Join(clearable))
		}
		field, _ := r.Kind.Field(clearable[at])
		field.Set(r, nil)
	}
	return nil
}
