//go:build unix

package chat_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"assync/internal/agentrun"
	"assync/internal/chat"
	"assync/internal/testkit"
	"assync/internal/testkit/fakemodel"
)

// newRegular has our server on the sample ledger, and a model that spends no
// time on a request, so that what is timed is our own work.
func newRegular(tb testing.TB) (u *user, requestSize *atomic.Int64) {
	tb.Helper()
	u, requestSize = newUser(tb, echo), &atomic.Int64{}
	answer := strings.Repeat("- `mission_7f3a91c2` is **active**, and its title says what it is for.\n", 8) + "\nThe end."
	var number atomic.Int64
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		size, _ := io.Copy(io.Discard, r.Body)
		requestSize.Store(size)
		fakemodel.Write(answer)(w, fakemodel.Request{Stream: true, Number: int(number.Add(1))})
	}))
	tb.Cleanup(model.Close)
	u.Setenv("OPENAI_BASE_URL="+model.URL, "ASSYNC_MCP_COMMAND=assync --demo mcp")
	u.InitRepo()
	return u, requestSize
}

func reportMedian(b *testing.B, times []time.Duration, unit string) {
	b.Helper()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(slices.Sorted(slices.Values(times))[len(times)/2].Seconds()*1000, unit)
}

func timePrompt(b *testing.B, u *user, args ...string) {
	b.Helper()
	var times []time.Duration
	for b.Loop() {
		start := time.Now()
		running := u.terminal(args...).expect("> \x1b[39m\x1b[?7h") // the live prompt, not a past one
		times = append(times, time.Since(start))
		running.leave()
	}
	reportMedian(b, times, "ms")
}

func BenchmarkPrompt(b *testing.B) {
	u, _ := newRegular(b)
	timePrompt(b, u)
}

func BenchmarkResume(b *testing.B) {
	u, _ := newRegular(b)
	id := u.sessionIn(u.pipe(0, strings.Repeat("What is active?\n", 1000)).Stderr)
	b.Run("1000 turns", func(b *testing.B) { timePrompt(b, u, "--resume", id) })
}

// BenchmarkTurn times from Enter to the next prompt, in chats of three ages.
// They take turns, so that a change of load falls on each alike.
func BenchmarkTurn(b *testing.B) {
	const sample = 100
	u, requestSize := newRegular(b)
	turn := func(running *live) time.Duration {
		// Unless it is marked as a paste, text that comes this fast makes Enter wait for more.
		running.send("\x1b[200~What is active?\x1b[201~").expect("active?")
		start := time.Now()
		running.send("\r").expect("\r\nThe end.", "> ")
		return time.Since(start)
	}
	for b.Loop() {
		fresh, full, old := u.terminal().expect("> "), u.terminal().expect("> "), u.terminal().expect("> ")
		for requestSize.Store(0); requestSize.Load() < agentrun.HistoryBudget; {
			turn(full)
		}
		for range 50 { // a request holds more than the history
			turn(full)
		}
		for range 1000 {
			turn(old)
		}
		chats := map[string]*live{"ms-at-start": fresh, "ms-when-full": full, "ms-at-1000": old}
		times := map[string][]time.Duration{}
		for range sample {
			for unit, running := range chats {
				times[unit] = append(times[unit], turn(running))
			}
		}
		for unit, running := range chats {
			running.leave()
			reportMedian(b, times[unit], unit)
		}
	}
}

// BenchmarkPythonStart times the imports alone, with which a chat on the Agents SDK begins.
func BenchmarkPythonStart(b *testing.B) {
	python := os.Getenv("BASELINE_PYTHON")
	if python == "" {
		b.Skip("set BASELINE_PYTHON to a Python that has openai-agents")
	}
	u := newUser(b, echo)
	var times []time.Duration
	for b.Loop() {
		start := time.Now()
		u.Must(python, "-c", "import agents, agents.mcp")
		times = append(times, time.Since(start))
	}
	reportMedian(b, times, "ms")
}

// TestSoak runs the chat in this process, where its goroutines and heap can be counted.
func TestSoak(t *testing.T) {
	turns, _ := strconv.Atoi(os.Getenv("SOAK_TURNS"))
	if turns <= 550 {
		t.Skip("set SOAK_TURNS=1000")
	}
	u, _ := newRegular(t)
	for _, variable := range u.Env {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	t.Chdir(u.Dir)
	stdin, messages, _ := os.Pipe()
	answers, stdout, _ := os.Pipe()
	ended := make(chan error, 1)
	go func() {
		defer stdout.Close()
		ended <- chat.Run(t.Context(), nil, stdin, stdout, os.Stderr)
	}()
	lines := bufio.NewScanner(answers)
	after := func(turns int) testkit.Footprint {
		for range turns {
			fmt.Fprintln(messages, "What is active?")
			for ended := false; !ended; ended = lines.Text() == "The end." {
				if !lines.Scan() {
					t.Fatal("the chat has ended")
				}
			}
		}
		time.Sleep(100 * time.Millisecond) // for the last turn's goroutines to end
		return testkit.Measure()
	}
	// Unlike its time, what a turn allocates does not vary with the load.
	perTurn := func() uint64 {
		var before, then runtime.MemStats
		runtime.ReadMemStats(&before)
		after(100)
		runtime.ReadMemStats(&then)
		return (then.TotalAlloc - before.TotalAlloc) / 100 >> 10
	}
	early, earlyKiB := after(450), perTurn() // the history is full by now
	late, lateKiB := after(turns-550), perTurn()
	t.Logf("a turn allocates %d KiB, and later %d KiB", earlyKiB, lateKiB)
	if lateKiB > earlyKiB+earlyKiB/50 {
		t.Error("the work of a turn grew")
	}
	t.Logf("after 450 turns %+v, after %d %+v", early, turns, late)
	// A busy machine makes the pool open a second or third connection, and this process holds both ends.
	if late.Goroutines > early.Goroutines+9 || late.Descriptors > early.Descriptors+6 || late.HeapKiB > early.HeapKiB+128 {
		t.Error("the footprint grew")
	}
	messages.Close()
	if err := <-ended; err != nil {
		t.Error(err)
	}
}
