// Package evidence finds records, ids, states and totals in the JSON of any Assync
// server. It assumes only that an id starts with its kind: field names, letter case
// and wrapping may all vary.
package evidence

import (
	"iter"
	"slices"
	"strings"

	"assync/internal/query"
)

// Kind is the kind of a record, and the prefix of its id.
type Kind = query.Kind

// The kinds that the read tools return.
const (
	Project  Kind = "project"
	Mission       = query.Mission
	Handoff       = query.Handoff
	Decision      = query.Decision
)

// KindOf returns the kind that id starts with, or "" if it is no record id.
func KindOf(id string) Kind {
	prefix, suffix, _ := strings.Cut(id, "_")
	if suffix == "" || strings.ContainsAny(suffix, " \t\n") {
		return ""
	}
	return kindNamed(prefix)
}

func kindNamed(name string) Kind {
	for _, kind := range [...]Kind{Project, Mission, Handoff, Decision, query.Authorization} {
		if len(name) == len(kind) && strings.EqualFold(name, string(kind)) {
			return kind
		}
	}
	return ""
}

// IDs returns the record ids in free text, in order and without repeats.
func IDs(text string) []string {
	var ids []string
	seen := map[string]bool{}
	for id := range allIDs(text) {
		if !seen[id] {
			seen[id] = true
			ids = append(ids, id)
		}
	}
	return ids
}

func allIDs(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 0; i < len(text); i++ {
			if !isAlnum(text[i]) {
				continue
			}
			if id := LeadingID(text[i:]); id != "" && !yield(id) {
				return
			}
			for i < len(text) && (isAlnum(text[i]) || text[i] == '_') {
				i++
			}
		}
	}
}

// LeadingID returns the record id that text starts with, or "". Capitals that
// come from the prose, as at the start of a sentence, are undone.
func LeadingID(text string) string {
	prefix, rest, _ := strings.Cut(text[:min(len(text), maxIDLength)], "_")
	kind := kindNamed(prefix)
	if kind == "" || rest == "" || !isAlnum(rest[0]) {
		return ""
	}
	end := 1
	for end < len(rest) && continuesID(rest[end:]) {
		end++
	}
	suffix := rest[:end]
	inCapitals := prefix == strings.ToUpper(prefix)
	// Without a digit, a word in capitals is an error code, such as PROJECT_NOT_FOUND.
	if !strings.ContainsAny(suffix, "0123456789") && (inCapitals || namesCode(suffix, rest[end:])) {
		return ""
	}
	if inCapitals {
		suffix = strings.ToLower(suffix)
	}
	return string(kind) + "_" + suffix
}

const maxIDLength = 128

// continuesID reports whether the first byte of rest can be the next of an id. A
// mark can only if more follows, so that a full stop after an id is no part of it.
func continuesID(rest string) bool {
	switch rest[0] {
	case '-', '_':
		return len(rest) > 1 && isAlnum(rest[1])
	case '.':
		return len(rest) > 1 && isDigit(rest[1])
	default:
		return isAlnum(rest[0])
	}
}

// namesCode tells a field, a tool, a file or a placeholder from an id.
func namesCode(suffix, after string) bool {
	suffix = strings.ToLower(suffix)
	isFile := len(after) > 1 && after[0] == '.' && isLower(after[1])
	isPlaceholder := len(suffix) > 2 && strings.Trim(suffix, "x") == ""
	isField := strings.HasSuffix(suffix, "_id") || !slices.ContainsFunc(strings.Split(suffix, "_"), func(word string) bool { return !isFieldWord(word) })
	return isFile || isPlaceholder || isField
}

func isFieldWord(word string) bool {
	switch word {
	case "id", "ids", "not", "name", "title", "goal", "state", "states", "status", "count", "counts", "total",
		"summary", "type", "kind", "path", "root", "dir", "branch", "ref", "question", "outcome",
		"list", "show", "create", "edit", "update", "delete", "transition", "accept", "reject",
		"complete", "cancel", "propose", "resolve", "supersede", "register", "remove",
		"info", "details", "stats", "overview", "description", "notes", "history", "found", "required", "unknown":
		return true
	}
	return false
}

// IsHex reports whether word is made of hexadecimal digits.
func IsHex(word string) bool { return word != "" && strings.Trim(word, "0123456789abcdefABCDEF") == "" }

func isAlnum(c byte) bool { return isDigit(c) || isLower(c) || isUpper(c) }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
