package agentrun

import (
	"context"
	_ "embed"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"assync/internal/agent/answer"
	"assync/internal/agent/model"
	"assync/internal/query"
)

// This file is the profile of a local model, which reads slowly and is easily led
// astray. It gets examples, little of the ledger, and a grammar made for the question.

var (
	//go:embed prompts/local_format.txt
	localFormat string
	//go:embed prompts/examples.txt
	exampleText string
)

// smallMatches is how many of the closest matches a local model is shown.
const smallMatches = 3

// isSmall reports whether the model is local and has only to choose a query.
func (r *run) isSmall() bool {
	return r.agent.model.Local() && r.isPlainQuestion() && !r.reading.Writing && r.server.CanSearch()
}

func (r *run) fitToLocal(request *model.Request) {
	replies := []*jsonschema.Schema{oneText("query", r.grammar())}
	if r.isSmall() {
		request.Instructions += localFormat
		request.Input = append(examples(), request.Input...)
	} else {
		request.Instructions += language() + `Put the reply in JSON: {"query":"…"}, or else {"write":"…"}.`
		replies = append(replies, oneText("write", ""))
	}
	request.Schema, _ = json.Marshal(jsonschema.Schema{AnyOf: replies}) // Strings always encode.
}

// oneText is the schema of an object with one text in it, and nothing else.
func oneText(name, pattern string) *jsonschema.Schema {
	return &jsonschema.Schema{
		Type:                 "object",
		Properties:           map[string]*jsonschema.Schema{name: {Type: "string", Pattern: pattern}},
		Required:             []string{name},
		AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
	}
}

// grammar matches each query whose records, labels, people and periods are those that the reader linked.
func (r *run) grammar() string {
	// A pattern stands inside a JSON string, where a quotation mark or a backslash would need an escape.
	oneOf := func(prefix string, values ...string) string {
		var choices []string
		for _, value := range values {
			if strings.ContainsAny(value, " ,") {
				value = "'" + value + "'"
			}
			if !strings.ContainsAny(value, `"\^$`) {
				choices = append(choices, regexp.QuoteMeta(value))
			}
		}
		if len(choices) == 0 {
			return ""
		}
		return prefix + "(" + strings.Join(choices, "|") + ")"
	}
	either := func(patterns ...string) string {
		return "(" + strings.Join(slices.DeleteFunc(patterns, func(pattern string) bool { return pattern == "" }), "|") + ")"
	}
	states := []string{query.Open, query.Closed}
	for _, kind := range query.Kinds() {
		for _, state := range kind.States() {
			states = append(states, string(state))
		}
	}
	records, people := r.recordNames(), append([]string{query.None, query.Me}, r.reading.People...)
	filter := " -?" + either(oneOf("state:", states...), oneOf("label:", r.reading.Labels...), oneOf("assignee:", people...),
		"priority:(critical|high|medium|low|backlog|urgent|none)", "ready:true",
		oneOf("(created|closed|updated):", r.reading.Periods...), oneOf("(parent|blocking|blocked-by):", records...))
	kind := "( missions| handoffs| decisions)?"
	queries := []string{
		"status( " + oneOf("", query.StatusFields()...) + ")?", "unknown", "change", "find( [a-z0-9]{1,20}){1,8}",
		"list" + kind + "(" + filter + "){0,4}( " + oneOf("sort:", query.Orders()...) + ")?( limit:[1-9][0-9]?)?",
		"count" + kind + "(" + filter + "){0,4}( " + oneOf("by:", query.Mission.Groupings()...) + ")?",
		"is (missions|handoffs|decisions)(" + filter + "){1,4}",
		"history( " + either(oneOf("on:", r.reading.Periods...), oneOf("actor:", people...)) + "){0,2}",
	}
	if record := oneOf(" ", records...); record != "" {
		queries = append(queries, "(quote|history|change)"+record, "is"+record+"("+filter+"){1,2}", "show"+record+"( "+oneOf("", answer.ShowFields()...)+"){0,2}")
	}
	return "^" + either(queries...) + "$"
}

func (r *run) recordNames() (names []string) {
	for _, record := range r.reading.Named {
		names = append(names, record.Name())
	}
	for _, match := range r.reading.Matches {
		names = append(names, match.Name())
	}
	return names
}

// smallBriefing is the lines of the records in question, and the names that the reader linked.
func (r *run) smallBriefing(ctx context.Context) string {
	// "The blocked mission" is named by no word of its title.
	status, _ := r.server.Status(ctx, "", false) // Without it, only the matches are offered.
	described := slices.DeleteFunc(slices.Concat(status.InProgress, status.Waiting), func(s query.Summary) bool {
		isOfKind := slices.Contains(r.reading.Kinds, string(query.KindOf(s.ID))+"s")
		isInState := slices.Contains(r.reading.States, string(s.State)) || slices.Contains(r.reading.States, query.Open)
		return !isOfKind || !isInState || slices.ContainsFunc(r.reading.Matches, func(match query.Summary) bool { return match.ID == s.ID })
	})
	r.reading.Matches = append(described[:min(len(described), smallMatches)], r.reading.Matches[:min(len(r.reading.Matches), smallMatches)]...)
	var names []string
	for _, term := range []query.Term{{Field: "label", Values: r.reading.Labels}, {Field: "assignee", Values: r.reading.People}} {
		if len(term.Values) > 0 {
			names = append(names, term.String())
		}
	}
	text := answer.Lines(r.reading.Named, r.reading.Matches)
	if names = append(names, r.reading.Periods...); len(names) > 0 {
		text += "Names: " + strings.Join(names, " ")
	}
	return text
}

// examples are made-up earlier turns. A small model learns from them far better than from a description.
func examples() (turns []model.Item) {
	for example := range strings.SplitSeq(strings.TrimSpace(exampleText), "\n\n") {
		lines := strings.Split(example, "\n")
		read, question, reply := lines[:len(lines)-2], lines[len(lines)-2], lines[len(lines)-1]
		turns = append(turns,
			model.Item{Kind: model.User, Text: ledgerBlock(strings.Join(read, "\n")) + questionMark + question},
			model.Item{Kind: model.Assistant, Text: `{"query": "` + reply + `"}`})
	}
	return turns
}
