package fakemodel

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// strictSchema holds the keywords that OpenAI's strict mode has rules for.
type strictSchema struct {
	Type                 any                     `json:"type"` // a name, or a list of names
	Properties           map[string]strictSchema `json:"properties"`
	Required             []string                `json:"required"`
	AdditionalProperties any                     `json:"additionalProperties"`
	Items                *strictSchema           `json:"items"`
	AnyOf                []strictSchema          `json:"anyOf"`
	Defs                 map[string]strictSchema `json:"$defs"`
	Ref                  string                  `json:"$ref"`

	keywords map[string]json.RawMessage
}

func (s *strictSchema) UnmarshalJSON(data []byte) error {
	type fields strictSchema
	return errors.Join(json.Unmarshal(data, (*fields)(s)), json.Unmarshal(data, &s.keywords))
}

// validate holds a schema to OpenAI's rules. A local server makes a grammar of it, so there the root may be a choice.
func (f replyFormat) validate(isLocal bool) error {
	if f.Schema == nil {
		return nil
	}
	var root strictSchema
	switch err := json.Unmarshal(f.Schema, &root); {
	case err != nil:
		return err
	case f.Name == "":
		return errors.New("a name is required")
	case (root.Type != "object" || root.AnyOf != nil) && (!isLocal || root.AnyOf == nil):
		return errors.New("the root must be an object, and not anyOf")
	case f.Strict:
		return root.validate("#")
	}
	return nil
}

func (s *strictSchema) is(name string) bool {
	names, _ := s.Type.([]any)
	return s.Type == name || slices.Contains(names, any(name))
}

func (s *strictSchema) validate(path string) error {
	if err := s.validateKeywords(); err != nil {
		return fmt.Errorf("at %s: %w", path, err)
	}
	var errs []error
	for name, property := range s.Properties {
		errs = append(errs, property.validate(path+"/properties/"+name))
	}
	for name, definition := range s.Defs {
		errs = append(errs, definition.validate(path+"/$defs/"+name))
	}
	for i, choice := range s.AnyOf {
		errs = append(errs, choice.validate(fmt.Sprintf("%s/anyOf/%d", path, i)))
	}
	if s.Items != nil {
		errs = append(errs, s.Items.validate(path+"/items"))
	}
	return errors.Join(errs...)
}

func (s *strictSchema) validateKeywords() error {
	for _, keyword := range []string{
		"oneOf", "allOf", "not", "if", "then", "else", "dependentRequired", "dependentSchemas",
		"uniqueItems", "contains", "propertyNames", "minProperties", "maxProperties",
	} {
		if s.keywords[keyword] != nil {
			return fmt.Errorf("%s is not permitted", keyword)
		}
	}
	switch {
	case s.Ref != "" && len(s.keywords) > 1:
		return errors.New("$ref cannot have other keywords")
	case s.Type == nil && s.AnyOf == nil && s.Ref == "":
		return errors.New("a schema must have a type")
	case s.is("array") && s.Items == nil:
		return errors.New("an array must have items")
	case s.is("object") && s.AdditionalProperties != false:
		return errors.New("additionalProperties must be false")
	case !slices.Equal(slices.Sorted(maps.Keys(s.Properties)), slices.Sorted(slices.Values(s.Required))):
		return errors.New("required must list every property, and nothing else")
	}
	return nil
}
