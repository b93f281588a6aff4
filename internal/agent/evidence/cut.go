package evidence

import (
	"fmt"
	"strings"
)

// Cut returns the first budget bytes of a result, and says so if there are more.
func Cut(result string, budget int) string {
	if len(result) <= budget {
		return result
	}
	note := fmt.Sprintf("\n[Cut from %d bytes. A query counts and filters the whole of a list.]", len(result))
	return strings.ToValidUTF8(result[:budget-len(note)], "") + note
}
