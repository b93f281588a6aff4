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

// State reads the branch, HEAD and dirtiness, as a rule with one git process.
func (r Repo) State(ctx context.Context) (State, error) {
	filters, err := r.filters(ctx)
	if err != nil {
		return State{}, err
	}
	// Git would look inside a submodule under that repository's configuration.
	out, err := r.git(ctx, append(turnOff(filters), "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind",
		"--no-renames", "--untracked-files=normal", "--ignore-submodules=dirty")...)
	if err != nil {
		return State{}, err
	}
	state, edited := parseStatus(out)
	if !state.Dirty && len(edited) > 0 {
		if state.Doubt, err = r.doubtAbout(ctx, edited, filters); err != nil {
			return State{}, err
		}
		state.Dirty = state.Doubt == ""
	}
	if state.Dirty {
		return state, nil
	}
	return r.withSubmodules(ctx, state)
}

// parseStatus reads the output of git status. It sets Dirty for every change
// but an unstaged edit of a file's content, and returns those files instead.
func parseStatus(out string) (state State, edited []string) {
	for entry := range strings.SplitSeq(out, "\x00") {
		if head, ok := strings.CutPrefix(entry, "# branch.oid "); ok && head != "(initial)" {
			state.Head = head
		} else if branch, ok := strings.CutPrefix(entry, "# branch.head "); ok && branch != "(detached)" {
			state.Branch = branch
		} else if path, ok := editedFile(entry); ok {
			edited = append(edited, path)
		} else if entry != "" && entry[0] != '#' {
			state.Dirty = true
			break
		}
	}
	return state, edited
}

// editedFile reads an entry of the form that git-status(1) gives as
// "1 XY sub mH mI mW hH hI path".
func editedFile(entry string) (path string, ok bool) {
	const indexMode, worktreeMode, pathField = 4, 5, 8
	if !strings.HasPrefix(entry, "1 .M N") {
		return "", false
	}
	fields := strings.SplitN(entry, " ", pathField+1)
	if len(fields) <= pathField || fields[indexMode] != fields[worktreeMode] {
		return "", false
	}
	return fields[pathField], true
}

// withSubmodules adds the dirtiness of each submodule that is checked out. It
// reads them with the same precautions as their parent.
func (r Repo) withSubmodules(ctx context.Context, state State) (State, error) {
	if _, err := os.Stat(filepath.Join(r.Root, ".gitmodules")); errors.Is(err, fs.ErrNotExist) {
		return state, nil
	}
	index, err := r.git(ctx, "ls-files", "--stage", "-z")
	for entry := range strings.SplitSeq(index, "\x00") {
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
