package ops

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/shared/fault"
)

// Registration binds a folder to a project.
type Registration struct {
	Path string `json:"path" jsonschema:"The project's folder"`
	ID   string `json:"id,omitempty" jsonschema:"Such as project_shop; by default from the folder's name"`
	Name string `json:"name,omitempty"`
}

// Register adds a project, or binds an existing one to another folder. It
// creates the ledger if there is none.
func (s Service) Register(ctx context.Context, in Registration) (ledger.Project, error) {
	path, err := s.folder(in.Path)
	if err != nil {
		return ledger.Project{}, err
	}
	named := strings.TrimSpace(in.ID) != ""
	project := ledger.Project{ID: ledger.ProjectID(in.ID), Name: strings.TrimSpace(in.Name), Path: path}
	if !named {
		project.ID = ledger.ProjectID(strings.NewReplacer(" ", "_", ".", "_").Replace(filepath.Base(path)))
	}
	if err := ledger.CheckID("project", project.ID); err != nil {
		return project, ledger.Fault(err).WithHint("Choose an id with --id.")
	}
	if err := s.Store.Create(ctx); err != nil {
		return project, err
	}
	err = s.Store.Update(ctx, func(tx store.Tx) error {
		before, err := registered(tx, project, named)
		if err != nil {
			return err
		}
		project.ID = cmp.Or(before.ID, project.ID)
		project.Name = cmp.Or(project.Name, before.Name, project.DefaultName())
		if err := project.Validate(); err != nil || project == before {
			return err
		}
		if err := tx.PutProject(project); err != nil {
			return err
		}
		_, err = tx.Log(s.Actor.NewEvent(ledger.Now(), "register", project.ID, project.ID, project.Diff(before)))
		return err
	})
	return project, err
}

// registered finds the project that a registration updates, if any. A folder
// has one project, and only an id that the caller named can move to another.
func registered(tx store.Tx, wanted ledger.Project, named bool) (found ledger.Project, err error) {
	projects, err := tx.Projects()
	for _, project := range projects {
		switch {
		case project.Path == wanted.Path && (project.ID == wanted.ID || !named):
			return project.Project, nil
		case project.Path == wanted.Path:
			return found, fault.New(ledger.Conflict, "%s is already the folder of %s", wanted.Path, project.ID).
				WithHint("Use that project, or first bind it to another folder: `assync project register PATH --id %s`.", project.ID)
		case project.ID == wanted.ID:
			found = project.Project
		}
	}
	if found.Path != "" && !named {
		return found, fault.New(ledger.Conflict, "%s already exists, at %s", found.ID, found.Path).
			WithHint("Pass --id %s to move it here, or another id for a new project.", found.ID)
	}
	return found, err
}

func (s Service) folder(path string) (string, error) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.Dir, path)
	}
	if !filepath.IsAbs(path) {
		return "", fault.New(ledger.Invalid, "the working directory is gone").WithHint("Give the project's folder as an absolute path.")
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return "", fault.New(ledger.Invalid, "%s is not a folder", ledger.Brief(path)).WithHint("Give the folder that holds the project.")
	}
	return filepath.EvalSymlinks(path)
}

// ProjectList is every registered project.
type ProjectList struct {
	Projects []ledger.Project `json:"projects"`
}

// Projects lists the projects by id.
func (s Service) Projects(ctx context.Context) (ProjectList, error) {
	list := ProjectList{Projects: []ledger.Project{}}
	err := s.Store.View(ctx, func(tx store.Tx) error {
		projects, err := tx.Projects()
		for _, project := range projects {
			list.Projects = append(list.Projects, project.Project)
		}
		return err
	})
	return list, err
}

// RemoveProject removes a project that holds no records. Its events stay.
func (s Service) RemoveProject(ctx context.Context, id string) (removed ledger.Project, err error) {
	if strings.TrimSpace(id) == "" {
		return removed, fault.New(ledger.Invalid, "the id of the project to remove is empty")
	}
	err = s.Store.Update(ctx, func(tx store.Tx) error {
		project, _, err := s.Choose(tx, id)
		if err != nil {
			return err
		}
		counts, err := tx.Counts(project.ID)
		if err != nil {
			return err
		}
		if total := counts[0].Total(); total > 0 {
			return fault.New(ledger.Conflict, "%s is not empty (records: %d), and only an empty project can be removed", project.ID, total)
		}
		removed = project.Project
		if err := tx.RemoveProject(project.ID); err != nil {
			return err
		}
		_, err = tx.Log(s.Actor.NewEvent(ledger.Now(), "remove", project.ID, project.ID, ledger.Project{}.Diff(removed)))
		return err
	})
	return removed, err
}
