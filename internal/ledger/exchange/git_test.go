package exchange_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"pgregory.net/rapid"

	"assync/internal/ledger/exchange"
	"assync/internal/ledger/merge"
	"assync/internal/testkit"
)

// The story of TestCopiesConverge, with three real clones. No pull may stop at a
// conflict. It plays one story unless STRESS is set.
func TestCopiesConvergeThroughGit(t *testing.T) {
	testkit.Need(t, "git")
	check(t, 1, func(r *rapid.T) { converge(t, r, clones{t, r}) })
}

type clones struct {
	t *testing.T
	r *rapid.T
}

func (c clones) git(p *person, args ...string) {
	cmd := exec.CommandContext(c.t.Context(), "git", append([]string{"-c", "user.name=tester", "-c", "user.email=tester@example.com"}, args...)...)
	cmd.Dir, cmd.Env = p.Dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	if output, err := cmd.CombinedOutput(); err != nil {
		c.r.Fatalf("git %v: %v\n%s", args, err, output)
	}
}

func (c clones) start(people []*person) {
	for i, p := range people {
		var err error
		p.Dir, err = filepath.EvalSymlinks(c.t.TempDir())
		want(c.t, err, nil)
		if i > 0 {
			c.git(p, "clone", "-q", people[0].Dir, ".")
			continue
		}
		c.git(p, "init", "-q", "-b", "main")
		_, err = c.sync(p, merge.Neither)
		want(c.t, err, nil)
	}
}

func (c clones) pull(to, from *person) {
	c.git(to, "pull", "-q", "--no-rebase", "--no-edit", from.Dir, "main")
}

func (c clones) sync(p *person, prefer merge.Side) (exchange.Report, error) {
	synced, err := exchange.Sync(c.t.Context(), p.Service, "", exchange.Options{Prefer: prefer})
	if synced.Written {
		c.git(p, "add", "-A")
		c.git(p, "commit", "-q", "-m", "Sync")
	}
	return synced.Report, err
}

func (c clones) file(p *person) string {
	data, err := os.ReadFile(filepath.Join(p.Dir, exchange.DefaultFile))
	want(c.t, err, nil)
	return string(data)
}
