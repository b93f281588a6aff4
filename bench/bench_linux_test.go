package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"assync/internal/testkit"
	"assync/internal/testkit/pgtest"
)

func stopwatchPath() string { return filepath.Join(testkit.Root(), ".cache", "stopwatch") }

var buildStopwatch = sync.OnceValue(func() error {
	return exec.Command("go", "build", "-buildvcs=false", "-o", stopwatchPath(), "./stopwatch").Run()
})

func newLab(t *testing.T) *lab {
	t.Helper()
	t.Parallel()
	l := &lab{ctx: t.Context(), root: testkit.Root(), dir: t.TempDir(), bin: t.TempDir(), model: startModel()}
	t.Cleanup(l.model.server.Close)
	if err := errors.Join(buildStopwatch(), os.Symlink(stopwatchPath(), l.binary("stopwatch"))); err != nil {
		t.Fatal(err)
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
	jobs := slices.Concat(l.quickJobs(c), l.slowJobs(c))
	for _, v := range verbs(c.place.head)[1:] {
		jobs = append(jobs, v.jobs(l, c.place, 2)...)
	}
	for _, j := range jobs {
		if _, err := l.run(j); err != nil {
			t.Error(err)
		}
	}
	if _, err := l.timeTools(1, c.place); err != nil {
		t.Error(err)
	}
	if cells, err := l.timeVerb(1, c.place, verbs(c.place.head)[0]); err != nil || slices.Contains(cells, "") {
		t.Errorf("got %q, %v", cells, err)
	}
}

// smallColumn is on the store that this run of the suite tests.
func smallColumn(t *testing.T, l *lab) column {
	t.Helper()
	const records = 100
	p, err := l.backlogPlace(records, 3)
	if err != nil {
		t.Fatal(err)
	}
	if !pgtest.Chosen() {
		return column{place: p, emptyStore: l.emptyHome}
	}
	server := &postgres{ctx: t.Context(), url: pgtest.Shared(t).URL("postgres")}
	t.Cleanup(func() {
		if err := server.dropAll(); err != nil {
			t.Error(err)
		}
	})
	if p, err = l.inPostgres(server, p); err != nil {
		t.Fatal(err)
	}
	return column{place: p, emptyStore: server.emptyStore}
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

func TestOnlyARightDraftEarnsOK(t *testing.T) {
	l := newLab(t)
	e, err := l.newExam(options{half: "tuning", questions: 3})
	if err != nil {
		t.Fatal(err)
	}
	// The first of these is a right draft, the second a wrong one, and the third has none.
	e.cases[0].Question, e.cases[1].Question, e.cases[2].Question = "quote decision_8519be6c project:project_board", "count state:open", "Would a walrus approve?"
	book, wrong, err := l.gradeDrafts(e)
	if err != nil || wrong != 1 {
		t.Fatalf("%d are wrong: %v", wrong, err)
	}
	for n, c := range e.cases {
		var replied string
		j := l.ours().job(e.place, c.Question)
		j.book, j.pace.countTokens = book, func(text string) int { replied = text; return 0 }
		_, err := l.enter(&entry{runs: []sample{}}, l.ours(), j, e.rubrics[n])
		if l.model.traffic().requests == 0 || err != nil || (replied == "ok") != (n == 0) {
			t.Errorf("%q earns %q: %v", c.Question, replied, err)
		}
		if _, err := l.enter(&entry{runs: []sample{}}, l.ours(), j, e.rubrics[(n+1)%len(e.cases)]); err == nil {
			t.Errorf("the answer to %q was timed as that to another question", c.Question)
		}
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
