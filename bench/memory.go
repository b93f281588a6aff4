package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const pollInterval = 200 * time.Microsecond

// weigh runs a job once, and returns the peak memory of its program plus that of its server.
// The kernel reports only the largest process at exit, so this watches both in /proc.
// Watching takes CPU, so the run is not timed.
func (l *lab) weigh(j job) (peakMiB float64, err error) {
	ended, watchedKiB := make(chan struct{}), make(chan int, 1)
	j.started = func(launcher int) { go func() { watchedKiB <- watchPeaks(launcher, ended) }() }
	got, err := l.run(j)
	close(ended)
	if err != nil {
		return 0, err
	}
	return max(got.peakMiB, float64(<-watchedKiB)/1024), nil
}

func watchPeaks(launcher int, ended <-chan struct{}) int {
	var program, server, programKiB, serverKiB int
	for {
		select {
		case <-ended:
			return programKiB + serverKiB
		case <-time.After(pollInterval):
		}
		if started := children(launcher); program == 0 && len(started) > 0 {
			program = started[0]
		}
		if server == 0 {
			server = findServer(program)
		}
		programKiB, serverKiB = max(programKiB, peakKiB(program)), max(serverKiB, peakKiB(server))
	}
}

// findServer returns the `assync mcp` under a process, or 0.
func findServer(pid int) int {
	for _, child := range children(pid) {
		if strings.HasSuffix(procFile(child, "cmdline"), "assync\x00mcp\x00") {
			return child
		}
		if server := findServer(child); server != 0 {
			return server
		}
	}
	return 0
}

func children(pid int) []int {
	var pids []int
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*", pid)) // the pattern is valid
	for _, thread := range threads {
		for field := range strings.FieldsSeq(procFile(pid, "task/"+filepath.Base(thread)+"/children")) {
			if child, err := strconv.Atoi(field); err == nil {
				pids = append(pids, child)
			}
		}
	}
	return pids
}

func peakKiB(pid int) (size int) {
	_, rest, _ := strings.Cut(procFile(pid, "status"), "VmHWM:")
	_, _ = fmt.Sscan(rest, &size) // a process that has ended has no such line
	return size
}

// procFile is empty once the process has ended.
func procFile(pid int, name string) string {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
	return string(data)
}
