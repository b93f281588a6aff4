package ops

import (
	"cmp"
	"context"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/gitstate"
	"assync/internal/ledger/store"
	"assync/internal/shared/fault"
)

// Choose returns the project with this id, else the service's own, else the one that
// holds the working directory. It starts no process, so it can run in any transaction.
func (s Service) Choose(tx store.Tx, id string) (store.Project, error) {
	return s.in(id).choose(tx.Projects())
}

func (s Service) choose(projects []store.Project) (store.Project, error) {
	id := ledger.ProjectID(s.ProjectID)
	cause := "project " + ledger.Brief(id) + " was not found"
	if strings.TrimSpace(s.ProjectID) == "" {
		id = cmp.Or(s.byFolder(projects), s.Recognised)
		cause = "no project is registered for " + cmp.Or(s.Dir, "the working directory, which is gone")
	}
	var ids []string
	for _, project := range projects {
		if project.ID == id {
			return project, nil
		}
		ids = append(ids, project.ID)
	}
	if ids == nil {
		return store.Project{}, fault.New(fault.ProjectNotFound, "%s; the ledger has no projects", cause).WithHint(ledger.RegisterHint)
	}
	return store.Project{}, fault.New(fault.ProjectNotFound, "%s; the registered projects are %s", cause, ledger.Join(ids)).
		WithHint("Run `assync init` in a repository to add it. Or name a project with --project-id (project_id over MCP), " +
			"or bind a folder to a new or moved project: `assync project register PATH --id ID`.")
}

// byFolder returns the id of the project whose folder holds the working directory most
// closely, or "". A project's folder counts in each worktree of its repository.
func (s Service) byFolder(projects []store.Project) string {
	// Most commands run in the very folder that was registered, and no repository need be read.
	if at := slices.IndexFunc(projects, func(p store.Project) bool { return p.Path == s.Dir }); at >= 0 && s.Dir != "" {
		return projects[at].ID
	}
	here, _ := gitstate.Find(s.Dir)
	var nearest store.Project
	var inRepository []string
	fewest := math.MaxInt
	for _, project := range projects {
		there, _ := gitstate.Find(project.Path)
		if there.SameRepository(here) {
			project.Path = filepath.Join(here.Root, there.Subfolder(project.Path))
			inRepository = append(inRepository, project.ID)
		}
		// Of two that are as near, the one that was registered in this very worktree wins.
		levels, holds := gitstate.Levels(project.Path, s.Dir)
		if holds && (levels < fewest || levels == fewest && there.SameTree(here)) {
			nearest, fewest = project, levels
		}
	}
	// A repository's only project is meant anywhere in it.
	if len(inRepository) == 1 && !gitstate.Holds(here.Root, nearest.Path) {
		return inRepository[0]
	}
	return nearest.ID
}

// Locate returns a service that knows its project even in a folder that nobody
// registered: one that was moved, or another clone. It may run git, which is why
// it comes before an operation and not inside one.
func (s Service) Locate(ctx context.Context) (Service, error) {
	here, _ := gitstate.Find(s.Dir)
	if here.Root == "" || strings.TrimSpace(s.ProjectID) != "" {
		return s, nil
	}
	projects, err := s.StoredProjects(ctx)
	if err != nil || s.byFolder(projects) != "" {
		return s, err
	}
	clones, _ := recognise(ctx, here, projects...)
	for i, project := range clones {
		clones[i].Path = filepath.Join(here.Root, project.Repository.Subfolder)
	}
	if s.Recognised = s.byFolder(clones); len(clones) == 1 {
		s.Recognised = clones[0].ID // This branch may lack its folder.
	}
	return s, nil
}

// StoredProjects lists the projects. A ledger that does not exist yet has none.
func (s Service) StoredProjects(ctx context.Context) ([]store.Project, error) {
	at, err := s.stored(ctx, topic{})
	if fault.Is(err, ledger.Missing) || fault.Is(err, fault.ProjectNotFound) {
		err = nil
	}
	return at.projects, err
}
