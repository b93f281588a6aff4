package agentrun

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"assync/internal/evidence"
	"assync/internal/toolfilter"
)

const projectArgument = "project_id"

// tool is an offered tool. All that we know of its arguments is in its schema.
type tool toolfilter.Tool

func (r *run) tool(name string) (tool, bool) {
	at := slices.IndexFunc(r.tools, func(t tool) bool { return t.Name == name })
	if at < 0 {
		return tool{}, false
	}
	return r.tools[at], true
}

func (t tool) property(name string) gjson.Result {
	return gjson.GetBytes(t.InputSchema, "properties."+gjson.Escape(name))
}

func (t tool) required() []string {
	var names []string
	for _, name := range gjson.GetBytes(t.InputSchema, "required").Array() {
		names = append(names, name.String())
	}
	return names
}

// fillProject names the project in a call that leaves it out, if the tool takes one.
func (t tool) fillProject(arguments, project string) string {
	arguments = cmp.Or(strings.TrimSpace(arguments), "{}")
	if project == "" || !t.property(projectArgument).Exists() || !isObject(arguments) ||
		gjson.Get(arguments, projectArgument).String() != "" {
		return arguments
	}
	return withArgument(arguments, projectArgument, project)
}

// idArgument is the argument that takes a record's id, or "" if the schema does not show one.
func (t tool) idArgument(kind evidence.Kind) string {
	for _, name := range t.required() {
		if takes := t.property(name).Get("type"); name != projectArgument && (!takes.Exists() || strings.Contains(takes.Raw, `"string"`)) {
			return name
		}
	}
	for _, name := range []string{string(kind) + "_id", "id"} {
		if t.property(name).Exists() {
			return name
		}
	}
	return ""
}

// satisfiedBy reports whether a call has every required argument.
func (t tool) satisfiedBy(arguments string) bool {
	return !slices.ContainsFunc(t.required(), func(name string) bool { return !gjson.Get(arguments, gjson.Escape(name)).Exists() })
}

func withArgument(arguments, name, value string) string {
	if with, err := sjson.Set(arguments, gjson.Escape(name), value); err == nil {
		return with
	}
	return arguments
}

func isObject(text string) bool { return strings.HasPrefix(text, "{") && json.Valid([]byte(text)) }
