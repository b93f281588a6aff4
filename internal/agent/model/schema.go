package model

import (
	"encoding/json"
	"slices"
)

// acceptedSchema bends a server's input schema to what the API takes: an object
// with properties, no combinator at the top, and items for each array. It only
// loosens the schema, and the server still checks each call.
func acceptedSchema(raw json.RawMessage) map[string]any {
	var schema map[string]any
	if err := json.Unmarshal(raw, &schema); err != nil || schema == nil {
		schema = map[string]any{}
	}
	schema["type"] = "object"
	if _, ok := schema["properties"].(map[string]any); !ok {
		schema["properties"] = map[string]any{}
	}
	for _, keyword := range []string{"oneOf", "anyOf", "allOf", "enum", "not"} {
		delete(schema, keyword)
	}
	if schema["required"] == nil {
		delete(schema, "required")
	}
	giveArraysItems(schema)
	return schema
}

func giveArraysItems(node any) {
	switch node := node.(type) {
	case []any:
		for _, child := range node {
			giveArraysItems(child)
		}
	case map[string]any:
		types, _ := node["type"].([]any)
		if (node["type"] == "array" || slices.Contains(types, "array")) && node["items"] == nil {
			node["items"] = map[string]any{}
		}
		for _, child := range node {
			giveArraysItems(child)
		}
	}
}
