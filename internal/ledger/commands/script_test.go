package commands_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"

	"assync/internal/testkit"
	"assync/internal/testkit/pgtest"
)

// TestScripts runs one user's story from each file, with the real binary.
func TestScripts(t *testing.T) {
	fixtures, err := filepath.Abs("testdata/format1")
	if err != nil {
		t.Fatal(err)
	}
	bin, path := testkit.Bin(t), testkit.Bin(t)
	if pgtest.Chosen() {
		bin = pgtest.Wrap(t, filepath.Join(bin, "assync"))
		path = bin + string(os.PathListSeparator) + path
	}
	testscript.Run(t, testscript.Params{
		Files: scripts(t),
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, testkit.Env(t, filepath.Join(env.WorkDir, "home"))...)
			env.Vars = append(env.Vars, "FORMAT1="+fixtures, "BIN="+bin, "PATH="+path+string(os.PathListSeparator)+os.Getenv("PATH"))
			return nil
		},
		// [sqlite] marks the lines that are about the ledger's file.
		Condition: func(name string) (bool, error) {
			if name != "sqlite" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return !pgtest.Chosen(), nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "keep": keep, "repo": repo,
			"call": func(ts *testscript.TestScript, fails bool, args []string) { call(t, ts, fails, args) },
		},
	})
}

// scripts lists the stories to run. On PostgreSQL, a quick run keeps to those that are mostly about the store.
func scripts(t *testing.T) []string {
	t.Helper()
	all, err := filepath.Glob("testdata/scripts/*.txtar")
	must(t, err)
	if testkit.Full() || !pgtest.Chosen() {
		return all
	}
	var files []string
	for _, name := range []string{"backup", "filter", "history", "projects", "redact", "refs", "story", "trackers"} {
		files = append(files, "testdata/scripts/"+name+".txtar")
	}
	return files
}

// exits STATUS PROGRAM ARGS... is exec for a program that must end with this status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	failure, ok := errors.AsType[*exec.ExitError](ts.Exec(args[1], args[2:]...))
	if !ok || strconv.Itoa(failure.ExitCode()) != args[0] {
		ts.Fatalf("want status %s, have %v", args[0], failure)
	}
}

// keep NAME saves the first id or commit hash of the last output in a variable.
func keep(ts *testscript.TestScript, _ bool, args []string) {
	found := regexp.MustCompile(`[a-z]+_[0-9a-f]{8}|[0-9a-f]{40}`).FindString(ts.ReadFile("stdout"))
	if found == "" {
		ts.Fatalf("the output holds no id")
	}
	ts.Setenv(args[0], found)
}

// repo DIR makes a repository with one commit on main, and goes there.
func repo(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("git", "init", "-q", "-b", "main", args[0]))
	ts.Check(ts.Chdir(args[0]))
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("git", "commit", "-q", "--allow-empty", "-m", "first"))
}

// call TOOL ARGUMENTS [FLAGS...] calls a tool of a fresh `assync mcp`, and prints its text.
func call(t *testing.T, ts *testscript.TestScript, fails bool, args []string) {
	t.Helper()
	cmd := exec.Command(filepath.Join(ts.Getenv("BIN"), "assync"), append([]string{"mcp"}, args[2:]...)...)
	cmd.Dir = ts.MkAbs(".")
	for _, name := range []string{"HOME", "PATH", "ASSYNC_HOME", "ASSYNC_READ_ONLY"} {
		cmd.Env = append(cmd.Env, name+"="+ts.Getenv(name))
	}
	session, err := dial(t.Context(), cmd)
	ts.Check(err)
	defer session.Close()
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{
		Name: "assync_" + args[0], Arguments: json.RawMessage(os.Expand(args[1], ts.Getenv)),
	})
	ts.Check(err)
	if result.IsError != fails {
		ts.Fatalf("unexpected result: %s", text(result))
	}
	fmt.Fprintln(ts.Stdout(), text(result))
}
