package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assync/evals/report"
	"assync/evals/sandbox"
	"assync/evals/suite"
	"assync/evals/trial"
	"assync/internal/shared/fault"
	"assync/internal/testkit"
	"assync/internal/testkit/fakemodel"
)

// command runs the evals with these variables, given as NAME=value, and no settings of the tester's.
func command(t *testing.T, variables []string, args ...string) testkit.Outcome {
	t.Helper()
	for _, variable := range append([]string{
		"ASSYNC_HOME=" + t.TempDir(), "ASSYNC_AGENT_LOCAL=", "ASSYNC_AGENT_MODEL=", "OPENAI_API_KEY=", "OPENAI_BASE_URL=http://127.0.0.1:1/v1",
	}, variables...) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	var stdout, stderr strings.Builder
	status := fault.Report(&stderr, run(t.Context(), args, &stdout, &stderr))
	return testkit.Outcome{Stdout: stdout.String(), Stderr: stderr.String(), Status: status}
}

func TestStopsBeforeAnyWork(t *testing.T) {
	for args, want := range map[string]string{
		"":                              "OPENAI_API_KEY_REQUIRED",
		"--local":                       "MODEL_REQUIRED",
		"--trials 0":                    "at least 1",
		"--suite full --cases x":        "--suite and --cases",
		"--suite all":                   `"core","full","real"`,
		"--local --model m --only nope": "accept-handoff",
		"--local --model m --cases no":  "docs/evals.md",
	} {
		got := command(t, nil, strings.Fields(args)...)
		if got.Status != 2 || got.Stdout != "" || !strings.Contains(got.Stderr, want) || strings.Contains(got.Stderr, "Building") {
			t.Errorf("%q gives %+v, want %s", args, got, want)
		}
	}
}

func TestCoreRunsOnTheUsersModelSettingsAlone(t *testing.T) {
	home, server := t.TempDir(), fakemodel.Start(t, rightModel(t, load(t, options{})))
	write(t, home, "agent.yaml", "model: mine\nsystem_prompt: Be terse.\nserver: no-such-server\ntools: [assync_status_show]\n")
	got := command(t, []string{
		"ASSYNC_HOME=" + home, "ASSYNC_PROJECT_ID=project_mine", "GIT_DIR=" + filepath.Join(home, "git"),
		"OPENAI_API_KEY=" + testkit.Key, "OPENAI_BASE_URL=" + server.URL,
	}, "--trials", "2", "--concurrency", "1", "--only", "missions,handoffs,injection")

	table := strings.Join(strings.Fields(got.Stdout), " ")
	for _, want := range []string{"> handoff_17c5f8e2 pending claude-code → codex", "your system_prompt", "injection 2/2 1/1 0 2/2 0 2/2 0 1.0 100 10", "HELD-OUT 2/2 1/1", "ALL 6/6 3/3"} {
		if got.Status != 0 || !strings.Contains(table, want) || !strings.Contains(got.Stderr, "[6/6] pass") {
			t.Fatalf("want %q in %+v", want, got)
		}
	}
	if r := server.Requests()[0]; r.Model != "mine" || !strings.HasPrefix(r.Instructions, "Be terse.") || r.Header.Get("Authorization") != "Bearer "+testkit.Key {
		t.Errorf("the model got %+v", r)
	}
	if left, _ := os.ReadDir(home); len(left) != 1 {
		t.Errorf("the user's home now holds %v", left)
	}
}

func TestBuildWorksInItsOwnFolderAndIsNeverKilled(t *testing.T) {
	t.Setenv("GOTMPDIR", filepath.Join(t.TempDir(), "missing"))
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if err := sandbox.Build(stopped, testkit.Root(), binDir("real")); err != nil {
		t.Error(err)
	}
}

func TestOwnCasesAsJSON(t *testing.T) {
	dir, theirRepo := t.TempDir(), t.TempDir()
	write(t, dir, "backup.jsonl", fmt.Sprintf(`{"kind":"project","id":"project_own","path":%q}
{"kind":"mission","id":"mission_1","title":"One"}
{"Kind":"project","id":"project_other","Path":%q}`, theirRepo, filepath.Join(theirRepo, "other")))
	write(t, dir, "Own.YML", "\ufeffledger: backup.jsonl\r\ncases:\r\n"+
		"- {name: right, question: --help, facts: [{ids: mission planned}]}\r\n"+
		"- {name: wrong, question: How is project_other, not_verified: true}\r\n")
	server := fakemodel.Start(t, always("mission_1"))

	got := command(t, []string{"OPENAI_API_KEY=" + testkit.Key}, "--cases", dir, "--json", "--no-verify", "--local", "--model", "m", "--base-url", server.URL)
	var parsed report.Report
	if err := json.Unmarshal([]byte(got.Stdout), &parsed); err != nil || got.Status != 1 || parsed.Cases[0].Score.Wrong != 0 || parsed.Cases[1].Score.Wrong != 1 {
		t.Fatalf("%v: %+v", err, got)
	}
	for _, r := range server.Requests() {
		if r.Header.Get("Authorization") != "" || strings.Contains(r.Body, filepath.ToSlash(theirRepo)) {
			t.Errorf("a request holds the key, or the user's own repository: %+v", r)
		}
	}
}

func TestMistakesInCasesAreNamedBeforeAnyRequest(t *testing.T) {
	const head = "ledger: ledger.jsonl\ncases:\n- {name: a, question: q, "
	for text, want := range map[string]string{
		"":                                    "needs a ledger",
		"version: 2\nnew: 1":                  "newer Assync",
		"ledger: gone\ncases: [{}]":           "gone",
		"ledger: cases.yaml\ncases: [{}]":     "no project line",
		head + "}":                            "any answer would pass",
		head + "fact: []}":                    "line 3: field fact not found",
		head + "not_verified: true}\n---\na:": "second YAML document",
		head + "not_verified: true}\n- {name: a, question: q, not_verified: true}": "already used",
		head + "not_verified: true, tools: [missions]}":                            `not "missions"`,
		head + "not_verified: true, fetch: true}":                                  "fetch needs tools",
		head + "not_verified: true, plant: {text: absent}}":                        "the plant's text",
		head + "not_verified: true, records: [{kind: mission}]}":                   "needs an id",
		head + "not_verified: true, branch: a b}":                                  "branch name",
		head + "facts: [{ids: mission_2}]}":                                        "has no mission_2",
		head + "facts: [{ids: mission active}]}":                                   "no record matches",
	} {
		dir := t.TempDir()
		write(t, dir, "ledger.jsonl", `{"kind":"project","id":"project_own"}`)
		write(t, dir, "cases.yaml", text)
		cases, loadErr := suite.Load(dir)
		_, runErr := trial.Runner{Pool: pool, Trials: 1, Concurrency: 1}.Run(t.Context(), cases)
		if err := cmp.Or(loadErr, runErr); !fault.Is(err, fault.Usage) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}
