package ops

import (
	"cmp"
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

// Projects lists the projects by id.
func (s Service) Projects(ctx context.Context) (ProjectList, error) {
	list := ProjectList{Projects: []ledger.Project{}}
	// Only a ledger with no project needs the sources.
	whenEmpty := func(tx store.Tx) ([]store.Project, error) {
		_, err := allProjects(tx)
		return nil, err
	}
	err := s.readAll(ctx, whenEmpty, func(tx store.Tx, _ map[string]Behind) error {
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
		project, err := s.Choose(tx, id)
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
		return cmp.Or(tx.RemoveProject(project.ID), s.logProject(tx, "remove", removed, ledger.Project{}))
	})
	return removed, err
}
