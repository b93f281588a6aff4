package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"assync/internal/testkit"
)

func newLab(t *testing.T) (*lab, place) {
	t.Helper()
	l := &lab{ctx: t.Context(), dir: t.TempDir(), bin: t.TempDir(), model: startModel()}
	t.Cleanup(l.model.server.Close)
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", l.bin, "./stopwatch").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, name := range []string{"assync", "assync-agent", "assync-chat"} {
		if err := os.Symlink(filepath.Join(testkit.Bin(t), name), l.binary(name)); err != nil {
			t.Fatal(err)
		}
	}
	p, err := l.newPlace("small", 3, 9)
	if err != nil {
		t.Fatal(err)
	}
	return l, p
}

func TestRuns(t *testing.T) {
	l, p := newLab(t)

	t.Run("every command does its work", func(t *testing.T) {
		schema, err := l.write("schema.json", commitSchema)
		if err != nil {
			t.Fatal(err)
		}
		for _, j := range l.commands(p, schema) {
			if _, err := l.run(j); err != nil {
				t.Errorf("%s: %v", j.name, err)
			}
		}
	})

	t.Run("the model calls the tool only if it must", func(t *testing.T) {
		for want, args := range map[int][]string{1: {question}, 2: {"--no-prefetch", question}} {
			if got, err := l.run(l.agent("", p, args...)); err != nil || got.requests != want {
				t.Errorf("%q: %d requests, %v; want %d", args, got.requests, err, want)
			}
		}
	})

	t.Run("a run without the right answer is refused", func(t *testing.T) {
		if _, err := l.run(l.agent("", p, "--project-id", "project_other", question)); err == nil || !strings.Contains(err.Error(), p.head) {
			t.Errorf("got %v, want an error that names the missing commit", err)
		}
	})

	t.Run("the harness's own memory is not counted", func(t *testing.T) {
		ballast := slices.Repeat([]byte{1}, 128<<20)
		got, err := l.run(job{place: p, args: []string{"/bin/sh", "-c", ":"}})
		if runtime.KeepAlive(ballast); err != nil || got.peakMiB <= 0 || got.peakMiB > 16 {
			t.Errorf("a shell took %.0f MiB, %v", got.peakMiB, err)
		}
	})
}

func TestTargetsAreJudgedAgainstTheBestPeer(t *testing.T) {
	figures := func(fast, slow time.Duration, peakMiB float64) entry {
		return entry{fast: sample{wall: fast * time.Millisecond, peakMiB: peakMiB}, slow: sample{wall: slow * time.Millisecond}}
	}
	python := figures(1300, 2900, 30)
	c := comparison{
		ours: figures(20, 820, 20), twoRequests: figures(26, 1626, 20), large: figures(30, 830, 20),
		python: python, peers: []entry{figures(59, 1659, 60), python},
	}
	var got []bool
	for _, target := range c.targets() {
		got = append(got, target.met)
	}
	if want := []bool{false, true, false, true, true, true, true, false, true, false}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v\n%s", got, want, targetTable(c.targets()))
	}
}

func TestThePageTakesBothParts(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(testkit.Root(), pagePath))
	if err != nil {
		t.Fatal(err)
	}
	updated := string(page)
	for _, part := range []string{"peers", "commands"} {
		if updated, err = splice(updated, part, "new "+part+"\n"); err != nil {
			t.Fatal(err)
		}
	}
	if !strings.Contains(updated, "new peers\n") || !strings.Contains(updated, "new commands\n") || strings.Contains(updated, "Medians of") {
		t.Errorf("the figures were not replaced:\n%s", updated)
	}
}
