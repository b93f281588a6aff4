package agentrun

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"assync/internal/agent/evidence"
	"assync/internal/toolfilter"
)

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

// argument returns the tool's own spelling of a name, such as projectId for
// project_id, or "" if it takes no such argument.
func (t tool) argument(name string) string {
	for _, own := range gjson.GetBytes(t.InputSchema, "properties.@keys").Array() {
		if evidence.SameName(own.Str, name) {
			return own.Str
		}
	}
	return ""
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
	name := t.argument("project_id")
	if project == "" || name == "" || !isObject(arguments) || gjson.Get(arguments, gjson.Escape(name)).String() != "" {
		return arguments
	}
	return withArgument(arguments, name, project)
}

// idArgument is the argument that takes a record's id, or "" if the schema does not show one.
func (t tool) idArgument(kind evidence.Kind) string {
	for _, name := range t.required() {
		takes := t.property(name).Get("type")
		if !evidence.SameName(name, "project_id") && (!takes.Exists() || strings.Contains(takes.Raw, `"string"`)) {
			return name
		}
	}
	return cmp.Or(t.argument(string(kind)+"_id"), t.argument("id"))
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
