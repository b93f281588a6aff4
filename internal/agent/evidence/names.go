package evidence

import (
	"slices"
	"strings"
	"unicode"
)

// Fold makes mission_id, missionId and "Mission ID" one name.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if isSeparator(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// IsOneOf reports whether a name is any of these, in any spelling.
func IsOneOf(name string, names ...string) bool {
	name = Fold(name)
	return slices.ContainsFunc(names, func(other string) bool { return name == Fold(other) })
}

func isSeparator(r rune) bool { return r == '_' || r == '-' || r == ' ' }

// isPast reports whether a folded name is of a field that holds earlier versions
// of records, or requests about them, rather than the records as they are.
func isPast(name string) bool {
	for _, part := range [...]string{"history", "audit", "event", "transition", "previous", "authorization", "timeline"} {
		if strings.Contains(name, part) {
			return true
		}
	}
	return slices.Contains([]string{"before", "after", "changes", "log"}, name)
}

// isRequest reports whether a folded name is of a field that repeats the call's arguments.
func isRequest(name string) bool {
	return slices.Contains([]string{"filter", "filters", "query", "request", "arguments", "params", "unknown"}, name)
}
