package ops_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"assync/internal/ledger"
	"assync/internal/ledger/ops"
	"assync/internal/query"
	"assync/internal/testkit/storetest"
)

func noon(month time.Month, day int) time.Time {
	return time.Date(2026, month, day, 12, 0, 0, 0, time.Local)
}

func TestFilters(t *testing.T) {
	t.Parallel()
	b := newBacklog(t)
	b.must(b.carry(
		ledger.Record{ID: "mission_epic", Title: "Epic", Ref: "SHOP-1", State: ledger.Active, Assignee: "@Codex, person", UpdatedAt: noon(8, 3)},
		ledger.Record{ID: "mission_bug", Title: "Bug", ParentID: "mission_epic", Priority: new(query.High), Labels: []string{"Bug", "web"}, UpdatedAt: noon(8, 2)},
		ledger.Record{ID: "mission_low", Title: "Low", Priority: new(query.Low), Labels: []string{"bug"}, Assignee: "codex", UpdatedAt: noon(6, 1)},
		ledger.Record{ID: "mission_july", Title: "July", State: ledger.Completed, ClosedAt: noon(7, 31), UpdatedAt: noon(9, 1), Priority: new(query.Critical)},
		ledger.Record{ID: "mission_june", Title: "June", State: ledger.Completed, ClosedAt: noon(6, 30), UpdatedAt: noon(7, 2), Assignee: "codex"},
		ledger.Record{ID: "handoff_h", MissionID: "mission_epic", From: "codex", To: "person"},
	))
	for q, ids := range map[ops.Query]string{
		{}:                                    "epic bug low july june",
		{State: "Completed, active"}:          "epic july june",
		{State: "open"}:                       "epic bug low",
		{State: "done"}:                       "july june",
		{Assignee: "nobody,me"}:               "epic bug july",
		{Ready: true, State: "active"}:        "",
		{State: "closed"}:                     "july june",
		{Assignee: "codex"}:                   "epic low june",
		{Assignee: "me"}:                      "epic",
		{Assignee: "none"}:                    "bug july",
		{Priority: "low"}:                     "low",
		{Priority: "urgent"}:                  "bug july",
		{Priority: "P0,3"}:                    "low july",
		{Label: "BUG"}:                        "bug low",
		{Label: "bug,web"}:                    "bug",
		{Label: "bug", Assignee: "codex"}:     "low",
		{Parent: "shop-1"}:                    "bug",
		{Since: "2026-08-03"}:                 "epic july",
		{Until: "2026-08-02"}:                 "bug low june",
		{Since: "2026-07", Assignee: "codex"}: "epic june",
		{Ready: true, Since: "2026-08"}:       "bug",
		{Text: "bug", Priority: "3,4"}:        "low",
		{Text: "bug", Until: "2026-07"}:       "low",

		{State: "completed", Since: "2026-07", Until: "2026-07"}:       "july",
		{State: "completed", Since: "2026-06-01", Until: "2026-06-30"}: "june",
		{Kind: ledger.Handoff, Assignee: "me", Parent: "epic"}:         "h",
	} {
		b.want(q, ids)
	}
	// An item's date is the one that the filter went by.
	if date := b.list(ops.Query{State: "completed"}).Items[0].Date; date != "2026-07-31" {
		t.Errorf("a completed mission has the date %s", date)
	}
	if date := b.list(ops.Query{Since: "2026-08-10"}).Items[0].Date; date != "2026-09-01" {
		t.Errorf("a changed mission has the date %s", date)
	}
}

func TestBadFiltersAreRefused(t *testing.T) {
	t.Parallel()
	b := newBacklog(t)
	for q, cause := range map[ops.Query]string{
		{State: "open,stuck"}:                `"stuck" is no mission state`,
		{Filter: "owner:me"}:                 `"owner" is no field here`,
		{Priority: "9"}:                      "is no priority",
		{Since: "soon"}:                      "is no time",
		{Since: "2026-08", Until: "2026-06"}: "ends before it begins",
		{Text: "*"}:                          "no letters or digits",
		{Text: "a", About: "b"}:              "give one of them",
		{Cursor: "nonsense"}:                 "cursor",
		{Cursor: "e30", Text: "a"}:           "cursor",
	} {
		q.Kind, q.Limit = ledger.Mission, 10
		_, err := b.person.List(t.Context(), q)
		b.refused(err, ledger.Invalid, cause)
	}
}

// Whatever the records and the page size, the pages hold each match once.
func TestPagesHoldEachMatchOnce(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(rt *rapid.T) {
		b := newBacklog(storetest.Case(t, rt))
		var records []ledger.Record
		var wanted []string
		q := ops.Query{
			Label: rapid.SampledFrom([]string{"", "a"}).Draw(rt, "label"), Text: rapid.SampledFrom([]string{"", "work"}).Draw(rt, "text"),
			Ready: rapid.Bool().Draw(rt, "ready"), Limit: rapid.IntRange(1, 4).Draw(rt, "limit"),
		}
		for i := range rapid.IntRange(0, 10).Draw(rt, "records") {
			r := ledger.Record{
				ID: fmt.Sprint("mission_", i), Title: "Work", State: rapid.SampledFrom(ledger.Mission.States()).Draw(rt, "state"),
				Labels: []string{rapid.SampledFrom([]string{"a", "b"}).Draw(rt, "its label")}, UpdatedAt: noon(7, rapid.IntRange(1, 2).Draw(rt, "day")),
			}
			if records = append(records, r); (q.Label == "" || r.Labels[0] == q.Label) && (!q.Ready || r.State == ledger.Planned) {
				wanted = append(wanted, r.ID)
			}
		}
		b.must(b.carry(records...))
		listed := b.allPages(rt, q, len(wanted))
		if slices.Sort(listed); !slices.Equal(listed, wanted) {
			rt.Fatalf("the pages hold %v, want %v", listed, wanted)
		}
	})
}

// allPages returns the ids on all the pages of a list, each of which must give this total.
func (b backlog) allPages(rt *rapid.T, q ops.Query, total int) (ids []string) {
	for more := true; more; {
		page := b.list(q)
		for _, item := range page.Items {
			ids = append(ids, item.ID)
		}
		if q.Cursor, more = page.NextCursor, page.NextCursor != ""; *page.Total != total {
			rt.Fatalf("%+v has the total %d, want %d", q, *page.Total, total)
		}
	}
	return ids
}
