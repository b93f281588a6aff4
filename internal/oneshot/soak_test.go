package oneshot_test

import (
	"bufio"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"assync/internal/oneshot"
	"assync/internal/testkit"
	fake "assync/internal/testkit/fakemodel"
)

// TestBatchSoak runs in this process, where its footprint can be read.
// SOAK_QUESTIONS sets its length.
func TestBatchSoak(t *testing.T) {
	questions := testkit.Sized("SOAK_QUESTIONS", 300, 1000)
	api := httptest.NewServer(fake.Handler(fake.InOrder(fake.Write("mission_001 is active.")), func(err error) { t.Error(err) }))
	defer api.Close()
	t.Setenv("ASSYNC_HOME", t.TempDir())
	t.Setenv("OPENAI_API_KEY", testkit.Key)
	server := strconv.Quote(filepath.Join(testkit.Bin(t), "standin"))
	in, feed, _ := os.Pipe()
	results, out, _ := os.Pipe()
	done := make(chan error, 1)
	go func() {
		defer out.Close()
		args := []string{"--batch", "-", "--base-url", api.URL, "--server", server}
		done <- oneshot.Main(t.Context(), args, oneshot.Streams{In: in, Out: out, Err: os.Stderr})
	}()
	lines := bufio.NewScanner(results)
	ask := func(count int) testkit.Footprint {
		go fmt.Fprint(feed, strings.Repeat("What does mission_001 say?\n", count))
		for range count {
			if !lines.Scan() || !strings.Contains(lines.Text(), `"outcome":"answered"`) {
				t.Fatalf("got %q", lines.Text())
			}
		}
		return testkit.Measure()
	}
	early := ask(questions / 10)
	late := ask(questions - questions/10)
	feed.Close()
	if err := <-done; err != nil {
		t.Fatal(err)
	}
	t.Logf("after %d questions %+v, after %d %+v", questions/10, early, questions, late)
	// The pool may still gain a few connections, which this process holds both ends of.
	if late.Goroutines > early.Goroutines+30 || late.Descriptors > early.Descriptors+20 || late.HeapKiB > early.HeapKiB+600 {
		t.Error("the footprint grew")
	}
}
