package commands_test

import (
	"database/sql"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	_ "modernc.org/sqlite"

	"assync/internal/ledger"
	"assync/internal/query"
	"assync/internal/testkit"
)

func openFile(t *testing.T, user *testkit.User) *sql.DB {
	t.Helper()
	db, err := sql.Open("sqlite", filepath.Join(user.Home, "assync", "ledger.db")+"?_txlock=immediate&_pragma=busy_timeout(60000)")
	must(t, err)
	t.Cleanup(func() { db.Close() })
	return db
}

// soundMissions returns the missions' ids, once it has checked that the file is
// whole, and that records, counts and the audit log agree.
func soundMissions(t *testing.T, user *testkit.User) map[string]bool {
	t.Helper()
	stored, logged := map[string]bool{}, map[string]bool{}
	for line := range strings.Lines(user.Must("assync", "export", "--all")) {
		switch row := decode[struct {
			Kind, ID string
			History  []struct{ Action string }
		}](t, line); {
		case row.Kind != "mission":
		case len(row.History) > 0 && row.History[0].Action == "create":
			stored[row.ID], logged[row.ID] = true, true
		default:
			stored[row.ID] = true
		}
	}
	counted := decode[query.Standing](t, user.Must("assync", "status", "--json")).Counts.Missions[ledger.Planned]
	if !maps.Equal(stored, logged) || counted != len(stored) {
		t.Errorf("%d missions are stored, %d logged and %d counted", len(stored), len(logged), counted)
	}
	var verdict string
	must(t, openFile(t, user).QueryRow("PRAGMA integrity_check").Scan(&verdict))
	if verdict != "ok" {
		t.Errorf("the file is damaged: %s", verdict)
	}
	return stored
}

func TestSixteenProcessesLoseNoWrite(t *testing.T) {
	needFile(t)
	t.Parallel()
	const processes = 16
	writes := testkit.Size(25, 200)
	user := testkit.NewUser(t)
	var group errgroup.Group
	start := make(chan struct{})
	for process := range processes {
		session := connect(t, user)
		group.Go(func() error {
			<-start
			_, err := try(t.Context(), session, "assync_project_register", `{"path":".","id":"project_a"}`)
			for i := 0; i < writes && err == nil; i++ {
				_, err = try(t.Context(), session, "assync_mission_create", fmt.Sprintf(`{"title":"Work %d of %d"}`, i, process))
			}
			return err
		})
	}
	close(start)
	must(t, group.Wait())
	if stored := soundMissions(t, user); len(stored) != processes*writes {
		t.Errorf("%d missions are stored", len(stored))
	}
}

func TestKillLosesNoAcknowledgedWrite(t *testing.T) {
	needFile(t)
	t.Parallel()
	user := testkit.NewUser(t)
	random := rand.New(rand.NewPCG(1, 2))
	// Each kill falls within one and a half times the time that a whole run last took.
	usual := 10 * time.Millisecond
	interrupt := func(args ...string) testkit.Outcome {
		cmd := user.Command("assync", args...)
		wait := user.Start(cmd)
		time.Sleep(time.Duration(random.Float64() * 1.5 * float64(usual)))
		_ = cmd.Process.Kill() // It may have finished.
		return wait()
	}
	register := []string{"project", "register", ".", "--id", "project_a"}
	var acknowledged []string
	for round := range testkit.Size(30, 200) {
		if round%50 == 0 {
			user.Home, acknowledged = t.TempDir(), nil
			user.Setenv("ASSYNC_HOME=" + filepath.Join(user.Home, "assync"))
			interrupt(register...)
			user.Must("assync", register...)
			began := time.Now()
			acknowledged = append(acknowledged, user.Must("assync", "mission", "create", "Whole"))
			usual = time.Since(began)
		}
		outcome := interrupt("mission", "create", "Cut short")
		if outcome.Stderr != "" {
			t.Fatal(outcome.Stderr)
		}
		if outcome.Stdout != "" {
			acknowledged = append(acknowledged, outcome.Stdout)
		}
		if round%10 == 9 {
			stored := soundMissions(t, user)
			for _, line := range acknowledged {
				if id := strings.Fields(line)[0]; !stored[id] {
					t.Fatalf("%s was acknowledged, and is lost", id)
				}
			}
		}
	}
}

func TestRacingGrantsPerformOnce(t *testing.T) {
	t.Parallel()
	user := sampleUser(t)
	receipt, err := try(t.Context(), connect(t, user), "assync_authorization_request", `{"action":"complete","target_id":"mission_7f3a91c2"}`)
	must(t, err)
	var racers []func() testkit.Outcome
	for range 8 {
		racers = append(racers, user.Start(user.Command("assync", "authorization", "grant", decode[ledger.Summary](t, receipt).ID)))
	}
	winners := 0
	for _, wait := range racers {
		if outcome := wait(); outcome.Status == 0 {
			winners++
		} else if !strings.Contains(outcome.Stderr, "already granted") {
			t.Error(outcome.Stderr)
		}
	}
	if done := strings.Count(user.Must("assync", "audit", "7f3a"), "active to completed"); winners != 1 || done != 1 {
		t.Errorf("%d grants succeeded, and the mission was completed %d times", winners, done)
	}
}

// The racers all have one name, as several sessions of one coding agent do.
func TestRacingClaimsHaveOneWinnerEach(t *testing.T) {
	needFile(t)
	t.Parallel()
	const racers, ready = 16, 5
	user := testkit.NewUser(t)
	user.Must("assync", "project", "register", ".", "--id", "project_a")
	race := func(args ...string) (won []string) {
		var waits []func() testkit.Outcome
		for range racers {
			waits = append(waits, user.Start(user.Command("assync", args...)))
		}
		for _, wait := range waits {
			if outcome := wait(); outcome.Status == 0 {
				won = append(won, strings.Fields(outcome.Stdout)[0])
			} else if !strings.Contains(outcome.Stderr, "already active") && !strings.Contains(outcome.Stderr, "ready and free") {
				t.Error(outcome.Stderr)
			}
		}
		return won
	}
	for i := range ready + 1 {
		user.Must("assync", "mission", "create", "Work", "--ref", fmt.Sprint("A-", i))
	}
	if won := race("mission", "claim", "a-0"); len(won) != 1 {
		t.Errorf("one mission has the winners %v", won)
	}
	won := race("mission", "claim")
	if slices.Sort(won); len(won) != ready || len(slices.Compact(won)) != ready {
		t.Errorf("%d missions have the winners %v", ready, won)
	}
}

func TestRedactWhileAServerHasTheFileOpen(t *testing.T) {
	needFile(t)
	t.Parallel()
	user := sampleUser(t)
	session := connect(t, user)
	_, err := try(t.Context(), session, "assync_mission_edit", `{"id":"mission_c6710d9f","goal":"`+strings.Repeat("swordfish ", 4000)+`"}`)
	must(t, err)
	search := []string{"-rq", "swordfish", filepath.Join(user.Home, "assync")}
	user.Must("grep", search...)
	user.Must("assync", "redact", "c671", "goal")
	shown, err := try(t.Context(), session, "assync_mission_show", `{"id":"mission_c6710d9f"}`)
	must(t, err)
	if !strings.Contains(shown, `"goal":"[redacted]"`) || user.Run("grep", search...).Status != 1 {
		t.Errorf("the secret is still there; the server shows %.300s", shown)
	}
}

// The lock is held until the test ends, so whatever waited for it would fail.
func TestBusyWriterHoldsUpNeitherReadsNorExit(t *testing.T) {
	needFile(t)
	t.Parallel()
	user := sampleUser(t)
	tx, err := openFile(t, user).Begin()
	must(t, err)
	defer tx.Rollback() //nolint:errcheck // The test is over.
	_, err = tx.Exec("UPDATE projects SET name = 'uncommitted'")
	must(t, err)
	if status := user.Must("assync", "status"); !strings.Contains(status, "(Assync)") {
		t.Errorf("status printed %s", status)
	}

	server := user.Command("assync", "mcp")
	stdin, err := server.StdinPipe()
	must(t, err)
	stdout, err := server.StdoutPipe()
	must(t, err)
	must(t, server.Start())
	const call = `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}` + "\n"
	fmt.Fprintln(stdin, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}`)
	fmt.Fprintf(stdin, call, 2, "assync_mission_create", `{"title":"Waits"}`)
	fmt.Fprintf(stdin, call, 3, "assync_status_show", `{}`)
	var replies []byte
	for buffer := make([]byte, 1<<16); !strings.Contains(string(replies), `"id":3`); {
		count, err := stdout.Read(buffer)
		must(t, err)
		replies = append(replies, buffer[:count]...)
	}
	must(t, stdin.Close())
	rest, err := io.ReadAll(stdout)
	must(t, err)
	if all := string(replies) + string(rest); strings.Contains(all, "locked for") {
		t.Errorf("the server waited for the lock: %s", all)
	}
	must(t, server.Wait())
}
