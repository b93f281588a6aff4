package follow

import (
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
	"assync/internal/ledger/gitstate"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store"
	"assync/internal/ledger/tracker"
)

// project is a project as the caller's working tree has it.
type project struct {
	ledger.Project
	memory
	// root is the top of that tree, and folder is the project's folder in it.
	root, folder string
	// shared is the path of its shared file, if it has one.
	shared   string
	backlogs []backlog
}

func readProject(ctx context.Context, s ops.Service, tx store.Tx, chosen ledger.Project) (p project, err error) {
	p.Project = chosen
	if p.memory, err = recall(tx, p.ID); err != nil {
		return p, err
	}
	if p.root, p.folder = s.Tree(ctx, tx, chosen); p.root != "" {
		p.shared, err = exchange.SharedFile(tx, p.ID, p.root, p.folder)
	}
	return p, err
}

// lookAt reads the service's own project, and binds the service to it.
func lookAt(ctx context.Context, s *ops.Service) (p project, err error) {
	err = s.Store.View(ctx, func(tx store.Tx) error {
		chosen, err := s.Choose(tx, "")
		if err == nil {
			s.ProjectID = chosen.ID
			p, err = readProject(ctx, *s, tx, chosen.Project)
		}
		return err
	})
	return p, err
}

// newProject is what `assync init` would make of the caller's repository. It has no
// sources if that is a clone of a registered project.
func newProject(ctx context.Context, s ops.Service) (p project, err error) {
	repo, _ := gitstate.Find(s.Dir)
	located, err := s.Locate(ctx)
	if err != nil || repo.Root == "" || located.Recognised != "" {
		return p, err
	}
	p.root = repo.Root
	p.ID, p.shared = exchange.SharedProject(repo.Root)
	if p.findBacklogs(ctx, true); !p.hasSources() {
		return p, nil
	}
	if p.ID == "" {
		p.ID = NewProjectName(ctx, repo.Root)
	}
	registered, err := s.StoredProjects(ctx)
	// The id of another project would lead a later call to that one.
	isTaken := func(other store.Project) bool { return other.ID == p.ID }
	for p.ID = ledger.ProjectID(p.ID); slices.ContainsFunc(registered, isTaken); p.ID += "_2" {
		if p.shared != "" {
			return project{}, err
		}
	}
	p.Name, p.Path = p.DefaultName(), repo.Root
	if p.Validate() != nil {
		p.ID, p.Name = "project_here", "here"
	}
	return p, err
}

// findBacklogs lists those that the project follows and, if search is set, all others that it may have imported.
func (p *project) findBacklogs(ctx context.Context, search bool) {
	if p.root == "" {
		return
	}
	names := slices.Sorted(maps.Keys(p.Backlogs))
	if search {
		for _, name := range Find(ctx, filepath.Join(p.root, p.folder)) {
			if name = path.Join(filepath.ToSlash(p.folder), name); !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	for _, name := range names {
		p.backlogs = append(p.backlogs, p.backlog(p.root, name))
	}
}

// followed lists the backlogs that the project follows. A search adds each that its records
// came from, as they do when a colleague or an earlier release imported it.
func (p project) followed(ctx context.Context, s ops.Service, search bool) (backlogs []backlog, err error) {
	p.findBacklogs(ctx, search)
	for _, b := range p.backlogs {
		isFollowed := !b.unsure
		if b.unsure && b.checkSize() == nil {
			// A backlog that cannot be read is looked at again by the next sync.
			if source, _ := b.open(); source != nil {
				isFollowed, err = isImported(ctx, s, source)
			}
		}
		if err != nil {
			return nil, err
		}
		if isFollowed {
			backlogs = append(backlogs, b)
		}
	}
	return backlogs, nil
}

func isImported(ctx context.Context, s ops.Service, source *tracker.Source) (imported bool, err error) {
	err = s.Store.View(ctx, func(tx store.Tx) error {
		imported = source.IsImported(tx, s.ProjectID)
		return nil
	})
	return imported, err
}

func (p project) hasSources() bool { return len(p.backlogs) > 0 || p.shared != "" }

// key changes with the project's sources.
func (p project) key() string {
	parts := []any{p.ID, p.root, fileStamp(p.shared)}
	for _, b := range p.backlogs {
		parts = append(parts, b.name, b.key(true), b.stored)
	}
	return fmt.Sprintln(parts...)
}

// NewProjectName prefers the remote's name to the folder's. The ids of imported records
// derive from the project's id, so that must not depend on where it was cloned.
func NewProjectName(ctx context.Context, dir string) string {
	name := filepath.Base(dir)
	if repo, err := gitstate.Find(dir); err == nil && repo.Root == dir {
		if origin := repo.OriginName(ctx); origin != "" {
			name = origin
		}
	}
	isForbidden := func(r rune) bool { return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789-", r) }
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), isForbidden), "_")
}
