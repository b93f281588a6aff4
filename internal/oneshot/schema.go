package oneshot

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"assync/internal/agent/answer"
	"assync/internal/agentrun"
	"assync/internal/shared/fault"
	"assync/internal/shared/termtext"
	"assync/internal/shared/textfile"
)

const (
	maxSchemaSize = 256 << 10
	// maxDepth bounds nesting, since the library's work grows with the square of it.
	maxDepth = 64
)

var errTooDeep = fmt.Errorf("it is nested more than %d levels deep", maxDepth)

// schema holds answers to a user's JSON Schema. It goes to the model as text:
// the API's strict mode refuses most schemas, and would force a value where the
// ledger has none.
type schema struct {
	text     string
	resolved *jsonschema.Resolved
}

func loadSchema(path string) (agentrun.Format, error) {
	data, err := textfile.Read(path, maxSchemaSize)
	if len(data) > maxSchemaSize {
		return nil, fault.New(fault.InputTooLarge, "the schema %s is over the limit of %d KiB", path, maxSchemaSize>>10).WithHint("Use a smaller one.")
	}
	var parsed *schema
	if err == nil {
		parsed, err = parseSchema(data)
	}
	if errors.Is(err, errTooDeep) {
		return nil, fault.New(fault.InputTooLarge, "cannot use the schema %s: %w", path, err).WithHint("Use a flatter one.")
	}
	if err != nil {
		return nil, fault.New(fault.Usage, "cannot use the schema %s: %w", path, err).
			WithHint("Give --schema a JSON Schema file (draft 2020-12 or 7) that refers to no other file.")
	}
	return parsed, nil
}

func parseSchema(data []byte) (*schema, error) {
	if _, isTooDeep := scan(data); isTooDeep {
		return nil, errTooDeep
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, data); err != nil {
		return nil, err
	}
	if !bytes.HasPrefix(compact.Bytes(), []byte("{")) {
		return nil, errors.New("it is not a JSON object")
	}
	var root jsonschema.Schema
	if err := json.Unmarshal(data, &root); err != nil {
		return nil, err
	}
	if err := respellDraft(&root); err != nil {
		return nil, err
	}
	resolved, err := root.Resolve(nil)
	if err == nil {
		err = lintSchema(&root)
	}
	return &schema{compact.String(), resolved}, err
}

// scan finds JSON that is too deep, and leaves errors of syntax to the parser.
// It also finds the first NOT_VERIFIED that a model put in place of a value.
func scan(data []byte) (marked string, isTooDeep bool) {
	tokens := json.NewDecoder(bytes.NewReader(data))
	tokens.UseNumber()
	for depth := 0; depth <= maxDepth; {
		token, err := tokens.Token()
		switch text, _ := token.(string); {
		case err != nil:
			return marked, false
		case token == json.Delim('{'), token == json.Delim('['):
			depth++
		case token == json.Delim('}'), token == json.Delim(']'):
			depth--
		case marked == "" && strings.HasPrefix(text, answer.NotVerified):
			marked = termtext.Line(text)
		}
	}
	return "", true
}

// Describe implements agentrun.Format.
func (s *schema) Describe() string {
	return "Reply with one JSON value that matches this JSON Schema, and nothing else:\n" + s.text +
		"\nIf the tools do not tell a value that it requires, make none up: reply in plain text that begins with " + answer.NotVerified + ":"
}

// Conform implements agentrun.Format.
func (s *schema) Conform(reply string) (string, error) {
	if fenced, ok := strings.CutPrefix(reply, "```"); ok {
		reply = strings.TrimSuffix(strings.TrimPrefix(fenced, "json"), "```")
	}
	marked, isTooDeep := scan([]byte(reply))
	if isTooDeep {
		return "", fmt.Errorf("the answer cannot be checked: %w", errTooDeep)
	}
	var value any
	if err := json.Unmarshal([]byte(reply), &value); err != nil {
		return "", fmt.Errorf("the answer is not one JSON value: %w", err)
	}
	if marked != "" && !strings.Contains(s.text, answer.NotVerified) {
		return marked, nil
	}
	if err := s.resolved.Validate(value); err != nil {
		return "", err
	}
	var compact bytes.Buffer
	err := json.Compact(&compact, []byte(reply))
	return compact.String(), err
}
