package gitstate_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"assync/internal/ledger/gitstate"
	"assync/internal/testkit"
)

func snapshot(t *testing.T, root string) map[string]time.Time {
	t.Helper()
	times := map[string]time.Time{}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			times[path] = info.ModTime()
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return times
}

// Each case sets a repository up so that a plain git status runs $TRAP.
func TestStateRunsAndWritesNothing(t *testing.T) {
	for name, setUp := range map[string]string{
		"fsmonitor":       `git config core.fsmonitor "$TRAP"`,
		"hook":            `mkdir -p .git/hooks && cp "$TRAP" .git/hooks/post-index-change`,
		"clean filter":    `git config filter.x.y.clean "$TRAP" && git config filter.x.y.required true`,
		"process filter":  `git config Filter.x.y.process "$TRAP"`,
		"included filter": `git config -f .git/more filter.x.y.clean "$TRAP" && git config include.path more`,
		"worktree filter": `git config extensions.worktreeConfig true && git config --worktree filter.x.y.clean "$TRAP"`,
		"submodule filter": `git init -q sub && cp .gitattributes file sub && git -C sub add -A && git -C sub commit -qm one &&
			git submodule -q add ./sub sub && git commit -qm two && git -C sub config filter.x.y.clean "$TRAP" && touch -t 200001010000 sub/file`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			user := testkit.NewUser(t)
			user.InitRepo()
			trap, mark := filepath.Join(user.Home, "trap"), filepath.Join(user.Home, "trap.ran")
			user.Write(trap, "#!/bin/sh\ntouch '"+mark+"'\nexit 1\n")
			user.Write(".gitattributes", "file filter=x.y\n")
			user.Write("file", "text\n")
			user.Setenv("TRAP=" + trap)
			user.Must("sh", "-c", `chmod +x "$TRAP" && git add -A && git commit -qm files && `+setUp+` && touch -t 200001010000 file`)
			before := snapshot(t, user.Dir)

			repo, err := gitstate.Find(user.Dir)
			if err != nil {
				t.Fatal(err)
			}
			state, err := repo.State(t.Context())
			if want := (gitstate.State{Branch: "main", Head: user.Must("git", "rev-parse", "HEAD")}); err != nil || state != want {
				t.Errorf("have %+v, %v; want %+v", state, err, want)
			}
			if _, err := os.Stat(mark); err == nil {
				t.Error("the repository's command ran")
			}
			if !maps.Equal(before, snapshot(t, user.Dir)) {
				t.Error("the repository was written to")
			}
			user.Run("git", "status")
			if _, err := os.Stat(mark); err != nil {
				t.Error("a plain git status does not run the command either, so this case shows nothing")
			}
		})
	}
}

func TestCommitsOnTakesABranchNameAsText(t *testing.T) {
	user := testkit.NewUser(t)
	base := user.InitRepo()
	user.Must("git", "commit", "--allow-empty", "-m", "second")
	user.Must("git", "update-ref", "refs/remotes/origin/fetched", "HEAD")
	repo, err := gitstate.Find(user.Dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, branch := range []string{"main", "fetched"} {
		if commits, err := repo.CommitsOn(t.Context(), branch, base); commits != 1 || err != nil {
			t.Errorf("%s: %d commits, %v", branch, commits, err)
		}
	}
	for _, branch := range []string{"gone", "--all", "main~1", "main..main", "main@{1}"} {
		if commits, err := repo.CommitsOn(t.Context(), branch, base); err == nil {
			t.Errorf("%s: %d commits, want an error", branch, commits)
		}
	}
	if commits, err := repo.CommitsOn(t.Context(), "main", strings.Repeat("a", 40)); err == nil {
		t.Errorf("an unknown base: %d commits, want an error", commits)
	}
}

func TestEditsInsideSubmodulesAreDirty(t *testing.T) {
	user := testkit.NewUser(t)
	user.InitRepo()
	user.Must("sh", "-c", `git init -q sub && git init -q sub/deep && cd sub/deep && echo a > file && git add -A && git commit -qm deep &&
		cd .. && git submodule -q add ./deep deep && git commit -qm sub && cd .. && git submodule -q add ./sub sub && git commit -qm top`)
	repo, err := gitstate.Find(user.Dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		script string
		dirty  bool
	}{
		{"true", false},
		{"echo b > sub/deep/file", true},
		{"echo a > sub/deep/file && touch sub/untracked", true},
		{"rm -rf sub && mkdir sub", false}, // as in a clone without its submodules
	} {
		user.Must("sh", "-c", step.script)
		if state, err := repo.State(t.Context()); err != nil || state.Dirty != step.dirty {
			t.Errorf("after %s: %+v, %v", step.script, state, err)
		}
	}
}

// The filter stands in for LFS: what is committed differs from what is on disk.
func TestATouchedFileUnderAFilterIsNeverCalledDirty(t *testing.T) {
	user := testkit.NewUser(t)
	user.InitRepo()
	user.Write(".gitattributes", "*.bin filter=lfs\n")
	user.Write("big file.bin", "content\n")
	user.Write("code", "content\n")
	user.Must("sh", "-c", `git config --global filter.lfs.clean cksum && touch -t 200001010000 * && git add -A && git commit -qm files`)
	repo, err := gitstate.Find(user.Dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		script         string
		dirty, inDoubt bool
	}{
		{"true", false, false},
		{"touch -t 200101010000 *.bin", false, true},
		{"git status", false, false},
		{"touch -t 200201010000 *.bin && echo more >> code", true, false},
		{"git checkout code && chmod -x *.bin", true, false},
	} {
		user.Must("sh", "-c", step.script)
		state, err := repo.State(t.Context())
		if err != nil || state.Dirty != step.dirty || strings.Contains(state.Doubt, "big file.bin") != step.inDoubt {
			t.Errorf("after %s: %+v, %v", step.script, state, err)
		}
	}
}

// A link stands in for another letter case: a second spelling of one folder.
func TestFoldersAreComparedAsFiles(t *testing.T) {
	folder, other := t.TempDir(), t.TempDir()
	spelling := filepath.Join(other, "SHOP")
	if err := os.Symlink(folder, spelling); err != nil && runtime.GOOS == "windows" {
		t.Skip("a link takes a privilege here:", err)
	} else if err != nil {
		t.Fatal(err)
	}
	if !gitstate.Holds(folder, spelling) || gitstate.Holds(folder, other) {
		t.Error("Holds goes by the text")
	}
	if levels, ok := gitstate.Levels(folder, filepath.Join(spelling, "a", "b")); levels != 2 || !ok {
		t.Errorf("got %d levels, %v", levels, ok)
	}
}
