package evidence

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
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

// SameName reports whether Fold makes two names one. It builds neither, since it
// runs thousands of times for a question.
func SameName(a, b string) bool {
	for {
		a, b = strings.TrimLeftFunc(a, isSeparator), strings.TrimLeftFunc(b, isSeparator)
		if a == "" || b == "" {
			return a == b
		}
		firstA, sizeA := utf8.DecodeRuneInString(a)
		firstB, sizeB := utf8.DecodeRuneInString(b)
		if unicode.ToLower(firstA) != unicode.ToLower(firstB) {
			return false
		}
		a, b = a[sizeA:], b[sizeB:]
	}
}

// IsOneOf reports whether a name is any of these, in any spelling.
func IsOneOf(name string, names ...string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return SameName(name, other) })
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

// isRequest reports whether a field repeats the call's arguments.
func isRequest(name string) bool {
	return IsOneOf(name, "filter", "filters", "query", "request", "arguments", "params")
}
