package ops

import (
	"context"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/shared/fault"
)

// ProjectList is every registered project.
type ProjectList struct {
	Projects []ledger.Project `json:"projects"`
}

// Projects lists the projects by id. A ledger that has none may get one from the sources.
func (s Service) Projects(ctx context.Context) (ProjectList, error) {
	projects, err := s.StoredProjects(ctx)
	if err == nil && len(projects) == 0 {
		s.ProjectID = ""
		err = s.view(ctx, topic{}, func(tx store.Tx, _ Behind) error {
			projects = tx.Projects()
			return nil
		})
	}
	list := ProjectList{Projects: []ledger.Project{}}
	for _, project := range projects {
		list.Projects = append(list.Projects, project.Project)
	}
	return list, err
}

// RemoveProject removes a project that holds no records. Its events stay.
func (s Service) RemoveProject(ctx context.Context, id string) (removed ledger.Project, err error) {
	if strings.TrimSpace(id) == "" {
		return removed, fault.New(ledger.Invalid, "the id of the project to remove is empty")
	}
	err = s.Store.Update(ctx, func(tx store.Tx) error {
		project, err := s.Choose(tx, id)
		if err != nil {
			return err
		}
		if total := tx.Counts(project.ID).Total(); total > 0 {
			return fault.New(ledger.Conflict, "%s is not empty (records: %d), and only an empty project can be removed", project.ID, total)
		}
		removed = project.Project
		tx.RemoveProject(project.ID)
		s.logProject(tx, "remove", removed, ledger.Project{})
		return nil
	})
	return removed, err
}
