package fakemodel

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// read fills in the request from its body, and validates it.
func (r *Request) read(body []byte) error {
	read := r.readResponses
	if r.Wire == Chat {
		read = r.readChat
	}
	format, err := read(body)
	if err != nil {
		return err
	}
	r.Schema = format.Schema
	if err := format.validate(r.Header.Get("Authorization") == ""); err != nil {
		return fmt.Errorf("invalid schema for response_format %q: %w", format.Name, err)
	}
	return r.validate()
}

// validate refuses what the real API refuses.
func (r Request) validate() error {
	if r.Model == "" || len(r.Input) == 0 {
		return errors.New("model and input are required")
	}
	for i := range r.Input {
		if err := r.validateItem(i); err != nil {
			return fmt.Errorf("input[%d]: %w", i, err)
		}
	}
	for _, tool := range r.Tools {
		if err := tool.validate(); err != nil {
			return fmt.Errorf("invalid schema for function %q: %w", tool.Name, err)
		}
	}
	return r.validatePairs()
}

func (r Request) validateItem(index int) error {
	item := r.Input[index]
	switch item.Type {
	case "reasoning":
		if r.Store != nil && !*r.Store && item.EncryptedContent == "" {
			return fmt.Errorf("item %q not found: items are not kept when store is false", item.ID)
		}
		if item.Summary == nil {
			return errors.New("summary is required")
		}
		if index+1 == len(r.Input) || r.Input[index+1].Role == "user" {
			return errors.New("reasoning was provided without its required following item")
		}
	case "function_call":
		if item.Name == "" || item.CallID == "" || len(item.CallID) > 64 {
			return errors.New("a call needs a name, and a call_id of at most 64 characters")
		}
	case "function_call_output":
		if item.Output == nil {
			return errors.New("output is required")
		}
	case "message", "":
		return item.validateMessage()
	default:
		return fmt.Errorf("unknown type %q", item.Type)
	}
	return nil
}

func (item Item) validateMessage() error {
	allowed := []string{"", "input_text", "input_image"}
	switch item.Role {
	case "assistant":
		allowed = []string{"", "output_text", "refusal"}
	case "user", "developer", "system":
	default:
		return fmt.Errorf("unknown role %q", item.Role)
	}
	if item.Content == nil {
		return errors.New("content is required")
	}
	for _, part := range item.Content {
		if !slices.Contains(allowed, part.Type) {
			return fmt.Errorf("a %s message cannot hold %q", item.Role, part.Type)
		}
		if part.Type == "input_image" && !strings.HasPrefix(part.ImageURL, "data:image/") {
			return errors.New("invalid image_url")
		}
	}
	return nil
}

func (r Request) validatePairs() error {
	open, ids := map[string]bool{}, map[string]bool{}
	for _, item := range r.Input {
		if item.ID != "" && ids[item.ID] {
			return fmt.Errorf("duplicate item with id %s", item.ID)
		}
		ids[item.ID] = true
		switch item.Type {
		case "function_call":
			if open[item.CallID] {
				return fmt.Errorf("duplicate call_id %s", item.CallID)
			}
			open[item.CallID] = true
		case "function_call_output":
			if !open[item.CallID] {
				return fmt.Errorf("no tool call found for function call output with call_id %s", item.CallID)
			}
			delete(open, item.CallID)
		}
	}
	if len(open) > 0 {
		return fmt.Errorf("no tool output found for function calls %v", slices.Sorted(maps.Keys(open)))
	}
	return nil
}

func (t Tool) validate() error {
	if t.Type != "function" {
		return nil
	}
	var schema map[string]any
	if err := json.Unmarshal(t.Parameters, &schema); err != nil {
		return err
	}
	properties, ok := schema["properties"].(map[string]any)
	if schema["type"] != "object" || !ok {
		return errors.New("the schema must be an object with properties")
	}
	for _, keyword := range []string{"oneOf", "anyOf", "allOf", "enum", "not"} {
		if _, found := schema[keyword]; found {
			return fmt.Errorf("%s is not allowed at the top level", keyword)
		}
	}
	required, _ := schema["required"].([]any)
	if t.Strict != nil && *t.Strict && (schema["additionalProperties"] != false || len(required) != len(properties)) {
		return errors.New("strict mode needs additionalProperties false and every property required")
	}
	for name, property := range properties {
		if fields, _ := property.(map[string]any); fields["type"] == "array" && fields["items"] == nil {
			return fmt.Errorf("array schema %q is missing items", name)
		}
	}
	return nil
}
