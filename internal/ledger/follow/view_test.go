package follow_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
	"assync/internal/ledger/follow"
	"assync/internal/ledger/ops"
	"assync/internal/shared/fault"
	"assync/internal/testkit"
	"assync/internal/testkit/storetest"
)

// newShop is a server's service in a repository with one beads issue, and that file.
func newShop(t *testing.T, imports bool) (ops.Service, string) {
	t.Helper()
	user := testkit.NewUser(t)
	user.InitRepo()
	file, err := filepath.EvalSymlinks(user.Write(".beads/issues.jsonl", `{"id":"s-1","title":"Open","status":"open"}`+"\n"))
	must(t, err)
	dir := filepath.Dir(filepath.Dir(file))
	s := ops.Service{Store: storetest.Open(t), Dir: dir, Actor: ledger.Actor{Name: "tester", Via: ledger.CLI}, Sources: &follow.Follower{}}
	if imports {
		_, err = s.Register(t.Context(), ops.Registration{Path: dir, ID: projectID})
		must(t, err)
		_, err = follow.Import(t.Context(), s, dir, ".beads/issues.jsonl", exchange.Options{})
		must(t, err)
	}
	return s, file
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAViewLastsUntilASourceOrTheLedgerChanges(t *testing.T) {
	t.Parallel()
	s, file := newShop(t, true)
	// Each view logs an event of its own for the change.
	newest := func() ledger.Event {
		log, err := s.Audit(t.Context(), "", "", 1)
		must(t, err)
		return log.Events[0]
	}
	must(t, os.WriteFile(file, []byte(`{"id":"s-1","title":"Open","status":"in_progress"}`+"\n"), 0o600))
	first := newest()
	if again := newest(); first.Describe() != "planned to active" || again.ID != first.ID {
		t.Errorf("two reads found %+v and %+v", first, again)
	}
	must(t, os.WriteFile(file, []byte(`{"id":"s-1","title":"Open","status":"closed"}`+"\n"), 0o600))
	if got := newest().Describe(); got != "planned to completed" {
		t.Errorf("after an edit, the last change is %q", got)
	}
	created, err := s.CreateMission(t.Context(), ops.NewMission{Title: "Ours"})
	must(t, err)
	_, err = s.Show(t.Context(), ledger.Mission, created.ID, false)
	must(t, err)
	if _, err := s.ClaimMission(t.Context(), ops.Claim{ID: "s-1"}); !fault.Is(err, ledger.IllegalTransition) {
		t.Errorf("claiming what the working tree has closed gave %v", err)
	}
}

func TestAClaimTakesWhatIsReadyInTheWorkingTree(t *testing.T) {
	t.Parallel()
	s, file := newShop(t, true)
	must(t, os.WriteFile(file, []byte(`{"id":"s-1","title":"Open","status":"closed"}`+"\n"+`{"id":"s-2","title":"Sell","status":"open"}`+"\n"), 0o600))
	claimed, err := s.ClaimMission(t.Context(), ops.Claim{})
	if must(t, err); claimed.Ref != "s-2" {
		t.Errorf("claimed %s", claimed.Ref)
	}
	if _, err := s.ClaimMission(t.Context(), ops.Claim{}); !fault.Is(err, ledger.NotFound) {
		t.Errorf("a second claim gave %v", err)
	}
}

func TestASourcePastTheCapsIsNamed(t *testing.T) {
	t.Parallel()
	s, file := newShop(t, true)
	must(t, os.Truncate(file, 65<<20))
	status, err := s.Status(t.Context(), "", ops.StatusOptions{Quick: true})
	if must(t, err); status.Counts.Missions[ledger.Planned] != 1 || !strings.Contains(status.Unsynced, "issues.jsonl was not read: with more than 64 MiB") {
		t.Errorf("got %+v", status)
	}

	s, file = newShop(t, false)
	must(t, os.Truncate(file, 65<<20))
	_, err = s.Status(t.Context(), "", ops.StatusOptions{Quick: true})
	if !fault.Is(err, fault.ProjectNotFound) || !strings.Contains(err.Error(), "64 MiB") || !strings.Contains(ledger.Fault(err).Hint, "assync init") {
		t.Errorf("with no project, got %v", err)
	}
}
