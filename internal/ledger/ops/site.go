package ops

import (
	"context"
	"slices"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/shared/fault"
)

// site is where a write happens: its project, its record and the repository's HEAD.
// It is read before the write begins, so that no lock is held while git runs.
type site struct {
	project ledger.Project
	// id is that of the record that the caller named, if any.
	id   string
	head string
	// newRepository is the project's repository, if the ledger does not know it yet.
	newRepository ledger.Repository
}

// atProject finds the project that a new record goes to.
func (s Service) atProject(ctx context.Context, projectID string) (site, error) {
	return s.readSite(ctx, projectID, "", func(tx store.Tx) (site, error) {
		project, _, err := s.Choose(tx, projectID)
		return site{project: project.Project}, err
	})
}

// atRecord finds the record that a caller names, among those of some kinds.
func (s Service) atRecord(ctx context.Context, name string, kinds ...ledger.Kind) (site, error) {
	at, err := s.readSite(ctx, "", name, func(tx store.Tx) (site, error) {
		record, project, err := s.find(tx, name, kinds...)
		if err != nil {
			return site{}, err
		}
		return site{project: project, id: record.ID}, nil
	})
	if fault.Is(err, ledger.NotFound) && s.Sources != nil {
		if r := s.current(ctx, name); r != nil && slices.Contains(kinds, r.Kind) {
			return at, ledger.Fault(err).WithHint("The repository has it, but your ledger does not yet. Run `assync init`, which takes in the shared file too.")
		}
	}
	return at, err
}

// readSite finds a site in the ledger, and then adds what git says of it.
func (s Service) readSite(ctx context.Context, projectID, name string, find func(store.Tx) (site, error)) (at site, err error) {
	if err := s.storeSources(ctx, projectID, name); err != nil {
		return at, err
	}
	err = s.Store.View(ctx, func(tx store.Tx) (err error) {
		at, err = find(tx)
		return err
	})
	if err == nil {
		repo, _ := s.checkout(ctx, at.project)
		at.head = repo.Head(ctx)
		// A project that was registered before its first commit has nothing to be known by yet.
		if at.head != "" && !at.project.Repository.Known() {
			at.newRepository = identify(ctx, at.project.Path)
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
		if unchanged := record.UpdatedAt.Before(w.Now); unchanged {
			return nil
		}
		if err := w.learnRepository(at); err != nil {
			return err
		}
		return w.MarkHead(at.project.ID, at.head)
	})
	return written, err
}

// learnRepository stores the site's new repository, unless the project has moved meanwhile.
func (w *Write) learnRepository(at site) error {
	if !at.newRepository.Known() {
		return nil
	}
	project, err := w.Project(at.project.ID)
	if err != nil || project == nil || project.Path != at.project.Path {
		return err
	}
	project.Repository = at.newRepository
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
