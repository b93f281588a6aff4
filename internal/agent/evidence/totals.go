package evidence

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"assync/internal/agent/adapter"
	"assync/internal/query"
)

// Filter holds, by the names of the query's fields, the values of which a record must have one.
// A period is two entries: its field, with the value [Dated], and its first and last "month".
type Filter map[string][]string

// Dated is the value of a [Filter] for the date that a period is of.
const Dated = "dated"

// tally is a total that was read.
type tally struct {
	kind    query.Kind
	filter  Filter
	total   int
	parts   []part // nil if it cannot be broken down
	isAside bool   // nobody asked for it, so it answers only to its own filter
	isCut   bool   // the last parts are missing
}

// part is one record of a list, or a group of them, and what is known of its fields.
type part struct {
	fields map[string]string
	total  int
}

// Totals returns how many records of a kind pass a filter, by each read that can
// tell. The reads may differ, since some had a narrower filter of their own.
func (s *Set) Totals(kind query.Kind, asked Filter) (totals []int) {
	for _, t := range s.tallies {
		// That a narrower list holds none says nothing of the wider one.
		if total, ok := t.count(asked); ok && t.kind == kind && (total > 0 && !t.isAside || t.covers(asked)) {
			totals = append(totals, total)
		}
	}
	return totals
}

func (t tally) covers(asked Filter) bool {
	for field, values := range t.filter {
		if !isSubset(asked[field], values) {
			return false
		}
	}
	return true
}

// count adds up the parts that pass what the tally's own filter has not settled.
func (t tally) count(asked Filter) (total int, ok bool) {
	rest := maps.Clone(asked)
	maps.DeleteFunc(rest, func(field string, values []string) bool { return values == nil || isSubset(t.filter[field], values) })
	if len(rest) == 0 || t.total == 0 {
		return t.total, true
	}
	for _, p := range t.parts {
		for field, values := range rest {
			value, known := p.fields[field]
			if !known {
				return 0, false
			}
			if !slices.Contains(values, value) {
				p.total = 0
			}
		}
		total += p.total
	}
	return total, t.parts != nil && (total > 0 || !t.isCut)
}

func isSubset(some, all []string) bool {
	return len(some) > 0 && !slices.ContainsFunc(some, func(value string) bool { return !slices.Contains(all, value) })
}

// addCounts takes in the totals of our own server's status.
func (s *Set) addCounts(status query.Standing) {
	if status.Counts.Missions == nil {
		return
	}
	for _, kind := range query.Kinds() {
		t := tally{kind: kind}
		for state, total := range status.Counts.Of(kind) {
			t.total, t.parts = t.total+total, append(t.parts, part{map[string]string{"state": string(state)}, total})
		}
		s.tallies = append(s.tallies, t)
	}
	isActive := Filter{"state": {string(query.Active)}}
	active := listTally(query.Mission, isActive, len(status.InProgress)+status.MoreInProgress, status.InProgress)
	ready := listTally(query.Mission, Filter{"ready": {"true"}}, len(status.Ready)+status.MoreReady, status.Ready)
	active.isAside, ready.isAside = true, true
	if status.InProgress != nil { // An earlier release does not give it.
		s.tallies = append(s.tallies, active)
	}
	s.tallies = append(s.tallies, ready)
}

// addPage takes in the totals of a list. Ours says which query it ran, and another's goes by its arguments.
func (s *Set) addPage(kind query.Kind, arguments, result gjson.Result, list adapter.List) {
	var page query.Page
	_ = json.Unmarshal([]byte(result.Raw), &page) // Another server's page leaves it without a query.
	q, err := query.Parse(page.Query, time.Now())
	switch {
	case err != nil && !list.Unreadable && (!list.More || list.Total > len(list.Records)):
		var items []query.Summary
		for _, record := range list.Records {
			items = append(items, record.Summary)
		}
		s.tallies = append(s.tallies, listTally(kind, argumentFilter(arguments), max(list.Total, len(items)), items))
	case err != nil, page.Total == nil: // The start of a list, or a ranking, has no total.
	case q.By == "":
		s.tallies = append(s.tallies, listTally(kind, queryFilter(q), *page.Total, page.Items))
	default:
		t := tally{kind: kind, filter: queryFilter(q), total: *page.Total, isCut: page.MoreGroups > 0}
		for _, group := range page.Groups {
			name := query.NameKey(group.Name)
			if q.By == "month" {
				name, t.filter[q.MonthField()] = monthOf(name+"-01"), []string{Dated}
			}
			t.parts = append(t.parts, part{map[string]string{q.By: name}, group.Total})
		}
		s.tallies = append(s.tallies, t)
	}
}

func listTally(kind query.Kind, filter Filter, total int, records []query.Summary) tally {
	t := tally{kind: kind, filter: filter, total: total}
	if len(records) != total {
		records = nil // A page of a list cannot be broken down.
	}
	for _, r := range records {
		fields := map[string]string{"state": string(r.State), "assignee": query.NameKey(r.Assignee)}
		if filter["month"] != nil {
			fields["month"] = monthOf(r.Date)
		}
		t.parts = append(t.parts, part{fields, 1})
	}
	return t
}

func monthOf(day string) string {
	if date, err := time.Parse(time.DateOnly, day); err == nil {
		return date.Month().String()
	}
	return ""
}

func queryFilter(q query.Query) Filter {
	filter := Filter{}
	if states := q.States(); len(states) < len(q.Of().States()) {
		for _, state := range states {
			filter["state"] = append(filter["state"], string(state))
		}
	}
	for _, term := range q.Terms {
		switch periods := term.Periods(); {
		case term.Field == "state":
		case term.Not:
			filter["-"+term.Field] = term.Values
		case periods != nil:
			filter[term.Field] = []string{Dated}
			if from := periods[0].From; !from.IsZero() {
				filter["month"] = append(filter["month"], from.Month().String())
			}
			if to := periods[0].To; !to.IsZero() {
				filter["month"] = append(filter["month"], to.Add(-time.Second).Month().String())
			}
		case slices.Equal(term.Values, []string{query.None}):
			filter[term.Field] = []string{""}
		default:
			filter[term.Field] = term.Values
		}
	}
	return filter
}

func argumentFilter(arguments gjson.Result) Filter {
	filter := Filter{}
	for key, value := range arguments.All() {
		if name := strings.Replace(adapter.Fold(key.Str), "status", "state", 1); value.Str != "" && !adapter.IsOneOf(name, "project", "project_id", "cursor") {
			filter[name] = []string{strings.ToLower(value.Str)}
		}
	}
	return filter
}
