package ops

import (
	"cmp"
	"context"
	"slices"
	"time"

	"assync/internal/ledger"
	"assync/internal/ledger/merge"
	"assync/internal/ledger/store"
	"assync/internal/shared/fault"
	"assync/internal/shared/secret"
)

// Write is one transaction of changes, made at one time by one actor. Every
// record reaches the store through [Write.Save] or [Write.Carry].
type Write struct {
	store.Tx
	Actor ledger.Actor
	Now   time.Time

	// notice becomes [Written.Notice].
	notice string
	// Blanked lists what was redacted.
	Blanked []Blank
	// unsound holds the links that were dangling or in a cycle when they were
	// made, by the record that they wait for, if any. A later change may still mend them.
	unsound map[place][]BrokenLink
}

// Write runs fn in a transaction, which fails if fn leaves a link broken. Other
// writers wait meanwhile, so fn must not run git.
func (s Service) Write(ctx context.Context, fn func(*Write) error) error {
	return s.Store.Update(ctx, func(tx store.Tx) error {
		w := &Write{Tx: tx, Actor: s.Actor, Now: ledger.Now(), unsound: map[place][]BrokenLink{}}
		if err := fn(w); err != nil {
			return err
		}
		if broken := w.BrokenLinks(); len(broken) > 0 {
			return broken[0].Err
		}
		return nil
	})
}

func (w *Write) byAgent() bool { return w.Actor.Via != ledger.CLI }

// Get returns the record with this id, which must exist.
func (w *Write) Get(id string) (*ledger.Record, error) {
	if record := w.Find(id); record != nil {
		return record, nil
	}
	return nil, fault.New(ledger.NotFound, "no record has the id %q", ledger.Brief(id))
}

// Save stores the actor's own change, with its times and its audit event, unless
// nothing changed. For a new record, before is nil. Open requests about the
// record expire if a field changed, since a person would no longer be granting
// what was asked.
func (w *Write) Save(before, after *ledger.Record, action string) error {
	old := cmp.Or(before, &ledger.Record{})
	after.Tidy()
	changes := ledger.Diff(old, after)
	edited := before != nil && len(changes) > 0
	for _, comment := range newComments(old, after) {
		changes = append(changes, ledger.Change{Field: comment.ID})
	}
	if len(changes) == 0 {
		return nil
	}
	after.UpdatedAt = w.timeAfter(old.UpdatedAt)
	if before == nil {
		after.CreatedAt = after.UpdatedAt
	}
	if after.State != old.State {
		after.ClosedAt = after.UpdatedAt
	}
	err := w.Carry(before, after, w.Actor.NewEvent(after.UpdatedAt, action, after.ProjectID, after.ID, changes))
	if err != nil || !edited {
		return err
	}
	return w.Expire(w.OpenRequests(after)...)
}

// timeAfter is the time of a change that must follow another, whatever the clock does.
func (w *Write) timeAfter(last time.Time) time.Time {
	return merge.Latest(w.Now, last.Add(ledger.Tick))
}

// Carry stores a record that was changed elsewhere, with the id, the times and
// the events that it brings. For a new record, before is nil. Events that the log
// has already are skipped.
func (w *Write) Carry(before, after *ledger.Record, events ...ledger.Event) error {
	old := cmp.Or(before, &ledger.Record{})
	after.Tidy()
	if after.State.Open() {
		after.ClosedAt = time.Time{}
	}
	if err := after.Validate(); err != nil {
		return err
	}
	if err := cmp.Or(refuseSecrets(old, after), w.checkRef(old, after)); err != nil {
		return err
	}
	if err := w.index(after); err != nil {
		return err
	}
	w.Append(events...)
	return w.followLinks(old, after)
}

// newComments lists the comments that before lacks, or has with another text.
func newComments(before, after *ledger.Record) (comments []ledger.Comment) {
	known := make(map[string]string, len(before.Comments))
	for _, comment := range before.Comments {
		known[comment.ID] = comment.Text
	}
	for _, comment := range after.Comments {
		if text, had := known[comment.ID]; !had || text != comment.Text {
			comments = append(comments, comment)
		}
	}
	return comments
}

// refuseSecrets looks only at new text, so that a record which already holds a
// secret can still be changed, and the secret removed.
func refuseSecrets(before, after *ledger.Record) error {
	changes := ledger.Diff(before, after)
	for _, comment := range newComments(before, after) {
		changes = append(changes, ledger.Change{Field: "the comment", After: ledger.Value{comment.Text, comment.Author}})
	}
	for _, change := range changes {
		for _, text := range change.After {
			if kind, found := secret.Find(text); found && !slices.Contains(change.Before, text) {
				return fault.New(ledger.Invalid, "%s holds %s, and the ledger stores no credentials", change.Field, kind).
					WithHint("Nothing was saved. Leave the secret out, or say where it is kept.")
			}
		}
	}
	return nil
}

// checkRef refuses a new ref that another record of the same project and kind has.
func (w *Write) checkRef(before, after *ledger.Record) error {
	if key := ledger.RefKey(after.Ref); key == "" || after.Ref == before.Ref {
		return nil
	}
	if twin := w.FindRef(after.ProjectID, after.Kind, after.Ref); after.ClashesWith(twin) {
		return fault.New(ledger.Conflict, "the ref %q already belongs to %s", ledger.Brief(after.Ref), twin.ID)
	}
	return nil
}

// editor changes a record, or says why it may not.
type editor func(*Write, *ledger.Record) error

// edit applies fn to a record and saves the result.
func (w *Write) edit(id, action string, fn editor) (*ledger.Record, error) {
	before, err := w.Get(id)
	if err != nil {
		return nil, err
	}
	after := before.Clone()
	if err := fn(w, &after); err != nil {
		return nil, err
	}
	return &after, w.Save(before, &after, action)
}
