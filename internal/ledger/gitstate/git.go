package gitstate

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const timeout = 30 * time.Second

// State is what a working tree has checked out.
type State struct {
	// Branch is empty when HEAD is detached.
	Branch string
	// Head is empty before the first commit.
	Head string
	// Dirty is true if anything is modified, staged or untracked.
	Dirty bool
}

// State reads the branch, HEAD and dirtiness, as a rule with one git process.
func (r Repo) State(ctx context.Context) (State, error) {
	args, err := r.withoutFilters(ctx)
	if err != nil {
		return State{}, err
	}
	// Git would look inside a submodule under that repository's configuration.
	out, err := r.git(ctx, append(args, "status", "--porcelain=v2", "--branch", "--no-ahead-behind",
		"--no-renames", "--untracked-files=normal", "--ignore-submodules=dirty")...)
	var state State
	for line := range strings.SplitSeq(out, "\n") {
		if head, ok := strings.CutPrefix(line, "# branch.oid "); ok && head != "(initial)" {
			state.Head = head
		} else if branch, ok := strings.CutPrefix(line, "# branch.head "); ok && branch != "(detached)" {
			state.Branch = branch
		} else if line != "" && line[0] != '#' {
			state.Dirty = true
			break
		}
	}
	if err == nil && !state.Dirty {
		state.Dirty, err = r.hasDirtySubmodule(ctx)
	}
	return state, err
}

// hasDirtySubmodule reads each submodule that is checked out, with the same
// precautions as its parent.
func (r Repo) hasDirtySubmodule(ctx context.Context) (bool, error) {
	if _, err := os.Stat(filepath.Join(r.Root, ".gitmodules")); errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	index, err := r.git(ctx, "ls-files", "--stage", "-z")
	for entry := range strings.SplitSeq(index, "\x00") {
		const gitlink = "160000 "
		if !strings.HasPrefix(entry, gitlink) {
			continue
		}
		_, path, _ := strings.Cut(entry, "\t")
		folder := filepath.Join(r.Root, path)
		if submodule, _ := Find(folder); submodule.Root == folder && len(folder) > len(r.Root) {
			if state, err := submodule.State(ctx); err != nil || state.Dirty {
				return state.Dirty, err
			}
		}
	}
	return false, err
}

// Head is the commit that is checked out, or empty if there is none to be read.
func (r Repo) Head(ctx context.Context) string {
	head, _ := r.git(ctx, "rev-parse", "--quiet", "--verify", "HEAD")
	return head
}

// Branch is the branch that is checked out, or empty if there is none to be read.
func (r Repo) Branch(ctx context.Context) string {
	branch, _ := r.git(ctx, "branch", "--show-current")
	return branch
}

// CommitsSince counts the commits of HEAD that were made after a time. Commit
// times are whole seconds, so seen, the HEAD at that time if known, settles ties.
func (r Repo) CommitsSince(ctx context.Context, since time.Time, seen string) (int, error) {
	args := []string{"--max-age=" + strconv.FormatInt(since.Unix(), 10), "--ignore-missing", "HEAD"}
	if seen != "" {
		args = append(args, "^"+seen)
	}
	return r.count(ctx, args...)
}

// CommitsOn counts the commits that a branch has gained since base, which is a
// commit hash. The branch is the local one, else the one fetched from origin.
func (r Repo) CommitsOn(ctx context.Context, branch, base string) (commits int, err error) {
	if strings.ContainsAny(branch, "~^:") || strings.Contains(branch, "..") || strings.Contains(branch, "@{") {
		return 0, fmt.Errorf("%q is no branch name", branch)
	}
	for _, prefix := range []string{"refs/heads/", "refs/remotes/origin/"} {
		if commits, err = r.count(ctx, "^"+base, prefix+branch); err == nil {
			break
		}
	}
	return commits, err
}

func (r Repo) count(ctx context.Context, args ...string) (int, error) {
	out, err := r.git(ctx, slices.Concat([]string{"rev-list", "--count"}, args, []string{"--"})...)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(out)
}

// withoutFilters returns options that turn off content filters, which git status
// would run on any file with a new timestamp. Git has no switch for all of them,
// so each must be named. LFS is, wherever it is configured: it writes under .git.
func (r Repo) withoutFilters(ctx context.Context) ([]string, error) {
	filters := []string{"filter.lfs"}
	if r.mayDefineFilters() {
		keys, err := r.git(ctx, "config", "--list", "--name-only", "--null")
		if err != nil {
			return nil, err
		}
		for key := range strings.SplitSeq(keys, "\x00") {
			if strings.HasPrefix(key, "filter.") {
				filters = append(filters, key[:strings.LastIndex(key, ".")])
			}
		}
	}
	var args []string
	for _, filter := range slices.Compact(filters) {
		if strings.Contains(filter, "=") {
			return nil, fmt.Errorf("git was not run, because %q in its configuration cannot be turned off", filter)
		}
		args = append(args, "-c", filter+".clean=", "-c", filter+".process=", "-c", filter+".required=false")
	}
	return args, nil
}

// mayDefineFilters spares the usual repository a second git process.
func (r Repo) mayDefineFilters() bool {
	shared, err := os.ReadFile(filepath.Join(r.Common, "config"))
	own, ownErr := os.ReadFile(filepath.Join(r.gitDir, "config.worktree"))
	text := bytes.ToLower(append(shared, own...))
	return err != nil || ownErr != nil && !errors.Is(ownErr, fs.ErrNotExist) ||
		bytes.Contains(text, []byte("filter")) || bytes.Contains(text, []byte("include"))
}

func (r Repo) git(ctx context.Context, args ...string) (string, error) {
	if r.Root == "" {
		return "", errors.New("there is no repository")
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	safe := []string{
		"--no-optional-locks", "-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull, "-c", "safe.bareRepository=explicit",
	}
	cmd := exec.CommandContext(ctx, "git", append(safe, args...)...)
	cmd.Dir, cmd.Env = r.Root, r.environment()
	out, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return "", errors.New("git is not on the PATH; install it to see the live state")
	}
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		cause, _, _ := strings.Cut(string(failure.Stderr), "\n")
		return "", fmt.Errorf("git: %s", cmp.Or(cause, cmp.Or(ctx.Err(), err).Error()))
	}
	return strings.TrimSpace(string(out)), err
}

// environment leaves out GIT_DIR and its like, which git sets for its hooks and
// which would point at another repository, and the model's credentials.
func (r Repo) environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "GIT_") && !strings.HasPrefix(entry, "GIT_CONFIG_") || strings.HasPrefix(entry, "OPENAI_")
	})
	// With no protocol allowed, a partial clone cannot fetch what it lacks.
	return append(env, "GIT_ALLOW_PROTOCOL=", "GIT_CEILING_DIRECTORIES="+filepath.Dir(r.Root), "LC_ALL=C")
}
