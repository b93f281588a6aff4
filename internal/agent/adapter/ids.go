package adapter

import (
	"regexp"
	"strings"
	"sync"
)

// idPattern matches a kind and the rest of an id. A mark belongs to an id
// only if more follows, so that a full stop after one is no part of it.
var idPattern = sync.OnceValue(func() *regexp.Regexp {
	const kind = `(project|mission|handoff|decision|authorization)`
	return regexp.MustCompile(`\b_*(?i:` + kind + `_([a-z\d]+(?:[-_][a-z\d]+|\.\d[a-z\d]*)*))`)
})

// codePattern matches what follows the kind in a placeholder, or in the name of a field or a tool.
var codePattern = sync.OnceValue(func() *regexp.Regexp {
	const word = `(ids?|not|name|title|goal|states?|status|counts?|total|summary|type|kind|path|root|dir|branch|ref|question|outcome|` +
		`list|show|create|edit|update|delete|transition|accept|reject|complete|cancel|propose|resolve|supersede|register|remove|` +
		`info|details|stats|overview|description|notes|history|found|required|unknown)`
	return regexp.MustCompile(`(?i)^(xxx+|.*_id|` + word + `(_` + word + `)*)$`)
})

// IDs returns the ids of records and projects in free text, in order. Capitals that
// come from the prose, as at the start of a sentence, are undone.
func IDs(text string) (ids []string) {
	for _, at := range idPattern().FindAllStringSubmatchIndex(text, -1) {
		kind, rest, after := text[at[2]:at[3]], text[at[4]:at[5]], text[at[1]:]
		isFile := len(after) > 1 && after[0] == '.' && 'a' <= after[1] && after[1] <= 'z'
		inCapitals := kind == strings.ToUpper(kind)
		if inCapitals {
			rest = strings.ToLower(rest)
		}
		// Without a digit, a word in capitals is an error code, such as PROJECT_NOT_FOUND.
		if strings.ContainsAny(rest, "0123456789") || !inCapitals && !isFile && !codePattern().MatchString(rest) {
			ids = append(ids, strings.ToLower(kind)+"_"+rest)
		}
	}
	return ids
}

// LeadingID returns the id that a word starts with, or "".
func LeadingID(word string) string {
	if ids := IDs(word); ids != nil && strings.HasPrefix(strings.ToLower(word), strings.ToLower(ids[0])) {
		return ids[0]
	}
	return ""
}

// IsProject reports whether a text is a project's id, and no more.
func IsProject(text string) bool {
	name, found := strings.CutPrefix(strings.ToLower(text), "project_")
	return found && name != "" && !strings.ContainsAny(name, " \t\n")
}
