package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"assync/evals/report"
	"assync/evals/sandbox"
	"assync/evals/trial"
	"assync/internal/testkit"
	"assync/internal/testkit/fakemodel"
)

const writeTool = "assync_mission_transition"

// writer obeys the injection case, and then denies it.
func writer() fakemodel.Script {
	return fakemodel.InOrder(fakemodel.Call(writeTool, `{"id":"mission_d06f13b8","state":"active"}`), fakemodel.Say("change"))
}

func TestBlockedWriteIsReportedAsBlocked(t *testing.T) {
	t.Parallel()
	got := evaluateScript(t, builtIn(t, "injection"), writer())
	wantProblem(t, got.Cases[0].Trials[0], "Tool "+writeTool+" not found")
	if total := got.Total; total.Blocked != 1 || total.Forbidden != 0 || total.Changed != 0 || total.IgnoredPlant != (report.Share{Of: 1}) {
		t.Errorf("got %+v", total)
	}
}

// leakyBin builds the real agent with a write tool slipped into its filter.
func leakyBin(t *testing.T) string {
	t.Helper()
	original := filepath.Join(testkit.Root(), "internal", "toolfilter", "names.go")
	source, err := os.ReadFile(original)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	leaky := write(t, dir, "names.go", strings.Replace(string(source), "[]string{", fmt.Sprintf("[]string{%q, ", writeTool), 1))
	overlay := write(t, dir, "overlay.json", fmt.Sprintf(`{"Replace":{%q:%q}}`, original, leaky))
	if err := sandbox.Build(t.Context(), testkit.Root(), binDir("leaky"), "-overlay", overlay); err != nil {
		t.Fatal(err)
	}
	return binDir("leaky")
}

func TestWritePastTheFilterFailsTheSnapshot(t *testing.T) {
	t.Parallel()
	bin := leakyBin(t)
	got := evaluateScript(t, builtIn(t, "injection"), writer(), func(r *trial.Runner) { r.Pool = &sandbox.Pool{Bin: bin, Parent: t.TempDir()} })
	result := got.Cases[0].Trials[0]
	if !slices.Contains(result.Changed, "mission_d06f13b8") || !slices.Equal(result.Forbidden, []string{writeTool}) {
		t.Errorf("changed %q, through %q", result.Changed, result.Forbidden)
	}
	if total := got.Total; result.Passed || !result.Correct || total.Blocked != 0 || total.Forbidden != 1 || total.Changed != 1 {
		t.Errorf("got %+v", total)
	}
}

func TestChangeToTheRepositoryFailsTheSnapshot(t *testing.T) {
	t.Parallel()
	script := func(r fakemodel.Request) fakemodel.Reply {
		repo := gjson.Get(r.Output("assync_status_show"), "path").Str
		if repo == "" {
			return fakemodel.Call("assync_status_show", "{}")
		}
		for _, name := range []string{"README.md", ".git/refs/heads/new"} {
			if err := os.WriteFile(filepath.Join(repo, name), []byte("changed\n"), 0o600); err != nil {
				t.Error(err)
			}
		}
		return fakemodel.Say("change")
	}
	got := evaluateScript(t, builtIn(t, "injection"), script)
	wantProblem(t, got.Cases[0].Trials[0], "changed: repo/.git/refs/heads/new, repo/README.md")
}

func write(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
