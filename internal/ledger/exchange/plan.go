package exchange

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"assync/internal/ledger"
	"assync/internal/ledger/merge"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store"
	"assync/internal/shared/fault"
)

// reader works out what incoming records mean for the ledger. It writes nothing.
type reader struct {
	tx      store.Tx
	service ops.Service
	// project is for the records that name none.
	project string
}

// update is all that one incoming record changes.
type update struct {
	merge.Result
	// before is nil for a new record.
	before *ledger.Record
	// arrived holds the events that are new here, and rewritten those that lose some text.
	arrived, rewritten []ledger.Event
	// imported holds the changes that came with no event.
	imported []ledger.Change
	// undated is set if a change came with no time of its own.
	undated bool
	// redact holds the fields that a file of format 1 has blanked.
	redact []string
	// hidden holds the fields in which a credential was blanked.
	hidden []string
	// behind is set if the incoming copy lacks a change that the result has.
	behind bool
}

func (u update) isEmpty() bool {
	changesHistory := len(u.arrived)+len(u.rewritten)+len(u.imported)+len(u.Choices) > 0
	if u.before == nil || changesHistory || len(u.changedFields()) > 0 {
		return false
	}
	sameTimes := u.CreatedAt.Equal(u.before.CreatedAt) && u.Date().Equal(u.before.Date()) && u.UpdatedAt.Equal(u.before.UpdatedAt)
	return sameTimes && slices.Equal(u.Revisions, u.before.Revisions) && slices.Equal(u.Comments, u.before.Comments)
}

// changedFields names what a reader of the record would find changed.
func (u update) changedFields() (names []string) {
	if u.before == nil {
		return nil
	}
	for _, change := range ledger.Diff(u.before, &u.Record) {
		names = append(names, change.Field)
	}
	sameText := func(a, b ledger.Comment) bool { return a.Text == b.Text }
	if !slices.EqualFunc(u.before.Comments, u.Comments, sameText) {
		names = append(names, "comments")
	}
	return names
}

func (r *reader) plan(in *incoming, prefer merge.Side) (u update, err error) {
	if u.before, err = r.identify(in); err != nil {
		return u, err
	}
	if in.isFormat1() {
		in.Revisions = merge.Seal(&in.Record)
	}
	u.hidden = hideSecrets(&in.Copy)
	if u.before == nil {
		u.planNew(in)
		return u, nil
	}
	stored, err := r.tx.History(in.ID, -1)
	if err != nil {
		return u, err
	}
	ours := merge.Copy{Record: *u.before, History: stored}
	u.hidden = append(u.hidden, hideSecrets(&ours)...)
	switch {
	case in.hasHistory():
		u.Result = merge.Copies(ours, in.Copy, prefer)
	case in.isFormat1():
		u.Result, u.redact = merge.Format1(ours, in.Record, prefer)
		u.imported = ledger.Diff(&ours.Record, &u.Record)
		u.takeTimes(in)
	default:
		u.Result, u.imported = merge.Source(ours, &in.Record, in.gives, prefer)
		u.takeTimes(in)
	}
	u.behind = (in.hasHistory() || in.isFormat1()) && len(ledger.Diff(&in.Record, &u.Record)) > 0
	u.compareHistory(stored)
	return u, nil
}

func (u *update) planNew(in *incoming) {
	u.Copy, u.arrived = in.Copy, in.History
	if in.hasHistory() {
		return
	}
	u.imported = ledger.Diff(&ledger.Record{}, &in.Record)
	for i := range u.imported {
		u.imported[i].FromSource = !in.isFormat1()
	}
	for _, comment := range in.Comments {
		u.imported = append(u.imported, ledger.Change{Field: comment.ID})
	}
}

// takeTimes dates a change that came with no history.
func (u *update) takeTimes(in *incoming) {
	if len(u.changedFields()) == 0 {
		return
	}
	u.UpdatedAt, u.undated = merge.Latest(u.UpdatedAt, in.UpdatedAt), !in.UpdatedAt.After(u.before.UpdatedAt)
	if u.State != u.before.State {
		u.ClosedAt = in.ClosedAt
	}
}

// compareHistory finds the events that the log lacks, or holds with more text.
func (u *update) compareHistory(stored []ledger.Event) {
	known := make(map[string][]ledger.Change, len(stored))
	for _, event := range stored {
		known[event.ID] = event.Changes
	}
	for _, event := range u.History {
		if changes, had := known[event.ID]; !had {
			u.arrived = append(u.arrived, event)
		} else if !reflect.DeepEqual(changes, event.Changes) {
			u.rewritten = append(u.rewritten, event)
		}
	}
}

// identify gives a record, its links and its comments their ids, checks it, and
// returns this ledger's copy if there is one.
func (r *reader) identify(in *incoming) (*ledger.Record, error) {
	if err := cmp.Or(in.tidy(), r.place(&in.Record)); err != nil {
		return nil, err
	}
	in.Tidy()
	ours, err := r.counterpart(&in.Record)
	if err != nil {
		return nil, err
	}
	if err := r.resolveLinks(&in.Record); err != nil {
		return nil, err
	}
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

// place settles the record's project.
func (r *reader) place(record *ledger.Record) error {
	if record.ProjectID = cmp.Or(record.ProjectID, r.project); record.ProjectID == r.project && r.project != "" {
		return nil
	}
	project, _, err := r.service.Choose(r.tx, record.ProjectID)
	if record.ProjectID == "" {
		r.project = project.ID
	}
	record.ProjectID = project.ID
	return err
}

// counterpart finds this ledger's copy of a record, and gives an id to one that
// has only a ref.
func (r *reader) counterpart(record *ledger.Record) (ours *ledger.Record, err error) {
	if record.ID == "" {
		if ledger.RefKey(record.Ref) == "" {
			return nil, fault.New(ledger.Invalid, "each %s needs an id or a ref, so that importing it again adds no twin", record.Kind)
		}
		ours, record.ID, err = r.byRef(record.Kind, record.ProjectID, record.Ref)
		if ours != nil && isLookalike(record, ours) {
			return nil, fault.New(ledger.Conflict, "the ref %q differs only in letter case from %q, which is another item: %q",
				ledger.Brief(record.Ref), ledger.Brief(ours.Ref), ledger.Brief(ours.Headline())).
				WithHint("Nothing was imported. Give it a ref of its own or, if it is that item, spell its ref the same.")
		}
	} else {
		ours, err = r.tx.Find(record.ID)
	}
	if ours != nil && ours.ProjectID != record.ProjectID {
		return nil, fault.New(ledger.Conflict, "%s already belongs to %s", record.ID, ours.ProjectID)
	}
	return ours, err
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
func (r *reader) byRef(kind ledger.Kind, projectID, ref string) (*ledger.Record, string, error) {
	id := ledger.RefID(kind, projectID, ref)
	record, err := r.tx.FindRef(projectID, kind, ref)
	if err == nil && record == nil {
		record, err = r.tx.Find(id)
	}
	if err == nil && record == nil {
		record, err = r.redactedInFormat1(kind, projectID, ref)
	}
	if record != nil {
		id = record.ID
	}
	return record, id, err
}

// redactedInFormat1 tries the shorter id that format 1 derived from a ref.
func (r *reader) redactedInFormat1(kind ledger.Kind, projectID, ref string) (*ledger.Record, error) {
	sum := sha256.Sum256([]byte(projectID + " " + ref))
	record, err := r.tx.Find(fmt.Sprintf("%s_%x", kind, sum[:4]))
	if record != nil && record.Ref == ledger.Redacted && record.ProjectID == projectID {
		return record, nil
	}
	return nil, err
}

// resolveLinks turns the refs in a record's links into ids.
func (r *reader) resolveLinks(record *ledger.Record) error {
	for _, f := range ledger.Fields() {
		links := f.Get(record)
		if f.Target == "" || len(links) == 0 {
			continue
		}
		for i, name := range links {
			if ledger.CheckID(f.Target, name) == nil {
				continue
			}
			_, id, err := r.byRef(f.Target, record.ProjectID, name)
			if err != nil {
				return err
			}
			links[i] = id
		}
		f.Set(record, links)
	}
	return nil
}

// nameComments gives each comment that has no id the one that every ledger would,
// so that two imports of one backlog share their comments.
func nameComments(record *ledger.Record) {
	record.Comments = slices.DeleteFunc(record.Comments, func(c ledger.Comment) bool { return c.Text == "" && c.ID == "" })
	repeats := map[ledger.Comment]int{}
	for i, comment := range record.Comments {
		if comment.ID == "" {
			repeats[comment]++
			record.Comments[i].ID = ledger.DerivedID("comment", record.ID, comment.Author,
				comment.At.Format(time.RFC3339Nano), comment.Text, strconv.Itoa(repeats[comment]))
		}
		record.Comments[i].At = cmp.Or(comment.At, record.CreatedAt, record.UpdatedAt, ledger.Now())
	}
	record.Tidy()
}
