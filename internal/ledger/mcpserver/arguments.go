package mcpserver

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"assync/internal/ledger"
	"assync/internal/shared/fault"
)

// readArguments rewrites the arguments that a model sent as the ones that it
// meant, going by the tool's schema alone. It drops only blanks: a value that it
// cannot place is an error, so that no write succeeds without a part of its input.
func readArguments(sent json.RawMessage, declared *schema, effect effect) (json.RawMessage, error) {
	object := unquoted(gjson.ParseBytes(sent))
	if !object.IsObject() && !isBlank(object) {
		return nil, fault.New(ledger.Invalid, "the arguments must be a JSON object")
	}
	names, meant := slices.Sorted(maps.Keys(declared.Properties)), map[string]any{}
	for key, given := range object.ForEach {
		// Cursor adds random_string to every tool that has no arguments.
		if isBlank(given) || len(names) == 0 && foldName(key.Str) == "randomstring" {
			continue
		}
		at := slices.IndexFunc(names, func(name string) bool { return foldName(name) == foldName(key.Str) })
		if at < 0 {
			return nil, fault.New(ledger.Invalid, "there is no argument %q; this tool takes: %s",
				ledger.Brief(key.Str), cmp.Or(ledger.Join(names), "none"))
		}
		name := names[at]
		switch value, err := readValue(name, given, declared.Properties[name], effect); {
		case err != nil:
			return nil, err
		case value == nil:
		case meant[name] != nil && !reflect.DeepEqual(meant[name], value):
			return nil, fault.New(ledger.Invalid, "the argument %s is given twice, with different values", name)
		default:
			meant[name] = value
		}
	}
	for _, name := range declared.Required {
		if meant[name] == nil {
			return nil, fault.New(ledger.Invalid, "the argument %s is required", name)
		}
	}
	return json.Marshal(meant)
}

// foldName is the same for project_id, projectId, Project-ID and PROJECT_ID.
func foldName(name string) string {
	return strings.NewReplacer("_", "", "-", "", " ", "").Replace(strings.ToLower(name))
}

// readValue gives a value the declared type, or returns nil if it says nothing.
// Each value is read as a list, in which a single one is the only item.
func readValue(name string, given gjson.Result, declared *schema, effect effect) (any, error) {
	wantsList := declared.Type == "array"
	// In a write or a search, text that looks like a list is still text.
	if list := unquoted(given); list.IsArray() && (wantsList || effect == reads && name != "text") {
		given = list
	}
	if wantsList && declared.Items.Type == "integer" && given.Type == gjson.String {
		// Numbers are split at commas. Text never is, since a sentence may hold them.
		numbers, _ := json.Marshal(strings.Split(given.Str, ",")) // Strings always encode.
		given = gjson.ParseBytes(numbers)
	}
	items := slices.DeleteFunc(given.Array(), isBlank)
	switch {
	case len(items) == 0, isFiller(name, given, effect):
		return nil, nil
	case wantsList:
		list := make([]any, len(items))
		for i, item := range items {
			var err error
			if list[i], err = convert("each item of "+name, item, declared.Items.Type); err != nil {
				return nil, err
			}
		}
		return list, nil
	case len(items) == 1:
		given = items[0]
	case effect == reads && declared.Type == "string":
		// A filter takes several values, with commas between them. A write must not guess, and refuses them.
		var values []string
		for _, item := range items {
			values = append(values, item.String())
		}
		return strings.Join(values, ","), nil
	}
	return convert(name, given, declared.Type)
}

// isBlank reports whether a value is empty. Many models fill in every
// argument, and send such a value for those that they do not mean.
func isBlank(value gjson.Result) bool {
	if value.IsArray() {
		return !slices.ContainsFunc(value.Array(), func(item gjson.Result) bool { return !isBlank(item) })
	}
	return strings.TrimSpace(value.String()) == "" || value.IsObject() && len(value.Map()) == 0
}

// isFiller reports whether a value is a word that models send for an argument which
// they do not mean to give, or a list of nothing but such words. A word counts only
// where it is no answer to what the argument asks.
func isFiller(name string, value gjson.Result, effect effect) bool {
	if slices.Contains([]string{"text", "about", "outcome"}, name) {
		return false
	}
	if list := unquoted(value); list.IsArray() {
		return !slices.ContainsFunc(list.Array(), func(item gjson.Result) bool { return !isBlank(item) && !isFiller(name, item, effect) })
	}
	switch strings.ToLower(strings.TrimSpace(value.Str)) {
	case "null", "undefined", "nil", "n/a":
		return true
	case "any", "*":
		return effect == reads // As a filter, the word would match nothing.
	case "all":
		return effect == reads && name == "assignee"
	case "none":
		// To drop one of these filters would give every record for those that lack the field.
		asksForLack := effect == reads && slices.Contains([]string{"priority", "label", "parent"}, name)
		return name != "assignee" && !asksForLack
	}
	return false
}

// unquoted returns the array or object that a string holds as JSON. Any other
// value is returned as it is.
func unquoted(value gjson.Result) gjson.Result {
	text := value.Str
	if strings.HasPrefix(text, "['") && !strings.Contains(text, `"`) {
		text = strings.ReplaceAll(text, "'", `"`) // This is how Python prints a list.
	}
	if inner := gjson.Parse(text); inner.Type == gjson.JSON && json.Valid([]byte(text)) {
		return inner
	}
	return value
}

// convert reads one value as a string, an integer or a boolean.
func convert(name string, value gjson.Result, declared string) (any, error) {
	text, wanted := strings.ToLower(strings.TrimSpace(value.String())), "one string"
	switch {
	case declared == "integer":
		if number, err := strconv.ParseFloat(text, 64); err == nil && number == math.Trunc(number) && math.Abs(number) < 1<<53 {
			return int64(number), nil
		}
		wanted = "a whole number"
	case declared == "boolean":
		if truth, ok := map[string]bool{"true": true, "yes": true, "1": true, "false": false, "no": false, "0": false}[text]; ok {
			return truth, nil
		}
		wanted = "true or false"
	case value.Type == gjson.Number:
		return value.Raw, nil // As it was written: 1.10 is not 1.1.
	case value.Type != gjson.JSON:
		return value.String(), nil
	}
	return nil, fault.New(ledger.Invalid, "%s takes %s, not %s", name, wanted, ledger.Brief(value.Raw))
}
