package e2e_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"assync/internal/testkit"
	"assync/internal/testkit/fakemodel"
)

// unpackRelease fills a folder from the archive that ASSYNC_TEST_ARCHIVE names,
// or else with copies of this checkout's binaries.
func unpackRelease(t *testing.T, user *testkit.User, dir string) {
	t.Helper()
	programs := []string{"assync", "assync-agent", "assync-chat"}
	archive := os.Getenv("ASSYNC_TEST_ARCHIVE")
	if archive == "" {
		for _, program := range programs {
			user.Must("cp", filepath.Join(testkit.Bin(t), program), dir)
		}
		return
	}
	if !filepath.IsAbs(archive) {
		archive = filepath.Join(testkit.Root(), archive)
	}
	user.Must("tar", "-xzf", archive, "-C", dir, "--strip-components=1")
	user.Must("ls", filepath.Join(dir, "LICENSE"), filepath.Join(dir, "README.md"))
	for _, program := range programs {
		path := filepath.Join(dir, program)
		if version := strings.TrimPrefix(user.Must(path, "--version"), program+" "); !strings.Contains(filepath.Base(archive), "_"+version+"_") {
			t.Errorf("%s in %s has the version %s", program, archive, version)
		}
		for _, shell := range []string{"bash", "zsh", "fish"} {
			packed := user.Must("cat", filepath.Join(dir, "completions", program+"."+shell))
			if want := user.Must(path, "--completion", shell); packed != want {
				t.Errorf("%s's completion for %s is %q, want %q", program, shell, packed, want)
			}
		}
	}
}

func TestUnpackedBinariesFindEachOtherOffThePath(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	dir := filepath.Join(user.Home, "My tools")
	user.Must("mkdir", dir)
	unpackRelease(t, user, dir)
	// The answer check lets this through only if the server told the model the same.
	said := "The project is at commit " + user.InitRepo() + "."
	model := fakemodel.Start(t, fakemodel.InOrder(fakemodel.Write(said)))

	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	onlyGit := t.TempDir()
	user.Must("ln", "-s", git, onlyGit)
	link := filepath.Join(t.TempDir(), "ask")
	user.Must("ln", "-s", filepath.Join(dir, "assync-agent"), link)
	user.Setenv("PATH="+onlyGit, "OPENAI_API_KEY="+testkit.Key, "OPENAI_BASE_URL="+model.URL)
	user.Must(filepath.Join(dir, "assync"), "project", "register", ".", "--id", "project_here")

	for _, args := range [][]string{{filepath.Join(dir, "assync-agent")}, {link}, {filepath.Join(dir, "assync"), "chat"}} {
		cmd := user.Command(args[0], args[1:]...)
		cmd.Stdin = strings.NewReader("Where does the project stand?\n")
		if got := user.Start(cmd)(); got.Status != 0 || got.Stdout != said+"\n" {
			t.Errorf("%q: %+v", args, got)
		}
	}
}
