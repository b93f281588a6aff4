package ops_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"assync/internal/ledger"
	"assync/internal/ledger/ops"
	"assync/internal/query"
	"assync/internal/testkit/storetest"
)

// plain is a project's missions, and answers filters in the most obvious way. It shares no code with the product.
type plain []ledger.Record

func drawMissions(t *rapid.T) (all plain) {
	day := rapid.Map(rapid.IntRange(0, 89), func(n int) time.Time { return noon(6, 1+n) })
	for i := range rapid.IntRange(2, 9).Draw(t, "records") {
		r := ledger.Record{
			ID: fmt.Sprint("mission_", i), Title: rapid.SampledFrom([]string{"Port to C++", "Fix the cart", "Port the cart"}).Draw(t, "title"),
			State:    rapid.SampledFrom(ledger.Mission.States()).Draw(t, "state"),
			Labels:   rapid.SampledFrom([][]string{nil, {"bug"}, {"web"}, {"bug", "web"}, {"Q1, 2026"}}).Draw(t, "labels"),
			Assignee: rapid.SampledFrom([]string{"", "kim", "person"}).Draw(t, "assignee"),
			Priority: rapid.SampledFrom([]*query.Priority{nil, new(query.Critical), new(query.High), new(query.Low)}).Draw(t, "priority"),
		}
		days := rapid.SliceOfN(day, 3, 3).Draw(t, "days")
		slices.SortFunc(days, time.Time.Compare)
		if r.CreatedAt, r.UpdatedAt = days[0], days[2]; !r.State.Open() {
			r.ClosedAt = days[1]
		}
		if i > 0 && rapid.Bool().Draw(t, "depends") {
			r.DependsOn = []string{fmt.Sprint("mission_", rapid.IntRange(0, i-1).Draw(t, "on"))}
		} else if i > 0 && rapid.Bool().Draw(t, "is a child") {
			r.ParentID = "mission_0"
		}
		all = append(all, r)
	}
	return all
}

func (all plain) needs(r ledger.Record, id string) bool {
	return slices.ContainsFunc(all, func(other ledger.Record) bool {
		return slices.Contains(r.DependsOn, other.ID) && (other.ID == id || all.needs(other, id))
	})
}

func (all plain) filters() map[string]func(ledger.Record) bool {
	in := func(at time.Time, months ...time.Month) bool {
		return !at.IsZero() && slices.Contains(months, at.Local().Month())
	}
	priority := func(r ledger.Record, wanted ...query.Priority) bool {
		return r.Priority != nil && slices.Contains(wanted, *r.Priority)
	}
	return map[string]func(ledger.Record) bool{
		"state:open":           func(r ledger.Record) bool { return r.State != "completed" && r.State != "cancelled" },
		"state:done,active":    func(r ledger.Record) bool { return r.State == "completed" || r.State == "active" },
		"label:BUG":            func(r ledger.Record) bool { return slices.Contains(r.Labels, "bug") },
		"label:web,none":       func(r ledger.Record) bool { return slices.Contains(r.Labels, "web") || len(r.Labels) == 0 },
		`label:"Q1, 2026"`:     func(r ledger.Record) bool { return slices.Contains(r.Labels, "Q1, 2026") },
		"label:nil":            func(ledger.Record) bool { return false },
		"assignee:me":          func(r ledger.Record) bool { return r.Assignee == "person" },
		"assignee:none":        func(r ledger.Record) bool { return r.Assignee == "" },
		"assignee:anyone":      func(r ledger.Record) bool { return r.Assignee != "" },
		"assignee:N/A,@Kim":    func(r ledger.Record) bool { return r.Assignee == "kim" },
		"priority:urgent":      func(r ledger.Record) bool { return priority(r, query.Critical, query.High) },
		"priority:P0,low":      func(r ledger.Record) bool { return priority(r, query.Critical, query.Low) },
		"priority:none":        func(r ledger.Record) bool { return r.Priority == nil },
		"parent:mission_0":     func(r ledger.Record) bool { return r.ParentID == "mission_0" },
		"id:mission_1":         func(r ledger.Record) bool { return r.ID == "mission_1" },
		"text:cart":            func(r ledger.Record) bool { return strings.Contains(r.Title, "cart") },
		"text:port":            func(r ledger.Record) bool { return strings.Contains(r.Title, "Port") },
		"text:C++":             func(r ledger.Record) bool { return strings.Contains(r.Title, "C++") },
		"created:2026-06":      func(r ledger.Record) bool { return in(r.CreatedAt, 6) },
		"closed:2026-07":       func(r ledger.Record) bool { return in(r.ClosedAt, 7) },
		"closed:..2026-07":     func(r ledger.Record) bool { return in(r.ClosedAt, 6, 7) },
		"updated:2026-08..":    func(r ledger.Record) bool { return in(r.UpdatedAt, 8) },
		"blocked-by:mission_0": func(r ledger.Record) bool { return all.needs(r, "mission_0") },
		"blocking:mission_1":   func(r ledger.Record) bool { return all.needs(all[1], r.ID) },
		"ready:true": func(r ledger.Record) bool {
			return r.State == "planned" && !slices.ContainsFunc(all, func(other ledger.Record) bool {
				return slices.Contains(r.DependsOn, other.ID) && other.State.Open()
			})
		},
	}
}

// draw returns a filter, and the records that it keeps.
func (all plain) draw(t *rapid.T) (filter string, kept plain) {
	filters, kept := all.filters(), slices.Clone(all)
	for _, term := range rapid.SliceOfN(rapid.SampledFrom(slices.Sorted(maps.Keys(filters))), 0, 3).Draw(t, "terms") {
		sign := rapid.SampledFrom([]string{"", "", "-"}).Draw(t, "sign")
		filter += sign + term + " "
		kept = slices.DeleteFunc(kept, func(r ledger.Record) bool { return filters[term](r) == (sign == "-") })
	}
	return filter, kept
}

// keys gives what each order goes by, in ascending order. A record that lacks it comes last.
func (all plain) keys(order string) (keys []int64) {
	for _, r := range all {
		key := map[string]int64{
			"oldest": r.CreatedAt.Unix(), "newest": -r.CreatedAt.Unix(), "stalest": r.UpdatedAt.Unix(),
			"last-closed": -r.ClosedAt.Unix(), "slowest": r.CreatedAt.Unix() - r.ClosedAt.Unix(), "priority": int64(query.Medium),
		}[order]
		switch {
		case order == "priority" && r.Priority != nil:
			key = int64(*r.Priority)
		case order == "slowest" && r.ClosedAt.IsZero():
			key = 1
		}
		keys = append(keys, key)
	}
	return keys
}

func (all plain) groups(by string) map[string]int {
	totals := map[string]int{}
	for _, r := range all {
		names := map[string][]string{"state": {string(r.State)}, "assignee": {r.Assignee}, "priority": {r.Priority.Name()}, "label": r.Labels}[by]
		for _, name := range append(names, make([]string, 1-min(len(names), 1))...) {
			totals[strings.ToLower(name)]++
		}
	}
	return totals
}

func TestEveryQueryAgreesWithAPlainEvaluation(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(rt *rapid.T) {
		b, all := newBacklog(storetest.Case(t, rt)), drawMissions(rt)
		b.must(b.carry(all...))
		for range 8 {
			filter, wanted := all.draw(rt)
			order := rapid.SampledFrom(append(query.Orders(), "", "", "")).Draw(rt, "order")
			q := ops.Query{Filter: filter, Limit: 4}
			if order != "" {
				q.Filter += "sort:" + order
			}
			var listed plain
			for _, id := range b.allPages(rt, q, len(wanted)) {
				listed = append(listed, all[id[len(id)-1]-'0'])
			}
			if !slices.IsSorted(listed.keys(order)) {
				rt.Fatalf("%s is out of order: %v", q.Filter, listed.keys(order))
			}
			slices.SortFunc(listed, func(a, b ledger.Record) int { return strings.Compare(a.ID, b.ID) })
			if !slices.EqualFunc(listed, wanted, func(a, b ledger.Record) bool { return a.ID == b.ID }) {
				rt.Fatalf("%s lists %v, want %v", q.Filter, listed, wanted)
			}
			by, totals := rapid.SampledFrom([]string{"state", "assignee", "priority", "label"}).Draw(rt, "by"), map[string]int{}
			for _, group := range b.list(ops.Query{Filter: filter + "by:" + by}).Groups {
				totals[group.Name] = group.Total
			}
			if !maps.Equal(totals, wanted.groups(by)) {
				rt.Fatalf("%sby:%s gives %v, want %v", filter, by, totals, wanted.groups(by))
			}
		}
	})
}

func TestANameThatNoRecordHasIsUnknown(t *testing.T) {
	t.Parallel()
	b := newBacklog(t)
	b.must(b.carry(ledger.Record{ID: "mission_a", Title: "A", Assignee: "kim-lee", Labels: []string{"milestone:Q1, 2026", "bug"}}, ledger.Record{ID: "mission_b", Title: "B"}))
	b.want(ops.Query{Label: "milestone:Q1, 2026"}, "a")
	b.want(ops.Query{Label: "bug,milestone:Q1, 2026"}, "a")
	for q, want := range map[ops.Query]query.UnknownName{
		{Assignee: "Kim"}:       {Field: "assignee", Value: "Kim", Nearest: "kim-lee"},
		{Assignee: "N/A"}:       {Field: "assignee", Value: "N/A"},
		{Filter: "-label:bugs"}: {Field: "label", Value: "bugs", Nearest: "bug"},
	} {
		if got := b.list(q).Unknown; !slices.Equal(got, []query.UnknownName{want}) {
			t.Errorf("%+v gives %v, want %v", q, got, want)
		}
	}
}

func TestAWordForNobodyIsNeverStoredAsAName(t *testing.T) {
	t.Parallel()
	b := newBacklog(t)
	for _, word := range []string{"none", "Nobody", "no one", "no-one", "unassigned"} {
		written := b.ok(b.person.CreateMission(t.Context(), ops.NewMission{Title: word, MissionFields: ops.MissionFields{Assignee: word}}))
		if written.Assignee != "" {
			t.Errorf("%q was stored as a name, which no filter can ask for", word)
		}
	}
}
