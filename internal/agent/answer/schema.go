package answer

import (
	"encoding/json"
	"fmt"
	"strings"

	"assync/internal/agent/evidence"
	"assync/internal/agent/toolschema"
)

// Schema is the JSON Schema of a reply, in the subset that OpenAI's strict mode
// takes. Its filters are ours and those that the server's tools declare.
//
// A small model fills whatever room it is given. So it gets two facts at most,
// and cannot name a project; code takes that from the question.
func Schema(tools []toolschema.Tool, smallModel bool) json.RawMessage {
	most, project := maxFacts, []string{toolschema.Project}
	if smallModel {
		most, project = 2, nil
	}
	names := append(listFilterNames(tools), project...)
	const text = `{"type":"string"}`
	var (
		id     = property{"id", text}
		kind   = property{"kind", enum(string(evidence.Mission), string(evidence.Handoff), string(evidence.Decision))}
		fields = property{"fields", array(text, 8)}
	)
	filters := func(names ...string) property {
		return property{"filters", array(object(property{"name", enum(names...)}, property{"value", text}), min(len(names), 6))}
	}
	op := func(ops ...Op) property { return property{"op", enum(ops...)} }
	fact := `{"anyOf":[` + strings.Join([]string{
		object(op(Show), id, fields),
		object(op(List, Count), kind, filters(names...)),
		object(op(Status), fields, filters(append(project, allProjects)...)),
		object(op(Change), id),
		object(op(Unknown)),
	}, ",") + `]}`
	return json.RawMessage(object(property{"facts", array(fact, most)}, property{"words", text}))
}

// listFilterNames returns our filters, and then those that only the server has.
// It leaves out the project.
func listFilterNames(tools []toolschema.Tool) []string {
	names := append(filterNames(), during)
	for _, tool := range tools {
		if !strings.HasSuffix(tool.Name, "_list") {
			continue
		}
		for _, argument := range tool.Arguments() {
			name := ourFilterName(argument)
			if name != "cursor" && name != toolschema.Project && !evidence.IsOneOf(name, names...) {
				names = append(names, name)
			}
		}
	}
	return names
}

// property is a member of an object's schema. The schema is built as text because
// a model writes the keys in its order, and it must choose the op first.
type property struct{ name, schema string }

func object(properties ...property) string {
	var members, names []string
	for _, p := range properties {
		members = append(members, fmt.Sprintf("%q:%s", p.name, p.schema))
		names = append(names, fmt.Sprintf("%q", p.name))
	}
	return fmt.Sprintf(`{"type":"object","properties":{%s},"required":[%s],"additionalProperties":false}`,
		strings.Join(members, ","), strings.Join(names, ","))
}

func array(item string, most int) string {
	return fmt.Sprintf(`{"type":"array","items":%s,"maxItems":%d}`, item, most)
}

func enum[T ~string](values ...T) string {
	list, _ := json.Marshal(values) // strings always encode
	return `{"type":"string","enum":` + string(list) + `}`
}
