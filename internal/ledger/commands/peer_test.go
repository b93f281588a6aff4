package commands_test

import (
	"flag"
	"slices"
	"strings"
	"testing"
	"time"

	"assync/internal/testkit"
)

var (
	backlogCLI  = flag.String("backlog-cli", "", "the native binary of the npm package backlog.md")
	backlogRepo = flag.String("backlog-repo", "", "a clone of github.com/MrLesk/Backlog.md; it is not changed")
)

// BenchmarkAgainstBacklogMD times whole commands of both programs, in turn, on
// Backlog.md's own backlog. It reports the medians and their ratio.
func BenchmarkAgainstBacklogMD(b *testing.B) {
	if *backlogCLI == "" || *backlogRepo == "" {
		b.Skip("give -backlog-cli and -backlog-repo")
	}
	user := testkit.NewUser(b)
	user.Must("git", "clone", "--quiet", *backlogRepo, ".")
	user.Must("assync", "init")
	timed := func(program, args string) float64 {
		began := time.Now()
		user.Must(program, strings.Fields(args)...)
		return time.Since(began).Seconds() * 1000
	}
	median := func(times []float64) float64 { return slices.Sorted(slices.Values(times))[len(times)/2] }
	for _, job := range []struct{ name, ours, theirs string }{
		{"list", "mission list --limit 200", "task list --plain"},
		{"show", "mission show BACK-634", "task view BACK-634 --plain"},
		{"show-old", "mission show BACK-200", "task view BACK-200 --plain"},
		{"search", "mission list --text kanban --limit 20", "search kanban --limit 20 --plain"},
		{"create", "mission create More", "task create More --plain"},
	} {
		b.Run(job.name, func(b *testing.B) {
			var ours, theirs []float64
			for b.Loop() {
				ours, theirs = append(ours, timed("assync", job.ours)), append(theirs, timed(*backlogCLI, job.theirs))
			}
			b.ReportMetric(median(ours), "assync-ms")
			b.ReportMetric(median(theirs), "backlog-ms")
			b.ReportMetric(median(theirs)/median(ours), "ratio")
		})
	}
}
