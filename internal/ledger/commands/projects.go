package commands

import (
	"cmp"

	"assync/internal/ledger"
	"assync/internal/ledger/ops"
)

type projectCmd struct {
	Register projectRegisterCmd `cmd:"" help:"Add a project, or bind one to a moved or cloned folder."`
	List     projectListCmd     `cmd:"" help:"List the projects."`
	Remove   projectRemoveCmd   `cmd:"" help:"Remove a project that has no records."`
}

type projectRegisterCmd struct {
	Path string `arg:"" default:"." stdin:"no" help:"The project's folder."`
	ID   string `help:"Such as project_shop; by default, the repository's project, or a new one named after the folder."`
	Name string `help:"A name for people to read."`
}

func (c projectRegisterCmd) Run(e *env) error {
	project, err := e.service.Register(e.ctx, ops.Registration{Path: c.Path, ID: c.ID, Name: c.Name})
	if err != nil {
		return err
	}
	return e.print(project, func(v *view) { v.registered(project) })
}

func (v *view) registered(project ops.Registered) {
	if project.MovedFrom != "" {
		v.Line("Moved %s from %s to %s", project.ID, project.MovedFrom, project.Path)
	} else {
		v.Line("Registered %s at %s", project.ID, project.Path)
	}
	if project.AlsoAt != "" {
		v.Line("Commands in %s use it too, since that is the same repository.", project.AlsoAt)
	}
}

type projectListCmd struct{}

func (projectListCmd) Run(e *env) error {
	list, err := e.service.Projects(e.ctx)
	if err != nil {
		return err
	}
	return e.print(list, func(v *view) {
		if len(list.Projects) == 0 {
			v.Line("No projects. %s", ledger.RegisterHint)
			return
		}
		v.Row("ID", "NAME", "FOLDER")
		for _, project := range list.Projects {
			v.Row(project.ID, project.Name, cmp.Or(project.Path, "none"))
		}
	})
}

type projectRemoveCmd struct {
	ID string `arg:"" help:"The project's id."`
}

func (c projectRemoveCmd) Run(e *env) error {
	project, err := e.service.RemoveProject(e.ctx, c.ID)
	if err != nil {
		return err
	}
	return e.print(project, func(v *view) { v.Line("Removed %s", project.ID) })
}
