// Package gitstate reads the live state of a git repository. It writes nothing
// there, and runs no command that the repository's configuration names.
package gitstate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"assync/internal/shared/paths"
)

// ErrGone is wrapped by the error for a folder that was moved or deleted.
var ErrGone = errors.New("no longer exists")

// Repo is one working tree of a repository.
type Repo struct {
	// Root is the top folder of the working tree.
	Root string
	// Common is the git folder that all of the repository's worktrees share.
	Common string
	gitDir string
}

// Find returns the working tree that holds dir. It starts no process.
func Find(dir string) (Repo, error) {
	if dir == "" {
		return Repo{}, fmt.Errorf("the working directory %w", ErrGone)
	}
	start, err := filepath.EvalSymlinks(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return Repo{}, fmt.Errorf("%s %w", dir, ErrGone)
	} else if err != nil {
		return Repo{}, err
	}
	for root := start; ; root = filepath.Dir(root) {
		gitDir := filepath.Join(root, ".git")
		if _, err := os.Stat(gitDir); err == nil {
			gitDir = follow(gitDir, "gitdir: ", gitDir)
			return Repo{Root: root, Common: follow(filepath.Join(gitDir, "commondir"), "", gitDir), gitDir: gitDir}, nil
		}
		if root == filepath.Dir(root) {
			return Repo{}, fmt.Errorf("%s is not in a git repository", dir)
		}
	}
}

// follow reads a file that holds a path, as gitrepository-layout(5) describes
// for .git and commondir. Where there is no such file, it returns otherwise.
func follow(file, prefix, otherwise string) string {
	data, err := os.ReadFile(file)
	if err != nil {
		return otherwise
	}
	target := strings.TrimPrefix(strings.TrimRight(string(data), "\r\n"), prefix)
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	if resolved, err := filepath.EvalSymlinks(target); err == nil {
		return resolved
	}
	return target
}

// MainRoot is the top folder of the main working tree, which outlives the linked
// ones. Where there is none, as beside a bare repository, it is Root.
func (r Repo) MainRoot() string {
	if r.gitDir != r.Common && filepath.Base(r.Common) == ".git" {
		return filepath.Dir(r.Common)
	}
	return r.Root
}

// SameRepository reports whether both are working trees of one repository.
func (r Repo) SameRepository(other Repo) bool {
	return r.Root != "" && paths.Same(r.Common, other.Common)
}

// SameTree reports whether both are one working tree.
func (r Repo) SameTree(other Repo) bool { return r.Root != "" && paths.Same(r.Root, other.Root) }

// Subfolder is the path from the top of the working tree to a folder in it, with
// forward slashes. It is empty if there is no working tree.
func (r Repo) Subfolder(folder string) string {
	relative, _ := filepath.Rel(r.Root, folder)
	return filepath.ToSlash(relative)
}

// Enclosing is the working tree in which this one is nested, or the zero Repo.
func (r Repo) Enclosing() Repo {
	if parent := filepath.Dir(r.Root); parent != r.Root {
		outer, _ := Find(parent)
		return outer
	}
	return Repo{}
}
