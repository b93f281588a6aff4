package commands

import (
	"cmp"
	"os"
	"path/filepath"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
	"assync/internal/ledger/follow"
	"assync/internal/ledger/gitstate"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/tracker"
	"assync/internal/shared/fault"
)

type initCmd struct {
	Path string `arg:"" optional:"" stdin:"no" help:"The project's folder; by default, the top of this repository."`
	ID   string `help:"Such as project_shop; by default, from the repository's name."`
}

// initialized is all that `assync init` did.
type initialized struct {
	Project  ops.Registered `json:"project"`
	Shared   *sharedFile    `json:"shared,omitempty"`
	Backlogs []foundBacklog `json:"backlogs"`
}

type sharedFile struct {
	Path string `json:"path"`
	exchange.Report
}

type foundBacklog struct {
	Path string `json:"path"`
	tracker.Report
}

// Run writes nothing in the repository. A source that fails is reported once
// the others are in.
func (c initCmd) Run(e *env) error {
	if e.globals.Demo {
		return fault.New(fault.Usage, "the sample ledger keeps nothing").WithHint("Run it without --demo.")
	}
	dir := c.folder(e.service.Dir)
	sharedID, sharedPath := exchange.SharedProject(dir)
	if relative, _ := filepath.Rel(dir, sharedPath); !filepath.IsLocal(relative) {
		sharedID = "" // The file of an enclosing repository is not this folder's.
	}
	newID := cmp.Or(e.globals.ProjectID, sharedID, follow.NewProjectName(e.ctx, dir))
	project, err := e.service.Register(e.ctx, ops.Registration{Path: dir, ID: c.ID, NewID: newID})
	if err != nil {
		return err
	}
	e.service.ProjectID = project.ID
	done := initialized{Project: project, Backlogs: []foundBacklog{}}

	// The shared file comes first, since it knows what a backlog said when a teammate imported it.
	var failure error
	if sharedID != "" {
		done.Shared, failure = e.importShared(sharedID, sharedPath)
	}
	for _, name := range follow.Find(e.ctx, dir) {
		report, err := follow.Import(e.ctx, e.service, dir, name, exchange.Options{})
		if err != nil {
			failure = cmp.Or[error](failure, failedAt(name, err))
			continue
		}
		done.Backlogs = append(done.Backlogs, foundBacklog{name, report})
	}
	if failure != nil && e.globals.JSON {
		return failure
	}
	err = e.print(done, func(v *view) { v.initialized(done, failure == nil) })
	return cmp.Or(failure, err)
}

// folder is the project's folder, with no symbolic link in its path.
func (c initCmd) folder(workingDir string) string {
	dir := c.Path
	if dir == "" {
		repo, _ := gitstate.Find(workingDir)
		dir = cmp.Or(repo.Root, workingDir)
	} else if !filepath.IsAbs(dir) {
		dir = filepath.Join(workingDir, dir)
	}
	resolved, _ := filepath.EvalSymlinks(dir) // Registering says why, if this fails.
	return cmp.Or(resolved, dir)
}

// importShared merges the file that a teammate has committed, and leaves it as it is.
func (e *env) importShared(projectID, path string) (*sharedFile, error) {
	name := e.shortPath(path)
	if projectID = ledger.ProjectID(projectID); projectID != e.service.ProjectID {
		return nil, fault.New(ledger.Conflict, "%s is the file of %s, but this folder is %s", name, ledger.Brief(projectID), e.service.ProjectID).
			WithHint("To take it in as a project of its own, run `assync import %s`.", name)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fault.New(ledger.Invalid, "%w", err).WithHint("Check that the file can be read.")
	}
	defer file.Close()
	report, err := exchange.Import(e.ctx, e.service, file, exchange.Options{IsTitle: follow.Titles(e.ctx, filepath.Dir(path))})
	if fault.Is(err, ledger.Conflict) {
		return nil, failedAt(name, err).WithHint("Run `assync sync --ours` or `assync sync --theirs`, which decides only these fields.")
	} else if err != nil {
		return nil, failedAt(name, err)
	}
	return &sharedFile{name, report}, follow.Merged(e.ctx, e.service, path)
}

// failedAt puts the name of a source before the error that it caused.
func failedAt(name string, err error) *fault.Error {
	known := ledger.Fault(err)
	return fault.New(known.Code, "%s: %w", name, known).WithHint("%s", known.Hint)
}

func (v *view) initialized(done initialized, succeeded bool) {
	v.registered(done.Project)
	if shared := done.Shared; shared != nil {
		v.Row()
		v.Line("From %s: %d added, %d updated", shared.Path, shared.Added, shared.Updated)
		v.notes(shared.Report)
	}
	hasMissions := done.Shared != nil
	for _, found := range done.Backlogs {
		v.Row()
		v.backlog("From "+found.Path+" ("+string(found.Format)+")", found.Report)
		hasMissions = hasMissions || len(found.Source.States[ledger.Mission]) > 0
	}
	if !succeeded {
		return
	}
	if done.Shared == nil && len(done.Backlogs) == 0 {
		v.Line("There is no backlog here to import: no Backlog.md, beads, Task Master, checklists or decision records.")
	}
	v.Heading("Next:")
	if hasMissions {
		v.Row("assync mission list --ready", "what can start now")
	} else {
		v.Row(`assync mission create "TITLE"`, "plan a piece of work")
	}
	v.Row("assync status", "where the project stands")
	v.Row(`assync-agent --no-model "What should I pick up next?"`, "ask in your own words")
	if done.Shared != nil {
		v.Row("assync sync", "share your changes through "+done.Shared.Path)
	}
}
