package ops_test

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"assync/internal/ledger"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store"
	"assync/internal/query"
	"assync/internal/shared/fault"
	"assync/internal/testkit/storetest"
)

const projectID = "project_a"

// backlog is an empty project, with a person and an agent who work on it.
type backlog struct {
	testing.TB
	person, agent ops.Service
}

func newBacklog(tb testing.TB) backlog {
	tb.Helper()
	person := ops.Service{Store: storetest.Open(tb), ProjectID: projectID, User: "person", Actor: ledger.Actor{Name: "person", Via: ledger.CLI}}
	agent := person
	agent.Actor = ledger.Actor{Name: "agent", Via: ledger.MCP}
	b := backlog{tb, person, agent}
	b.must(person.Store.Update(tb.Context(), func(tx store.Tx) error {
		tx.PutProject(ledger.Project{ID: projectID, Name: "a"})
		return nil
	}))
	return b
}

func (b backlog) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b backlog) ok(written ops.Written, err error) ops.Written {
	b.Helper()
	b.must(err)
	return written
}

func (b backlog) refused(err error, code fault.Code, text string) {
	b.Helper()
	if !fault.Is(err, code) || !strings.Contains(err.Error(), text) {
		b.Errorf("have %v, want %s with %q", err, code, text)
	}
}

// carry stores records as an import would. A record with no kind is a planned mission.
func (b backlog) carry(records ...ledger.Record) error {
	return b.person.Write(b.Context(), func(w *ops.Write) error {
		for _, r := range records {
			r.Kind, r.ProjectID = ledger.KindOf(r.ID), cmp.Or(r.ProjectID, projectID)
			r.State = cmp.Or(r.State, r.Kind.Initial())
			if err := w.Carry(w.Find(r.ID), &r); err != nil {
				return err
			}
		}
		return nil
	})
}

func (b backlog) list(q ops.Query) query.Page {
	b.Helper()
	q.Kind, q.Limit = cmp.Or(q.Kind, ledger.Mission), cmp.Or(q.Limit, 100)
	page, err := b.person.List(b.Context(), q)
	b.must(err)
	return page
}

// want checks the ids that a query lists, without their prefixes and in order.
func (b backlog) want(q ops.Query, ids string) {
	b.Helper()
	page := b.list(q)
	var listed []string
	for _, item := range page.Items {
		_, suffix, _ := strings.Cut(item.ID, "_")
		listed = append(listed, suffix)
	}
	if have := strings.Join(listed, " "); have != ids {
		b.Errorf("%+v lists %q, want %q", q, have, ids)
	}
	if counted := page.Total != nil; counted != (q.About == "") || counted && *page.Total != len(listed) {
		b.Errorf("%+v lists %d records, and has the total %v", q, len(listed), page.Total)
	}
}

func TestEveryWayToListCountsTheRecordsWithNoDate(t *testing.T) {
	t.Parallel()
	b, july := newBacklog(t), time.Date(2026, time.July, 10, 12, 0, 0, 0, time.UTC)
	b.must(b.carry(
		ledger.Record{ID: "mission_dated", Title: "Mail", State: ledger.Completed, CreatedAt: july, UpdatedAt: july, ClosedAt: july},
		ledger.Record{ID: "mission_undated", Title: "Mail", State: ledger.Completed}))
	for _, field := range []string{"created", "closed", "updated"} {
		for _, rest := range []string{"", "text:mail", "sort:oldest"} {
			if page := b.list(ops.Query{Filter: field + ":2026-07 " + rest}); *page.Total != 1 || page.Undated != 1 {
				t.Errorf("%s has %d, and %d with no date; want 1 and 1", page.Query, *page.Total, page.Undated)
			}
		}
	}
}
