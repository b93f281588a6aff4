// Package ops holds each operation on the ledger, once. The command line and the
// MCP server are two thin faces of it.
package ops

import (
	"context"
	"time"

	"assync/internal/ledger"
	"assync/internal/ledger/gitstate"
	"assync/internal/ledger/store"
)

// Service runs operations for one caller.
type Service struct {
	Store *store.Store
	Actor ledger.Actor
	// ProjectID is the project of operations that name none. If it is empty
	// too, they use the one that holds Dir.
	ProjectID string
	// Dir is the caller's working directory, with no symbolic link in it. It is
	// empty if that directory is gone.
	Dir string
	// Git may be nil. A server sets it, since its calls overlap.
	Git *gitstate.Shared
}

// write is one transaction of changes to records, all made at the same time by
// the same actor.
type write struct {
	*store.Tx
	actor ledger.Actor
	now   time.Time
}

func (w *write) byAgent() bool { return w.actor.Via != ledger.CLI }

// update runs fn, which returns the record that it changed. It also notes the
// repository's HEAD, from which status later counts commits.
func (s Service) update(ctx context.Context, fn func(*write) (*ledger.Record, error)) (*ledger.Record, error) {
	var record *ledger.Record
	err := s.Store.Update(ctx, func(tx *store.Tx) (err error) {
		w := &write{Tx: tx, actor: s.Actor, now: ledger.Now()}
		if record, err = fn(w); err != nil || record.UpdatedAt.Before(w.now) {
			return err
		}
		project, err := tx.Project(record.ProjectID)
		if err != nil {
			return err
		}
		repo, _ := s.checkout(*project)
		return tx.MarkHead(project.ID, repo.Head(ctx))
	})
	return record, err
}

// create adds a record, in its first state and with a fresh id.
func (w *write) create(r *ledger.Record) error {
	for {
		r.ID = ledger.NewID(r.Kind, 4)
		if taken, err := w.Find(r.ID); err != nil {
			return err
		} else if taken == nil {
			break
		}
	}
	r.State, r.CreatedAt = r.Kind.Initial(), w.now
	return w.save(&ledger.Record{}, r, "create")
}

// edit applies fn to a record and saves the result. Open requests about the
// record expire, since a person would no longer be granting what was asked.
func (w *write) edit(kind ledger.Kind, id, action string, fn func(*ledger.Record) error) (*ledger.Record, error) {
	before, err := w.Get(kind, id)
	if err != nil {
		return nil, err
	}
	after := before.Clone()
	if err := fn(&after); err != nil {
		return nil, err
	}
	if err := w.save(before, &after, action); err != nil || after.UpdatedAt.Equal(before.UpdatedAt) {
		return &after, err
	}
	requests, err := w.OpenRequests(id)
	if err != nil {
		return nil, err
	}
	return &after, w.expire(requests)
}

func (w *write) move(kind ledger.Kind, id string, to ledger.State, note string) (*ledger.Record, error) {
	return w.edit(kind, id, "transition", func(r *ledger.Record) error { return r.Move(to, note) })
}

// save stores a record together with its audit event, unless nothing changed.
func (w *write) save(before, after *ledger.Record, action string) error {
	after.Tidy()
	if err := after.Validate(); err != nil {
		return err
	}
	changes := ledger.Diff(before, after)
	if len(changes) == 0 {
		return nil
	}
	if err := w.put(after); err != nil {
		return err
	}
	return w.Log(w.actor.NewEvent(w.now, action, after.ProjectID, after.ID, changes))
}

func (w *write) put(r *ledger.Record) error {
	r.Touch(w.now)
	return w.Put(r)
}
