package follow

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"assync/internal/ledger/exchange"
	"assync/internal/ledger/gitstate"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store"
)

// project is a project as the caller's working tree has it.
type project struct {
	store.Project
	memory
	// root is the top of that tree, and folder is the project's folder in it.
	root, folder string
	// shared is the path of its shared file, if it has one.
	shared string
}

func readProject(ctx context.Context, s ops.Service, tx store.Tx, chosen store.Project) (p project, err error) {
	p.Project = chosen
	if p.memory, err = recall(tx, p.ID); err != nil {
		return p, err
	}
	if p.root, p.folder, err = s.Tree(ctx, tx, p.Project.Project); err != nil || p.root == "" {
		return p, err
	}
	p.shared, err = exchange.SharedFile(tx, p.ID, p.root, p.folder)
	return p, err
}

// lookAt reads the service's own project.
func lookAt(ctx context.Context, s ops.Service) (p project, err error) {
	err = s.Store.View(ctx, func(tx store.Tx) error {
		chosen, err := s.Choose(tx, "")
		if err == nil {
			p, err = readProject(ctx, s, tx, chosen)
		}
		return err
	})
	return p, err
}

// backlogs lists those that the project follows and, if search is set, all others that it may have imported.
func (p project) backlogs(ctx context.Context, search bool) (found []backlog) {
	if p.root == "" {
		return nil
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
		found = append(found, p.backlog(p.root, name))
	}
	return found
}

// keep remembers how a backlog was stored.
func (p project) keep(ctx context.Context, s ops.Service, b backlog) error {
	// Once there is a list, it must hold all that the project has imported.
	if p.Backlogs == nil {
		if err := p.discover(ctx, s, b.name); err != nil {
			return err
		}
	}
	return remember(ctx, s, func(m *memory) { m.Backlogs[b.name] = b.stored })
}

// discover adds to the list each backlog that the project's records came from, as they
// do when a colleague or an earlier release imported it.
func (p project) discover(ctx context.Context, s ops.Service, except string) error {
	var names []string
	for _, b := range p.backlogs(ctx, true) {
		if !b.unsure || b.name == except || b.checkSize() != nil {
			continue
		}
		source, _ := b.open() // A backlog that cannot be read is looked at again by the next sync.
		if source == nil {
			continue
		}
		err := s.Store.View(ctx, func(tx store.Tx) error {
			imported, err := source.IsImported(tx, p.ID)
			if imported {
				names = append(names, b.name)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	if p.Backlogs != nil && names == nil {
		return nil
	}
	return remember(ctx, s, func(m *memory) {
		if m.Backlogs == nil {
			m.Backlogs = map[string]stored{}
		}
		for _, name := range names {
			if _, known := m.Backlogs[name]; !known {
				m.Backlogs[name] = stored{}
			}
		}
	})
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
