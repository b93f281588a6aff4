package adapter

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"assync/internal/agent/evidence"
	"assync/internal/query"
	"assync/internal/toolfilter"
)

// projectArgument is our name for the argument that chooses the project.
const projectArgument = "project_id"

// Tool is a tool that the server offers. Its input schema is all that the client knows of its arguments.
// The zero value takes no arguments.
type Tool struct {
	toolfilter.Tool
	arguments []string
	schemas   map[string]gjson.Result // of each argument
	required  []string
}

// NewTool reads a tool's schema.
func NewTool(tool toolfilter.Tool) Tool {
	schema := gjson.ParseBytes(tool.InputSchema)
	t := Tool{Tool: tool, schemas: map[string]gjson.Result{}, required: texts(schema.Get("required"))}
	if properties := schema.Get("properties"); properties.IsObject() {
		for name, property := range properties.All() {
			t.arguments = append(t.arguments, name.Str)
			t.schemas[name.Str] = property
		}
	}
	return t
}

// argument returns the tool's own spelling of the first of these names that it
// takes, such as projectId for project_id, or "" if it takes none.
func (t Tool) argument(names ...string) string {
	for _, name := range names {
		for _, own := range t.arguments {
			if evidence.IsOneOf(own, name) {
				return own
			}
		}
	}
	return ""
}

// speaksQuery reports whether the tool takes a filter in our language.
func (t Tool) speaksQuery() bool {
	return strings.HasPrefix(t.schemas["filter"].Get("description").Str, query.Language)
}

// idArgument is the argument that takes a record's id, or "" if the schema does not show one.
func (t Tool) idArgument(kind evidence.Kind) string {
	for _, name := range t.required {
		if !evidence.IsOneOf(name, projectArgument) && t.takes(name, "string") {
			return name
		}
	}
	return t.argument(string(kind)+"_id", "id")
}

// lacks returns a required argument that a call leaves out, or "".
func (t Tool) lacks(arguments string) string {
	for _, name := range t.required {
		if !gjson.Get(arguments, gjson.Escape(name)).Exists() {
			return name
		}
	}
	return ""
}

// WithProject names the project in a call that leaves it out, if the tool takes one.
func (t Tool) WithProject(arguments, project string) string {
	arguments = cmp.Or(strings.TrimSpace(arguments), "{}")
	name := t.argument(projectArgument)
	if project == "" || name == "" {
		return arguments
	}
	if !IsObject(arguments) || gjson.Get(arguments, gjson.Escape(name)).String() != "" {
		return arguments
	}
	return t.with(arguments, name, project)
}

// with sets an argument, in the type and the spelling that the schema declares. If
// the tool does not take it, the arguments stay as they are.
func (t Tool) with(arguments, name, text string) string {
	if name = t.argument(name); name == "" {
		return arguments
	}
	value := t.typed(name, text)
	if t.declares(name, "array") {
		value = []any{value}
	}
	changed, err := sjson.Set(arguments, gjson.Escape(name), value)
	if err != nil {
		return arguments
	}
	return changed
}

// typed turns text into the number, the boolean or the enum's spelling that an argument takes.
func (t Tool) typed(name, value string) any {
	if number, err := strconv.Atoi(value); err == nil && (t.declares(name, "integer") || t.declares(name, "number")) {
		if most := t.schemas[name].Get("maximum"); most.Exists() {
			return min(number, int(most.Int()))
		}
		return number
	}
	if truth, err := strconv.ParseBool(value); err == nil && t.declares(name, "boolean") {
		return truth
	}
	if spelling, ok := t.spelling(value); ok {
		return spelling
	}
	return value
}

// spelling finds a value in the schema's enums, which may lie under $defs, away
// from their arguments.
func (t Tool) spelling(value string) (string, bool) {
	for _, spelling := range texts(gjson.GetBytes(t.InputSchema, "@dig:enum|@flatten")) {
		if strings.EqualFold(spelling, value) {
			return spelling, true
		}
	}
	return "", false
}

// names reports whether an enum or the argument's description holds this value.
// Only then does an empty result show that the server understood it.
func (t Tool) names(argument, value string) bool {
	words := strings.FieldsFunc(t.schemas[argument].Get("description").Str, func(r rune) bool { return !unicode.IsLetter(r) && r != '_' })
	_, isInEnum := t.spelling(value)
	return isInEnum || slices.Contains(words, value)
}

// declares reports whether an argument, one of its alternatives or its items have this type.
func (t Tool) declares(name, typeName string) bool {
	return slices.Contains(t.types(name), typeName)
}

// takes is declares, but an argument without a type takes any.
func (t Tool) takes(name, typeName string) bool {
	return len(t.types(name)) == 0 || t.declares(name, typeName)
}

func (t Tool) types(name string) []string { return texts(t.schemas[name].Get("@dig:type|@flatten")) }

func texts(array gjson.Result) []string {
	var all []string
	for _, item := range array.Array() {
		all = append(all, item.String())
	}
	return all
}

// IsObject reports whether arguments are a valid JSON object.
func IsObject(arguments string) bool {
	return gjson.Valid(arguments) && gjson.Parse(arguments).IsObject()
}
