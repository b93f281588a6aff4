package ops

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"assync/internal/ledger"
	"assync/internal/ledger/gitstate"
	"assync/internal/ledger/store"
	"assync/internal/shared/fault"
)

// The functions of this file run git, so none may be called inside a transaction.

// identify says what a folder's repository is known by. It is unknown for a
// folder outside git, and for a repository with no commit and no remote.
func identify(ctx context.Context, folder string) ledger.Repository {
	repo, err := gitstate.Find(folder)
	if err != nil {
		return ledger.Repository{}
	}
	identity := ledger.Repository{RootCommit: repo.RootCommit(ctx), Subfolder: repo.Subfolder(folder)}
	if remotes := repo.Remotes(ctx); len(remotes) > 0 {
		identity.Remote = remotes[0]
	}
	return identity
}

// recognise returns the projects of which repo is a clone: it has their remote,
// or one of the two has no remote and it has their first commit. It also returns
// its relatives, which share the first commit under another remote. A relative
// may be the project renamed, or another one made from the same template.
func recognise(ctx context.Context, repo gitstate.Repo, projects []store.Project) (clones, relatives []store.Project) {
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

// checkout is the working tree to read for a project: the caller's own, if that
// is a worktree or a clone of the project's repository.
func (s Service) checkout(ctx context.Context, project ledger.Project) (gitstate.Repo, error) {
	registered, err := registeredCheckout(project)
	if here, _ := gitstate.Find(s.Dir); here.SameRepository(registered) || s.isCloneOf(ctx, here, project) {
		return here, nil
	}
	return registered, err
}

func registeredCheckout(project ledger.Project) (gitstate.Repo, error) {
	if project.Path == "" {
		return gitstate.Repo{}, fmt.Errorf("no folder is bound; run `assync project register PATH --id %s`", project.ID)
	}
	repo, err := gitstate.Find(project.Path)
	if errors.Is(err, gitstate.ErrGone) {
		err = fmt.Errorf("%w; if it has moved, run `assync project register PATH --id %s`", err, project.ID)
	}
	return repo, err
}

// isCloneOf is false for a clone that is registered as a project of its own.
func (s Service) isCloneOf(ctx context.Context, here gitstate.Repo, project ledger.Project) bool {
	if !isClone(ctx, here, project) {
		return false
	}
	projects, err := s.StoredProjects(ctx)
	return err == nil && !isRegistered(here, projects)
}

func isClone(ctx context.Context, here gitstate.Repo, project ledger.Project) bool {
	clones, _ := recognise(ctx, here, []store.Project{{Project: project}})
	return len(clones) > 0
}

func isRegistered(here gitstate.Repo, projects []store.Project) bool {
	return slices.ContainsFunc(projects, func(other store.Project) bool {
		there, _ := registeredCheckout(other.Project)
		return there.SameRepository(here)
	})
}

// workingTree is where the caller does a project's work. Unlike checkout, it can
// also be a repository nested in the project, such as a submodule. The caller
// may name its folder; one that has nothing to do with the project is an error.
func (s Service) workingTree(ctx context.Context, project ledger.Project, named string) (tree gitstate.Repo, err error) {
	if named != "" {
		if s.Dir, err = s.folder(named); err != nil {
			return tree, err
		}
	}
	// Where either is no repository, a handoff simply has no branch.
	here, _ := gitstate.Find(s.Dir)
	registered, _ := registeredCheckout(project)
	for outer := here; outer.Root != ""; outer = outer.Enclosing() {
		if outer.SameRepository(registered) || s.isCloneOf(ctx, outer, project) {
			return here, nil
		}
	}
	if gitstate.Holds(project.Path, s.Dir) {
		return here, nil // The project's own folder is outside git.
	}
	if named != "" {
		return tree, fault.New(ledger.Invalid, "%s is not a worktree or a clone of %s", ledger.Brief(named), project.ID).
			WithHint("Give the folder that you work in, or leave it out.")
	}
	return registered, nil
}
