package mcpserver

import (
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"
)

// schema is the part of JSON Schema that every client understands. It encodes
// much faster than a [jsonschema.Schema], and the agent lists the
// tools before each question.
type schema struct {
	Type                 string             `json:"type,omitempty"`
	Description          string             `json:"description,omitempty"`
	Properties           map[string]*schema `json:"properties,omitzero"`
	Items                *schema            `json:"items,omitempty"`
	Required             []string           `json:"required,omitempty"`
	AdditionalProperties *bool              `json:"additionalProperties,omitempty"`
}

// schemas holds the schema of each Go type, since many tools share one.
type schemas map[reflect.Type]*schema

// of infers a schema from a type's fields and their json and jsonschema tags.
func (known schemas) of(goType reflect.Type) (*schema, error) {
	if known[goType] == nil {
		inferred, err := jsonschema.ForType(goType, nil)
		if err != nil {
			return nil, err
		}
		known[goType] = simplify(inferred)
	}
	return known[goType], nil
}

func simplify(inferred *jsonschema.Schema) *schema {
	simple := &schema{Type: inferred.Type, Description: inferred.Description, Required: inferred.Required}
	if len(inferred.Types) == 2 {
		// A pointer or a slice is inferred as null or its type, and some clients refuse two types.
		simple.Type = inferred.Types[1]
	}
	if inferred.Items != nil {
		simple.Items = simplify(inferred.Items)
	}
	if simple.Type == "object" {
		// OpenAI wants this key even where it is empty.
		simple.Properties = map[string]*schema{}
	}
	for name, property := range inferred.Properties {
		simple.Properties[name] = simplify(property)
	}
	return simple
}

// closed returns a copy that allows no other fields. Arguments are closed.
// Results are not, so that a client which saved a schema accepts a newer server.
func (s schema) closed() *schema {
	s.AdditionalProperties = new(false)
	return &s
}

// outline returns a copy that names the top-level fields and their types, and no
// more. Whole output schemas would be more than half of the tool list, which every
// client reads at each start.
func (s schema) outline() *schema {
	fields := map[string]*schema{}
	for name, field := range s.Properties {
		fields[name] = &schema{Type: field.Type}
	}
	s.Properties = fields
	return &s
}
