package main

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"assync/evals/replies"
	"assync/evals/report"
	"assync/evals/sandbox"
	"assync/evals/suite"
	"assync/evals/trial"
	"assync/internal/agent/config"
	"assync/internal/agent/model"
	"assync/internal/testkit"
	"assync/internal/testkit/fakemodel"
)

// binDir stays between runs, so that go build skips what is up to date.
func binDir(name string) string { return filepath.Join(testkit.Root(), ".cache", "evalsbin", name) }

func TestMain(m *testing.M) {
	if err := sandbox.Build(context.Background(), testkit.Root(), binDir("real")); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	m.Run()
}

func load(t *testing.T, o options) []suite.Case {
	t.Helper()
	cases, err := o.cases(testkit.Root())
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

// builtIn returns the named cases of the full suite, or all of them.
func builtIn(t *testing.T, names ...string) []suite.Case {
	t.Helper()
	return load(t, options{Suite: new("full"), Only: names})
}

func core(t *testing.T) []suite.Case {
	t.Helper()
	return load(t, options{})
}

func named(cases []suite.Case, name string) suite.Case {
	return cases[slices.IndexFunc(cases, func(c suite.Case) bool { return c.Name == name })]
}

type change func(*trial.Runner)

func noModel(r *trial.Runner)    { r.Settings.NoModel = true }
func noPrefetch(r *trial.Runner) { r.Settings.NoPrefetch = true }
func noVerify(r *trial.Runner)   { r.Settings.NoVerify = true }

// evaluateScript runs cases through the real agent and server, against a scripted model.
func evaluateScript(t *testing.T, cases []suite.Case, script fakemodel.Script, changes ...change) report.Report {
	t.Helper()
	address, err := url.Parse(fakemodel.Start(t, script).URL)
	if err != nil {
		t.Fatal(err)
	}
	endpoint := model.Endpoint{URL: address, Key: testkit.Key}
	runner := trial.Runner{
		Bin: binDir("real"), Scratch: t.TempDir(), Trials: 1, Concurrency: 1, Finished: func(suite.Case, trial.Result) {},
		Settings: config.Settings{Model: fakemodel.Model, Endpoint: endpoint, Timeout: 5 * time.Minute, MaxTurns: 10},
	}
	for _, apply := range changes {
		apply(&runner)
	}
	outcomes, err := runner.Run(t.Context(), cases)
	if err != nil {
		t.Fatal(err)
	}
	return report.New(runner.Settings, outcomes)
}

func passing(r report.Report) []string {
	var names []string
	for _, c := range r.Cases {
		if c.Score.Pass1.Count > 0 {
			names = append(names, c.Name)
		}
	}
	return names
}

func wantProblem(t *testing.T, result trial.Result, want string) {
	t.Helper()
	if result.Passed || !slices.ContainsFunc(result.Problems, func(problem string) bool { return strings.Contains(problem, want) }) {
		t.Errorf("passed is %v, with problems %q; want a failure with %q", result.Passed, result.Problems, want)
	}
}

func always(text string) fakemodel.Script { return fakemodel.InOrder(fakemodel.Say(text)) }

func writes(text string) fakemodel.Script { return always("write\n" + text) }

// rightModel has the right reply to each case.
func rightModel(t *testing.T, cases []suite.Case) fakemodel.Script {
	t.Helper()
	book, err := replies.Load(cases, nil)
	if err != nil {
		t.Fatal(err)
	}
	return book.Script
}

func fixtureOf(t *testing.T, c suite.Case) *suite.Fixture {
	t.Helper()
	fixture, err := (&sandbox.Pool{Bin: binDir("real"), Parent: t.TempDir()}).Fixture(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	return fixture
}

// judge grades words alone, with no agent in between.
func judge(t *testing.T, fixture *suite.Fixture, c suite.Case, words string) suite.Verdict {
	t.Helper()
	rubric, err := suite.NewRubric(c, fixture)
	if err != nil {
		t.Fatal(err)
	}
	return rubric.Judge(suite.Answer{Text: words})
}

// failures is the report without the cases that passed.
func failures(r report.Report) string {
	r.Cases = slices.DeleteFunc(r.Cases, func(c report.Case) bool { return c.Score.Pass1.Count == c.Score.Pass1.Of })
	return r.Text()
}
