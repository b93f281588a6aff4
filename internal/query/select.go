package query

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"assync/internal/shared/fault"
)

// Source holds the records that a query runs on. The records that the query names must be given by their ids.
type Source struct {
	// User is whom "me" stands for.
	User string
	// Matching returns the ids of the records that have a value of text:, blocking: or blocked-by:.
	Matching func(field, value string) (map[string]bool, error)
	// Each visits at least those records that the query could select.
	Each func(visit func(*Item))
}

// Selection is the records that a query selects.
type Selection struct {
	// Items are in the query's order.
	Items []*Item
	// Undated counts the records that were left out only because a date of theirs is unknown.
	Undated int
}

// Select runs a query's terms and order on a source.
func (q Query) Select(source Source) (selected Selection, err error) {
	tests := make([]func(*Item) (holds, known bool), len(q.Terms))
	for i, term := range q.Terms {
		if tests[i], err = term.test(source); err != nil {
			return selected, err
		}
	}
	source.Each(func(it *Item) {
		isDated := true
		for _, test := range tests {
			holds, known := test(it)
			if known && !holds {
				return
			}
			isDated = isDated && known
		}
		if isDated {
			selected.Items = append(selected.Items, it)
		} else {
			selected.Undated++
		}
	})
	if q.By == "" {
		slices.SortFunc(selected.Items, q.order())
	}
	return selected, nil
}

func (t Term) test(source Source) (func(*Item) (holds, known bool), error) {
	f := filterNamed(t.Field)
	var tests []func(*Item) bool
	for _, value := range t.Values {
		if value == Me && t.Field == "assignee" {
			if value = source.User; value == "" {
				return nil, fault.New(Invalid, "it is not known who you are, so name yourself in place of me")
			}
		}
		if f.test != nil {
			tests = append(tests, f.test(value))
			continue
		}
		ids, err := source.Matching(t.Field, value)
		if err != nil {
			return nil, err
		}
		tests = append(tests, func(it *Item) bool { return ids[it.ID] })
	}
	return func(it *Item) (holds, known bool) {
		// An open record is known not to have been closed.
		known = f.date == nil || !f.date(it).IsZero() || t.Field == "closed" && it.State.Open()
		return slices.ContainsFunc(tests, func(test func(*Item) bool) bool { return test(it) }) != t.Not, known
	}, nil
}

// Needs names the fields that the query's terms, order and breakdown look at.
func (q Query) Needs() (fields []string) {
	for _, t := range q.Terms {
		fields = append(fields, t.Field)
	}
	if q.By != "" {
		fields = append(fields, strings.Replace(q.By, "month", q.MonthField(), 1))
	}
	return append(fields, map[string][]string{
		"oldest": {"created"}, "newest": {"created"}, "last-closed": {"closed"}, "stalest": {"updated"}, "slowest": {"created", "closed"}, "priority": {"priority"},
	}[q.Sort]...)
}

// States lists those of the kind's states that a selected record can have, in the order of its lists.
func (q Query) States() []State {
	return slices.DeleteFunc(q.Of().States(), func(state State) bool {
		return slices.ContainsFunc(q.Terms, func(t Term) bool {
			switch {
			case t.Field == "state":
				return slices.ContainsFunc(t.Values, func(value string) bool { return isIn(state, value) }) == t.Not
			case t.Field == "closed" && !t.Not:
				return state.Open()
			}
			return t.IsReady() && state != Planned
		})
	})
}

// IsReady reports whether the term asks for just those missions that can start.
func (t Term) IsReady() bool { return t.String() == "ready:true" }

// Orders lists the values of sort:.
func Orders() []string {
	return []string{"oldest", "newest", "last-closed", "stalest", "slowest", "priority"}
}

// Date is the time that a list shows of a record: the one that it is sorted or filtered by.
// Otherwise it is when a closed record was closed, and when an open one last changed.
func (q Query) Date(it *Item) time.Time {
	switch {
	case q.Sort == "oldest", q.Sort == "newest", q.Sort == "" && q.Has("created"):
		return it.Created
	case q.Sort == "stalest", q.Sort == "" && q.Has("updated"), it.State.Open() && q.Sort != "last-closed":
		return it.Updated
	}
	return it.Closed
}

// Took is how long a closed record was open, or -1 if that is unknown.
func (it *Item) Took() time.Duration {
	if it.Closed.IsZero() || it.Created.IsZero() {
		return -1
	}
	return it.Closed.Sub(it.Created)
}

// order is by state and then the newest first, unless the query names another or
// asks for what is ready. Records that lack the value that is sorted by come last.
func (q Query) order() func(a, b *Item) int {
	priority := func(it *Item) Priority { return *cmp.Or(it.Priority, new(Medium)) }
	oldest := func(a, b time.Time) int {
		if a.IsZero() || b.IsZero() {
			return b.Compare(a)
		}
		return a.Compare(b)
	}
	states, isReady := q.Of().States(), slices.ContainsFunc(q.Terms, Term.IsReady)
	return func(a, b *Item) (order int) {
		switch {
		case q.Sort == "oldest", q.Sort == "stalest":
			order = oldest(q.Date(a), q.Date(b))
		case q.Sort == "newest", q.Sort == "last-closed":
			order = q.Date(b).Compare(q.Date(a))
		case q.Sort == "slowest":
			order = cmp.Compare(b.Took(), a.Took())
		case isReady:
			order = cmp.Compare(a.Turn, b.Turn)
		case q.Sort == "priority":
			order = cmp.Or(cmp.Compare(priority(a), priority(b)), a.Created.Compare(b.Created))
		default:
			order = cmp.Or(slices.Index(states, a.State)-slices.Index(states, b.State), q.Date(b).Compare(q.Date(a)))
		}
		return cmp.Or(order, strings.Compare(b.ID, a.ID))
	}
}

// Groupings lists the values of by: for records of this kind.
func (k Kind) Groupings() []string {
	return slices.DeleteFunc([]string{"state", "assignee", "label", "priority", "month"}, func(name string) bool {
		kinds := filterNamed(name).kinds
		return kinds != nil && !slices.Contains(kinds, k)
	})
}

// MonthField names the date that by:month goes by: the one that is filtered by, else
// the closing if only closed records can be selected, else the creation.
func (q Query) MonthField() string {
	for _, t := range q.Terms {
		if t.Periods() != nil && !t.Not {
			return t.Field
		}
	}
	if slices.ContainsFunc(q.States(), State.Open) {
		return "created"
	}
	return "closed"
}

// Groups counts items by the query's breakdown. People and labels come with the
// largest first, others in their own order, and those who lack a value last.
func (q Query) Groups(items []*Item) []Group {
	totals, date := map[string]int{}, filterNamed(q.MonthField()).date
	for _, it := range items {
		var names []string
		switch {
		case q.By == "state":
			names = []string{string(it.State)}
		case q.By == "assignee":
			names = it.Assignees
		case q.By == "label":
			names = it.Labels
		case q.By == "priority" && it.Priority != nil:
			names = []string{it.Priority.Name()}
		case q.By == "month" && !date(it).IsZero():
			names = []string{date(it).Local().Format("2006-01")}
		}
		for _, name := range names {
			totals[name]++
		}
		if len(names) == 0 {
			totals[""]++
		}
	}
	groups := []Group{}
	for _, name := range slices.Sorted(maps.Keys(totals)) {
		groups = append(groups, Group{name, totals[name]})
	}
	slices.SortStableFunc(groups, func(a, b Group) int {
		switch {
		case a.Name == "" || b.Name == "":
			return strings.Compare(b.Name, a.Name)
		case q.By == "month":
			return 0
		case q.By == "priority":
			return slices.Index(priorityNames(), a.Name) - slices.Index(priorityNames(), b.Name)
		}
		return b.Total - a.Total
	})
	return groups
}
