package mcpserver

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"math"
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
	meant := map[string]json.RawMessage{}
	var err error
	if object.IsObject() {
		object.ForEach(func(key, value gjson.Result) bool {
			err = addArgument(meant, declared, effect, key.Str, value)
			return err == nil
		})
	}
	if err != nil {
		return nil, err
	}
	for _, name := range declared.Required {
		if meant[name] == nil {
			return nil, fault.New(ledger.Invalid, "the argument %s is required", name)
		}
	}
	return json.Marshal(meant)
}

func addArgument(meant map[string]json.RawMessage, declared *schema, effect effect, key string, value gjson.Result) error {
	if isBlank(value) {
		return nil
	}
	names := slices.Sorted(maps.Keys(declared.Properties))
	at := slices.IndexFunc(names, func(name string) bool { return foldName(name) == foldName(key) })
	if at < 0 {
		if len(declared.Properties) == 0 && foldName(key) == "randomstring" {
			return nil // Cursor adds this argument to every tool that has none.
		}
		return fault.New(ledger.Invalid, "there is no argument %q; this tool takes: %s",
			ledger.Brief(key), cmp.Or(ledger.Join(names), "none"))
	}
	name := names[at]
	if list := unquoted(value); effect == reads && name != "text" && list.IsArray() {
		value = list // In a write, text that looks like a list is still text.
	}
	if value.IsArray() && declared.Properties[name].Type != "array" {
		value = single(value, effect)
	}
	if isBlank(value) || isFiller(name, value, effect) {
		return nil
	}
	converted, err := convert(name, value, declared.Properties[name])
	if err != nil || converted == nil {
		return err
	}
	if earlier := meant[name]; earlier != nil && !bytes.Equal(earlier, converted) {
		return fault.New(ledger.Invalid, "the argument %s is given twice, with different values", name)
	}
	meant[name] = converted
	return nil
}

// foldName is the same for project_id, projectId, Project-ID and PROJECT_ID.
func foldName(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// isBlank reports whether a value says nothing. Many models fill in every
// argument, and send such a value for those that they do not mean.
func isBlank(value gjson.Result) bool {
	switch {
	case value.IsArray():
		return !slices.ContainsFunc(value.Array(), isPresent)
	case value.IsObject():
		return len(value.Map()) == 0
	default:
		return !isPresent(value)
	}
}

func isPresent(value gjson.Result) bool { return strings.TrimSpace(value.String()) != "" }

// isFiller reports whether a value is a word that models send for an argument
// which they do not mean to give, or a list of nothing but such words. A word
// counts only where it is no answer to what the argument asks.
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

// single reads a list that stands where one value belongs. A list of one stands
// for its item. A filter takes several values separated by commas, but a write
// must not guess, so there a longer list is left to be refused.
func single(list gjson.Result, effect effect) gjson.Result {
	items := list.Array()
	if len(items) == 1 {
		return items[0]
	}
	if effect != reads {
		return list
	}
	var values []string
	for _, item := range items {
		values = append(values, item.String())
	}
	return textValue(strings.Join(values, ","))
}

func textValue(text string) gjson.Result {
	return gjson.Result{Type: gjson.String, Str: text, Raw: strconv.Quote(text)}
}

// unquoted returns the array or object that a string holds as JSON. Any other
// value is returned as it is.
func unquoted(value gjson.Result) gjson.Result {
	text := value.Str
	if strings.HasPrefix(text, "['") && !strings.Contains(text, `"`) {
		text = strings.ReplaceAll(text, "'", `"`) // This is how Python prints a list.
	}
	if !json.Valid([]byte(text)) {
		return value
	}
	if inner := gjson.Parse(text); inner.Type == gjson.JSON {
		return inner
	}
	return value
}

// convert returns the value as JSON of the type that the schema declares, or nil
// if it turns out to be blank.
func convert(name string, value gjson.Result, declared *schema) (json.RawMessage, error) {
	if declared.Type == "array" {
		return convertList(name, value, declared.Items)
	}
	text, wanted := strings.ToLower(strings.TrimSpace(value.String())), "one string"
	switch declared.Type {
	case "string":
		if value.Type == gjson.Number {
			return json.Marshal(value.Raw) // As it was written: 1.10 is not 1.1.
		}
		if value.Type != gjson.JSON {
			return json.Marshal(value.String())
		}
	case "integer":
		wanted = "a whole number"
		if number, err := strconv.ParseFloat(text, 64); err == nil && number == math.Trunc(number) && math.Abs(number) < 1<<53 {
			return json.Marshal(int64(number))
		}
	case "boolean":
		wanted = "true or false"
		if truth, ok := parseTruth(text); ok {
			return json.Marshal(truth)
		}
	default:
		return json.RawMessage(value.Raw), nil
	}
	return nil, fault.New(ledger.Invalid, "%s takes %s, not %s", name, wanted, ledger.Brief(value.Raw))
}

// convertList reads a list. One value stands for a list of one. Numbers are
// split at commas, but text never is, since a sentence may hold them.
func convertList(name string, value gjson.Result, item *schema) (json.RawMessage, error) {
	elements := value.Array()
	if inner := unquoted(value); inner.IsArray() {
		elements = inner.Array()
	} else if value.Type == gjson.String && item.Type == "integer" {
		elements = nil
		for number := range strings.SplitSeq(value.Str, ",") {
			elements = append(elements, textValue(number))
		}
	}
	var list []json.RawMessage
	for _, element := range elements {
		if isBlank(element) {
			continue
		}
		converted, err := convert("each item of "+name, element, item)
		if err != nil {
			return nil, err
		}
		list = append(list, converted)
	}
	if list == nil {
		return nil, nil
	}
	return json.Marshal(list)
}

func parseTruth(text string) (truth, ok bool) {
	switch text {
	case "true", "yes", "1":
		return true, true
	case "false", "no", "0":
		return false, true
	}
	return false, false
}
