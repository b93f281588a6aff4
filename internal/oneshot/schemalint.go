package oneshot

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// respellDraft gives $schema the one spelling that the library knows.
func respellDraft(root *jsonschema.Schema) error {
	switch _, draft, _ := strings.Cut(strings.TrimSuffix(root.Schema, "#"), "://json-schema.org/"); {
	case draft == "draft-07/schema":
		root.Schema = "http://json-schema.org/draft-07/schema#"
	case draft == "draft/2020-12/schema", root.Schema == "":
		root.Schema = ""
	default:
		return fmt.Errorf("its $schema is %s", root.Schema)
	}
	return nil
}

// maxSteps bounds the walk of all references. A few that each name the next twice could make it billions.
const maxSteps = 1_000_000

// lintSchema finds what the library notices only when it validates, after the
// model has been paid: an unknown type, and references that loop or multiply.
func lintSchema(root *jsonschema.Schema) error {
	index := schemaIndex{at: map[string]*jsonschema.Schema{}, refs: map[*jsonschema.Schema][]string{}}
	if err := index.add(root, &url.URL{}, ""); err != nil {
		return err
	}
	for _, address := range slices.Sorted(maps.Keys(index.at)) {
		if err := index.walk(index.at[address], nil); err != nil {
			return fmt.Errorf("through the references from %s, %w", address, err)
		}
	}
	return nil
}

// schemaIndex resolves the references of a schema, which the library keeps to itself.
type schemaIndex struct {
	at    map[string]*jsonschema.Schema   // by each address that a reference could give
	refs  map[*jsonschema.Schema][]string // the addresses that a schema refers to
	steps int
}

// add indexes s and the schemas inside it. Its own address is this JSON pointer from base.
func (x *schemaIndex) add(s *jsonschema.Schema, base *url.URL, pointer string) error {
	const types = "null boolean object array number string integer"
	for _, name := range append([]string{s.Type}, s.Types...) {
		if name != "" && !slices.Contains(strings.Fields(types), name) {
			return fmt.Errorf("the type %q is not one of: %s", name, types)
		}
	}
	resolve := func(refs ...string) (addresses []string) {
		for _, ref := range refs {
			if address, err := base.Parse(ref); err == nil && ref != "" {
				addresses = append(addresses, strings.TrimSuffix(address.Host+address.Path+address.Opaque, "/")+"#"+address.Fragment)
			}
		}
		return addresses
	}
	if id, err := base.Parse(s.ID); err == nil && s.ID != "" && id.Fragment == "" {
		base, pointer = id, ""
	}
	names := []string{s.ID, "#" + url.PathEscape(pointer)}
	if anchor := cmp.Or(s.Anchor, s.DynamicAnchor); anchor != "" {
		names = append(names, "#"+anchor)
	}
	for _, address := range resolve(names...) {
		x.at[address] = s
	}
	x.refs[s] = resolve(s.Ref, s.DynamicRef)
	for step, child := range subschemas(s) {
		if err := x.add(child, base, pointer+"/"+step); err != nil {
			return err
		}
	}
	return nil
}

// walk visits the schemas that s applies to the same value, through references
// and keywords such as allOf. Those for a property or an item apply to another value.
func (x *schemaIndex) walk(s *jsonschema.Schema, above []*jsonschema.Schema) error {
	switch {
	case s == nil:
		return nil
	case slices.Contains(above, s):
		return errors.New("it goes round in a circle")
	case len(above) == maxDepth:
		return errTooDeep
	case x.steps == maxSteps:
		return fmt.Errorf("it applies more than %d schemas", maxSteps)
	}
	x.steps++
	sameValue := slices.Concat(s.AllOf, s.AnyOf, s.OneOf, []*jsonschema.Schema{s.Not, s.If, s.Then, s.Else},
		slices.Collect(maps.Values(s.DependentSchemas)), slices.Collect(maps.Values(s.DependencySchemas)))
	for _, address := range x.refs[s] {
		sameValue = append(sameValue, x.at[address])
	}
	above = append(above, s)
	for _, next := range sameValue {
		if err := x.walk(next, above); err != nil {
			return err
		}
	}
	return nil
}

// subschemas returns the schemas directly inside s, by their JSON pointer from it.
func subschemas(s *jsonschema.Schema) map[string]*jsonschema.Schema {
	found := map[string]*jsonschema.Schema{
		"not": s.Not, "if": s.If, "then": s.Then, "else": s.Else, "items": s.Items, "contains": s.Contains,
		"additionalItems": s.AdditionalItems, "unevaluatedItems": s.UnevaluatedItems, "propertyNames": s.PropertyNames,
		"additionalProperties": s.AdditionalProperties, "unevaluatedProperties": s.UnevaluatedProperties,
	}
	for keyword, list := range map[string][]*jsonschema.Schema{
		"allOf": s.AllOf, "anyOf": s.AnyOf, "oneOf": s.OneOf, "prefixItems": s.PrefixItems, "items": s.ItemsArray,
	} {
		for i, child := range list {
			found[keyword+"/"+strconv.Itoa(i)] = child
		}
	}
	for keyword, named := range map[string]map[string]*jsonschema.Schema{
		"properties": s.Properties, "patternProperties": s.PatternProperties, "$defs": s.Defs, "definitions": s.Definitions,
		"dependentSchemas": s.DependentSchemas, "dependencies": s.DependencySchemas,
	} {
		for name, child := range named {
			found[keyword+"/"+strings.ReplaceAll(strings.ReplaceAll(name, "~", "~0"), "/", "~1")] = child
		}
	}
	maps.DeleteFunc(found, func(_ string, child *jsonschema.Schema) bool { return child == nil })
	return found
}
