// Package answer turns a model's reply into the text that is printed. The model
// chooses facts, and this package reads them from the ledger and writes them out.
// See docs/answers.md.
package answer

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"assync/internal/agent/evidence"
	"assync/internal/agent/toolschema"
)

// NotVerified begins an answer that says that the ledger does not tell.
const NotVerified = "NOT_VERIFIED"

// Op is a kind of fact.
type Op string

// The kinds of fact.
const (
	Status  Op = "status"
	List    Op = "list"
	Count   Op = "count"
	Show    Op = "show"
	Change  Op = "change"
	Unknown Op = "unknown"
)

// maxFacts is more than any answer needs, and ends a model that repeats itself.
const maxFacts = 12

// Fact is something that the model wants told.
type Fact struct {
	Op      Op       `json:"op"`
	Kind    string   `json:"kind,omitempty"`
	ID      string   `json:"id,omitempty"`
	Fields  []string `json:"fields,omitempty"`
	Filters []Filter `json:"filters,omitempty"`
}

// Filter is an argument of a list or status tool.
type Filter struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Reply is what the model said.
type Reply struct {
	Facts []Fact
	Words string
}

// ErrToolCall is the error of a reply that is a tool call written as text.
var ErrToolCall = errors.New("the reply is a tool call written as text, which is no answer")

var errFormat = errors.New(`the reply is not one valid JSON object with "facts" and "words"`)

// replyKey matches what only a reply in our format holds, even a broken one.
var replyKey = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{\s*["']?facts\b|"(?:facts|words)"\s*:|"op"\s*:\s*"(?i:status|list|count|show|change|unknown)"`)
})

// jsonStart matches the start of an object, or of a list of objects.
var jsonStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:\[\s*)?\{\s*"`) })

// Parse reads a reply. A key that is left out is empty, a code fence is ignored,
// and text in any other shape is words alone.
func Parse(text string) (Reply, error) {
	switch {
	case IsToolCall(text):
		return Reply{}, ErrToolCall
	case strings.Trim(text, "{}[] \t\r\n") == "":
		return Reply{}, nil
	case !replyKey().MatchString(text):
		return Reply{Words: text}, nil
	}
	value, found := replyValue(text)
	if !found {
		return Reply{}, errFormat
	}
	reply := Reply{Words: strings.TrimSpace(value.Get("words").Str)}
	facts := value.Get("facts").Array()
	if isBareFacts(value) {
		facts = value.Array()
	}
	switch {
	case len(facts) > maxFacts:
		return Reply{}, fmt.Errorf("the reply has more than %d facts; use a list", maxFacts)
	case IsToolCall(reply.Words):
		return Reply{}, ErrToolCall
	case replyKey().MatchString(reply.Words):
		return Reply{}, errFormat
	}
	for _, fact := range facts {
		reply.Facts = append(reply.Facts, readFact(fact))
	}
	return reply, nil
}

// replyValue finds the reply's JSON, which a server without schemas may wrap in a
// fence or a sentence. It never looks inside broken JSON, where it would find a
// part of the reply.
func replyValue(text string) (value gjson.Result, found bool) {
	for {
		at := jsonStart().FindStringIndex(text)
		if at == nil {
			return value, false
		}
		if value = gjson.Get(text[at[0]:], "..0"); !gjson.Valid(value.Raw) {
			return value, false
		}
		if value.Get("facts").Exists() || value.Get("words").Exists() || isBareFacts(value) {
			return value, true
		}
		text = text[at[0]+len(value.Raw):]
	}
}

// isBareFacts reports whether a value is a fact, or a list of them, with no reply around it.
func isBareFacts(value gjson.Result) bool {
	return value.Get("op").Exists() || value.Get("0.op").Exists()
}

func readFact(object gjson.Result) Fact {
	fact := Fact{
		Op:   Op(strings.ToLower(strings.TrimSpace(object.Get("op").Str))),
		Kind: strings.TrimSpace(object.Get("kind").Str),
		ID:   strings.TrimSpace(object.Get("id").String()),
	}
	for _, field := range object.Get("fields").Array() {
		if name := strings.TrimSpace(field.String()); name != "" {
			fact.Fields = append(fact.Fields, name)
		}
	}
	filters := object.Get("filters")
	for key, filter := range filters.All() {
		name, value := filter.Get("name").Str, filter.Get("value")
		if filters.IsObject() { // {"state": "blocked"}
			name, value = key.Str, filter
		}
		var values []string
		for _, item := range value.Array() {
			values = append(values, item.String())
		}
		if joined := strings.TrimSpace(strings.Join(values, ",")); joined != "" {
			fact.Filters = append(fact.Filters, newFilter(strings.TrimSpace(name), joined))
		}
	}
	return fact
}

// newFilter takes a project as the parent of all its records, as small models do.
func newFilter(name, value string) Filter {
	if name == "parent" && evidence.KindOf(value) == evidence.Project {
		name = toolschema.Project
	}
	return Filter{name, value}
}

// IsToolCall reports whether text is a tool call that a local server failed to parse.
func IsToolCall(text string) bool {
	for _, tag := range []string{"<tool_call", "<|tool_call", "<function", "[TOOL_CALLS]", "<|python_tag|>"} {
		if strings.Contains(text, tag) {
			return true
		}
	}
	compact := strings.Join(strings.Fields(text), "")
	hasArguments := strings.Contains(compact, `"arguments":`) || strings.Contains(compact, `"parameters":`)
	isFunctionCall := strings.HasPrefix(strings.TrimLeft(compact, "`["), "assync_") && strings.ContainsAny(compact, "({")
	isJSONCall := strings.Contains(compact, `"name":"assync_`) || hasArguments && strings.Contains(compact, `"name":`)
	return isFunctionCall || isJSONCall
}

// Draft returns the words in the start of a reply, and never its JSON.
func Draft(partial string) string {
	_, rest, found := strings.Cut(partial, `"words"`)
	if !found {
		// Prose is shown up to where JSON or a tool call might begin.
		prose := strings.TrimLeft(partial, "[ \n")
		if strings.HasPrefix(prose, "`") {
			return ""
		}
		return prose[:strings.IndexAny(prose+"{", "{<")]
	}
	if _, rest, found = strings.Cut(rest, `"`); !found {
		return ""
	}
	// The added quote closes a string that has not ended yet.
	return gjson.Parse(`"` + strings.TrimSuffix(rest, `\`) + `"`).Str
}

// MarkNotVerified undoes the Markdown that models put around the marker, so that
// a script can test how an answer begins. It reports whether the marker is there.
func MarkNotVerified(words string) (string, bool) {
	const markdown = "*_`\"# "
	rest, found := strings.CutPrefix(strings.TrimLeft(words, markdown), NotVerified)
	if !found || strings.HasPrefix(words, NotVerified+":") {
		return words, found
	}
	rest = strings.TrimLeft(rest, "*_`:")
	return strings.TrimSpace(NotVerified + ": " + strings.TrimSpace(rest)), true
}
