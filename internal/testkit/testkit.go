// Package testkit gives tests the real binaries, a private home and a real git
// repository.
package testkit

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// Key is the API key of every test. It opens nothing.
const Key = "sk-test-Zq7Lw2Xv9Rk4Tb8Nc3Hd6Mf1"

// Root is the top folder of the checkout.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// build links into one folder for all test packages, so that go build skips
// what is up to date.
var build = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(Root(), ".cache", "testbin")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	lock := flock.New(dir + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	cmd := exec.Command("go", "build", "-buildvcs=false", "-o", dir, "./cmd/...", "./internal/testkit/standin", "./internal/testkit/saboteur")
	cmd.Dir, cmd.Env = Root(), append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, out)
	}
	return dir, nil
})

// Bin returns the folder that holds this checkout's binaries, standin and saboteur.
func Bin(tb testing.TB) string {
	tb.Helper()
	dir, err := build()
	if err != nil {
		tb.Fatal(err)
	}
	return dir
}

// Env is a whole environment whose files all live under home. Its base URL is
// a closed port on loopback, so a test that sets none reaches no other host.
func Env(tb testing.TB, home string) []string {
	tb.Helper()
	return []string{
		"HOME=" + home,
		"ASSYNC_HOME=" + filepath.Join(home, "assync"),
		"PATH=" + Bin(tb) + string(os.PathListSeparator) + os.Getenv("PATH"),
		"USER=tester",
		"OPENAI_BASE_URL=http://127.0.0.1:1/v1",
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=tester", "GIT_AUTHOR_EMAIL=tester@example.com",
		"GIT_COMMITTER_NAME=tester", "GIT_COMMITTER_EMAIL=tester@example.com",
	}
}

// User runs commands as one person would, with a home of their own.
type User struct {
	Home string
	Dir  string   // the working directory
	Env  []string // the last value of a name wins

	tb testing.TB
}

// NewUser returns a user with an empty home and an empty working directory.
func NewUser(tb testing.TB) *User {
	tb.Helper()
	home := tb.TempDir()
	return &User{Home: home, Dir: tb.TempDir(), Env: Env(tb, home), tb: tb}
}

// Setenv sets variables, each given as NAME=value.
func (u *User) Setenv(variables ...string) { u.Env = append(u.Env, variables...) }

// Command prepares one of our binaries, or any program on the PATH.
func (u *User) Command(name string, args ...string) *exec.Cmd {
	if ours, err := exec.LookPath(filepath.Join(Bin(u.tb), name)); err == nil {
		name = ours
	}
	cmd := exec.CommandContext(u.tb.Context(), name, args...)
	cmd.Dir, cmd.Env = u.Dir, u.Env
	return cmd
}

// Outcome is what a finished command left behind.
type Outcome struct {
	Stdout, Stderr string
	Status         int
}

// Run runs a command with no input, whatever its exit status.
func (u *User) Run(name string, args ...string) Outcome {
	u.tb.Helper()
	return u.Start(u.Command(name, args...))()
}

// Start starts cmd, and returns the function that waits for it.
func (u *User) Start(cmd *exec.Cmd) (wait func() Outcome) {
	u.tb.Helper()
	var stdout, stderr bytes.Buffer
	if cmd.Stdout == nil {
		cmd.Stdout = &stdout
	}
	if cmd.Stderr == nil {
		cmd.Stderr = &stderr
	}
	if err := cmd.Start(); err != nil {
		u.tb.Fatal(err)
	}
	return func() Outcome {
		var exit *exec.ExitError
		if err := cmd.Wait(); err != nil && !errors.As(err, &exit) {
			u.tb.Fatal(err)
		}
		return Outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
	}
}

// Must runs a command that has to succeed, and returns its trimmed output.
func (u *User) Must(name string, args ...string) string {
	u.tb.Helper()
	got := u.Run(name, args...)
	if got.Status != 0 {
		u.tb.Fatalf("%s %q: status %d\n%s", name, args, got.Status, got.Stderr)
	}
	return strings.TrimSpace(got.Stdout)
}

// Write saves a file, at a path relative to the working directory unless it is
// absolute, and returns the full path.
func (u *User) Write(path, content string) string {
	u.tb.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(u.Dir, path)
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o700)); err != nil {
		u.tb.Fatal(err)
	}
	return path
}

// InitRepo makes the working directory a repository with one commit on main,
// and returns that commit's hash.
func (u *User) InitRepo() string {
	u.tb.Helper()
	u.Must("git", "init", "--quiet", "--initial-branch=main")
	u.Must("git", "commit", "--quiet", "--allow-empty", "--message=Start")
	return u.Must("git", "rev-parse", "HEAD")
}

// Full reports whether the tests are to be thorough rather than quick, as under `make test FULL=1` and in CI.
func Full() bool { return os.Getenv("FULL") != "" }

// Size is how often a test repeats its work.
func Size(quick, full int) int {
	if Full() {
		return full
	}
	return quick
}

// Need skips a test that uses a program which this machine lacks, except in CI.
func Need(tb testing.TB, programs ...string) {
	tb.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") != "" {
			tb.Fatal(err)
		} else if err != nil {
			tb.Skip(err)
		}
	}
}

// Sized is the count that a variable asks for, and else the quick or the [Full] one.
func Sized(variable string, quick, full int) int {
	if count, err := strconv.Atoi(os.Getenv(variable)); err == nil {
		return count
	}
	if Full() {
		return full
	}
	return quick
}
