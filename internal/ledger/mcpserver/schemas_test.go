package mcpserver

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"assync/internal/ledger"
)

var update = flag.Bool("update", false, "write schemas.json again")

func TestSchemasFollowTheTypes(t *testing.T) {
	var lines []string
	for _, tool := range tools() {
		in, out := infer(t, tool.in, true), infer(t, tool.out, false)
		if in.Properties == nil {
			in.Properties = map[string]*jsonschema.Schema{}
		}
		for name := range out.Properties {
			if tool.kind != "" && foreign(tool.kind, name) {
				delete(out.Properties, name)
			}
		}
		line, err := json.Marshal(struct {
			Input  *jsonschema.Schema `json:"input"`
			Output *jsonschema.Schema `json:"output"`
		}{in, out})
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, fmt.Sprintf("%q:%s", tool.name, line))
	}
	want := "{\n" + strings.Join(lines, ",\n") + "\n}\n"
	if *update {
		if err := os.WriteFile("schemas.json", []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if strings.ReplaceAll(string(schemasJSON), "\r", "") != want {
		t.Error("schemas.json is out of date; run go generate ./internal/ledger/mcpserver")
	}
}

// Models make up values such as "your-project-id" for an argument that does not say where its value comes from.
func TestOpaqueArgumentsOfReadToolsAreDescribed(t *testing.T) {
	for _, tool := range readTools() {
		for name, property := range infer(t, tool.in, true).Properties {
			if slices.Contains([]string{"id", "project_id", "cursor"}, name) && property.Description == "" {
				t.Errorf("%s does not describe %s", tool.name, name)
			}
		}
	}
}

// foreign reports whether show never gives this field for this kind.
func foreign(kind ledger.Kind, name string) bool {
	switch name {
	case "revisions":
		return true
	case "commits_since_base":
		return kind != ledger.Handoff
	case "related", "more_related":
		return kind == ledger.Handoff
	}
	return !kind.Has(name) && slices.ContainsFunc(ledger.Kinds(), func(other ledger.Kind) bool { return other.Has(name) })
}

func infer(t *testing.T, of reflect.Type, input bool) *jsonschema.Schema {
	t.Helper()
	schema, err := jsonschema.ForType(of, nil)
	if err != nil {
		t.Fatal(err)
	}
	trim(schema, input, true)
	return schema
}

// trim drops the null that the server never sends. It leaves results open to
// new fields, and requires only their top ones, since clients parse all this at every start.
func trim(schema *jsonschema.Schema, input, top bool) {
	if len(schema.Types) == 2 {
		schema.Type, schema.Types = schema.Types[1], nil
	}
	if !input && schema.Properties != nil {
		schema.AdditionalProperties = nil
	}
	if !top {
		schema.Required = nil
	}
	for _, property := range schema.Properties {
		trim(property, input, false)
	}
	if schema.Items != nil {
		trim(schema.Items, input, false)
	}
}
