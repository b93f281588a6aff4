// Package tracker reads the backlogs that other tools keep, and turns them into
// ledger records, which [Source.Import] hands to package exchange to merge.
//
// Each format has a reader that yields items in the tracker's own terms. What
// is common to all formats happens once, in [Source.Records]: repeated ids,
// links that lead nowhere, fields that the ledger lacks, and overlong text.
package tracker

import (
	"fmt"
	"iter"
	"maps"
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

// reader yields a source's items, and tells the summary what it passes over.
// It yields the same items each time that it is called. An error ends it.
type reader func(*Summary) iter.Seq2[item, error]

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
	// Summary is complete once [Source.Records] has run to its end.
	Summary Summary

	read   reader
	index  index
	family family
	// place is set for a source whose items may be renumbered: its path in its project.
	place string
	// series holds what the source's refs start with, such as "back-" and "gh#".
	series map[string]bool
	// keys holds those that any issue has, if the source is a list of GitHub's.
	keys githubKeys
}

// newSource reads the source once, to learn which ids it holds. Only that index
// stays in memory, so a file of any size can then be streamed.
func newSource(format Format, path string, read reader) (*Source, error) {
	source := &Source{Format: format, Path: path, read: read, index: newIndex(), family: newFamily(), series: map[string]bool{}, keys: githubKeys{}}
	// Promoting a draft removes it, and it may have been the last.
	source.series["draft-"] = format == BacklogMD
	position := 0
	for it, err := range read(&Summary{}) {
		if err != nil {
			return nil, err
		}
		maps.Copy(source.keys, it.keys)
		source.index.add(it, position)
		if ref, newest := source.index.find(it); ref == it.Ref && newest.position == position {
			source.family.add(it)
		}
		source.series[seriesOf(it.Ref)] = true
		position++
	}
	return source, nil
}

// Len is the number of the source's items.
func (s *Source) Len() int { return len(s.index.items) }

// AddTitles adds those of its items to a set.
func (s *Source) AddTitles(titles map[string]bool) {
	for r := range readable(s.Records()) {
		titles[r.Headline()] = true
	}
}

// readable stops at an error, for a look ahead of the import, which reports it.
func readable[T any](all iter.Seq2[T, error]) iter.Seq[T] {
	return func(yield func(T) bool) {
		all(func(one T, err error) bool { return err == nil && yield(one) })
	}
}

// Records yields the source's records, with refs in the place of ids in their
// links. It can be run again.
func (s *Source) Records() iter.Seq2[ledger.Record, error] {
	return func(yield func(ledger.Record, error) bool) {
		for it, err := range s.items() {
			if !yield(it.Record, err) {
				return
			}
		}
	}
}

func (s *Source) items() iter.Seq2[item, error] {
	return func(yield func(item, error) bool) {
		s.Summary = Summary{}
		position := -1
		for it, err := range s.read(&s.Summary) {
			if err != nil {
				yield(it, err)
				return
			}
			position++
			ref, newest := s.index.find(it)
			if newest.position != position {
				s.Summary.problem(it.place, "%s appears more than once; only its newest copy is read", it.Ref)
				continue
			}
			if ref != it.Ref {
				s.Summary.problem(it.place, "another item has the id %s, so this one is %s", it.Ref, ref)
				it.Ref = ref
			}
			if !yield(s.record(it), nil) {
				return
			}
		}
	}
}

// record turns an item into a record that the ledger will take.
func (s *Source) record(it item) item {
	for _, l := range s.family.expand(it) {
		s.link(&it, l)
	}
	s.family.shelve(&it)
	for _, date := range it.fields.unreadDates {
		s.Summary.problem(it.place, "%q is no date of the form 2026-07-31, and is kept as text", ledger.Brief(date))
	}
	body := it.body()
	*body = paragraphs(*body, it.fields.String())
	it.orderDates()
	it.fit(string(s.Format), &s.Summary)
	s.Summary.countState(it.Kind, it.State)
	return it
}

// link puts a link in its field. One that leads out of the source stays as text.
func (s *Source) link(it *item, l link) {
	switch {
	case !s.index.has(l.ref):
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
