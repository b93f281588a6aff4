package exchange

import (
	"cmp"
	"context"
	"encoding/json"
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

// Settings names those that an import or a sync reads.
func Settings() []string { return []string{lastSyncKey, knownKey, brokenLinksKey} }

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
	last syncState
	// digest is that of the file when the sync began.
	digest string
}

// SharedFile returns the path of a project's shared file in a working tree, or "" if
// there is none, or a link leads out of the tree. folder is the project's in that tree.
func SharedFile(tx store.Tx, projectID, root, folder string) (string, error) {
	s := share{projectID: projectID, root: root}
	if err := s.recall(tx); err != nil {
		return "", err
	}
	declared := s.choosePath(folder)
	if paths.Exists(s.path) && s.checkStaysInRepository() == nil && (declared || ownerOf(s.path) == projectID) {
		return s.path, nil
	}
	return "", nil
}

// SharedProject returns the project whose shared file is committed in the
// repository that holds dir, and that file. Both are empty if there is none.
func SharedProject(dir string) (projectID, path string) {
	s := share{root: treeOf(dir)}
	if s.choosePath(""); s.checkStaysInRepository() != nil {
		return "", ""
	}
	if projectID = ownerOf(s.path); projectID == "" {
		return "", ""
	}
	return projectID, s.path
}

// findShare works out the project and its file. If the ledger has no project to
// choose, it returns that error, and the file that the caller's repository has.
func findShare(ctx context.Context, service ops.Service) (*share, error) {
	s := &share{service: service, root: treeOf(service.Dir)}
	if service.ProjectID != "" {
		s.projectID = ledger.ProjectID(service.ProjectID)
	}
	var folder string
	err := service.Store.View(ctx, func(tx store.Tx) error {
		project, err := service.Choose(tx, "")
		if err != nil {
			return err
		}
		s.projectID = project.ID
		if root, subfolder := service.Tree(ctx, tx, project.Project); root != "" {
			s.root, folder = root, subfolder
		}
		return s.recall(tx)
	})
	s.choosePath(folder)
	return s, err
}

// openShare is findShare for a sync, which may name another file, and settles whose file it is.
func openShare(ctx context.Context, service ops.Service, path string) (*share, error) {
	s, noProject := findShare(ctx, service)
	if noProject != nil && !fault.Is(noProject, fault.ProjectNotFound) && !fault.Is(noProject, ledger.Missing) {
		return nil, noProject
	}
	var err error
	if path == "" {
		err = s.checkStaysInRepository()
	} else if path, err = filepath.Abs(path); err == nil {
		s.path = resolveFolder(path)
	}
	if err != nil {
		return nil, err
	}
	owner := ownerOf(s.path)
	s.projectID = cmp.Or(s.projectID, owner)
	switch fileBringsProject := paths.Exists(s.path) && s.projectID != ""; {
	case noProject != nil && !fileBringsProject:
		return nil, noProject
	case owner != "" && owner != s.projectID:
		return nil, fault.New(ledger.Conflict, "%s is the file of %s, but the project here is %s", s.path, ledger.Brief(owner), s.projectID).
			WithHint("Name another file for %s, or sync that one with --project-id %s.", s.projectID, ledger.Brief(owner))
	}
	if s.last.File != s.portablePath() {
		s.last = syncState{}
	}
	s.digest, err = digestOf(s.path)
	return s, err
}

// recall reads how the project and its file stood after the last sync.
func (s *share) recall(tx store.Tx) error {
	return json.Unmarshal([]byte(cmp.Or(tx.Setting(s.projectID, lastSyncKey), "{}")), &s.last)
}

// choosePath reports whether an earlier sync, here or in another clone, chose the file.
func (s *share) choosePath(folder string) (declared bool) {
	// The file that this machine synced last comes first, unless it is not on this branch.
	if filepath.IsAbs(s.last.File) {
		s.path = s.last.File
		return true
	}
	name := s.last.File
	if name == "" || !paths.Exists(filepath.Join(s.root, name)) {
		name = cmp.Or(declaredFile(s.root, s.projectID), name)
	}
	s.path = filepath.Join(s.root, cmp.Or(name, filepath.Join(folder, DefaultFile)))
	return name != ""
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

// treeOf is the top of the working tree that holds a folder or, outside git, that folder.
func treeOf(dir string) string {
	repo, _ := gitstate.Find(dir)
	return cmp.Or(repo.Root, dir)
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
	return relative, err == nil && filepath.IsLocal(relative)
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
