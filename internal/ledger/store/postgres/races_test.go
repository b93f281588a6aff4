package postgres_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"assync/internal/ledger"
	"assync/internal/ledger/ops"
	"assync/internal/shared/fault"
	"assync/internal/testkit"
	"assync/internal/testkit/pgtest"
)

// eachRoute runs a test straight on the server, and behind PgBouncer.
func eachRoute(t *testing.T, test func(t *testing.T, url string)) {
	t.Helper()
	t.Parallel()
	t.Run("direct", func(t *testing.T) {
		tm := emptyDatabase(t, pgtest.Shared(t))
		// A server's own default must not change what a writer sees.
		pgtest.Exec(t, tm.url, "ALTER DATABASE "+tm.database+" SET default_transaction_isolation = 'repeatable read'")
		test(t, tm.url)
	})
	t.Run("pgbouncer", func(t *testing.T) {
		tm := emptyDatabase(t, pgtest.Shared(t))
		test(t, tm.through(tm.server.Bouncer(t, 300)))
	})
}

// racers are people on machines of their own, in a ledger with one project.
func racers(t *testing.T, url string, count int) (all []ops.Service) {
	t.Helper()
	for i := range count {
		all = append(all, service(t, url, fmt.Sprint("racer-", i)))
	}
	_, err := all[0].Register(t.Context(), ops.Registration{Path: t.TempDir(), ID: projectID})
	must(t, err)
	return all
}

// race returns the number of racers who succeed. The others must fail with this code.
func race(t *testing.T, all []ops.Service, code fault.Code, run func(int, ops.Service) (ops.Written, error)) int {
	t.Helper()
	var group sync.WaitGroup
	var winners atomic.Int64
	for i, s := range all {
		group.Go(func() {
			if _, err := run(i, s); err == nil {
				winners.Add(1)
			} else if !fault.Is(err, code) {
				t.Error(err)
			}
		})
	}
	group.Wait()
	return int(winners.Load())
}

func TestEachMissionIsClaimedOnce(t *testing.T) {
	eachRoute(t, func(t *testing.T, url string) {
		t.Helper()
		all := racers(t, url, 8)
		claim := func(id string) func(int, ops.Service) (ops.Written, error) {
			return func(_ int, s ops.Service) (ops.Written, error) { return s.ClaimMission(t.Context(), ops.Claim{ID: id}) }
		}
		named := race(t, all, ledger.Conflict, claim(createMission(t, all[0], "Named")))
		for range 5 {
			createMission(t, all[0], "Free")
		}
		free := race(t, all, ledger.NotFound, claim(""))
		status, err := all[0].Status(t.Context(), "", ops.StatusOptions{})
		must(t, err)
		if counts := status.Counts.Missions; named != 1 || free != 5 || counts[ledger.Active] != 6 || counts[ledger.Planned] != 0 {
			t.Errorf("%d won the named mission and %d a free one; the counts are %v", named, free, counts)
		}
	})
}

func TestARequestIsGrantedOnce(t *testing.T) {
	eachRoute(t, func(t *testing.T, url string) {
		t.Helper()
		all := racers(t, url, 8)
		request, err := all[0].RequestAuthorization(t.Context(), ops.Request{Action: "cancel", TargetID: createMission(t, all[0], "Work")})
		must(t, err)
		granted := race(t, all, ledger.IllegalTransition, func(_ int, s ops.Service) (ops.Written, error) {
			return s.Grant(t.Context(), request.ID, "")
		})
		logged := pgtest.Exec(t, url, "SELECT count(*) FROM assync.events WHERE action IN ('grant', 'transition')")
		if granted != 1 || logged != "2" {
			t.Errorf("%d granted it, and %s grants and transitions are logged", granted, logged)
		}
	})
}

func TestRacingEditsMakeNoCycle(t *testing.T) {
	eachRoute(t, func(t *testing.T, url string) {
		t.Helper()
		all := racers(t, url, 4)
		for range testkit.Size(2, 5) {
			var ring []string
			for range all {
				ring = append(ring, createMission(t, all[0], "Link"))
			}
			linked := race(t, all, ledger.Conflict, func(i int, s ops.Service) (ops.Written, error) {
				return s.EditMission(t.Context(), ops.MissionEdit{ID: ring[i], MissionFields: ops.MissionFields{DependsOn: []string{ring[(i+1)%len(ring)]}}})
			})
			if linked != len(ring)-1 {
				t.Errorf("%d links of a ring of %d were made", linked, len(ring))
			}
		}
	})
}

// The pooler lends the same sessions to both, so a setting that outlasted a transaction would show.
func TestAReadOnlyClientLeavesWritersAlone(t *testing.T) {
	eachRoute(t, func(t *testing.T, url string) {
		t.Helper()
		reader, writer := member(t, url), member(t, url)
		reader.Setenv("ASSYNC_READ_ONLY=1")
		writer.Must("assync", "project", "register", ".", "--id", projectID)
		id := strings.Fields(writer.Must("assync", "mission", "create", "Ship the zeppelin", "--goal", "Soon"))[0]
		has(t, reader.Must("assync-agent", "--brief"), id)
		fails(t, reader.Run("assync", "mission", "claim"), ledger.ReadOnly)
		writer.Must("assync", "redact", id, "goal")
		has(t, reader.Must("assync", "mission", "list", "--about", "zeppeiln"), id)
	})
}

// sized is usual, or what the variable asks for under `make stress`.
func sized(variable string, usual int) int {
	if count, err := strconv.Atoi(os.Getenv(variable)); err == nil {
		return count
	}
	return usual
}

// load is many agents, from eight homes, that each add missions as fast as they can.
type load struct {
	agents []agent
	// acknowledged holds the ids that the agents were told.
	acknowledged     sync.Map
	written, unknown atomic.Int64
}

func newLoad(t *testing.T, tm team) *load {
	t.Helper()
	var l load
	for range 8 {
		home := member(t, tm.url)
		home.InitRepo()
		home.Must("assync", "project", "register", ".", "--id", projectID)
		for range sized("TEAM_WRITERS", 8) / 8 {
			l.agents = append(l.agents, connect(t, home))
		}
	}
	return &l
}

// run writes for as long as more says so. It stops at a failure that excused does not accept.
func (l *load) run(ctx context.Context, more func() bool, excused func(error) bool) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, a := range l.agents {
		group.Go(func() error {
			for more() {
				if err := l.write(ctx, a); err != nil && !excused(err) {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

func (l *load) write(ctx context.Context, a agent) error {
	// The same title again would count as a retry.
	receipt, err := a.call(ctx, "mission_create", `{"title":"Work `+rand.Text()+`","labels":["load"]}`)
	if err != nil {
		return err
	}
	var mission ledger.Summary
	err = json.Unmarshal([]byte(receipt), &mission)
	l.acknowledged.Store(mission.ID, true)
	l.written.Add(1)
	return err
}

// check wants every acknowledged write, no other unless its outcome was called
// unknown, and the same number of records, events, matches and counts.
func (l *load) check(t *testing.T, tm team) {
	t.Helper()
	user := member(t, tm.url)
	backup := user.Must("assync", "export", "--all")
	found := map[any]bool{}
	for _, match := range regexp.MustCompile(`"id":"(mission_\w+)"`).FindAllStringSubmatch(backup, -1) {
		found[match[1]] = true
	}
	for id := range l.acknowledged.Range {
		if !found[id] {
			t.Errorf("%s was acknowledged, and is lost", id)
		}
	}
	stored := len(found)
	t.Logf("%d writers: %d writes acknowledged, %d of unknown outcome, %d stored", len(l.agents), l.written.Load(), l.unknown.Load(), stored)
	extra := int64(stored) - l.written.Load()
	if logged := strings.Count(backup, `"action":"create"`); logged != stored || extra < 0 || extra > l.unknown.Load() {
		t.Errorf("%d missions are stored, and %d logged", stored, logged)
	}
	for _, filter := range []string{"--state=planned", "--label=load", "--text=work"} {
		has(t, user.Must("assync", "mission", "list", filter, "--json"), fmt.Sprintf(`"total": %d,`, stored))
	}
}

func TestManyWritersLoseNothing(t *testing.T) {
	t.Parallel()
	tm := emptyDatabase(t, pgtest.Own(t))
	l := newLoad(t, tm)
	var left atomic.Int64
	left.Store(int64(sized("TEAM_WRITES", testkit.Size(60, 200))))
	must(t, l.run(t.Context(), func() bool { return left.Add(-1) >= 0 }, func(error) bool { return false }))
	l.check(t, tm)
}

func TestKillsLoseNoAcknowledgedWrite(t *testing.T) {
	t.Parallel()
	// With this setting a server would acknowledge a commit before it wrote it.
	tm := emptyDatabase(t, pgtest.Own(t, "synchronous_commit=off"))
	l := newLoad(t, tm)
	var over atomic.Bool
	ended := make(chan error, 1)
	go func() {
		ended <- l.run(t.Context(), func() bool { return !over.Load() }, func(err error) bool {
			if strings.Contains(err.Error(), string(ledger.OutcomeUnknown)) {
				l.unknown.Add(1)
				return true
			}
			return strings.Contains(err.Error(), string(ledger.Unavailable))
		})
	}()
	progress := func() {
		goal := l.written.Load() + int64(2*len(l.agents))
		eventually(t, "the writers make progress", func() bool { return l.written.Load() >= goal || len(ended) > 0 })
	}
	for range sized("TEAM_KILLS", testkit.Size(1, 2)) {
		progress()
		tm.server.Kill()
		must(t, tm.server.Start())
	}
	progress()
	over.Store(true)
	must(t, <-ended)
	l.check(t, tm)
}
