package ops

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"assync/internal/ledger"
	"assync/internal/ledger/gitstate"
	"assync/internal/ledger/store"
	"assync/internal/shared/paths"
)

// The functions of this file run git, so none may be called inside a write.

// identify says what a folder's repository is known by. Outside git, that is nothing.
func identify(ctx context.Context, folder string) ledger.Repository {
	repo, _ := gitstate.Find(folder)
	found := ledger.Repository{RootCommit: repo.RootCommit(ctx), Subfolder: repo.Subfolder(folder)}
	if remotes := repo.Remotes(ctx); len(remotes) > 0 {
		found.Remote = remotes[0]
	}
	return found
}

// recognise returns the projects of which repo is a clone: it has their remote,
// or one of the two has no remote and it has their first commit. It also returns
// its relatives, which share the first commit under another remote. A relative
// may be the project renamed, or another one made from the same template.
func recognise(ctx context.Context, repo gitstate.Repo, projects ...store.Project) (clones, relatives []store.Project) {
	if !slices.ContainsFunc(projects, func(p store.Project) bool { return p.Repository.Known() }) {
		return nil, nil
	}
	var roots []string
	for _, project := range projects {
		roots = append(roots, project.Repository.RootCommit)
	}
	remotes, knownRoots := repo.Remotes(ctx), repo.KnownCommits(ctx, roots)
	for _, project := range projects {
		sharesRoot := slices.Contains(knownRoots, project.Repository.RootCommit)
		bothHaveRemotes := project.Repository.Remote != "" && len(remotes) > 0
		switch {
		case slices.Contains(remotes, project.Repository.Remote), sharesRoot && !bothHaveRemotes:
			clones = append(clones, project)
		case sharesRoot:
			relatives = append(relatives, project)
		}
	}
	return clones, relatives
}

// owns reports whether repo is a worktree or a clone of the project's repository. A
// clone that is registered as a project of its own does not count.
func (at site) owns(ctx context.Context, repo gitstate.Repo) bool {
	isRegisteredThere := func(project store.Project) bool {
		there, _ := gitstate.Find(project.Path)
		return there.SameRepository(repo)
	}
	if isRegisteredThere(at.project) {
		return true
	}
	// The other projects come last, or a status of them all would look at each for each.
	clones, _ := recognise(ctx, repo, at.project)
	return clones != nil && !slices.ContainsFunc(at.projects, isRegisteredThere)
}

// checkout is the working tree to read for a project: the caller's own, if the project owns that.
func (s Service) checkout(ctx context.Context, at site) (gitstate.Repo, error) {
	if here, _ := gitstate.Find(s.Dir); at.owns(ctx, here) {
		return here, nil
	}
	if at.project.Path == "" {
		return gitstate.Repo{}, fmt.Errorf("no folder is bound; run `assync project register PATH --id %s`", at.project.ID)
	}
	repo, err := gitstate.Find(at.project.Path)
	if errors.Is(err, gitstate.ErrGone) {
		err = fmt.Errorf("%w; if it has moved, run `assync project register PATH --id %s`", err, at.project.ID)
	}
	return repo, err
}

// Tree is the top of the working tree that holds a project's sources, and the project's
// folder in it. It is the caller's own, if that is a worktree or a clone. root is empty
// if the project has no folder here.
func (s Service) Tree(ctx context.Context, tx store.Tx, project ledger.Project) (root, folder string) {
	repo, _ := s.checkout(ctx, site{project: store.Project{Project: project}, projects: tx.Projects()})
	switch registered, _ := gitstate.Find(project.Path); {
	case registered.Root != "":
		return repo.Root, registered.Subfolder(project.Path)
	case repo.Root == "" && paths.IsFolder(project.Path):
		return project.Path, ""
	}
	return repo.Root, project.Repository.Subfolder
}
