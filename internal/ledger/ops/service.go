// Package ops holds each operation on the ledger, once. The command line and the
// MCP server are two thin faces of it.
package ops

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/gitstate"
	"assync/internal/ledger/store"
)

// Service runs operations for one caller.
type Service struct {
	Store store.Store
	Actor ledger.Actor
	// User is the person at this machine, whom "me" stands for. Over MCP the
	// actor is their agent. If it is empty, the actor stands in.
	User string
	// ProjectID is the project of operations that name none. If it is empty
	// too, they use the one that holds Dir.
	ProjectID string
	// Recognised is the project that [Service.Locate] found by its repository. It
	// counts where no project's folder holds Dir.
	Recognised string
	// Dir is the caller's working directory, with no symbolic link in it. It is
	// empty if that directory is gone.
	Dir string
	// Git may be nil. A server sets it, since its calls overlap.
	Git *gitstate.Shared
	// Unsynced may be nil. It returns a notice if a project's shared file holds
	// changes which the ledger lacks.
	Unsynced func(ctx context.Context, s Service, projectID string) string
}

func (s Service) user() string { return cmp.Or(s.User, s.Actor.Name) }

// people returns names that have commas between them, with the user's for "me".
func (s Service) people(text string) string {
	names := ledger.SplitList(text)
	me := slices.IndexFunc(names, sameName("me"))
	if me < 0 {
		return strings.TrimSpace(text)
	}
	names[me] = s.user()
	return ledger.Join(names)
}

// meansNobody reports whether a word stands for the lack of an assignee.
func meansNobody(name string) bool {
	key := ledger.NameKey(name)
	return key == "none" || key == "nobody" || key == "unassigned"
}

// Written is a record after an operation.
type Written struct {
	ledger.Record
	// Notice tells of anything that the caller might not expect.
	Notice string `json:"notice,omitempty"`
}

// site is where an operation happens. It is read before the write begins, so
// that no lock is held while git runs.
type site struct {
	project ledger.Project
	// id is that of the record that the caller named, if any.
	id   string
	head string
	// learned is the project's repository, if the ledger does not know it yet.
	learned ledger.Repository
}

// atProject finds the project that a new record goes to.
func (s Service) atProject(ctx context.Context, projectID string) (site, error) {
	return s.locate(ctx, func(tx store.Tx) (site, error) {
		project, _, err := s.Choose(tx, projectID)
		return site{project: project.Project}, err
	})
}

// atRecord finds the record that a caller names, among those of some kinds.
func (s Service) atRecord(ctx context.Context, name string, kinds ...ledger.Kind) (site, error) {
	return s.locate(ctx, func(tx store.Tx) (site, error) {
		record, project, err := s.find(tx, name, kinds...)
		if err != nil {
			return site{}, err
		}
		return site{project: project, id: record.ID}, nil
	})
}

func (s Service) locate(ctx context.Context, find func(store.Tx) (site, error)) (at site, err error) {
	err = s.Store.Read(ctx, func(tx store.Tx) (err error) {
		at, err = find(tx)
		return err
	})
	if err == nil {
		repo, _ := s.checkout(ctx, at.project)
		at.head = repo.Head(ctx)
		// A project that was registered before its first commit has nothing to be known by yet.
		if at.head != "" && !at.project.Repository.Known() {
			at.learned = identify(ctx, at.project.Path)
		}
	}
	return at, err
}

// commit runs fn, which returns the record that it changed. It also notes the
// repository's HEAD, from which status later counts commits.
func (s Service) commit(ctx context.Context, at site, fn func(*Write) (*ledger.Record, error)) (written Written, err error) {
	err = s.Write(ctx, func(w *Write) error {
		record, err := fn(w)
		if err != nil {
			return err
		}
		written = Written{Record: *record, Notice: w.notice}
		written.Revisions = nil
		if record.UpdatedAt.Before(w.Now) {
			return nil
		}
		if err := w.learnRepository(at); err != nil {
			return err
		}
		return w.MarkHead(at.project.ID, at.head)
	})
	return written, err
}

func (w *Write) learnRepository(at site) error {
	if !at.learned.Known() {
		return nil
	}
	project, err := w.Project(at.project.ID)
	if err != nil || project == nil || project.Path != at.project.Path {
		return err
	}
	project.Repository = at.learned
	return w.PutProject(*project)
}

// change applies fn to the record that a caller names, and saves the result.
func (s Service) change(ctx context.Context, kind ledger.Kind, name, action string, fn func(*Write, *ledger.Record) error) (Written, error) {
	at, err := s.atRecord(ctx, name, kind)
	if err != nil {
		return Written{}, err
	}
	return s.commit(ctx, at, func(w *Write) (*ledger.Record, error) {
		return w.edit(at.id, action, func(r *ledger.Record) error { return fn(w, r) })
	})
}
