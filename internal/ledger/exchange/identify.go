package exchange

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/merge"
	"assync/internal/shared/fault"
)

// identify gives a record, its links and its comments their ids, checks it, and
// returns this ledger's copy if there is one.
func (p *planner) identify(in *incoming) (*ledger.Record, error) {
	if err := cmp.Or(in.tidy(), p.setProject(&in.Record)); err != nil {
		return nil, err
	}
	in.Tidy()
	ours, err := p.counterpart(&in.Record)
	if err != nil {
		return nil, err
	}
	p.resolveLinks(&in.Record)
	nameComments(&in.Record)
	for i := range in.History {
		event := &in.History[i]
		event.ProjectID, event.RecordID = in.ProjectID, in.ID
		if err := event.Validate(); err != nil {
			return nil, err
		}
	}
	return ours, in.Validate()
}

// setProject gives a record that names no project that of the file, or else that of
// the command. A project that it does name must exist.
func (p *planner) setProject(record *ledger.Record) error {
	record.ProjectID = cmp.Or(record.ProjectID, p.project)
	if isFilesOwn := p.project != "" && record.ProjectID == p.project; isFilesOwn || p.existing[record.ProjectID] {
		return nil
	}
	project, err := p.service.Choose(p.tx, record.ProjectID)
	if err == nil {
		record.ProjectID, p.existing[project.ID] = project.ID, true
	}
	return err
}

// counterpart finds this ledger's copy of a record, and gives an id to one that
// has only a ref.
func (p *planner) counterpart(record *ledger.Record) (ours *ledger.Record, err error) {
	if record.ID == "" {
		if ledger.RefKey(record.Ref) == "" {
			return nil, fault.New(ledger.Invalid, "each %s needs an id or a ref, so that importing it again adds no twin", record.Kind)
		}
		ours, record.ID = p.byRef(record.Kind, record.ProjectID, record.Ref)
		if ours != nil && isLookalike(record, ours) {
			return nil, fault.New(ledger.Conflict, "the ref %q differs only in letter case from %q, which is another item: %q",
				ledger.Brief(record.Ref), ledger.Brief(ours.Ref), ledger.Brief(ours.Headline())).
				WithHint("Nothing was imported. Give it a ref of its own or, if it is that item, spell its ref the same.")
		}
	} else {
		ours = p.tx.Find(record.ID)
	}
	if ours != nil && ours.ProjectID != record.ProjectID {
		return nil, fault.New(ledger.Conflict, "%s already belongs to %s", record.ID, ours.ProjectID)
	}
	return ours, nil
}

// isLookalike reports whether two items share nothing but a ref that they spell
// in different letter case. Merging them would overwrite one with the other.
func isLookalike(theirs, ours *ledger.Record) bool {
	spelledApart := theirs.Ref != ours.Ref && strings.EqualFold(theirs.Ref, ours.Ref)
	title := theirs.Title + theirs.Question
	titledApart := title != "" && title != ours.Title+ours.Question
	return spelledApart && titledApart && !theirs.CreatedAt.Equal(ours.CreatedAt)
}

// byRef returns the record that stands for a tracker's item, if there is one, and
// the id that it has or will have. A record whose ref was edited or redacted is
// still found by the id that the ref gave it.
func (p *planner) byRef(kind ledger.Kind, projectID, ref string) (*ledger.Record, string) {
	if record := p.tx.FindRef(projectID, kind, ref); record != nil {
		return record, record.ID
	}
	record, id := p.byDerivedID(kind, projectID, ref)
	if record != nil {
		return record, id
	}
	if old := p.tx.Find(format1ID(kind, projectID, ref)); old != nil && old.Ref == ledger.Redacted && old.ProjectID == projectID {
		return old, old.ID
	}
	return nil, id
}

// byDerivedID returns the id that a ref gives, and the record that has it, if any. It
// passes over a record that has followed its item to another ref.
func (p *planner) byDerivedID(kind ledger.Kind, projectID, ref string) (*ledger.Record, string) {
	for id := ledger.RefID(kind, projectID, ref); ; id = ledger.DerivedID(kind, id) {
		record := p.tx.Find(id)
		if record == nil || TrackerID(record.Ref) != TrackerID(ref) && !merge.MovedBySource(p.tx.History(id, -1)) {
			return record, id
		}
	}
}

// format1ID is the shorter id that format 1 derived from a ref.
func format1ID(kind ledger.Kind, projectID, ref string) string {
	sum := sha256.Sum256([]byte(projectID + " " + ref))
	return fmt.Sprintf("%s_%x", kind, sum[:4])
}

// resolveLinks turns the refs in a record's links into ids.
func (p *planner) resolveLinks(record *ledger.Record) {
	for _, f := range ledger.Fields() {
		links := f.Get(record)
		if f.Target == "" || len(links) == 0 {
			continue
		}
		for i, name := range links {
			if ledger.CheckID(f.Target, name) != nil {
				_, links[i] = p.byRef(f.Target, record.ProjectID, name)
			}
		}
		f.Set(record, links)
	}
}

// nameComments derives an id for each comment that has none. Every ledger derives
// the same one, so two people who import one backlog get each comment once.
func nameComments(record *ledger.Record) {
	record.Comments = slices.DeleteFunc(record.Comments, func(c ledger.Comment) bool { return c.Text == "" && c.ID == "" })
	repeats := map[ledger.Comment]int{}
	for i, comment := range record.Comments {
		if comment.ID == "" {
			repeats[comment]++
			record.Comments[i].ID = record.CommentID(comment, repeats[comment])
		}
		record.Comments[i].At = cmp.Or(comment.At, record.CreatedAt, record.UpdatedAt, ledger.Now())
	}
	record.Tidy()
}
