package fakemodel

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestStrictModesRules(t *testing.T) {
	within := func(property string) string {
		return `{"type":"object","additionalProperties":false,"required":["a"],"properties":{"a":` + property + `}}`
	}
	for schema, want := range map[string]string{
		within(`{"type":"array","items":{"anyOf":[` + within(`{"type":["string","null"]}`) + `]}}`): "",
		`{"anyOf":[` + within(`{"type":"string"}`) + `]}`:                                           "root",
		within(`{"anyOf":[{"type":"object"}]}`):                                                     "#/properties/a/anyOf/0: additionalProperties",
		within(`{"type":"object","additionalProperties":false,"properties":{"b":{}}}`):              "required",
		within(`{"oneOf":[]}`):     "oneOf",
		within(`{"enum":["x"]}`):   "type",
		within(`{"type":"array"}`): "items",
	} {
		err := replyFormat{Name: "reply", Strict: true, Schema: json.RawMessage(schema)}.validate(false)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", schema, err, want)
		}
	}
}
