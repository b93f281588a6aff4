package ops

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/gitstate"
	"assync/internal/ledger/store"
	"assync/internal/shared/fault"
	"assync/internal/shared/paths"
	"assync/internal/shared/secret"
)

// Registration binds a folder to a project.
type Registration struct {
	Path string `json:"path" jsonschema:"The project's folder"`
	ID   string `json:"id,omitempty" jsonschema:"By default its known project, else from its name"`
	Name string `json:"name,omitempty"`
	// NewID is the id to use if ID is empty and the folder has no project yet. By
	// default that comes from the folder's name.
	NewID string `json:"-"`
}

// Registered is a project after its registration.
type Registered struct {
	ledger.Project
	// MovedFrom is the folder that the project was bound to before, if that was another.
	MovedFrom string `json:"moved_from,omitempty"`
	// AlsoAt is the given folder, if that is one more clone or worktree of the
	// project, which keeps its own folder.
	AlsoAt string `json:"also_at,omitempty"`
}

// Register adds a project, or binds an existing one to another folder. It
// creates the ledger if there is none.
func (s Service) Register(ctx context.Context, in Registration) (result Registered, err error) {
	folder, err := s.folder(in.Path)
	if err != nil {
		return result, err
	}
	if kind, found := secret.Find(in.Name); found {
		return result, fault.New(ledger.Invalid, "the name holds %s, and the ledger stores no credentials", kind).WithHint("Choose another name.")
	}
	wanted := ledger.Project{ID: ledger.ProjectID(in.ID), Name: strings.TrimSpace(in.Name), Path: folder}
	if strings.TrimSpace(in.ID) == "" {
		if wanted.ID, wanted.Path, err = s.projectFor(ctx, folder, in.NewID); err != nil {
			return result, err
		}
	}
	if err := ledger.CheckID("project", wanted.ID); err != nil {
		return result, ledger.Fault(err).WithHint("Choose an id with --id.")
	}
	if err := s.Store.Create(ctx); err != nil {
		return result, err
	}
	result, err = s.bind(ctx, wanted)
	if !paths.Same(folder, wanted.Path) {
		result.AlsoAt = folder
	}
	return result, err
}

// bind stores a project with its folder, and what its repository is known by. A folder has one project.
func (s Service) bind(ctx context.Context, project ledger.Project) (result Registered, err error) {
	found := identify(ctx, project.Path)
	err = s.Store.Update(ctx, func(tx store.Tx) error {
		var before ledger.Project
		for _, other := range tx.Projects() {
			if other.ID == project.ID {
				before = other.Project
			} else if paths.Same(other.Path, project.Path) {
				return fault.New(ledger.Conflict, "%s is already the folder of %s", project.Path, other.ID).
					WithHint("Use that project, or first bind it to another folder: `assync project register PATH --id %s`.", other.ID)
			}
		}
		project.Name = cmp.Or(project.Name, before.Name, project.DefaultName())
		// A shallow clone, or a copy with no remote, must not erase what others know the project by.
		project.Repository.Remote = cmp.Or(found.Remote, before.Repository.Remote)
		project.Repository.RootCommit = cmp.Or(found.RootCommit, before.Repository.RootCommit)
		project.Repository.Subfolder = cmp.Or(found.Subfolder, before.Repository.Subfolder)
		result.Project = project
		if !paths.Same(before.Path, project.Path) {
			result.MovedFrom = before.Path
		}
		if err := project.Validate(); err != nil || project == before {
			return err
		}
		tx.PutProject(project)
		s.logProject(tx, "register", before, project)
		return nil
	})
	return result, err
}

// logProject logs how a project's name and folder have changed, if they have.
func (s Service) logProject(tx store.Tx, action string, before, after ledger.Project) {
	if id, changes := cmp.Or(after.ID, before.ID), after.Diff(before); len(changes) > 0 {
		tx.Append(s.Actor.NewEvent(ledger.Now(), action, id, id, changes))
	}
}

// projectFor decides which project a folder is when the caller names none, and
// which folder that project should have. It makes up a new id only if the folder
// cannot be an existing project.
func (s Service) projectFor(ctx context.Context, folder, newID string) (id, path string, err error) {
	projects, err := s.StoredProjects(ctx)
	if err != nil {
		return "", "", err
	}
	if at := slices.IndexFunc(projects, func(p store.Project) bool { return paths.Same(p.Path, folder) }); at >= 0 {
		return projects[at].ID, projects[at].Path, nil
	}
	certain, possible := candidatesFor(ctx, folder, projects)
	// A linked worktree is removed sooner or later, so the project belongs in the main one.
	if repo, err := gitstate.Find(folder); err == nil {
		if inMain := filepath.Join(repo.MainRoot(), repo.Subfolder(folder)); paths.IsFolder(inMain) {
			folder = inMain
		}
	}
	if len(certain) == 1 && paths.IsFolder(certain[0].Path) {
		return certain[0].ID, certain[0].Path, nil
	} else if len(certain) == 1 {
		return certain[0].ID, folder, nil
	}
	id = ledger.ProjectID(strings.NewReplacer(" ", "_", ".", "_").Replace(cmp.Or(newID, filepath.Base(folder))))
	at := slices.IndexFunc(projects, func(p store.Project) bool { return p.ID == id })
	switch doubtful := slices.Concat(certain, possible); {
	case at >= 0 && projects[at].Path != "":
		return "", "", fault.New(ledger.Conflict, "%s already exists, at %s", id, projects[at].Path).
			WithHint("Pass --id %s to move it here, or another id for a new project.", id)
	case at < 0 && len(doubtful) > 0:
		return "", "", fault.New(ledger.Conflict, "%s may be %s, which was registered at %s",
			folder, doubtful[0].ID, cmp.Or(doubtful[0].Path, "another machine's folder")).
			WithHint("If it is, pass --id %s. For a new project, pass --id %s.", doubtful[0].ID, id)
	}
	return id, folder, nil
}

// candidatesFor returns the projects that an unregistered folder is for certain,
// by its repository, and those that it may be.
func candidatesFor(ctx context.Context, folder string, projects []store.Project) (certain, possible []store.Project) {
	repo, _ := gitstate.Find(folder)
	subfolder := repo.Subfolder(folder)
	clones, relatives := recognise(ctx, repo, projects...)
	for _, project := range projects {
		there, err := gitstate.Find(project.Path)
		samePlace := project.Repository.Subfolder == subfolder
		isWorktree := there.SameRepository(repo) && there.Subfolder(project.Path) == subfolder
		isLost := project.Path != "" && errors.Is(err, gitstate.ErrGone)
		isClone, isRelative := slices.Contains(clones, project), slices.Contains(relatives, project)
		// A project whose folder is gone may be this one under a new name, unless it is
		// known to belong to another repository.
		mayBeRenamed := isLost && (isClone || !project.Repository.Known())
		switch {
		case isWorktree, samePlace && isClone:
			certain = append(certain, project)
		case samePlace && isRelative, mayBeRenamed:
			possible = append(possible, project)
		}
	}
	return certain, possible
}

// folder makes a path that the caller gave absolute, with no symbolic link in it.
func (s Service) folder(path string) (string, error) {
	if path = paths.ExpandHome(path); !filepath.IsAbs(path) {
		path = filepath.Join(s.Dir, path)
	}
	if !filepath.IsAbs(path) {
		return "", fault.New(ledger.Invalid, "the working directory is gone").WithHint("Give the project's folder as an absolute path.")
	}
	if !paths.IsFolder(path) {
		return "", fault.New(ledger.Invalid, "%s is not a folder", ledger.Brief(path)).WithHint("Give the folder that holds the project.")
	}
	return filepath.EvalSymlinks(path)
}
