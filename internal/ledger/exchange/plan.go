package exchange

import (
	"reflect"
	"slices"

	"assync/internal/ledger"
	"assync/internal/ledger/merge"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store"
)

// planner works out what incoming records would change in the ledger. It writes nothing.
type planner struct {
	tx      store.Tx
	service ops.Service
	// project is the id of the project for records that name none.
	project string
	// existing holds the projects that the store is known to have. To ask it for
	// each record would make it write them one at a time.
	existing map[string]bool
}

func newPlanner(tx store.Tx, service ops.Service) planner {
	return planner{tx: tx, service: service, existing: map[string]bool{}}
}

// update is all that one incoming record changes.
type update struct {
	merge.Result
	// before is nil for a new record.
	before *ledger.Record
	// arrived holds the events that are new to this ledger.
	arrived []ledger.Event
	// rewritten holds the stored events in which some text is now blanked.
	rewritten []ledger.Event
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
	u.hidden = hideSecrets(&in.Copy)
	if u.before == nil {
		u.planNew(in)
		return u, nil
	}
	stored, err := p.tx.History(in.ID, -1)
	if err != nil {
		return u, err
	}
	ours := merge.Copy{Record: *u.before, History: stored}
	u.hidden = append(u.hidden, hideSecrets(&ours)...)
	switch {
	case in.hasHistory():
		u.Result = merge.Copies(ours, in.Copy, prefer)
	case in.isFormat1():
		u.Result, u.redact = merge.Unlogged(ours, in.Record, prefer)
		u.imported = ledger.Diff(&ours.Record, &u.Record)
		u.takeTimes(in)
	default:
		said := merge.Statement{Record: in.Record, Fill: in.fill, FromTracker: in.fromTracker}
		u.Result, u.imported = merge.Source(ours, said, prefer)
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

// takeTimes sets the record's times after a change that came with no history.
func (u *update) takeTimes(in *incoming) {
	if len(u.changedFields()) == 0 {
		return
	}
	u.UpdatedAt = merge.Latest(u.UpdatedAt, in.UpdatedAt)
	u.undated = !in.UpdatedAt.After(u.before.UpdatedAt)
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
