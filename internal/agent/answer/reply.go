package answer

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"assync/internal/query"
	"assync/internal/shared/fault"
)

// MaxQueries is the most that one reply may hold.
const MaxQueries = 4

// Reply is what a model said: queries, its consent to the draft, or writing.
type Reply struct {
	Queries []query.Query
	OK      bool
	Writing string
	// Unmarked says that the writing did not follow the word write.
	Unmarked bool
}

// ErrToolCall is the error of a reply that is a tool call written as text.
var ErrToolCall = errors.New("the reply is a tool call written as text, which is no answer")

// ParseReply reads a reply. Its error is a sentence for the model.
func ParseReply(text string, now time.Time) (reply Reply, err error) {
	if IsToolCall(text) {
		return reply, ErrToolCall
	}
	lines := linesOf(text)
	if writing, isMarked := Writing(text); isMarked {
		text, lines = writing, nil
		reply.Writing = writing
	}
	for _, line := range lines {
		q, failure := query.Parse(line, now)
		verb, _, _ := strings.Cut(line, " ")
		switch isAlone := len(lines) == 1; {
		case failure == nil:
			reply.Queries = append(reply.Queries, q)
		case !slices.ContainsFunc(lines, func(line string) bool { return !isOK(line) }):
			return Reply{OK: true}, nil
		case query.IsOne(line), isAlone && slices.Contains(query.Verbs(), query.Verb(verb)):
			return Reply{}, errors.New(strings.TrimSpace(fault.From(failure).Message + ". " + fault.From(failure).Hint))
		default:
			reply.Writing, reply.Unmarked = text, true
		}
	}
	switch {
	case reply.Unmarked && strings.HasPrefix(text, "<"):
		return Reply{}, errors.New("the reply is in tags; give the bare query")
	case slices.ContainsFunc(linesOf(reply.Writing), query.IsOne), isOK(reply.Writing):
		return Reply{}, errors.New("the reply mixes queries with other text; give queries alone, or writing alone")
	case reply.Writing != "":
		reply.Queries = nil
	case len(reply.Queries) > MaxQueries:
		return Reply{}, fmt.Errorf("the reply has more than %d queries; use a list", MaxQueries)
	}
	return reply, nil
}

func isOK(line string) bool { return strings.EqualFold(strings.Trim(line, "`.! "), "ok") }

// linesOf returns the lines of a text that are not blank, without code fences.
func linesOf(text string) (lines []string) {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		isFence := strings.HasPrefix(line, "```") && !strings.ContainsAny(line[3:], " `")
		if line = strings.Trim(line, "` "); line != "" && !isFence {
			lines = append(lines, line)
		}
	}
	return lines
}

// Writing returns what follows the word write on a line of its own, if a reply starts so.
func Writing(reply string) (text string, isMarked bool) {
	first, rest, _ := strings.Cut(strings.TrimSpace(reply), "\n")
	if strings.HasPrefix(first, "```") && rest != "" { // A fence around the whole is no part of it.
		first, rest, _ = strings.Cut(strings.TrimSuffix(rest, "```"), "\n")
	}
	return strings.TrimSpace(rest), strings.EqualFold(strings.Trim(first, "`*: \r"), "write")
}

// Unwrap returns the plain form of a reply that a schema has held to JSON, and any other as it is.
func Unwrap(reply string) string {
	object := gjson.Parse(reply)
	if !gjson.Valid(reply) || len(object.Map()) != 1 {
		return reply
	}
	if writing := object.Get("write"); writing.Type == gjson.String {
		return "write\n" + writing.Str
	}
	if queries := object.Get("query"); queries.Type == gjson.String {
		return queries.Str
	}
	return reply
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
