package evidence

import (
	"strings"

	"github.com/tidwall/gjson"
)

// maxDepth bounds recursion, and how often a walk passes over the same bytes.
// Anything nested deeper is read as text.
const maxDepth = 32

// document is a result split into its JSON and its prose. Either may be absent.
type document struct {
	json gjson.Result // several values in a row become one array
	text string
}

func parse(result string) document {
	result = strings.TrimSpace(strings.TrimPrefix(result, "\ufeff"))
	var values []string
	var text strings.Builder
	for rest := result; rest != ""; {
		value := leadingJSON(rest)
		if value == "" {
			line, after, _ := strings.Cut(rest, "\n")
			text.WriteString(line)
			text.WriteByte('\n')
			rest = after
			continue
		}
		values = append(values, value)
		rest = strings.TrimLeft(rest[len(value):], " \t\r\n")
	}
	switch len(values) {
	case 0:
		return document{text: result}
	case 1:
		return document{gjson.Parse(values[0]), strings.TrimSpace(text.String())}
	}
	values[0] = "[" + values[0]
	values[len(values)-1] += "]"
	return document{gjson.Parse(strings.Join(values, ",")), strings.TrimSpace(text.String())}
}

// leadingJSON returns the object or array that text starts with, unless prose
// follows it on the same line, as in "[1] mission_x".
func leadingJSON(text string) string {
	if text[0] != '{' && text[0] != '[' {
		return ""
	}
	end := closingBracket(text)
	after := strings.TrimLeft(text[end:], " \t\r")
	proseFollows := after != "" && !strings.ContainsAny(after[:1], "\n{[")
	if proseFollows || !gjson.Valid(text[:end]) {
		return ""
	}
	return text[:end]
}

// closingBracket returns the offset just past the bracket that closes the
// first one, or 0.
func closingBracket(text string) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\n' {
					return 0
				}
				if text[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			if depth++; depth > maxDepth {
				return 0
			}
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

// JSON returns the JSON in a result, which does not exist if it is all prose.
func JSON(result string) gjson.Result { return parse(result).json }

// IsError reports whether a result is an error that its server did not flag.
func IsError(result string) bool { return parse(result).isError() }

func (d document) isError() bool {
	err := d.json.Get("error")
	return err.IsObject() || err.Str != "" || d.json.Get("found").Type == gjson.False
}
