package answer

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assync/internal/agent/evidence"
)

// ourFields are the fields of our own ledger. One of these that a record lacks is
// "not recorded"; another name that it lacks was made up.
func ourFields(kind evidence.Kind) []string {
	common := []string{"ref", "note", "comments", "latest_comment", "commits", "related", "history", "next", "created_at", "updated_at", "closed_at"}
	switch kind {
	case evidence.Mission:
		return append(common, "goal", "acceptance_criteria", "criteria_met", "assignee", "priority", "labels", "depends_on", "waits_for", "parent_id", "children", "ready")
	case evidence.Handoff:
		return append(common, "mission_id", "from", "to", "done", "remaining", "uncertain", "branch", "base_commit")
	default:
		return append(common, "mission_id", "options", "outcome", "rationale", "superseded_by")
	}
}

// withSynonyms replaces everyday names that a record lacks with those of our fields.
func withSynonyms(record evidence.Record, given []string) []string {
	synonyms := map[string][]string{
		"description":  {"goal"},
		"dependencies": {"depends_on"},
		"blockers":     {"depends_on", "note"},
		"dependents":   {"related"},
		"subtasks":     {"children"},
	}
	var names []string
	for _, name := range given {
		meant := []string{name}
		if others := synonyms[evidence.Fold(name)]; others != nil && !record.Field(name).Exists() {
			meant = others
		}
		if meant[0] == "children" && record.Field("children").IsObject() {
			meant = append(meant, "related") // the first only counts them
		}
		for _, name := range meant {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// findFields returns the field with this name, or else those whose names hold it,
// so that "criteria" finds acceptance_criteria. Those that say how much of it
// is missing, such as more_commits and commits_searched, come with it.
func findFields(object gjson.Result, name string) []field {
	all := fieldsOf(object)
	if evidence.SameName(name, "latest_comment") {
		if comments := object.Get("comments").Array(); len(comments) > 0 {
			return []field{{name: "latest_comment", value: gjson.Parse("[" + comments[len(comments)-1].Raw + "]")}}
		}
	}
	if exact := slices.IndexFunc(all, func(f field) bool { return evidence.SameName(f.name, name) }); exact >= 0 {
		name = all[exact].name
		return slices.DeleteFunc(all, func(f field) bool { return !strings.HasPrefix(f.name+"_", name+"_") && !isMoreOf(f.name, name) })
	}
	return slices.DeleteFunc(all, func(f field) bool { return !namesField(name, f.name) })
}

// isMoreOf reports whether a field such as more_commits says that a list has more.
func isMoreOf(more, name string) bool {
	rest, found := strings.CutPrefix(evidence.Fold(more), "more")
	return found && rest != "" && strings.HasPrefix(evidence.Fold(name), rest)
}

// ourName returns the one of our own fields that a name stands for.
func ourName(given string, ours []string) (string, bool) {
	at := slices.IndexFunc(ours, func(name string) bool { return namesField(given, name) })
	if at < 0 {
		return "", false
	}
	return ours[at], true
}

// namesField reports whether a name that the model gave stands for a field.
func namesField(given, name string) bool {
	const telling = 4 // a shorter name is part of too many
	given, name = evidence.Fold(given), evidence.Fold(name)
	isPartOfName := len(given) >= telling && strings.Contains(name, given)
	return given == name || given == name+"s" || isPartOfName
}
