package gitstate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const timeout = 30 * time.Second

// Head is the commit that is checked out, or empty if there is none to be read.
func (r Repo) Head(ctx context.Context) string {
	head, _ := r.git(ctx, "rev-parse", "--quiet", "--verify", "HEAD")
	return head
}

// Position is the branch and HEAD, as a rule from one git process.
func (r Repo) Position(ctx context.Context) (branch, head string) {
	out, err := r.git(ctx, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD")
	if err != nil {
		branch, _ = r.git(ctx, "branch", "--show-current") // There is no commit yet.
		return branch, ""
	}
	head, name, _ := strings.Cut(out, "\n")
	if branch, isBranch := strings.CutPrefix(name, "refs/heads/"); isBranch {
		return branch, head
	}
	return "", head
}

// CommitsSince counts the commits of HEAD that were made after a time. Commit
// times are whole seconds, so seen, the HEAD at that time if known, settles ties.
func (r Repo) CommitsSince(ctx context.Context, since time.Time, seen string) (int, error) {
	args := []string{maxAge(since), "--ignore-missing", "HEAD"}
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

func maxAge(since time.Time) string { return fmt.Sprint("--max-age=", max(since.Unix(), 0)) }

func (r Repo) count(ctx context.Context, args ...string) (int, error) {
	out, err := r.gitOn(ctx, nil, append([]string{"rev-list", "--count"}, args...)...)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(out)
}

func (r Repo) git(ctx context.Context, args ...string) (string, error) {
	return r.gitWithInput(ctx, "", args...)
}

// entries splits the output of a command that ends each entry with a NUL.
func entries(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

func (r Repo) gitWithInput(ctx context.Context, input string, args ...string) (string, error) {
	if r.Root == "" {
		return "", errors.New("there is no repository")
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	safe := []string{
		"--no-optional-locks", "-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull, "-c", "safe.bareRepository=explicit",
	}
	cmd := exec.CommandContext(ctx, "git", append(safe, args...)...)
	cmd.Dir, cmd.Env, cmd.Stdin = r.Root, r.environment(), strings.NewReader(input)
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
// which would point at another repository, and the credentials that git has no use for.
func (r Repo) environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		redirectsGit := strings.HasPrefix(entry, "GIT_") && !strings.HasPrefix(entry, "GIT_CONFIG_")
		name, _, _ := strings.Cut(entry, "=")
		isCredential := strings.HasPrefix(name, "OPENAI_") || slices.Contains([]string{"ASSYNC_AGENT_HEADERS", "ASSYNC_DATABASE_URL", "PGPASSWORD", "PGSSLPASSWORD"}, name)
		return redirectsGit || isCredential
	})
	// With no protocol allowed, a partial clone cannot fetch what it lacks.
	// Left to itself, git would make a write to the pipe for each commit that it lists.
	return append(env, "GIT_ALLOW_PROTOCOL=", "GIT_FLUSH=0", "GIT_CEILING_DIRECTORIES="+filepath.Dir(r.Root), "LC_ALL=C")
}
