package evidence

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"
)

// maxDepth bounds a walk through a result, which passes over the same bytes at each level.
const maxDepth = 8

// JSON parses a result. Several values in a row become one array. The value does not exist if the result is plain text.
func JSON(result string) gjson.Result {
	result = strings.TrimSpace(strings.TrimPrefix(result, "\ufeff"))
	if !strings.HasPrefix(result, "{") && !strings.HasPrefix(result, "[") {
		return gjson.Result{}
	}
	if json.Valid([]byte(result)) { // The decoder would copy a long list three times.
		return gjson.Parse(result)
	}
	var values []string
	for decoder := json.NewDecoder(strings.NewReader(result)); ; {
		var value json.RawMessage
		switch err := decoder.Decode(&value); {
		case err == nil:
			values = append(values, string(value))
		case !errors.Is(err, io.EOF):
			return gjson.Result{}
		default:
			return gjson.Parse("[" + strings.Join(values, ",") + "]")
		}
	}
}

// IsError reports whether a result is an error that its server did not flag.
func IsError(result gjson.Result) bool {
	err := result.Get("error")
	return err.IsObject() || err.Str != "" || result.Get("found").Type == gjson.False
}

// Cut returns the first budget bytes of a result, and says so if there are more.
func Cut(result string, budget int) string {
	if len(result) <= budget {
		return result
	}
	note := fmt.Sprintf("\n[Cut from %d bytes. A query counts and filters the whole of a list.]", len(result))
	return strings.ToValidUTF8(result[:budget-len(note)], "") + note
}
