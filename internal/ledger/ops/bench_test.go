package ops_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"assync/internal/ledger"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store"
	"assync/internal/ledger/store/sqlite"
	"assync/internal/testkit/pgtest"
	"assync/internal/testkit/storetest"
)

var (
	benchLarge = flag.Int("large", 100_000, "the number of records in the benchmarks' large ledger")
	benchKeep  = flag.String("keep", "", "where the benchmarks' ledgers are kept for the next run: a folder, or the URL of PostgreSQL databases without the size that ends their names")
)

// generator makes the records of a busy project. Its words follow Zipf's law, as
// those of real text do: word 0 is in nearly every record, word 10 in about a
// third, and word 5000 in one of 3,000.
type generator struct {
	random *rand.Rand
	zipf   *rand.Zipf
	size   int
}

func benchWord(rank uint64) string {
	const consonants, vowels = "bcdfgklmnprstv", "aiou"
	var word []byte
	for range 3 {
		word = append(word, consonants[rank%14], vowels[rank/14%4])
		rank /= 56
	}
	return string(word)
}

func (g generator) text(words int) string {
	parts := make([]string, words)
	for i := range parts {
		parts[i] = benchWord(g.zipf.Uint64())
	}
	return strings.Join(parts, " ")
}

func benchID(i int) string { return ledger.RefID(ledger.Mission, projectID, fmt.Sprint("SHOP-", i)) }

// record returns the i-th record. Of each ten, eight are missions. All are spread over 2026.
func (g generator) record(i int) ledger.Record {
	at := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC).Add(365 * 24 * time.Hour / time.Duration(g.size) * time.Duration(i)).Truncate(ledger.Tick)
	r := ledger.Record{ProjectID: projectID, Ref: fmt.Sprint("SHOP-", i), CreatedAt: at, UpdatedAt: at}
	first := benchID(i - i%10)
	switch i % 10 {
	case 8:
		r.Kind, r.MissionID, r.From, r.To, r.Remaining = ledger.Handoff, first, "codex", "reviewer", []string{g.text(8)}
	case 9:
		r.Kind, r.MissionID, r.Question, r.Options = ledger.Decision, first, g.text(8), []string{g.text(3), g.text(3)}
	default:
		r.Kind, r.Title, r.Goal = ledger.Mission, g.text(6), g.text(30)
		r.Assignee = []string{"", "codex", "claude-code", "maintainer"}[g.random.IntN(4)]
		r.Priority, r.Labels = new(ledger.Priority(g.random.IntN(5))), []string{[]string{"bug", "docs", "web"}[g.random.IntN(3)]}
	}
	switch i % 10 {
	case 1:
		r.ParentID = first
	case 2:
		r.DependsOn = []string{first}
	}
	if i%(g.size/10) == 0 {
		r.Title += " zeppelin"
	}
	r.ID, r.State = ledger.RefID(r.Kind, projectID, r.Ref), r.Kind.States()[g.random.IntN(len(r.Kind.States()))]
	return r
}

func benchStore(b *testing.B, size int) store.Store {
	b.Helper()
	folder := *benchKeep
	switch {
	case strings.HasPrefix(folder, "postgres://"):
		return storetest.OpenPostgres(b, fmt.Sprint(folder, size))
	case pgtest.Chosen():
		return storetest.Open(b)
	case folder == "":
		folder = b.TempDir()
	}
	path, err := filepath.Abs(filepath.Join(folder, fmt.Sprint(size, ".db")))
	if err != nil {
		b.Fatal(err)
	}
	s := sqlite.New(path, false)
	b.Cleanup(func() { s.Close() })
	if err := s.Create(b.Context()); err != nil {
		b.Fatal(err)
	}
	return s
}

// benchLedger returns a ledger of this size, which it fills unless it was kept.
func benchLedger(b *testing.B, size int) ops.Service {
	b.Helper()
	s := ops.Service{Store: benchStore(b, size), ProjectID: projectID, Actor: ledger.Actor{Name: "maintainer", Via: ledger.CLI}}
	for full := false; !full; {
		err := s.Write(b.Context(), func(w *ops.Write) (err error) {
			full, err = fill(w, size)
			return err
		})
		if err != nil {
			b.Fatal(err)
		}
	}
	return s
}

// fill adds a batch of records, so that a run which is stopped can be resumed.
func fill(w *ops.Write, size int) (full bool, err error) {
	const batch = 25_000
	w.PutProject(ledger.Project{ID: projectID, Name: "a"})
	start := w.Counts(projectID).Total()
	random := rand.New(rand.NewPCG(1, uint64(start)))
	g := generator{random, rand.NewZipf(random, 1.1, 1, 50_000), size}
	var first ledger.Record
	for i := start; i < min(start+batch, size); i++ {
		r := g.record(i)
		if !r.State.Open() {
			r.ClosedAt = r.UpdatedAt
		}
		if i%10 == 0 {
			first = r
		}
		// Carry would ask the store about each record, which is a round trip to a server.
		ready := r.State == ledger.Planned && (len(r.DependsOn) == 0 || !first.State.Open())
		w.Append(w.Actor.NewEvent(r.UpdatedAt, "import", projectID, r.ID, nil))
		if err := w.Put(store.NewEntry(&r, ready)); err != nil {
			return false, err
		}
	}
	return start+batch >= size, nil
}

func eachSize(b *testing.B, run func(*testing.B, ops.Service)) {
	b.Helper()
	for _, size := range []int{1000, *benchLarge} {
		b.Run(fmt.Sprint(size), func(b *testing.B) { run(b, benchLedger(b, size)) })
	}
}

func repeat(b *testing.B, name string, run func() error) {
	b.Helper()
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			if err := run(); err != nil {
				b.Fatal(err)
			}
		}
	})
}

// BenchmarkList times a page of 25 with its total.
func BenchmarkList(b *testing.B) {
	queries := []struct {
		name string
		ops.Query
	}{
		{"missions", ops.Query{}},
		{"handoffs", ops.Query{Kind: ledger.Handoff}},
		{"decisions", ops.Query{Kind: ledger.Decision}},
		{"state", ops.Query{State: "blocked,planned"}},
		{"assignee", ops.Query{Assignee: "codex"}},
		{"priority", ops.Query{Priority: "urgent"}},
		{"label", ops.Query{Label: "bug"}},
		{"parent", ops.Query{Parent: "SHOP-500"}},
		{"ready", ops.Query{Ready: true}},
		{"count/changed-in-a-month", ops.Query{Since: "2026-06", Until: "2026-06"}},
		{"count/finished-in-a-month", ops.Query{State: "completed", Since: "2026-06", Until: "2026-06"}},
		{"count/urgent-open-bugs", ops.Query{State: "open", Label: "bug", Priority: "urgent"}},
		{"count/ready-and-mine", ops.Query{Ready: true, Assignee: "me"}},
		{"scan/not", ops.Query{Filter: "-label:bug"}},
		{"scan/created", ops.Query{Filter: "created:2026-06"}},
		{"scan/oldest", ops.Query{Filter: "sort:oldest"}},
		{"scan/by-assignee", ops.Query{Filter: "by:assignee"}},
		{"scan/by-month", ops.Query{Filter: "by:month"}},
		{"scan/not-a-common-word", ops.Query{Filter: "-text:" + benchWord(10)}},
		{"chain", ops.Query{Filter: "blocked-by:SHOP-500"}},
		{"text/rare", ops.Query{Text: "zeppelin"}},
		{"text/common", ops.Query{Text: benchWord(10)}},
		{"text/everywhere", ops.Query{Text: benchWord(0)}},
		{"about/typo", ops.Query{About: "Is the zeppeiln " + benchWord(5000) + " of " + benchWord(300) + " " + benchWord(10) + " done?"}},
		{"about/common", ops.Query{About: "Why did we " + benchWord(0) + " the " + benchWord(10) + " " + benchWord(20) + "?"}},
	}
	eachSize(b, func(b *testing.B, s ops.Service) {
		b.Helper()
		for _, q := range queries {
			if q.Limit = 25; q.Kind == "" {
				q.Kind = ledger.Mission
			}
			repeat(b, q.name, func() error {
				page, err := s.List(b.Context(), q.Query)
				if err == nil && len(page.Items)+len(page.Groups) == 0 {
					return fmt.Errorf("%s lists nothing", q.name)
				}
				return err
			})
		}
	})
}

// BenchmarkOthers times the operations that are not lists, apart from their calls to git.
func BenchmarkOthers(b *testing.B) {
	eachSize(b, func(b *testing.B, s ops.Service) {
		b.Helper()
		repeat(b, "status", func() error {
			_, err := s.Status(b.Context(), "", ops.StatusOptions{})
			return err
		})
		repeat(b, "history", func() error {
			_, err := s.History(b.Context(), "", "actor:me on:7d")
			return err
		})
		repeat(b, "show", func() error {
			_, err := s.Show(b.Context(), ledger.Mission, "shop-500", false)
			return err
		})
		repeat(b, "create", func() error {
			_, err := s.CreateMission(b.Context(), ops.NewMission{Title: "More work"})
			return err
		})
	})
}

// BenchmarkPage times the rows of each filter whose count grows with its matches, without that count.
func BenchmarkPage(b *testing.B) {
	open := store.ClassesOf(ledger.Mission, ledger.Active, ledger.Blocked, ledger.Planned)
	filters := map[string]store.Filter{
		"changed":          {Classes: open, Order: store.Changed, Since: time.Date(2026, 5, 1, 0, 0, 0, 0, time.UTC)},
		"urgent-open-bugs": {Classes: open, Order: store.All, Facets: []store.Facet{store.Label("bug"), store.Urgent}},
		"ready-and-mine":   {Classes: open[2:], Order: store.Ready, Facets: []store.Facet{store.Assignee("maintainer")}},
	}
	eachSize(b, func(b *testing.B, s ops.Service) {
		b.Helper()
		for name, filter := range filters {
			filter.ProjectID = projectID
			repeat(b, name, func() error {
				return s.Store.View(b.Context(), func(tx store.Tx) error {
					tx.List(store.Query{Filter: filter, Limit: 25})
					return nil
				})
			})
		}
	})
}
