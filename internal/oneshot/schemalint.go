package oneshot

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// lintSchema finds what the library notices only when it validates, after the
// model has been paid: an unknown draft or type, and references that loop.
func lintSchema(root *jsonschema.Schema) error {
	drafts := []string{"", "http://json-schema.org/draft-07/schema#", "https://json-schema.org/draft-07/schema#", "https://json-schema.org/draft/2020-12/schema"}
	if !slices.Contains(drafts, root.Schema) {
		return fmt.Errorf("its $schema is %s", root.Schema)
	}
	targets := map[string]*jsonschema.Schema{"#": root}
	for name, definition := range root.Defs {
		targets["#/$defs/"+name] = definition
	}
	for name, definition := range root.Definitions {
		targets["#/definitions/"+name] = definition
	}
	cleared := map[*jsonschema.Schema]bool{}
	for ref, target := range targets {
		if loops(target, targets, cleared) {
			return fmt.Errorf("the references from %s go round in a circle", ref)
		}
	}
	return checkTypes(root)
}

// loops reports whether s leads back to itself without a step into the value.
// A schema is in cleared while it is being visited, and true there afterwards.
func loops(s *jsonschema.Schema, targets map[string]*jsonschema.Schema, cleared map[*jsonschema.Schema]bool) bool {
	if done, seen := cleared[s]; seen || s == nil {
		return seen && !done
	}
	cleared[s] = false
	cleared[s] = !slices.ContainsFunc(append(sameValue(s), targets[s.Ref]), func(next *jsonschema.Schema) bool {
		return loops(next, targets, cleared)
	})
	return !cleared[s]
}

// sameValue lists the subschemas that apply to the same value as s. Some are nil.
func sameValue(s *jsonschema.Schema) []*jsonschema.Schema {
	return slices.Concat(s.AllOf, s.AnyOf, s.OneOf, []*jsonschema.Schema{s.Not, s.If, s.Then, s.Else})
}

func checkTypes(s *jsonschema.Schema) error {
	const known = "null boolean object array number string integer"
	if s == nil {
		return nil
	}
	for _, name := range append([]string{s.Type}, s.Types...) {
		if name != "" && !slices.Contains(strings.Fields(known), name) {
			return fmt.Errorf("the type %q is not one of: %s", name, known)
		}
	}
	children := slices.Concat(sameValue(s), s.PrefixItems, s.ItemsArray, []*jsonschema.Schema{s.Items, s.Contains, s.AdditionalProperties})
	for _, named := range []map[string]*jsonschema.Schema{s.Properties, s.PatternProperties, s.Defs, s.Definitions} {
		children = slices.AppendSeq(children, maps.Values(named))
	}
	for _, child := range children {
		if err := checkTypes(child); err != nil {
			return err
		}
	}
	return nil
}
