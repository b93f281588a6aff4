package ops

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/gitstate"
	"assync/internal/ledger/store"
	"assync/internal/shared/fault"
)

// Choose returns the project with this id, else the service's own, else the one
// that holds the working directory. It also returns the ids of all the others.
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
		id = s.nearest(projects)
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
			WithHint("Name one with --project-id (project_id over MCP), or bind a folder to a new or moved project: " +
				"`assync project register PATH --id ID`.")
	}
}

// nearest picks the project whose folder most closely holds the working
// directory, in any worktree, else the only project of this repository.
func (s Service) nearest(projects []store.Project) string {
	here, _ := gitstate.Find(s.Dir)
	var best, bestFolder string
	var sameRepo []string
	for _, project := range projects {
		if project.Path == "" {
			continue
		}
		folder := project.Path
		if there, err := gitstate.Find(folder); err == nil && there.Common == here.Common {
			sameRepo = append(sameRepo, project.ID)
			if there.Root == here.Root {
				if holds(folder, s.Dir) && len(folder) >= len(bestFolder) {
					best, bestFolder = project.ID, folder
				}
				continue
			}
			folder = filepath.Join(here.Root, strings.TrimPrefix(folder, there.Root))
		}
		if holds(folder, s.Dir) && len(folder) > len(bestFolder) {
			best, bestFolder = project.ID, folder
		}
	}
	if len(sameRepo) == 1 && !holds(here.Root, bestFolder) {
		return sameRepo[0]
	}
	return best
}

func holds(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// checkout is the working tree to read for a project: the caller's own, if that
// is one of the project's worktrees.
func (s Service) checkout(project ledger.Project) (gitstate.Repo, error) {
	if project.Path == "" {
		return gitstate.Repo{}, fmt.Errorf("no folder is bound; run `assync project register PATH --id %s`", project.ID)
	}
	repo, err := gitstate.Find(project.Path)
	if errors.Is(err, gitstate.ErrGone) {
		err = fmt.Errorf("%w; if it has moved, run `assync project register PATH --id %s`", err, project.ID)
	}
	if err != nil {
		return repo, err
	}
	if here, err := gitstate.Find(s.Dir); err == nil && here.Common == repo.Common {
		return here, nil
	}
	return repo, nil
}
