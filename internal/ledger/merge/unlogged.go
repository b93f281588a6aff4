package merge

import (
	"slices"

	"assync/internal/ledger"
)

// Unlogged merges a copy from a file of format 1, which had no history, only a hash of
// each version. Nothing says which side changed a field, so a value that differs is a
// conflict, unless ours has been through that value and all of those versions.
//
// redact lists the fields that the file has blanked, for the caller to redact here.
func Unlogged(ours Copy, theirs ledger.Record, prefer Side) (m Result, redact []string) {
	m = startFrom(ours)
	newInFormat2 := []string{"criteria_met", "assignee", "priority", "labels", "depends_on", "parent_id", "target_version"}
	isOlder := len(without(theirs.Revisions, ours.Revisions)) == 0
	for _, f := range ours.Kind.Fields() {
		switch own, given := f.Get(&ours.Record), f.Get(&theirs); {
		case slices.Equal(own, given), slices.Contains(newInFormat2, f.Name), m.redactedAfter(f.Name, theirs.Revisions):
		case given.IsRedacted() && !slices.Contains(Redactions(m.History), f.Name):
			redact = append(redact, f.Name)
		case !isOlder || !m.hasLogged(f.Name, given):
			m.conflict(f, own, given, prefer)
		}
	}
	m.Revisions = mergeRevisions(m.Revisions, theirs.Revisions)
	return m, redact
}

// Withhold blanks, in a copy that is to be shared, the words that were typed and edited
// away under format 1. Their author had no reason to think that anyone would see them.
func Withhold(c Copy) {
	SortHistory(c.History)
	for _, f := range c.Kind.Fields() {
		var changes []*ledger.Change
		var public []ledger.Value
		for event, change := range changesOf(c.History, f.Name) {
			if change.Revision != ledger.Unshared {
				continue
			}
			if changes = append(changes, change); event.Action == ledger.Import {
				public = append(public, change.After)
			}
		}
		for _, change := range changes {
			change.Revision = ""
			for _, value := range []*ledger.Value{&change.Before, &change.After} {
				isSame := func(other ledger.Value) bool { return slices.Equal(other, *value) }
				if f.Role == ledger.Words && !isSame(changes[len(changes)-1].After) && !slices.ContainsFunc(public, isSame) {
					value.Redact()
				}
			}
		}
	}
}

// redactedAfter reports whether we redacted a field in a version that is not among these.
func (m *Result) redactedAfter(name string, revisions []string) bool {
	for event, change := range changesOf(m.History, name) {
		if event.Action == ledger.Redaction && !slices.Contains(revisions, change.Revision) {
			return true
		}
	}
	return false
}

// mergeRevisions gives the same union whichever list comes first.
func mergeRevisions(a, b []string) []string {
	if slices.Equal(a, b) {
		return a
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
