package suite

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

const none = "none"

func isOpen(state string) bool {
	return slices.Contains([]string{"planned", "active", "blocked", "pending", "accepted"}, state)
}

func priorityNames() []string { return []string{"critical", "high", "medium", "low", "backlog"} }

// filter returns the test for one value of a field. There is none for text:, which only the ledger's index can tell.
func (f *Fixture) filter(kind, field, value string) (has test, err error) {
	switch rank, notNumber := strconv.Atoi(value); {
	case field == "state" && (value == "open" || value == "closed"):
		return func(r gjson.Result) bool { return isOpen(r.Get("state").Str) == (value == "open") }, nil
	case field == "state" && !slices.Contains(statesOf(kind), value):
		return nil, fmt.Errorf("a %s is %s, never %q", kind, strings.Join(statesOf(kind), ", "), value)
	case field == "ready":
		return func(r gjson.Result) bool { return f.isReady(r) == (value == "true") }, nil
	case field == "created", field == "closed", field == "updated":
		return inPeriod(field+"_at", value)
	case field == "blocking", field == "blocked-by":
		return f.inChain(field, value)
	case field == "priority" && notNumber == nil && rank >= 0 && rank < len(priorityNames()):
		value = priorityNames()[rank]
	case field == "assignee" && value == "me":
		value = f.status.Get("user").Str
	case field == "id", field == "parent" && value != none:
		value, err = f.resolve(value)
	case !slices.Contains([]string{"state", "label", "assignee", "priority", "parent"}, field):
		return nil, fmt.Errorf("%s is no filter of a selector", field)
	}
	return func(r gjson.Result) bool { return slices.Contains(valuesOf(r, field), nameKey(value)) }, err
}

func nameKey(name string) string {
	return strings.TrimPrefix(strings.ToLower(strings.TrimSpace(name)), "@")
}

// valuesOf gives "none" for a field that the record lacks, and the month of a date. A handoff is assigned to whom it goes to.
func valuesOf(r gjson.Result, field string) []string {
	values := []string{r.Get(field).Str}
	switch date := r.Get(field + "_at"); {
	case date.Exists():
		values = []string{date.Time().Local().Format("2006-01")}
	case field == "assignee":
		values = strings.Split(cmp.Or(r.Get("assignee").Str, r.Get("to").Str), ",")
	case field == "parent":
		values = []string{cmp.Or(r.Get("parent_id").Str, r.Get("mission_id").Str)}
	case field == "priority" && r.Get(field).Exists():
		values = []string{priorityNames()[r.Get(field).Int()]}
	case field == "label" && r.Get("labels.0").Exists():
		values = nil
		for _, label := range r.Get("labels").Array() {
			values = append(values, label.Str)
		}
	}
	for i, value := range values {
		values[i] = cmp.Or(nameKey(value), none)
	}
	return values
}

func (f *Fixture) isReady(mission gjson.Result) bool {
	isUnfinished := func(id gjson.Result) bool { return isOpen(f.byID[id.Str].Get("state").Str) }
	return mission.Get("state").Str == "planned" && !slices.Contains(valuesOf(mission, "label"), "shelved") &&
		!slices.ContainsFunc(mission.Get("depends_on").Array(), isUnfinished)
}

func (f *Fixture) inChain(field, name string) (test, error) {
	id, err := f.resolve(name)
	return func(r gjson.Result) bool {
		if field == "blocking" {
			return f.dependsOn(id, r.Get("id").Str)
		}
		return f.dependsOn(r.Get("id").Str, id)
	}, err
}

// dependsOn follows the links to their end. The ledger allows no cycle.
func (f *Fixture) dependsOn(id, other string) bool {
	return slices.ContainsFunc(f.byID[id].Get("depends_on").Array(), func(next gjson.Result) bool {
		return next.Str == other || f.dependsOn(next.Str, other)
	})
}

// inPeriod takes a year, a month or a day, or a range whose ends may be moments or missing.
func inPeriod(date, period string) (test, error) {
	first, last, isRange := strings.Cut(period, "..")
	if !isRange {
		last = first
	}
	from, _, fromErr := span(first)
	_, to, toErr := span(last)
	return func(r gjson.Result) bool {
		at := r.Get(date).Time()
		return !at.IsZero() && !at.Before(from) && (to.IsZero() || at.Before(to))
	}, cmp.Or(fromErr, toErr)
}

// span returns when a time starts and ends. A moment, or an age such as 7d, has no length.
func span(text string) (start, end time.Time, err error) {
	for layout, length := range map[string][3]int{"2006": {1, 0, 0}, "2006-01": {0, 1, 0}, time.DateOnly: {0, 0, 1}, time.RFC3339: {}} {
		if start, err = time.ParseInLocation(layout, strings.ToUpper(text), time.Local); err == nil {
			return start, start.AddDate(length[0], length[1], length[2]), nil
		}
	}
	if days, err := strconv.Atoi(strings.TrimSuffix(text, "d")); err == nil {
		return time.Now().AddDate(0, 0, -days), end, nil
	}
	if text == "" {
		return end, end, nil
	}
	return end, end, fmt.Errorf("%q is no date", text)
}
