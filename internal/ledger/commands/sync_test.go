package commands_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"assync/internal/testkit"
)

// In each round both the file and the ledger have news for the other, and a sync
// is killed. Each must then be as it was before, or as it is after a whole sync.
func TestKilledSyncLeavesFileAndLedgerWhole(t *testing.T) {
	needFile(t)
	t.Parallel()
	rounds := testkit.Size(5, 10)
	if os.Getenv("STRESS") != "" {
		rounds = 200
	}
	user := testkit.NewUser(t)
	user.InitRepo()
	user.Must("assync", "project", "register", ".", "--id", "project_a")
	user.Must("assync", "sync")
	path := filepath.Join(user.Dir, "ledger.jsonl")
	read := func() string {
		data, err := os.ReadFile(path)
		must(t, err)
		return strings.TrimSpace(string(data))
	}
	random := rand.New(rand.NewPCG(1, 2))
	// Each kill falls within one and a half times the time that a whole sync last took.
	usual, outcomes := 10*time.Millisecond, map[string]int{}
	for round := range rounds {
		user.Must("assync", "mission", "create", fmt.Sprint("Ours ", round))
		const pair = "\n" + `{"kind":"mission","ref":"%d-1","title":"Theirs"}` + "\n" + `{"kind":"mission","ref":"%[1]d-2","title":"Theirs"}`
		oldFile, oldLedger := read()+fmt.Sprintf(pair, round), user.Must("assync", "export")
		must(t, os.WriteFile(path, []byte(oldFile), 0o600))

		cmd := user.Command("assync", "sync")
		wait := user.Start(cmd)
		time.Sleep(time.Duration(random.Float64() * 1.5 * float64(usual)))
		_ = cmd.Process.Kill() // It may have finished.
		wait()
		file, ledger := read(), user.Must("assync", "export")

		began := time.Now()
		user.Must("assync", "sync")
		if file == oldFile {
			usual = time.Since(began)
		}
		synced := read()
		if records := strings.Count(synced, `"kind":"mission"`); records != 3*(round+1) || synced != user.Must("assync", "export") {
			t.Fatalf("after round %d the file has %d missions, or is not the ledger's export", round, records)
		}
		if file != oldFile && file != synced || ledger != oldLedger && ledger != synced {
			t.Fatalf("round %d left the file\n%sand the ledger\n%s", round, file, ledger)
		}
		outcomes[fmt.Sprintf("ledger merged %t, file replaced %t", ledger == synced, file == synced)]++
	}
	t.Log(outcomes)
	if left := user.Must("git", "status", "--porcelain"); left != "?? .gitattributes\n?? ledger.jsonl" {
		t.Errorf("the repository holds:\n%s", left)
	}
}

// BenchmarkSync times a sync with nothing to do, with one change to write, and
// with a changed file to read.
func BenchmarkSync(b *testing.B) {
	for _, records := range []int{1_000, 10_000, 100_000} {
		b.Run(fmt.Sprint(records), func(b *testing.B) {
			user := filledUser(b, records)
			user.Must("assync", "sync")
			changes := []struct {
				name string
				make func()
			}{
				{"nothing", func() {}},
				{"write", func() { user.Must("assync", "mission", "create", "More") }},
				{"read", func() { user.Must("sh", "-c", "echo >> ledger.jsonl") }},
			}
			for _, change := range changes {
				b.Run(change.name, func(b *testing.B) {
					for b.Loop() {
						b.StopTimer()
						change.make()
						b.StartTimer()
						user.Must("assync", "sync")
					}
				})
			}
		})
	}
}
