package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/creack/pty"
)

// job is one command line, and the proof that it did its work.
type job struct {
	name    string
	place   place
	args    []string
	env     []string
	stdin   string
	latency time.Duration // of each model request

	want  string // stdout must hold this,
	times int    // at least this often, if more than once

	untilShown bool         // the time ends when want shows, not at exit
	terminal   bool         // run on a terminal, and type Ctrl-D when want shows
	before     func() error // runs before each run, untimed
}

// sample is one run of a job, or the medians of several.
type sample struct {
	wall    time.Duration
	printed time.Duration // until stdout first held what was wanted
	cpu     time.Duration
	peakMiB float64
	traffic

	fastest, slowest time.Duration
}

// measure runs the jobs in turn, round after round, so that a busy moment costs
// them all alike. A first round, which fills caches, is not counted.
func (l *lab) measure(rounds int, jobs ...job) ([]sample, error) {
	samples := make([][]sample, len(jobs))
	for round := range rounds + 1 {
		log.Printf("round %d of %d, with %d jobs", round+1, rounds+1, len(jobs))
		for i, j := range jobs {
			got, err := l.run(j)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", j.name, err)
			}
			samples[i] = append(samples[i], got)
		}
	}
	medians := make([]sample, len(jobs))
	for i := range jobs {
		medians[i] = summarize(samples[i][1:])
	}
	return medians, nil
}

func summarize(samples []sample) sample {
	walls := sorted(samples, func(s sample) time.Duration { return s.wall })
	middle := len(samples) / 2
	summary := sample{
		wall: walls[middle], fastest: walls[0], slowest: walls[len(walls)-1],
		printed: sorted(samples, func(s sample) time.Duration { return s.printed })[middle],
		cpu:     sorted(samples, func(s sample) time.Duration { return s.cpu })[middle],
		peakMiB: sorted(samples, func(s sample) float64 { return s.peakMiB })[middle],
	}
	summary.requests = sorted(samples, func(s sample) int { return s.requests })[middle]
	summary.bytes = sorted(samples, func(s sample) int { return s.bytes })[middle]
	for _, s := range samples {
		summary.refused = append(summary.refused, s.refused...)
	}
	slices.Sort(summary.refused)
	summary.refused = slices.Compact(summary.refused)
	return summary
}

func sorted[T cmp.Ordered](samples []sample, field func(sample) T) []T {
	values := make([]T, len(samples))
	for i, s := range samples {
		values[i] = field(s)
	}
	slices.Sort(values)
	return values
}

func (l *lab) run(j job) (sample, error) {
	if j.before != nil {
		if err := j.before(); err != nil {
			return sample{}, err
		}
	}
	report, reportEnd, err := os.Pipe()
	if err != nil {
		return sample{}, err
	}
	defer report.Close()
	stdout, stderr := &watcher{want: j.want}, &bytes.Buffer{}
	cmd := l.command(j.place, l.binary("stopwatch"), j.args...)
	cmd.Env, cmd.ExtraFiles, cmd.Stderr = append(cmd.Env, j.env...), []*os.File{reportEnd}, stderr
	l.model.reset(j.latency)
	if j.terminal {
		err = runOnTerminal(cmd, stdout)
	} else {
		cmd.Stdin, cmd.Stdout = strings.NewReader(j.stdin), stdout
		err = cmd.Run()
	}
	reportEnd.Close()
	if err != nil {
		return sample{}, fmt.Errorf("%w\n%.2000s", err, stderr)
	}
	if count, need := bytes.Count(stdout.text, []byte(j.want)), max(j.times, 1); count < need {
		return sample{}, fmt.Errorf("it printed %q %d times, not %d:\n%.2000s\n%.2000s", j.want, count, need, stdout.text, stderr)
	}
	var start, end, peakKiB int64
	got := sample{traffic: l.model.reset(0)}
	_, err = fmt.Fscan(report, &start, &end, &got.cpu, &peakKiB)
	got.wall, got.printed, got.peakMiB = time.Duration(end-start), stdout.shown.Sub(time.Unix(0, start)), float64(peakKiB)/1024
	if j.untilShown {
		got.wall = got.printed
	}
	return got, err
}

func runOnTerminal(cmd *exec.Cmd, screen *watcher) error {
	cmd.Stderr = nil
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 30, Cols: 100})
	if err != nil {
		return err
	}
	defer terminal.Close()
	screen.then = func() { _, _ = terminal.WriteString("\x04") }
	_, _ = io.Copy(screen, terminal) // a terminal reports its end as an error
	return cmd.Wait()
}

// watcher keeps a program's output, and notes when it first holds want.
type watcher struct {
	want  string
	then  func()
	text  []byte
	shown time.Time
}

func (w *watcher) Write(data []byte) (int, error) {
	unsearched := max(len(w.text)-len(w.want), 0)
	w.text = append(w.text, data...)
	if w.shown.IsZero() && bytes.Contains(w.text[unsearched:], []byte(w.want)) {
		w.shown = time.Now()
		if w.then != nil {
			w.then()
		}
	}
	return len(data), nil
}
