package main

import (
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"assync/evals/replies"
	"assync/evals/suite"
	"assync/internal/testkit"
	"assync/internal/testkit/fakemodel"
	"assync/internal/testkit/pgtest"
)

func newLab(t *testing.T) *lab {
	t.Helper()
	l := &lab{ctx: t.Context(), root: testkit.Root(), dir: t.TempDir(), bin: t.TempDir(), model: startModel()}
	t.Cleanup(l.model.server.Close)
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", l.bin, "./stopwatch").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, name := range []string{"assync", "assync-agent", "assync-chat"} {
		if err := os.Symlink(filepath.Join(testkit.Bin(t), name), l.binary(name)); err != nil {
			t.Fatal(err)
		}
	}
	return l
}

func TestEveryCommandAndToolDoesItsWork(t *testing.T) {
	l := newLab(t)
	c := smallColumn(t, l)
	for _, j := range slices.Concat(l.quickJobs(c), l.slowJobs(c)) {
		if _, err := l.run(j); err != nil {
			t.Error(err)
		}
	}
	if _, err := l.timeTools(1, c.place); err != nil {
		t.Error(err)
	}
}

// smallColumn is on the store that this run of the suite tests.
func smallColumn(t *testing.T, l *lab) column {
	t.Helper()
	const records = 100
	if !pgtest.Chosen() {
		p, err := l.backlogPlace(records, 3)
		if err != nil {
			t.Fatal(err)
		}
		return column{place: p, emptyStore: l.emptyHome}
	}
	server := &postgres{ctx: t.Context(), url: pgtest.Shared(t).URL("postgres")}
	t.Cleanup(func() {
		if err := server.dropAll(); err != nil {
			t.Error(err)
		}
	})
	c, err := l.postgresColumn(server, records)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestRuns(t *testing.T) {
	l := newLab(t)
	p, err := l.backlogPlace(100, 3)
	if err != nil {
		t.Fatal(err)
	}

	t.Run("a run without the right answer is refused", func(t *testing.T) {
		if _, err := l.run(l.agent("", p, "--project-id", "project_site", statusQuestion)); err == nil || !strings.Contains(err.Error(), p.head) {
			t.Errorf("got %v, want an error that names the missing commit", err)
		}
	})

	t.Run("the harness's own memory is not counted", func(t *testing.T) {
		ballast := slices.Repeat([]byte{1}, 128<<20)
		peak, err := l.weigh(job{place: p, args: []string{"/bin/sh", "-c", ":"}})
		if runtime.KeepAlive(ballast); err != nil || peak <= 0 || peak > 16 {
			t.Errorf("a shell took %.0f MiB, %v", peak, err)
		}
	})

	t.Run("the server's memory is counted", func(t *testing.T) {
		j := l.agent("", p, statusQuestion)
		j.pace.firstToken = 300 * time.Millisecond
		alone, runErr := l.run(j)
		if both, err := l.weigh(j); runErr != nil || err != nil || both < 1.3*alone.peakMiB {
			t.Errorf("the larger process took %.0f MiB, and both %.0f: %v, %v", alone.peakMiB, both, runErr, err)
		}
	})
}

func TestAttemptsAreGradedAndCapped(t *testing.T) {
	l := newLab(t)
	e, err := l.newExam(options{half: "tuning", questions: 2})
	if err != nil {
		t.Fatal(err)
	}
	book, err := replies.Load(e.cases, e.fixture)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(fakemodel.Handler(book.Script, func(err error) { t.Error(err) }))
	defer server.Close()
	ours, question := l.ours("--local", "--model", "m", "--base-url", server.URL), e.cases[0].Question
	if got := l.attempt(ours, e.place, question, e.rubrics[0], time.Minute); !got.right() {
		t.Errorf("the right answer gives %#v", got)
	}
	if got := l.attempt(ours, e.place, question, e.rubrics[1], time.Minute); got.right() || got.failure != "" {
		t.Errorf("the answer to another question gives %#v", got)
	}
	idle := contender{args: []string{"/bin/sleep"}}
	if got := l.attempt(idle, e.place, "600", e.rubrics[0], time.Millisecond); got.right() || !got.timedOut || got.wall != time.Millisecond {
		t.Errorf("no answer gives %#v", got)
	}
}

func TestLocalGoals(t *testing.T) {
	card := func(name string, right int, seconds ...time.Duration) scorecard {
		s := scorecard{name: name}
		for i, wall := range seconds {
			a := attempt{wall: wall * time.Second}
			if i >= right {
				a.Verdict = suite.Verdict{Mistakes: []string{"wrong"}}
			}
			s.attempts = append(s.attempts, a)
		}
		return s
	}
	got := localTables([]scorecard{card("ours", 3, 1, 3, 90, 1), card("release", 1, 30, 20, 20, 9), card("SDK", 2, 5, 5, 5, 5)})
	for _, want := range []string{"| 10x | met |", "| 3 to 1 | met |", "| 3 to 2 | **missed** |"} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in\n%s", want, got)
		}
	}
}

func TestInstantGoalsUseGeometricMeansAndTheLeanestPeer(t *testing.T) {
	figures := func(name string, peakMiB float64, a, b time.Duration) entry {
		return entry{name, []sample{{wall: a * time.Millisecond}, {wall: b * time.Millisecond}}, peakMiB}
	}
	r := ranking{figures(agentName, 30, 10, 40), figures(crushName, 70, 59, 59), figures(pythonName, 59, 1300, 1300)}
	var got []string
	for _, target := range r.instantTargets() {
		got = append(got, target.got)
	}
	if want := []string{"2.95x", "65x", "50.8%"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSpliceReplacesOnePart(t *testing.T) {
	const page = "a\n<!-- bench:paced -->\nold\n<!-- /bench:paced -->\nb\n"
	if got, err := splice(page, "paced", "new\n"); err != nil || got != strings.Replace(page, "old", "new", 1) {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := splice(page, "local", "new\n"); err == nil {
		t.Error("a page without the markers was accepted")
	}
}
