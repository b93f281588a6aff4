package adapter

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"assync/internal/query"
	"assync/internal/toolfilter"
)

// projectArgument is our name for the argument that chooses the project.
const projectArgument = "project_id"

// Tool is a tool that the server offers. Its input schema is all that the client knows of its arguments.
// The zero value takes no arguments.
type Tool toolfilter.Tool

// arguments are those of a call, as text and in any spelling. An empty one is left out.
type arguments map[string]string

func flag(isSet bool) string {
	if isSet {
		return "true"
	}
	return ""
}

// call gives the tool those arguments that it takes. If it requires another, there is no call.
func (t Tool) call(given arguments) Call {
	values := map[string]any{}
	for name, text := range given {
		if name = t.argument(name); name != "" && text != "" {
			values[name] = t.typed(name, text)
			if t.declares(name, "array") {
				values[name] = []any{values[name]}
			}
		}
	}
	data, err := json.Marshal(values)
	if err != nil || slices.ContainsFunc(t.schema("required"), func(name string) bool { return values[name] == nil }) {
		return Call{}
	}
	return Call{t.Name, string(data)}
}

// schema returns the values at a path in the tool's schema.
func (t Tool) schema(path string) []string { return textsOf(gjson.GetBytes(t.InputSchema, path)) }

func (t Tool) description(argument string) string {
	return strings.Join(t.schema("properties."+gjson.Escape(argument)+".description"), "")
}

// declares reports whether an argument, one of its alternatives or its items have one of these types.
func (t Tool) declares(argument string, types ...string) bool {
	own := t.schema("properties." + gjson.Escape(argument) + "|@dig:type|@flatten")
	return slices.ContainsFunc(own, func(name string) bool { return slices.Contains(types, name) })
}

// argument returns the tool's own spelling of the first of these names that it
// takes, such as projectId for project_id, or "" if it takes none.
func (t Tool) argument(names ...string) string {
	own := t.schema("properties|@keys")
	for _, name := range names {
		if at := slices.IndexFunc(own, func(other string) bool { return IsOneOf(other, name) }); at >= 0 {
			return own[at]
		}
	}
	return ""
}

// speaksQuery reports whether the tool takes a filter in our language.
func (t Tool) speaksQuery() bool { return strings.HasPrefix(t.description("filter"), query.Language) }

// idArgument is the argument that takes the id of a record of this kind, or "" if the schema does not show one.
func (t Tool) idArgument(kind string) string {
	for _, name := range t.schema("required") {
		takesText := t.declares(name, "string") || !t.declares(name, "integer", "number", "boolean", "object")
		if takesText && !IsOneOf(name, projectArgument) {
			return name
		}
	}
	return t.argument(kind+"_id", "id")
}

// WithProject names the project in a model's call that leaves it out, if the tool takes one.
func (t Tool) WithProject(arguments, project string) string {
	arguments = cmp.Or(strings.TrimSpace(arguments), "{}")
	path := gjson.Escape(t.argument(projectArgument))
	if project == "" || path == "" || !IsObject(arguments) || gjson.Get(arguments, path).String() != "" {
		return arguments
	}
	changed, _ := sjson.Set(arguments, path, project) // A field of an object can always be set.
	return changed
}

// typed turns text into the number, the boolean or the enum's spelling that an argument takes.
func (t Tool) typed(argument, text string) any {
	if number, err := strconv.Atoi(text); err == nil && t.declares(argument, "integer", "number") {
		if most := gjson.GetBytes(t.InputSchema, "properties."+gjson.Escape(argument)+".maximum"); most.Exists() {
			return min(number, int(most.Int()))
		}
		return number
	}
	if truth, err := strconv.ParseBool(text); err == nil && t.declares(argument, "boolean") {
		return truth
	}
	return cmp.Or(t.spelling(text), text)
}

// spelling finds a value in the schema's enums, which may lie under $defs, away from their arguments.
func (t Tool) spelling(value string) string {
	for _, spelling := range t.schema("@dig:enum|@flatten") {
		if strings.EqualFold(spelling, value) {
			return spelling
		}
	}
	return ""
}

// names reports whether an enum or the argument's description holds this value.
// Only then does an empty result show that the server understood it.
func (t Tool) names(argument, value string) bool {
	words := strings.FieldsFunc(t.description(argument), func(r rune) bool { return !unicode.IsLetter(r) && r != '_' })
	return t.spelling(value) != "" || slices.Contains(words, value)
}

// IsObject reports whether arguments are a valid JSON object.
func IsObject(arguments string) bool {
	return gjson.Valid(arguments) && gjson.Parse(arguments).IsObject()
}
