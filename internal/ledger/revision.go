package ledger

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"
)

// Touch seals a change made at this time. A record's time only moves forward,
// whatever the clock does.
func (r *Record) Touch(now time.Time) {
	if r.UpdatedAt = r.UpdatedAt.Add(time.Millisecond); now.After(r.UpdatedAt) {
		r.UpdatedAt = now
	}
	r.Seal()
}

// Seal makes the last revision stand for the record's present content. Each
// revision is a hash of that content and of the revision before it, so a copy
// that was edited by hand gains a revision here, like one edited by a command.
func (r *Record) Seal() {
	count := len(r.Revisions)
	switch {
	case count == 0:
		r.Revisions = []string{r.hash("")}
	case r.Pristine(), count > 1 && r.Revisions[count-1] == r.hash(r.Revisions[count-2]):
	default:
		r.Supplant()
	}
}

// Supplant adds a revision, which makes the record newer than every copy whose
// revisions it holds.
func (r *Record) Supplant() {
	r.Revisions = append(slices.Clip(r.Revisions), r.hash(r.Revisions[len(r.Revisions)-1]))
}

// Pristine reports whether the record is as it was first written, or as a line
// with no lineage last gave it.
func (r *Record) Pristine() bool {
	return len(r.Revisions) > 0 && r.Revisions[len(r.Revisions)-1] == r.hash("")
}

// hash is part of the export format, and must give the same value in every release.
func (r *Record) hash(parent string) string {
	data := fmt.Appendf(nil, "%s\n%s\n%s\n", parent, r.ID, r.State)
	for _, f := range fields[1:] {
		for _, item := range f.Get(r) {
			data = fmt.Appendf(data, "%s %d %s\n", f.Name, len(item), item)
		}
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:5])
}

// Absorb adds the revisions of another copy that r lacks, so that r counts as
// having seen them.
func (r *Record) Absorb(other *Record) {
	r.Revisions = slices.Concat(r.Revisions, r.lacks(other))
}

// Includes reports whether r has seen every revision of another copy.
func (r *Record) Includes(other *Record) bool { return len(r.lacks(other)) == 0 }

func (r *Record) lacks(other *Record) []string {
	known := make(map[string]bool, len(r.Revisions))
	for _, revision := range r.Revisions {
		known[revision] = true
	}
	return slices.DeleteFunc(slices.Clone(other.Revisions), func(revision string) bool { return known[revision] })
}
