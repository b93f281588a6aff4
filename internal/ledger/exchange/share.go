package exchange

import (
	"cmp"
	"context"
	"path/filepath"

	"assync/internal/ledger"
	"assync/internal/ledger/gitstate"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store"
	"assync/internal/shared/fault"
	"assync/internal/shared/paths"
)

// DefaultFile is the name of a shared file that was given none.
const DefaultFile = "ledger.jsonl"

// lastSyncKey names the setting that holds a [syncState].
const lastSyncKey = "sync"

// syncState is how a project and its file stood after the last sync on this machine.
type syncState struct {
	// File is relative to the working tree if it lies there, so it holds in any worktree.
	File   string `json:"file"`
	Digest string `json:"digest"`
	Events int    `json:"events"`
	// Name is the project's name. The file holds no history of it, so this tells who changed it.
	Name string `json:"name"`
}

// share is a project and the file through which it is shared.
type share struct {
	service   ops.Service
	projectID string
	// root is the top of the project's working tree.
	root string
	path string
	// declared is set if an earlier sync, here or in another clone, chose the file.
	declared bool
	last     syncState
	// digest and events are how the file and the project stand now.
	digest string
	events int
	// hasBrokenLinks is set if an earlier import left any, which may have been mended since.
	hasBrokenLinks bool
	// noProject says why the ledger has no project for this file yet.
	noProject error
}

// findShare works out the project and the file, as far as the ledger and the
// repository know them. A path, if given, is the file.
func findShare(ctx context.Context, service ops.Service, path string) (*share, error) {
	s := &share{service: service}
	var project store.Project
	err := service.Store.View(ctx, func(tx store.Tx) (err error) {
		if project, err = service.Choose(tx, ""); err != nil {
			return err
		}
		s.projectID = project.ID
		return s.recall(tx)
	})
	if fault.Is(err, fault.ProjectNotFound) || fault.Is(err, ledger.Missing) {
		s.noProject = err
	} else if err != nil {
		return nil, err
	}
	if s.noProject != nil && service.ProjectID != "" {
		s.projectID = ledger.ProjectID(service.ProjectID)
	}
	var folder string
	s.root, folder = workingTree(service, project.Path)
	s.choosePath(folder)
	if path != "" {
		if s.path, err = filepath.Abs(path); err != nil {
			return nil, err
		}
		s.path = resolveFolder(s.path)
	}
	return s, nil
}

func (s *share) choosePath(folder string) {
	// The file that this machine synced last comes first, unless it is not on this branch.
	known := cmp.Or(declaredFile(s.root, s.projectID), s.last.File)
	if filepath.IsAbs(s.last.File) || paths.Exists(s.inRoot(s.last.File)) {
		known = cmp.Or(s.last.File, known)
	}
	s.declared, s.path = known != "", s.inRoot(cmp.Or(known, filepath.Join(folder, DefaultFile)))
}

// workingTree returns the top of the tree in which to look for a project's file,
// and the project's folder within it. The caller's own tree comes first.
func workingTree(service ops.Service, projectPath string) (root, folder string) {
	here, _ := gitstate.Find(service.Dir)
	there, err := gitstate.Find(projectPath)
	switch {
	case projectPath == "" || !paths.Exists(projectPath):
		return cmp.Or(here.Root, service.Dir), ""
	case err != nil:
		return projectPath, ""
	}
	folder, _ = relativeTo(there.Root, projectPath)
	_, inProject := relativeTo(there.Root, service.Dir)
	chosenByFolder := service.ProjectID == "" && here.Root != "" && !inProject
	if here.SameRepository(there) || chosenByFolder {
		return here.Root, folder
	}
	return there.Root, folder
}

// openShare is findShare for a sync: it also settles whose file this is.
func openShare(ctx context.Context, service ops.Service, path string) (*share, error) {
	s, err := findShare(ctx, service, path)
	if err != nil {
		return nil, err
	}
	if path == "" {
		if err := s.checkStaysInRepository(); err != nil {
			return nil, err
		}
	}
	owner := ownerOf(s.path)
	fileBringsProject := paths.Exists(s.path) && cmp.Or(owner, s.projectID) != ""
	switch {
	case s.noProject != nil && !fileBringsProject:
		return nil, s.noProject
	case s.projectID == "":
		s.projectID = owner
	case owner != "" && owner != s.projectID:
		return nil, fault.New(ledger.Conflict, "%s is the file of %s, but the project here is %s", s.path, ledger.Brief(owner), s.projectID).
			WithHint("Name another file for %s, or sync that one with --project-id %s.", s.projectID, ledger.Brief(owner))
	}
	if s.last.File != s.portablePath() {
		s.last = syncState{}
	}
	if s.noProject == nil {
		err = s.readProject(ctx)
	}
	return s, err
}

// readProject notes how the project stands in the ledger now.
func (s *share) readProject(ctx context.Context) error {
	return s.service.Store.View(ctx, func(tx store.Tx) (err error) {
		if s.events, err = tx.EventCount(s.projectID); err != nil {
			return err
		}
		broken, err := tx.Setting(s.projectID, brokenLinksKey)
		s.hasBrokenLinks = broken != ""
		return err
	})
}

// ownerOf returns the project that a file's first line names, or "". If the file
// cannot be read, the merge will say why.
func ownerOf(path string) string {
	file, err := openRegular(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	first, _ := firstLine(file)
	return first.projectID()
}

// SharedProject returns the project whose shared file is committed in the
// repository that holds dir, and that file. Both are empty if there is none.
func SharedProject(dir string) (projectID, path string) {
	repo, _ := gitstate.Find(dir)
	root := cmp.Or(repo.Root, dir)
	path = filepath.Join(root, cmp.Or(declaredFile(root, ""), DefaultFile))
	if s := (share{root: root, path: path}); s.checkStaysInRepository() != nil {
		return "", ""
	}
	if projectID = ownerOf(path); projectID == "" {
		return "", ""
	}
	return projectID, path
}

// newFolder is the folder for a project that the file adds.
func (s *share) newFolder() string {
	repo, _ := gitstate.Find(filepath.Dir(s.path))
	return cmp.Or(repo.Root, s.root)
}

// inRoot resolves a path that may be relative to the working tree.
func (s *share) inRoot(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.root, path)
}

// portablePath spells the file's path as [syncState] keeps it.
func (s *share) portablePath() string {
	if relative, inside := relativeTo(s.root, s.path); inside {
		return relative
	}
	return s.path
}

func relativeTo(folder, path string) (relative string, inside bool) {
	relative, err := filepath.Rel(folder, path)
	if err != nil || !filepath.IsLocal(relative) {
		return "", false
	}
	return relative, true
}

// resolveFolder spells a file's folder with no symbolic link, as roots are spelled.
func resolveFolder(path string) string {
	if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		return filepath.Join(folder, filepath.Base(path))
	}
	return path
}

// checkStaysInRepository refuses a shared file that is a symbolic link to somewhere else.
// Anyone who can commit could otherwise make a sync overwrite any file of the user's.
func (s *share) checkStaysInRepository() error {
	target, err := filepath.EvalSymlinks(s.path)
	if err != nil {
		target = resolveFolder(s.path)
	}
	if _, inside := relativeTo(s.root, target); inside || filepath.IsAbs(s.last.File) {
		return nil
	}
	return fault.New(ledger.Invalid, "%s leads out of the repository, to %s", s.path, target).
		WithHint("If that is the file to use, name it: assync sync %s", target)
}
