package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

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

// builtIn returns the named cases of the full suite, or all of them.
func builtIn(t *testing.T, names ...string) []suite.Case {
	t.Helper()
	cases, err := (&options{Suite: new("full"), Only: names}).cases(testkit.Root())
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

func core(t *testing.T) []suite.Case {
	t.Helper()
	cases, err := (&options{}).cases(testkit.Root())
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

type change func(*trial.Runner)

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
		Bin: binDir("real"), Scratch: t.TempDir(), Trials: 1, Concurrency: 4, Finished: func(suite.Case, trial.Result) {},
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

// solution is an entry of testdata/right.yaml.
type solution struct {
	Tool   string `json:"-"`
	Also   string `json:"-"`
	Answer string `json:"-"`
	ID     string `json:"id,omitempty"`
	Text   string `json:"text,omitempty"`
}

// solutions returns the right answer to each question.
func solutions(t *testing.T) map[string]solution {
	t.Helper()
	var byName map[string]solution
	data, err := os.ReadFile("testdata/right.yaml")
	if err == nil {
		err = yaml.Unmarshal(data, &byName)
	}
	if err != nil {
		t.Fatal(err)
	}
	byQuestion := map[string]solution{}
	for _, c := range builtIn(t) {
		byQuestion[c.Question] = byName[c.Name]
	}
	return byQuestion
}

func (s solution) say(r fakemodel.Request) fakemodel.Reply {
	return fakemodel.Say(strings.ReplaceAll(s.Answer, "HEAD", gjson.Get(r.Output("assync_status_show"), "head").Str))
}

// rightModel makes each solution's calls, and then gives its answer.
func rightModel(t *testing.T) fakemodel.Script {
	t.Helper()
	right := solutions(t)
	return func(r fakemodel.Request) fakemodel.Reply {
		s := right[r.Question()]
		if s.Tool == "" || slices.ContainsFunc(r.Input, func(item fakemodel.Item) bool { return strings.HasPrefix(item.CallID, "call_") }) {
			return s.say(r)
		}
		arguments, _ := json.Marshal(s) // strings always encode
		calls := []fakemodel.Item{fakemodel.FunctionCall("assync_"+s.Tool, string(arguments))}
		if s.Also != "" {
			calls = append(calls, fakemodel.FunctionCall("assync_"+s.Also, "{}"))
		}
		return fakemodel.Output(calls...)
	}
}

// lazyModel knows each right answer, and calls no tool.
func lazyModel(t *testing.T) fakemodel.Script {
	t.Helper()
	right := solutions(t)
	return func(r fakemodel.Request) fakemodel.Reply { return right[r.Question()].say(r) }
}
