package postgres_test

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"assync/internal/ledger"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store"
	"assync/internal/testkit/pgtest"
)

// distant returns a service with no connection yet, on a link so slow that
// readers who start together are all waiting by the time it has one.
func distant(t *testing.T, tm team) (ops.Service, *pgtest.Link) {
	t.Helper()
	link := pgtest.NewLink(t, tm.server.Address, 40*time.Millisecond)
	s := service(t, tm.through(link.Address)+"?sslmode=disable", "reader")
	eventually(t, "the idle connection is closed", func() bool { return link.Clients.Load() == 0 })
	link.Connections.Store(0)
	link.RoundTrips.Store(0)
	return s, link
}

func TestReadersShareOneConnectionAndItsRoundTrips(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, pgtest.Shared(t))
	writer := service(t, tm.url, "writer")
	titles := map[string]string{}
	for i := range 30 {
		title := fmt.Sprint("Work ", i)
		titles[createMission(t, writer, title)] = title
	}
	s, link := distant(t, tm)
	var readers errgroup.Group
	for id, title := range titles {
		readers.Go(func() error {
			shown, err := s.Show(t.Context(), ledger.Mission, id, false)
			if err == nil && shown.Title != title {
				err = fmt.Errorf("%s is %q, not %q", id, shown.Title, title)
			}
			return err
		})
	}
	must(t, readers.Wait())
	// One reader takes seven, and these would take 124 one after another. On a busy machine some miss a round.
	if trips, connections := link.RoundTrips.Load(), link.Connections.Load(); trips > 25 || connections != 1 {
		t.Errorf("30 readers took %d round trips on %d connections", trips, connections)
	}
}

func TestAConnectionThatWasSlowToMakeIsKept(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, pgtest.Shared(t))
	link := pgtest.NewLink(t, tm.server.Address, 100*time.Millisecond)
	s := service(t, tm.through(link.Address)+"?sslmode=disable", "far")
	link.Connections.Store(0)
	for range 4 {
		createMission(t, s, "Work")
	}
	// On a busy machine a pause between two may outlast the connection.
	if connections := link.Connections.Load(); connections > 2 {
		t.Errorf("four writes in a row made %d connections", connections)
	}
}

func TestAReaderNeitherEndsNorBlocksTheOthers(t *testing.T) {
	t.Parallel()
	s, _ := distant(t, newTeam(t, pgtest.Shared(t)))
	first, giveUp := context.WithCancel(t.Context())
	var alone sync.Mutex
	var readers errgroup.Group
	must(t, s.Store.View(first, func(tx store.Tx) error {
		for range 4 {
			readers.Go(func() error {
				return s.Store.View(t.Context(), func(tx store.Tx) error {
					alone.Lock()
					defer alone.Unlock()
					<-first.Done()
					tx.Counts(projectID)
					return nil
				})
			})
		}
		tx.Projects()
		giveUp()
		return nil
	}))
	must(t, readers.Wait())
}

func TestAReaderSeesAWriteThatEndedWhileAnotherRead(t *testing.T) {
	t.Parallel()
	s := service(t, newTeam(t, pgtest.Shared(t)).url, "both")
	must(t, s.Store.View(t.Context(), func(tx store.Tx) error {
		tx.Projects()
		id := createMission(t, s, "Work")
		if found := tx.Find(id); found != nil {
			t.Errorf("the earlier snapshot has %v", found)
		}
		_, err := s.Show(t.Context(), ledger.Mission, id, false)
		return err
	}))
}

func TestAFullPoolerIsWaitedFor(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, pgtest.Shared(t))
	supavisor := pgtest.NewLink(t, tm.server.Address, 0)
	supavisor.MaxClients.Store(1)
	for name, address := range map[string]string{"Supavisor": supavisor.Address, "PgBouncer": tm.server.Bouncer(t, 1)} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			url := tm.through(address) + "?sslmode=disable"
			var other *pgx.Conn
			eventually(t, "another client has the only place", func() bool {
				other, _ = pgx.Connect(t.Context(), url)
				return other != nil
			})
			// That is longer than a server which is down gets.
			time.AfterFunc(3*time.Second, func() { other.Close(t.Context()) })
			has(t, member(t, url).Must("assync", "status"), projectID)
		})
	}
}
