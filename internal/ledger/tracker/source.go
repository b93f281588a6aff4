// Package tracker reads the backlogs that other tools keep, and turns them into
// ledger records, which [Source.Import] hands to package exchange to merge.
//
// Each format has a reader that yields items in the tracker's own terms. What
// is common to all formats happens once, in [Source.items]: repeated ids,
// links that lead nowhere, fields that the ledger lacks, and overlong text.
package tracker

import (
	"fmt"
	"iter"
	"path"
	"slices"

	"assync/internal/ledger"
)

// Format names a tracker for people.
type Format string

// The formats that can be read.
const (
	Beads      Format = "beads"
	BacklogMD  Format = "Backlog.md"
	ADR        Format = "decision records"
	GitHub     Format = "GitHub issues"
	SpecKit    Format = "spec-kit"
	OpenSpec   Format = "OpenSpec"
	Kiro       Format = "Kiro"
	Todo       Format = "checklist"
	TaskMaster Format = "Task Master"
)

// Source is a backlog that is ready to be read.
type Source struct {
	Format Format
	// Path is where in its repository it lies. It is empty for a file from elsewhere.
	Path string
	// CancelsVanished says that an open item which leaves the source is cancelled, as a
	// check box is. Other trackers have a status for that.
	CancelsVanished bool
	// Settled holds, by ref, a hash of each item that the ledger has taken whole. An import
	// passes over the items that are in it, and then brings it up to date.
	Settled map[string]string
	// Summary is complete once the source has been imported.
	Summary Summary

	// raw yields the items as their reader leaves them. If it stops short, err says why.
	raw iter.Seq[item]
	err error
	// opened is what the reader told the summary.
	opened Summary
	index  index
	// place is set for a source whose items may be renumbered: its path in its project.
	place string
	// keys holds those that any issue has, if the source is a list of GitHub's.
	keys githubKeys
}

// heldSource reads once, and holds the items in memory. Their places are files in dir.
func heldSource(format Format, dir string, read func(*Summary) []item) *Source {
	s := &Source{Format: format, Path: dir}
	items := read(&s.opened)
	for i, it := range items {
		items[i].file = path.Join(dir, it.place)
	}
	s.raw, s.index = slices.Values(items), newIndex(slices.Values(items))
	// Promoting a draft removes it, and it may have been the last.
	s.index.series["draft-"] = format == BacklogMD
	return s
}

// Len is the number of the source's items.
func (s *Source) Len() int { return len(s.index.entries) }

// AddTitles adds those of its items to a set.
func (s *Source) AddTitles(titles map[string]bool) {
	for _, e := range s.index.entries {
		titles[e.title] = true
	}
}

// items yields the source's records, with refs in the place of ids in their links. It can be run again.
func (s *Source) items(yield func(item) bool) {
	s.Summary = s.opened.clone()
	position := -1
	for it := range s.raw {
		position++
		ref, newest := s.index.find(&it)
		if newest == nil || newest.position != position {
			s.Summary.problem(it.place, "%s appears more than once; only its newest copy is read", it.Ref)
			continue
		}
		if ref != it.Ref {
			s.Summary.problem(it.place, "another item has the id %s, so this one is %s", it.Ref, ref)
			it.Ref = ref
		}
		if !yield(s.record(it)) {
			return
		}
	}
}

// record turns an item into a record that the ledger will take.
func (s *Source) record(it item) item {
	it.fields = new(*it.fields) // A held item must stay as it was read.
	for _, l := range it.links {
		s.link(&it, l)
	}
	s.index.shelve(&it)
	for _, date := range it.fields.unreadDates {
		s.Summary.problem(it.place, "%q is no date of the form 2026-07-31, and is kept as text", ledger.Brief(date))
	}
	if it.Kind == ledger.Decision {
		it.Rationale = paragraphs(it.Rationale, it.fields.String())
	} else {
		it.Goal = paragraphs(it.Goal, it.fields.String())
	}
	it.orderDates()
	it.fit(string(s.Format), &s.Summary)
	s.Summary.countState(it.Kind, it.State)
	return it
}

// link puts a link in its field. One that leads out of the source stays as text.
func (s *Source) link(it *item, l link) {
	switch {
	case l.relation == waitsForAll, l.relation == waitsForAny:
		it.fields.add(string(l.relation), l.ref)
		for _, child := range s.index.awaited(l) {
			if child.ref != it.Ref {
				s.link(it, link{relation: dependsOn, ref: child.ref})
			}
		}
	case s.index.get(l.ref) == nil:
		s.Summary.problem(it.place, "%s %s %s, which is not in the source; the link is kept as text", it.Ref, l.relation, ledger.Brief(l.ref))
		it.fields.add(string(l.relation), l.ref)
		if l.holdsIfMissing && it.State == ledger.Planned {
			it.State = ledger.Blocked
			it.Note = paragraphs(it.Note, fmt.Sprintf("Depends on %s, which was not imported.", l.ref))
		}
	case l.relation == dependsOn:
		if !slices.Contains(it.DependsOn, l.ref) {
			it.DependsOn = append(it.DependsOn, l.ref)
		}
	case l.relation == childOf && it.ParentID == "":
		it.ParentID = l.ref
	case l.relation == supersededBy && it.SupersededBy == "":
		it.SupersededBy = l.ref
	default: // The field holds one link, and is taken.
		it.fields.add(string(l.relation), l.ref)
	}
}
