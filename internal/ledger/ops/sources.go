package ops

import (
	"context"
	"slices"
	"strings"
	"sync"

	"assync/internal/ledger"
	"assync/internal/ledger/gitstate"
	"assync/internal/ledger/merge"
	"assync/internal/ledger/store"
	"assync/internal/query"
	"assync/internal/shared/fault"
	"assync/internal/shared/paths"
)

// Sources keeps a ledger level with the backlogs and the shared file in its repository.
type Sources interface {
	// Read runs read on the chosen projects as their sources now have them, and stores nothing.
	Read(ctx context.Context, s Service, choose Chooser, read Reader) error
	// Store comes before a write to the service's project. It stores what is committed on
	// the default branch, and the items with these refs as the working tree has them.
	Store(ctx context.Context, s Service, refs func() []string) error
}

// Chooser returns the projects that a read is about.
type Chooser func(store.Tx) ([]store.Project, error)

// Reader is a read. behind says, by project, what of its sources tx lacks.
type Reader func(tx store.Tx, behind map[string]Behind) error

// Behind is what a read lacks of a project's sources.
type Behind struct {
	// Notice names what was not read.
	Notice string
	// Astray holds the fields whose values came from a commit that the default branch lacks, and has otherwise.
	Astray []merge.Conflict
}

func (s Service) readAll(ctx context.Context, choose Chooser, read Reader) error {
	if s.Sources == nil {
		return s.Store.View(ctx, func(tx store.Tx) error { return read(tx, nil) })
	}
	return s.Sources.Read(ctx, s, choose, read)
}

func (s Service) read(ctx context.Context, choose Chooser, read func(store.Tx) error) error {
	return s.readAll(ctx, choose, func(tx store.Tx, _ map[string]Behind) error { return read(tx) })
}

// project chooses the project that holds the named record. For no name, or one that the
// ledger does not know yet, it is the one that [Service.Choose] returns.
func (s Service) project(projectID, name string) Chooser {
	return func(tx store.Tx) ([]store.Project, error) {
		id := projectID
		if name != "" {
			if _, home, err := s.find(tx, name, ledger.Kinds()...); err == nil {
				id = home.ID
			}
		}
		project, _, err := s.Choose(tx, id)
		return []store.Project{project}, err
	}
}

// storeSources comes before a write that is about the named record, if any, and those in [Service.named].
func (s Service) storeSources(ctx context.Context, projectID, name string) error {
	if s.Sources == nil {
		return nil
	}
	var chosen []store.Project
	err := s.Store.View(ctx, func(tx store.Tx) (err error) {
		chosen, err = s.project(projectID, name)(tx)
		return err
	})
	if fault.Is(err, fault.ProjectNotFound) {
		return nil // The write says so, unless it needs no project.
	} else if err != nil {
		return err
	}
	s.ProjectID = chosen[0].ID
	return s.Sources.Store(ctx, s, sync.OnceValue(func() []string { return s.refsOf(ctx, append(s.named, name)) }))
}

// refsOf lists the refs of the named records as the sources have them, and of the records
// that those belong to or need. A name that fits none is left for the write to refuse.
func (s Service) refsOf(ctx context.Context, names []string) (refs []string) {
	for seen := map[string]bool{"": true}; len(names) > 0; names = names[1:] {
		if seen[names[0]] {
			continue
		}
		seen[names[0]] = true
		if r := s.current(ctx, names[0]); r != nil {
			refs, names = append(refs, r.Ref), append(names, r.OwnerID())
			_ = s.Store.View(ctx, func(tx store.Tx) error { // The write meets any failure too.
				rows, err := tx.Rows(r.Links()...)
				names = append(names, slices.DeleteFunc(r.Links(), func(id string) bool {
					return slices.ContainsFunc(rows, func(row store.Row) bool { return row.Summary.ID == id })
				})...)
				return err
			})
		}
	}
	return refs
}

// current returns a record as a read would find it, or nil.
func (s Service) current(ctx context.Context, name string) (r *ledger.Record) {
	_ = s.read(ctx, s.project("", name), func(tx store.Tx) (err error) {
		r, _, err = s.find(tx, name, ledger.Kinds()...)
		return err
	})
	return r
}

// Tree is the top of the working tree that holds a project's sources, and the project's
// folder in it. It is the caller's own, if that is a worktree or a clone. root is empty
// if the project has no folder here.
func (s Service) Tree(ctx context.Context, tx store.Tx, project ledger.Project) (root, folder string, err error) {
	projects, err := tx.Projects()
	here, _ := gitstate.Find(s.Dir)
	there, noRepository := registeredCheckout(project)
	if folder = project.Repository.Subfolder; noRepository == nil {
		folder = there.Subfolder(project.Path)
	}
	switch {
	case here.SameRepository(there) || here.Root != "" && isClone(ctx, here, project) && !isRegistered(here, projects):
		return here.Root, folder, err
	case noRepository == nil:
		return there.Root, folder, err
	case paths.IsFolder(project.Path):
		return project.Path, "", err
	}
	return "", "", err
}

// DifferingKey names the setting that lists the ids of the records which an import left
// different from their tracker's items. Some may have been settled since.
const DifferingKey = "differing"

// differences lists a record's, each field once. Of history it needs all, or none if no merge is in it.
func (b Behind) differences(r *ledger.Record, history []ledger.Event) (found []query.Difference) {
	for _, c := range slices.Concat(b.Astray, merge.Differences(merge.Copy{Record: *r, History: history})) {
		if c.ID == r.ID && !slices.ContainsFunc(found, func(d query.Difference) bool { return d.Field == c.Field }) {
			found = append(found, query.Difference{Field: c.Field, Here: ledger.Brief(ledger.Join(c.Ours)), Tracker: ledger.Brief(ledger.Join(c.Theirs))})
		}
	}
	return found
}

// addDifferences counts the records that differ from their tracker's items.
func addDifferences(tx store.Tx, status *query.Standing, behind Behind) error {
	differing := map[string]bool{}
	for _, c := range behind.Astray {
		differing[c.ID] = true
	}
	ids, err := tx.Setting(status.ProjectID, DifferingKey)
	if status.Differing = len(differing); err != nil || ids == "" {
		return err
	}
	records, err := tx.Records(strings.Fields(ids)...)
	for _, r := range records {
		if history, err := tx.History(r.ID, -1); err != nil {
			return err
		} else if !differing[r.ID] && behind.differences(&r, history) != nil {
			status.Differing++
		}
	}
	return err
}
