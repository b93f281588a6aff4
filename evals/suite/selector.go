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

const allProjects = "all"

// selector picks records of one kind, as "mission open label=bug" does. Its
// filters mean what the list tools' do, and are worked out here from the export.
type selector struct {
	kind, project string
	states        []string
	tests         []func(gjson.Result) bool
}

func openStates() []string { return []string{"planned", "active", "blocked", "pending", "accepted"} }

// parseSelector takes a kind, then any of its states, then filters as name=value.
func (f *Fixture) parseSelector(text string) (selector, error) {
	words := strings.Fields(strings.ToLower(text))
	var filters []Filter
	for _, word := range words[1:] {
		if name, value, isFilter := strings.Cut(word, "="); isFilter {
			filters = append(filters, Filter{name, value})
		} else {
			filters = append(filters, Filter{"state", word})
		}
	}
	return f.newSelector(strings.Trim(words[0], ","), filters)
}

func (f *Fixture) newSelector(kind string, filters []Filter) (selector, error) {
	s := selector{kind: kind, project: f.status.Get("project_id").Str}
	if statesOf(kind) == nil {
		return s, fmt.Errorf("%q is no kind of record", kind)
	}
	rest := map[string]string{}
	for _, filter := range filters {
		switch value := strings.ToLower(strings.TrimSpace(filter.Value)); filter.Name {
		case "state":
			if err := s.addStates(value); err != nil {
				return s, err
			}
		case "project", "project_id":
			if s.project = value; value != allProjects && !f.byID[value].Exists() {
				return s, fmt.Errorf("the ledger has no project %s", value)
			}
		case "label", "priority", "assignee":
			for one := range strings.SplitSeq(value, ",") {
				if one = strings.TrimSpace(one); !isFiller(one) {
					rest[filter.Name] = strings.TrimPrefix(rest[filter.Name]+","+one, ",")
				}
			}
		default:
			rest[filter.Name] = value
		}
	}
	// These come second, since the states decide which date a filter reads.
	for name, value := range rest {
		test, err := f.filterTest(Filter{name, value}, s.dateField())
		if err != nil {
			return s, err
		}
		s.tests = append(s.tests, test)
	}
	return s, nil
}

func (s *selector) addStates(list string) error {
	for _, state := range commaList(list) {
		switch {
		case state == "open":
			s.states = append(s.states, openStates()...)
		case slices.Contains(statesOf(s.kind), state):
			s.states = append(s.states, state)
		default:
			return fmt.Errorf("a %s is %s, never %q", s.kind, strings.Join(statesOf(s.kind), ", "), state)
		}
	}
	return nil
}

// isFiller reports whether a value stands for no filter.
func isFiller(value string) bool {
	return slices.Contains([]string{"", "all", "any", "null", "undefined"}, value)
}

func commaList(text string) []string { return strings.Fields(strings.ReplaceAll(text, ",", " ")) }

func (s *selector) dateField() string {
	if len(s.states) == 0 || slices.ContainsFunc(s.states, func(state string) bool { return slices.Contains(openStates(), state) }) {
		return "updated_at"
	}
	return "closed_at"
}

func (f *Fixture) filterTest(filter Filter, dateField string) (func(gjson.Result) bool, error) {
	switch value := filter.Value; {
	case filter.Name == "assignee":
		return f.assigneeTest(value), nil
	case filter.Name == "label":
		return func(r gjson.Result) bool {
			lacks := func(label string) bool { return !holds(r.Get("labels"), label) }
			return !slices.ContainsFunc(strings.Split(value, ","), lacks)
		}, nil
	case filter.Name == "priority" && strings.Trim(value, "01234,") == "":
		return func(r gjson.Result) bool { return slices.Contains(commaList(value), r.Get("priority").String()) }, nil
	case filter.Name == "ready" && value == "true":
		return f.isReady, nil
	case filter.Name == "since":
		start, err := parseDay(value)
		return func(r gjson.Result) bool { return !r.Get(dateField).Time().Before(start) }, err
	case filter.Name == "until":
		day, err := time.ParseInLocation(time.DateOnly, value, time.Local)
		return func(r gjson.Result) bool { return r.Get(dateField).Time().Before(day.AddDate(0, 0, 1)) }, err
	default:
		return nil, fmt.Errorf("%s=%s is no filter of a selector", filter.Name, value)
	}
}

// assigneeTest takes a name, "me" or "none". A handoff is assigned to whom it goes to.
func (f *Fixture) assigneeTest(name string) func(gjson.Result) bool {
	key := func(text string) string { return strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), "@") }
	switch name = key(name); name {
	case "me":
		name = key(f.status.Get("user").Str)
	case "none", "nobody", "unassigned":
		name = ""
	}
	return func(r gjson.Result) bool {
		assignees := strings.Split(cmp.Or(r.Get("assignee").Str, r.Get("to").Str), ",")
		return slices.ContainsFunc(assignees, func(assignee string) bool { return key(assignee) == name })
	}
}

func holds(list gjson.Result, value string) bool {
	return slices.ContainsFunc(list.Array(), func(held gjson.Result) bool { return strings.EqualFold(held.Str, value) })
}

// parseDay takes a date, or an age such as 7d.
func parseDay(text string) (time.Time, error) {
	if days, err := strconv.Atoi(strings.TrimSuffix(text, "d")); err == nil {
		return time.Now().AddDate(0, 0, -days), nil
	}
	return time.ParseInLocation(time.DateOnly, text, time.Local)
}

func (f *Fixture) isReady(mission gjson.Result) bool {
	isOpen := func(id gjson.Result) bool { return slices.Contains(openStates(), f.byID[id.Str].Get("state").Str) }
	return mission.Get("state").Str == "planned" && !slices.ContainsFunc(mission.Get("depends_on").Array(), isOpen)
}

func (s *selector) matches(record gjson.Result) bool {
	inProject := s.project == allProjects || record.Get("project_id").Str == s.project
	inState := len(s.states) == 0 || slices.Contains(s.states, record.Get("state").Str)
	fails := func(test func(gjson.Result) bool) bool { return !test(record) }
	return record.Get("kind").Str == s.kind && inProject && inState && !slices.ContainsFunc(s.tests, fails)
}

func (f *Fixture) selected(s selector) []string {
	var ids []string
	for _, record := range f.records {
		if s.matches(record) {
			ids = append(ids, record.Get("id").Str)
		}
	}
	return ids
}

// Select returns the ids that a selector picks. It also takes ids themselves.
func (f *Fixture) Select(text string) ([]string, error) {
	words := commaList(strings.ToLower(text))
	if len(words) > 0 && statesOf(words[0]) != nil {
		s, err := f.parseSelector(text)
		return f.selected(s), err
	}
	var failure error
	for _, id := range words {
		_, err := f.record(id)
		failure = cmp.Or(failure, err)
	}
	return words, failure
}

// someIDs is Select for a criterion that would check nothing if no record matched.
func (f *Fixture) someIDs(text string) ([]string, error) {
	ids, err := f.Select(text)
	if err == nil && len(ids) == 0 {
		err = fmt.Errorf("no record matches %q", text)
	}
	return ids, err
}
