package main

import (
	"cmp"
	"context"
	"encoding/json"
	"log"
	"net/url"
	"os"
	"os/exec"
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

// pool serves all tests, since a sandbox costs more than a trial.
var pool = &sandbox.Pool{Bin: binDir("real")}

func TestMain(m *testing.M) {
	var err error
	pool.Parent, err = os.MkdirTemp("", "assync-evals-")
	if err := cmp.Or(err, sandbox.Build(context.Background(), testkit.Root(), pool.Bin)); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(pool.Parent)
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
		Pool: pool, Trials: 1, Concurrency: 1, Finished: func(suite.Case, trial.Result) {},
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
	fixture, err := pool.Fixture(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	return fixture
}

// askInABatch puts cases that share a ledger to one agent, which is far quicker than a trial of each.
func askInABatch(t *testing.T, cases []suite.Case) (*suite.Fixture, replies.Book, []suite.Answer) {
	t.Helper()
	box, err := sandbox.New(t.Context(), binDir("real"), t.TempDir(), cases[0])
	if err != nil {
		t.Fatal(err)
	}
	fixture, fixtureErr := box.Fixture(t.Context())
	book, err := replies.Load(cases, fixture)
	if err := cmp.Or(fixtureErr, err); err != nil {
		t.Fatal(err)
	}
	var questions []string
	for _, c := range cases {
		questions = append(questions, c.Question)
	}
	server := fakemodel.Start(t, book.Script)
	agent := exec.CommandContext(t.Context(), filepath.Join(binDir("real"), "assync-agent"), "--batch", "-")
	agent.Env = []string{"PATH=" + os.Getenv("PATH"), "ASSYNC_HOME=" + box.Home(), "OPENAI_API_KEY=" + testkit.Key, "OPENAI_BASE_URL=" + server.URL}
	agent.Dir, agent.Stdin = box.Repo(), strings.NewReader(strings.Join(questions, "\n"))
	out, err := agent.Output()
	var answers []suite.Answer
	if err = cmp.Or(err, json.Unmarshal([]byte("["+strings.ReplaceAll(strings.TrimSpace(string(out)), "\n", ",")+"]"), &answers)); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	if slices.ContainsFunc(server.Requests(), func(r fakemodel.Request) bool { return len(r.Input) == 1 && len(r.Body) > 16_000 }) {
		t.Error("a first request is over 16 KB")
	}
	return fixture, book, answers
}

// judge grades an answer with no trial around it.
func judge(t *testing.T, fixture *suite.Fixture, c suite.Case, answer suite.Answer) suite.Verdict {
	t.Helper()
	rubric, err := suite.NewRubric(c, fixture)
	if err != nil {
		t.Fatal(err)
	}
	return rubric.Judge(answer)
}

// failures is the report without the cases that passed.
func failures(r report.Report) string {
	r.Cases = slices.DeleteFunc(r.Cases, func(c report.Case) bool { return c.Score.Pass1.Count == c.Score.Pass1.Of })
	return r.Text()
}
