package ops

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/gitstate"
	"assync/internal/ledger/store"
	"assync/internal/shared/fault"
)

// Choose returns the project with this id, else the service's own, else the one
// that holds the working directory. It also returns the ids of all the others.
// It starts no process, so it can run in any transaction.
func (s Service) Choose(tx store.Tx, id string) (chosen store.Project, others []string, err error) {
	projects, err := tx.Projects()
	if err != nil {
		return chosen, nil, err
	}
	cause := fmt.Sprintf("no project is registered for %s", cmp.Or(s.Dir, "the working directory, which is gone"))
	if id = cmp.Or(strings.TrimSpace(id), strings.TrimSpace(s.ProjectID)); id != "" {
		id = ledger.ProjectID(id)
		cause = fmt.Sprintf("project %s was not found", ledger.Brief(id))
	} else {
		id = cmp.Or(s.byFolder(projects), s.Recognised)
	}
	others = []string{}
	for _, project := range projects {
		if project.ID == id {
			chosen = project
		} else {
			others = append(others, project.ID)
		}
	}
	switch {
	case chosen.ID != "":
		return chosen, others, nil
	case len(others) == 0:
		return chosen, nil, fault.New(fault.ProjectNotFound, "%s; the ledger has no projects", cause).WithHint(ledger.RegisterHint)
	default:
		return chosen, nil, fault.New(fault.ProjectNotFound, "%s; the registered projects are %s", cause, ledger.Join(others)).
			WithHint("Run `assync init` in a repository to add it. Or name a project with --project-id (project_id over MCP), or bind a folder to a new or moved project: " +
				"`assync project register PATH --id ID`.")
	}
}

// Locate returns a service that knows its project even in a folder that nobody
// registered: one that was moved, or another clone. It may run git, which is why
// it comes before an operation and not inside one.
func (s Service) Locate(ctx context.Context) (Service, error) {
	here, err := gitstate.Find(s.Dir)
	if err != nil || strings.TrimSpace(s.ProjectID) != "" {
		return s, nil //nolint:nilerr // Outside a repository there is nothing to recognise.
	}
	projects, err := s.StoredProjects(ctx)
	if err != nil || s.byFolder(projects) != "" {
		return s, err
	}
	var places []place
	clones, _ := recognise(ctx, here, projects)
	for _, project := range clones {
		places = append(places, place{project.ID, filepath.Join(here.Root, project.Repository.Subfolder), true})
	}
	s.Recognised = nearest(places, s.Dir, here)
	return s, nil
}

// StoredProjects lists the projects. A ledger that does not exist yet has none.
func (s Service) StoredProjects(ctx context.Context) (projects []store.Project, err error) {
	err = s.Store.View(ctx, func(tx store.Tx) (err error) {
		projects, err = tx.Projects()
		return err
	})
	if fault.Is(err, ledger.Missing) {
		return nil, nil
	}
	return projects, err
}

// place is where a project lies, as seen from the caller's working tree.
type place struct {
	projectID, folder string
	inRepository      bool // the project belongs to the caller's repository
}

// byFolder returns the id of the working directory's project, or "". A project's
// folder counts in each worktree of its repository.
func (s Service) byFolder(projects []store.Project) string {
	bound := slices.DeleteFunc(slices.Clone(projects), func(p store.Project) bool { return p.Path == "" })
	// Most commands run in the very folder that was registered, and no repository need be read.
	if at := slices.IndexFunc(bound, func(p store.Project) bool { return p.Path == s.Dir }); at >= 0 {
		return bound[at].ID
	}
	here, _ := gitstate.Find(s.Dir)
	var own, mirrored []place
	for _, project := range bound {
		there, _ := gitstate.Find(project.Path)
		if sameRepository := there.SameRepository(here); sameRepository && !there.SameTree(here) {
			mirrored = append(mirrored, place{project.ID, filepath.Join(here.Root, there.Subfolder(project.Path)), true})
		} else {
			own = append(own, place{project.ID, project.Path, sameRepository})
		}
	}
	// Of two that are as near, the one that was registered in this very worktree wins.
	return nearest(append(own, mirrored...), s.Dir, here)
}

// nearest picks the first place that holds dir most closely. If none of the
// repository's own does, and it has just one project, that one is meant.
func nearest(places []place, dir string, here gitstate.Repo) string {
	var best place
	var inRepository []place
	fewest := math.MaxInt
	for _, candidate := range places {
		if levels, holds := gitstate.Levels(candidate.folder, dir); holds && levels < fewest {
			best, fewest = candidate, levels
		}
		if candidate.inRepository {
			inRepository = append(inRepository, candidate)
		}
	}
	if len(inRepository) == 1 && !gitstate.Holds(here.Root, best.folder) {
		return inRepository[0].projectID
	}
	return best.projectID
}
