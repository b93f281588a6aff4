package gitstate

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// State is what a working tree has checked out.
type State struct {
	// Branch is empty when HEAD is detached.
	Branch string
	// Head is empty before the first commit.
	Head string
	// Dirty is true if anything is modified, staged or untracked.
	Dirty bool
	// Doubt says why the tree may be dirty although Dirty is false. It is empty
	// when Dirty is certain.
	Doubt string
}

// State reads the branch, HEAD and dirtiness.
func (r Repo) State(ctx context.Context) (State, error) {
	// Git would look inside a submodule under that repository's configuration.
	s, err := r.status(ctx, nil, "--untracked-files=normal", "--ignore-submodules=dirty")
	state := State{Branch: s.branch, Head: s.head, Dirty: len(s.changed) > 0}
	if state.Dirty && len(s.touched) == len(s.changed) {
		state.Doubt, err = r.doubtAbout(ctx, s)
		state.Dirty = state.Doubt == ""
	}
	if err != nil || state.Dirty {
		return state, err
	}
	return r.withSubmodules(ctx, state)
}

// Edited lists the files at or below some paths that are not as HEAD has them, new ones included.
func (r Repo) Edited(ctx context.Context, paths ...string) ([]string, error) {
	s, err := r.status(ctx, paths, "--untracked-files=all", "--ignore-submodules=all")
	return s.changed, err
}

// withSubmodules adds the dirtiness of each submodule that is checked out. It
// reads them with the same precautions as their parent.
func (r Repo) withSubmodules(ctx context.Context, state State) (State, error) {
	if _, err := os.Stat(filepath.Join(r.Root, ".gitmodules")); errors.Is(err, fs.ErrNotExist) {
		return state, nil
	}
	index, err := r.git(ctx, "ls-files", "--stage", "-z")
	for _, entry := range entries(index) {
		const gitlink = "160000 "
		if !strings.HasPrefix(entry, gitlink) {
			continue
		}
		_, path, _ := strings.Cut(entry, "\t")
		folder := filepath.Join(r.Root, path)
		submodule, _ := Find(folder)
		if checkedOut := submodule.Root == folder && len(folder) > len(r.Root); !checkedOut {
			continue
		}
		inner, err := submodule.State(ctx)
		if err != nil || inner.Dirty {
			return State{Branch: state.Branch, Head: state.Head, Dirty: inner.Dirty}, err
		}
		state.Doubt = cmp.Or(state.Doubt, inner.Doubt)
	}
	return state, err
}
