package follow

import (
	"os"
	"path/filepath"
	"testing"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store/sqlite"
)

func TestTheViewsOfSeveralProjectsShareOneCopy(t *testing.T) {
	t.Parallel()
	check := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	root, err := filepath.EvalSymlinks(t.TempDir())
	check(nil, err)
	follower, file := &Follower{}, sqlite.New(filepath.Join(root, "ledger.db"), false)
	defer file.Close()
	s := ops.Service{Store: file, Actor: ledger.Actor{Name: "tester", Via: ledger.CLI}, Sources: follower}
	write := func(name, boxes string) {
		check(nil, os.MkdirAll(filepath.Join(root, name), 0o700))
		check(nil, os.WriteFile(filepath.Join(root, name, "TODO.md"), []byte(boxes), 0o600))
	}
	for _, name := range []string{"a", "b"} {
		write(name, "- [ ] Pay\n")
		s.Dir = filepath.Join(root, name)
		check(s.Register(t.Context(), ops.Registration{Path: s.Dir, ID: name}))
		check(Import(t.Context(), s, s.Dir, "TODO.md", exchange.Options{}))
	}
	expect := func(a, b int) {
		t.Helper()
		all, err := s.StatusOfAll(t.Context(), ops.StatusOptions{Quick: true})
		check(nil, err)
		for i, want := range []int{a, b} {
			if got := all.Projects[i].Counts.Missions[ledger.Planned]; got != want {
				t.Errorf("project %d has %d planned missions, want %d", i, got, want)
			}
		}
	}
	expectOneCopy := func() {
		t.Helper()
		if follower.views["project_a"].store != follower.views["project_b"].store {
			t.Error("each view has a copy of its own")
		}
	}
	write("a", "- [ ] Pay\n- [ ] Ship\n")
	write("b", "- [ ] Pay\n- [ ] Ship\n- [ ] Mail\n")
	expect(2, 3)
	expectOneCopy()
	write("b", "- [x] Pay\n")
	expect(2, 0)
	// The projects are read in any order, so b's change may have dropped a's view after it was read.
	expect(2, 0)
	expectOneCopy()
}
