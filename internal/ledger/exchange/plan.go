package exchange

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"assync/internal/ledger"
	"assync/internal/ledger/merge"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store"
)

// planner works out what incoming records would change in the ledger. It writes nothing.
type planner struct {
	tx      store.Tx
	service ops.Service
	now     time.Time
	// project is the id of the project for records that name none.
	project string
	// existing holds the projects that the store is known to have. To ask it for
	// each record would make it write them one at a time.
	existing map[string]bool
}

func newPlanner(tx store.Tx, service ops.Service) planner {
	project, _ := service.Choose(tx, "") // If there is none, the first record that needs it says so.
	return planner{tx: tx, service: service, now: ledger.Now(), project: project.ID, existing: map[string]bool{}}
}

// update is all that one incoming record changes.
type update struct {
	merge.Result
	// before is nil for a new record.
	before *ledger.Record
	// ours is set if that record was merged with another copy.
	ours *merge.Copy
	// arrived holds the events that are new to this ledger.
	arrived []ledger.Event
	// rewritten holds the stored events in which some text is now blanked.
	rewritten []ledger.Event
	// imported holds the changes that came with no event.
	imported []ledger.Change
	// item is set if the record comes from a tracker.
	item *Item
	// redact holds the fields that a file of format 1 has blanked.
	redact []string
	// hidden holds the fields in which a credential was blanked.
	hidden []string
	// behind is set if the incoming copy lacks a change that the result has.
	behind bool
}

// isEmpty reports whether storing the update would change nothing.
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

// plan merges an incoming record with the ledger's copy, if there is one.
func (p *planner) plan(in *incoming, prefer merge.Side) (u update, err error) {
	if u.before, err = p.identify(in); err != nil {
		return u, err
	}
	u.hidden, u.item = hideSecrets(&in.Copy), in.item
	if u.before == nil {
		u.planNew(in, p.now)
		return u, nil
	}
	stored := p.tx.History(in.ID, -1)
	ours := merge.Copy{Record: *u.before, History: stored}
	u.hidden = append(u.hidden, hideSecrets(&ours)...)
	switch {
	case in.hasHistory():
		u.Result, u.ours = merge.Copies(ours, in.Copy, prefer), &ours
	case in.isFormat1():
		u.Result, u.redact = merge.Unlogged(ours, in.Record, prefer)
		u.imported = ledger.Diff(&ours.Record, &u.Record)
		u.takeTimes(in, p.now)
	case in.item != nil:
		said := merge.Statement{Record: in.Record, Fill: in.fill, Ancestor: p.comparable(in.item.Ancestor, in), IsAstray: in.item.IsAstray, FromTracker: true}
		u.Result, u.imported = merge.Source(ours, said, prefer)
		u.TakeDates(u.before, &in.Record)
	default:
		u.Result, u.imported = merge.Source(ours, merge.Statement{Record: in.Record, Fill: in.fill}, prefer)
		u.takeTimes(in, p.now)
	}
	u.behind = (in.hasHistory() || in.isFormat1()) && len(ledger.Diff(&in.Record, &u.Record)) > 0
	u.compareHistory(stored)
	return u, nil
}

// comparable gives each ancestor the form that an incoming record has once it is identified.
func (p *planner) comparable(ancestor merge.Ancestor, in *incoming) merge.Ancestor {
	if ancestor == nil {
		return nil
	}
	return func(f ledger.Field, read ledger.Origin, last, now *ledger.Record) *ledger.Record {
		c := merge.Copy{Record: ancestor(f, read, last, now).Clone()}
		c.ProjectID = in.ProjectID
		c.Tidy()
		hideSecrets(&c)
		p.resolveLinks(&c.Record)
		return &c.Record
	}
}

func (u *update) planNew(in *incoming, now time.Time) {
	u.Copy, u.arrived = in.Copy, in.History
	if in.hasHistory() {
		return
	}
	if in.item == nil { // A line that gives no time is of this moment.
		u.CreatedAt = cmp.Or(u.CreatedAt, u.UpdatedAt, u.ClosedAt, now)
		u.UpdatedAt = cmp.Or(u.UpdatedAt, u.ClosedAt, u.CreatedAt)
		u.ClosedAt = cmp.Or(u.ClosedAt, u.UpdatedAt)
	}
	u.imported = ledger.Diff(&ledger.Record{}, &in.Record)
	for i := range u.imported {
		u.imported[i].FromSource = !in.isFormat1()
	}
	for _, comment := range in.Comments {
		u.imported = append(u.imported, ledger.Change{Field: comment.ID})
	}
}

// takeTimes sets the record's times after a change that came with no history.
func (u *update) takeTimes(in *incoming, now time.Time) {
	if len(u.changedFields()) == 0 {
		return
	}
	u.UpdatedAt = merge.Latest(u.UpdatedAt, in.UpdatedAt)
	if !in.UpdatedAt.After(u.before.UpdatedAt) {
		u.UpdatedAt = merge.Latest(u.UpdatedAt, now)
	}
	if u.State != u.before.State {
		u.ClosedAt = cmp.Or(in.ClosedAt, u.UpdatedAt)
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
