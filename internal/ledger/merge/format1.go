package merge

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"assync/internal/ledger"
)

// Format 1 shared no history. Each record carried its revisions instead: for each
// version, a hash of the content and of the revision before. Records keep the revisions
// that they had, so that a merge can still tell a newer file of format 1 from an older one.

// format1Fields lists the fields of format 1, in the order that its hash took them.
func format1Fields() []string {
	return []string{
		"mission_id", "title", "goal", "acceptance_criteria", "from", "to", "done", "remaining", "uncertain", "branch",
		"base_commit", "action", "target_id", "requested_by", "question", "options", "outcome", "rationale", "superseded_by", "note", "ref",
	}
}

// Format1 merges a copy from a file of format 1. If no version is found that both
// copies have been through, each field that differs is a conflict.
//
// redact lists the fields that the file has blanked, for the caller to redact here.
func Format1(ours Copy, theirs ledger.Record, prefer Side) (m Result, redact []string) {
	m.Copy = ours.clone()
	SortHistory(m.History)
	theirs.Revisions = Lineage(&theirs)
	if len(without(theirs.Revisions, ours.Revisions)) == 0 {
		return m, nil
	}
	base, found := m.ancestor(theirs.Revisions)
	for _, f := range ours.Kind.Fields() {
		own, given := f.Get(&ours.Record), f.Get(&theirs)
		switch {
		case f.Name != stateField && !slices.Contains(format1Fields(), f.Name):
		case slices.Equal(own, given), m.redactedAfter(f.Name, theirs.Revisions):
		case given.IsRedacted() && !slices.Equal(f.Get(&base), given):
			redact = append(redact, f.Name)
		case found:
			m.threeWay(f, f.Get(&base), own, given, prefer)
		default:
			m.conflict(f, own, given, prefer)
		}
	}
	m.Revisions = mergeRevisions(m.Revisions, theirs.Revisions)
	return m, redact
}

// ancestor finds the last version that both copies have been through. It undoes our
// events, newest first, until the record hashes to a revision that they share.
func (m *Result) ancestor(lineage []string) (version ledger.Record, found bool) {
	known := setOf(m.Revisions)
	last := len(lineage) - 1
	for last >= 0 && !known[lineage[last]] {
		last--
	}
	version = m.Clone()
	if last < 0 {
		return version, false
	}
	for i := len(m.History) - 1; !isRevision(&version, lineage[:last+1]); i-- {
		if i < 0 {
			return m.Clone(), false
		}
		for _, f := range m.Kind.Fields() {
			for event, change := range changesOf(m.History[i:i+1], f.Name) {
				if event.Action != ledger.Redaction {
					f.Set(&version, change.Before)
				}
			}
		}
	}
	return version, true
}

// redactedAfter reports whether we redacted a field in a version that the lineage lacks.
func (m *Result) redactedAfter(name string, lineage []string) bool {
	for event, change := range changesOf(m.History, name) {
		if event.Action == ledger.Redaction && !slices.Contains(lineage, change.Revision) {
			return true
		}
	}
	return false
}

// Lineage returns the revisions of a record from a file of format 1, with one more
// if its line was edited by hand.
func Lineage(r *ledger.Record) []string {
	if isRevision(r, r.Revisions) {
		return r.Revisions
	}
	return append(slices.Clip(r.Revisions), revision(r, r.Revisions[len(r.Revisions)-1]))
}

// isRevision reports whether the last revision of a lineage stands for this content.
func isRevision(r *ledger.Record, lineage []string) bool {
	last := len(lineage) - 1
	return lineage[last] == revision(r, "") || last > 0 && lineage[last] == revision(r, lineage[last-1])
}

// revision must give the same value in every release.
func revision(r *ledger.Record, parent string) string {
	data := fmt.Appendf(nil, "%s\n%s\n%s\n", parent, r.ID, r.State)
	for _, name := range format1Fields() {
		if f, found := r.Kind.Field(name); found {
			for _, item := range f.Get(r) {
				data = fmt.Appendf(data, "%s %d %s\n", name, len(item), item)
			}
		}
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:5])
}

// mergeRevisions gives the same union whichever list comes first.
func mergeRevisions(a, b []string) []string {
	if slices.Equal(a, b) {
		return a
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
