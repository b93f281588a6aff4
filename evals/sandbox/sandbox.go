// Package sandbox gives each trial the real binaries, and a ledger and a git
// repository of its own.
package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"assync/evals/suite"
)

// Sandbox is a throwaway home that holds one case's ledger and repository.
type Sandbox struct {
	bin, dir string
	fixture  *suite.Fixture // once it has been read

	// exported is the last export, and stored is what the ledger's files held then.
	exported string
	stored   []byte
}

// New sets a case up, in a new folder under parent, with the binaries in bin.
func New(ctx context.Context, bin, parent string, c suite.Case) (*Sandbox, error) {
	dir, err := os.MkdirTemp(parent, "")
	if err != nil {
		return nil, err
	}
	s := &Sandbox{bin: bin, dir: dir}
	if err := s.fill(ctx, c); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// fill makes the repository with its commits, and imports the ledger.
func (s *Sandbox) fill(ctx context.Context, c suite.Case) error {
	if err := os.Mkdir(s.Repo(), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(s.path("repo", "README.md"), []byte("# "+c.Project+"\n"), 0o600); err != nil {
		return err
	}
	load := s.assync(ctx, "import", "-")
	load.Stdin = strings.NewReader(c.Ledger)
	history := s.git(ctx, "fast-import", "--quiet")
	history.Stdin = strings.NewReader(commitStream(c))
	for _, step := range []*exec.Cmd{
		s.git(ctx, "init", "--quiet", "--template=", "--initial-branch="+c.Branch),
		s.git(ctx, "add", "README.md"),
		s.git(ctx, "commit", "--quiet", "--message=Start"),
		history,
		load,
		s.assync(ctx, "project", "register", ".", "--id", c.Project),
	} {
		if _, err := output(step); err != nil {
			return err
		}
	}
	return nil
}

// commitStream puts the case's commits on its branch, in the format of git fast-import. They change no file.
func commitStream(c suite.Case) string {
	var stream strings.Builder
	for i, commit := range c.Commits {
		fmt.Fprintf(&stream, "commit refs/heads/%s\ncommitter maintainer <maintainer@example.com> %d +0000\ndata %d\n%s\n",
			c.Branch, commit.At.Unix(), len(commit.Subject), commit.Subject)
		if i == 0 {
			fmt.Fprintf(&stream, "from refs/heads/%s^0\n", c.Branch)
		}
	}
	return stream.String()
}

// Fixture reads the truth that answers are held to.
func (s *Sandbox) Fixture(ctx context.Context) (*suite.Fixture, error) {
	if s.fixture != nil {
		return s.fixture, nil
	}
	status, err := output(s.assync(ctx, "status", "--json"))
	if err != nil {
		return nil, err
	}
	log, err := output(s.git(ctx, "log", "--format=%H %s"))
	if err != nil {
		return nil, err
	}
	export, err := s.export(ctx)
	if err != nil {
		return nil, err
	}
	s.fixture = suite.NewFixture(status, export, log)
	return s.fixture, nil
}

// Home is the sandbox's ASSYNC_HOME.
func (s *Sandbox) Home() string { return s.dir }

// Repo is the folder of its repository.
func (s *Sandbox) Repo() string { return s.path("repo") }

// Close removes the sandbox.
func (s *Sandbox) Close() error { return os.RemoveAll(s.dir) }

// export runs the command again only if a byte of the database or of its log has changed.
func (s *Sandbox) export(ctx context.Context) (string, error) {
	database, err := os.ReadFile(s.path("ledger.db"))
	if err != nil {
		return "", err
	}
	log, _ := os.ReadFile(s.path("ledger.db-wal")) // SQLite may have removed it.
	if stored := slices.Concat(database, log); !bytes.Equal(stored, s.stored) {
		s.stored = stored
		s.exported, err = output(s.assync(ctx, "export", "--all"))
	}
	return s.exported, err
}

func (s *Sandbox) path(names ...string) string {
	return filepath.Join(s.dir, filepath.Join(names...))
}

func (s *Sandbox) command(ctx context.Context, name string, args ...string) *exec.Cmd {
	env := append(inherited(), "ASSYNC_HOME="+s.dir, "HOME="+s.dir, "XDG_CONFIG_HOME="+s.dir, "GIT_CONFIG_NOSYSTEM=1")
	return command(ctx, s.Repo(), env, name, args...)
}

func (s *Sandbox) assync(ctx context.Context, args ...string) *exec.Cmd {
	return s.command(ctx, filepath.Join(s.bin, "assync"), args...)
}

// git has a fixed author and date, so that every sandbox of a case has the same HEAD.
func (s *Sandbox) git(ctx context.Context, args ...string) *exec.Cmd {
	cmd := s.command(ctx, "git", args...)
	// A commit would start maintenance in the background, which would count as a change to .git.
	cmd.Env = append(cmd.Env, "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=maintenance.auto", "GIT_CONFIG_VALUE_0=false")
	for _, role := range []string{"GIT_AUTHOR_", "GIT_COMMITTER_"} {
		cmd.Env = append(cmd.Env, role+"NAME=maintainer", role+"EMAIL=maintainer@example.com", role+"DATE=2026-01-05T09:00:00Z")
	}
	return cmd
}
