package adapter

import (
	"slices"
	"strings"
	"unicode"
)

// fieldNames lists, folded, what servers call each field that a filter, an order or a breakdown can see.
var fieldNames = map[string][]string{
	"state":    {"state", "status"},
	"label":    {"labels", "tags"},
	"assignee": {"assignee", "assignees", "assignedto", "owner", "to"},
	"priority": {"priority"},
	"parent":   {"parentid", "parent"},
	"created":  {"createdat", "created"},
	"closed":   {"closedat", "completedat", "resolvedat"},
	"updated":  {"updatedat", "updated", "modifiedat"},
}

// Fold makes mission_id, missionId and "Mission ID" one name.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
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

// IsRequest reports whether a field repeats the call's arguments.
func IsRequest(name string) bool {
	return IsOneOf(name, "filter", "filters", "query", "request", "arguments", "params", "unknown")
}

// isAside reports whether a field holds the request, or earlier versions of records, rather than the records as they are.
func isAside(name string) bool {
	holds := func(part string) bool { return strings.Contains(Fold(name), part) }
	return IsRequest(name) || IsOneOf(name, "before", "after", "changes", "log") ||
		slices.ContainsFunc([]string{"history", "audit", "event", "transition", "previous", "authorization", "timeline"}, holds)
}
