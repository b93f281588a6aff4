package mcpserver

import (
	"reflect"
	"strings"
	"time"
)

// schema is the part of JSON Schema that every client understands. go-sdk's own
// inference gives a list two types, which some clients refuse, and takes much of a start.
type schema struct {
	Type        string `json:"type"`
	Description string `json:"description,omitempty"`
	// OpenAI wants this key even where it is empty.
	Properties           map[string]*schema `json:"properties,omitzero"`
	Items                *schema            `json:"items,omitempty"`
	Required             []string           `json:"required,omitempty"`
	AdditionalProperties *bool              `json:"additionalProperties,omitempty"`
}

// schemaOf describes the top-level fields of a struct by their json tags. Whole results
// would be more than half of the tool list, which every client reads at each start.
//
// Arguments also have the type of their items, and allow no other fields.
// Results do allow them, so that a client which saved a schema accepts a newer server.
func schemaOf[T any](ofArguments bool) *schema {
	object := &schema{Type: "object", Properties: map[string]*schema{}}
	if ofArguments {
		object.AdditionalProperties = new(false)
	}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		name, _, optional := strings.Cut(field.Tag.Get("json"), ",omit")
		if name == "" || name == "-" {
			continue
		}
		property := &schema{Type: jsonType(field.Type), Description: field.Tag.Get("jsonschema")}
		if ofArguments && property.Type == "array" {
			property.Items = &schema{Type: jsonType(field.Type.Elem())}
		}
		object.Properties[name] = property
		if !optional {
			object.Required = append(object.Required, name)
		}
	}
	return object
}

func jsonType(goType reflect.Type) string {
	switch kind := goType.Kind(); {
	case kind == reflect.Pointer:
		return jsonType(goType.Elem())
	case kind == reflect.String, goType == reflect.TypeFor[time.Time]():
		return "string"
	case kind == reflect.Bool:
		return "boolean"
	case kind == reflect.Slice:
		return "array"
	case kind == reflect.Struct, kind == reflect.Map:
		return "object"
	}
	return "integer"
}
