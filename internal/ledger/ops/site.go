package ops

import (
	"context"
	"slices"
	"sync"

	"assync/internal/ledger"
	"assync/internal/ledger/gitstate"
	"assync/internal/ledger/store"
	"assync/internal/shared/fault"
)

// topic is the record that a caller names. With no kind, it stands for the service's project.
type topic struct {
	kind ledger.Kind
	name string
	// links names the records that a write is to link to, which a source may have added.
	links []string
}

// anyKind stands for every kind of record.
const anyKind ledger.Kind = "record"

func named(kind ledger.Kind, name string, links ...string) topic { return topic{kind, name, links} }

// optional is the named record or, with no name, the service's project.
func optional(kind ledger.Kind, name string) topic {
	if name == "" {
		return topic{}
	}
	return named(kind, name)
}

// site is a topic as the ledger has it.
type site struct {
	// record is empty if the topic is a project.
	record  ledger.Record
	project store.Project
	// projects holds all of the ledger's.
	projects []store.Project
	behind   Behind
}

// Written is a record after an operation.
type Written struct {
	ledger.Record
	// Notice tells of anything that the caller might not expect.
	Notice string `json:"notice,omitempty"`
}

// find gives the service's own project, if it has one, even if it finds no record.
func (s Service) find(tx store.Tx, t topic) (at site, err error) {
	at.projects = tx.Projects()
	var noProject error
	if at.project, noProject = s.choose(at.projects); t.kind == "" {
		return at, noProject
	}
	if at.record, err = lookUp(tx, at.project.ID, t.kind, t.name); err != nil {
		return at, err
	}
	// An id needs no current project. But many projects have a gh#12, so a caller who names
	// a project, or works in a repository, must not be led to the record of another.
	if noProject != nil && ledger.RefKey(at.record.Ref) == ledger.RefKey(t.name) {
		if here, _ := gitstate.Find(s.Dir); s.ProjectID != "" || here.Root != "" {
			return at, noProject
		}
	}
	at.project, err = s.in(at.record.ProjectID).choose(at.projects)
	return at, err
}

// read finds a topic as the ledger and its sources now have it. fn, unless it is nil,
// reads more in the same transaction.
func (s Service) read(ctx context.Context, t topic, fn func(store.Tx, site) error) (at site, err error) {
	err = s.view(ctx, t, func(tx store.Tx, behind Behind) (err error) {
		if at, err = s.find(tx, t); err != nil || fn == nil {
			return err
		}
		at.behind = behind
		return fn(tx, at)
	})
	return at, err
}

// stored finds a topic as the ledger alone has it.
func (s Service) stored(ctx context.Context, t topic) (site, error) {
	s.Sources = nil
	return s.read(ctx, t, nil)
}

// prepare stores what a write needs of the sources, and finds its site.
func (s Service) prepare(ctx context.Context, t topic) (site, error) {
	at, err := s.stored(ctx, t)
	if s.Sources != nil && at.project.ID != "" {
		own := s.in(at.project.ID)
		refs := sync.OnceValue(func() []string { return own.refsOf(ctx, append(t.links, t.name)) })
		if err := s.Sources.Store(ctx, own, refs); err != nil {
			return at, err
		}
		at, err = s.stored(ctx, t)
	}
	if fault.Is(err, ledger.NotFound) {
		if _, unread := s.read(ctx, t, nil); unread == nil {
			return at, ledger.Fault(err).
				WithHint("The repository has it, but your ledger does not yet. Run `assync init`, which takes in the shared file too.")
		}
	}
	return at, err
}

// step is the work of a write. It returns the record that it made or changed.
type step func(*Write, site) (*ledger.Record, error)

// commit runs fn, and notes the repository's HEAD, from which status later counts
// commits. It reads git first, so that no lock is held meanwhile.
func (s Service) commit(ctx context.Context, at site, fn step) (written Written, err error) {
	repo, _ := s.checkout(ctx, at)
	head := repo.Head(ctx)
	// A project that was registered before its first commit has nothing to be known by yet.
	var learned ledger.Repository
	if head != "" && !at.project.Repository.Known() {
		learned = identify(ctx, at.project.Path)
	}
	err = s.Write(ctx, func(w *Write) error {
		record, err := fn(w, at)
		if err != nil {
			return err
		}
		written = Written{Record: *record, Notice: w.notice}
		written.Revisions = nil
		if changed := !record.UpdatedAt.Before(w.Now); changed {
			w.learnRepository(at.project.Project, learned)
			w.MarkHead(at.project.ID, head)
		}
		return nil
	})
	return written, err
}

// learnRepository gives a project its repository, unless the project has changed since that was read.
func (w *Write) learnRepository(project ledger.Project, learned ledger.Repository) {
	if learned.Known() && slices.ContainsFunc(w.Projects(), func(now store.Project) bool { return now.Project == project }) {
		project.Repository = learned
		w.PutProject(project)
	}
}

// write is the whole of an operation that changes a record.
func (s Service) write(ctx context.Context, t topic, fn step) (Written, error) {
	at, err := s.prepare(ctx, t)
	if err != nil {
		return Written{}, err
	}
	return s.commit(ctx, at, fn)
}

// change applies fn to the record that a caller names, and saves the result.
func (s Service) change(ctx context.Context, t topic, action string, fn editor) (Written, error) {
	return s.write(ctx, t, func(w *Write, at site) (*ledger.Record, error) { return w.edit(at.record.ID, action, fn) })
}
