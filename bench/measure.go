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

	"assync/evals/replies"
)

// job is one command line, and the proof that it did its work.
type job struct {
	name  string
	place place
	args  []string
	env   []string
	stdin string

	book replies.Book
	pace pace

	want  string // stdout must hold this,
	times int    // at least this often, if more than once

	untilShown bool // the time ends when want shows, not at exit
	terminal   bool // run on a terminal, and type Ctrl-D when want shows

	prepare func(*job) error // runs before each run, untimed, and may change that run
	started func(pid int)    // is told of the launcher's process
	ended   func(stdout string)
}

// sample is one run of a job, or the medians of several.
type sample struct {
	wall, cpu time.Duration
	peakMiB   float64
	stdout    string
	traffic
}

// measure runs the jobs in turn, round after round, so that a busy moment costs
// them all alike. A first round, which fills caches, gives their memory and is not timed.
func (l *lab) measure(rounds int, jobs ...job) (medians []sample, err error) {
	peaks := make([]float64, len(jobs))
	for i, j := range jobs {
		if peaks[i], err = l.weigh(j); err != nil {
			return nil, err
		}
	}
	samples := make([][]sample, len(jobs))
	for round := range rounds {
		log.Printf("round %d of %d, with %d jobs", round+1, rounds, len(jobs))
		for i, j := range jobs {
			got, err := l.run(j)
			if err != nil {
				return nil, err
			}
			got.stdout = "" // an export's is large
			samples[i] = append(samples[i], got)
		}
	}
	for i, runs := range samples {
		medians = append(medians, sample{
			wall:    median(runs, func(s sample) time.Duration { return s.wall }),
			cpu:     median(runs, func(s sample) time.Duration { return s.cpu }),
			peakMiB: peaks[i], traffic: runs[0].traffic,
		})
	}
	return medians, nil
}

// median takes the mean of the two middle values if their number is even.
func median[T any](items []T, value func(T) time.Duration) time.Duration {
	sorted := slices.SortedFunc(slices.Values(items), func(a, b T) int { return cmp.Compare(value(a), value(b)) })
	return (value(sorted[(len(sorted)-1)/2]) + value(sorted[len(sorted)/2])) / 2
}

func (l *lab) run(j job) (sample, error) {
	got, err := l.launch(j)
	if err != nil {
		return got, fmt.Errorf("%s: %w", j.name, err)
	}
	return got, nil
}

func (l *lab) launch(j job) (sample, error) {
	if j.prepare != nil {
		if err := j.prepare(&j); err != nil {
			return sample{}, err
		}
	}
	report, reportEnd, err := os.Pipe()
	if err != nil {
		return sample{}, err
	}
	defer report.Close()
	stdout, stderr := &watcher{want: j.want}, &bytes.Buffer{}
	cmd := l.command(l.ctx, j.place, l.binary("stopwatch"), j.args...)
	cmd.Env, cmd.ExtraFiles = append(cmd.Env, j.env...), []*os.File{reportEnd}
	l.model.begin(j.book, j.pace)
	err = j.execute(cmd, stdout, stderr)
	reportEnd.Close()
	if err != nil {
		return sample{}, fmt.Errorf("%w\n%.2000s\n%.2000s", err, stdout.text, stderr)
	}
	if count, need := bytes.Count(stdout.text, []byte(j.want)), max(j.times, 1); count < need {
		return sample{}, fmt.Errorf("it printed %q %d times, not %d:\n%.2000s\n%.2000s", j.want, count, need, stdout.text, stderr)
	}
	var start, end, peakKiB int64
	got := sample{stdout: string(stdout.text), traffic: l.model.traffic()}
	if j.ended != nil {
		j.ended(got.stdout)
	}
	_, err = fmt.Fscan(report, &start, &end, &got.cpu, &peakKiB)
	if j.untilShown {
		end = stdout.shown.UnixNano()
	}
	got.wall, got.peakMiB = time.Duration(end-start), float64(peakKiB)/1024
	return got, err
}

func (j *job) execute(cmd *exec.Cmd, stdout *watcher, stderr io.Writer) (err error) {
	var terminal *os.File
	if j.terminal {
		terminal, err = pty.StartWithSize(cmd, &pty.Winsize{Rows: 30, Cols: 100})
	} else {
		cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(j.stdin), stdout, stderr
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	if j.started != nil {
		j.started(cmd.Process.Pid)
	}
	if j.terminal {
		defer terminal.Close()
		stdout.then = func() { _, _ = terminal.WriteString("\x04") }
		_, _ = io.Copy(stdout, terminal) // a terminal reports its end as an error
	}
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
