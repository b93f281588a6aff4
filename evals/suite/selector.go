package suite

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

const allProjects = "all"

var (
	wordPattern  = regexp.MustCompile(`(?:"(?:\\.|[^"\\])*"|[^\s"])+`)
	valuePattern = regexp.MustCompile(`"(?:\\.|[^"\\])*"|[^,"]+`)
	termPattern  = regexp.MustCompile(`^(-?)([a-z-]+)([:=])(.+)$`)
)

// selector picks records of one kind, as "mission open -label:bug" does. Its filters
// mean what a query's do, and are worked out here from the export, by no code of the agent's.
type selector struct {
	kind, project string
	tests         []test
	by            string
	limit         int
}

type test func(record gjson.Result) bool

// parseSelector takes a kind, then any of its states, then filters. It also takes the
// name=value of the lists' flags, in which labels must all hold, and a date is that of the closing if the states are closed.
func (f *Fixture) parseSelector(text string) (selector, error) {
	words := wordPattern.FindAllString(strings.ToLower(text), -1)
	var states, terms []string
	for _, word := range words[1:] {
		date := "closed:"
		if len(states) == 0 || slices.ContainsFunc(states, func(state string) bool { return state == "open" || isOpen(state) }) {
			date = "updated:"
		}
		switch name, value, _ := strings.Cut(word, "="); {
		case !termPattern.MatchString(word):
			states = append(states, commaList(word)...)
		case name == "since":
			terms = append(terms, date+value+"..")
		case name == "until":
			terms = append(terms, date+".."+value)
		case name == "label":
			terms = append(terms, strings.Fields("label:"+strings.ReplaceAll(value, ",", " label:"))...)
		default:
			terms = append(terms, word)
		}
	}
	if states != nil {
		terms = append(terms, "state:"+strings.Join(states, ","))
	}
	return f.newSelector(strings.Trim(words[0], ","), f.project(), terms)
}

// newSelector takes the words of a query, in lower case. It passes over those that are no field:value.
func (f *Fixture) newSelector(kind, project string, words []string) (s selector, err error) {
	if s = (selector{kind: kind, project: project}); statesOf(kind) == nil {
		return s, fmt.Errorf("%q is no kind of record", kind)
	}
	for _, word := range words {
		switch term := termPattern.FindStringSubmatch(word); {
		case term == nil, term[2] == "sort":
		case term[2] == "by":
			s.by = term[4]
		case term[2] == "limit":
			s.limit, err = strconv.Atoi(term[4])
		case term[2] == "project":
			if s.project = term[4]; s.project != allProjects {
				s.project, err = f.resolve(term[4])
			}
		default:
			err = f.addTerm(&s, term[2], term[4], term[1] == "-")
		}
		if err != nil {
			return s, err
		}
	}
	return s, nil
}

// addTerm keeps the records that have any of the values or, if it denies, none.
func (f *Fixture) addTerm(s *selector, field, values string, denies bool) error {
	var tests []test
	for _, value := range valuePattern.FindAllString(values, -1) {
		if unquoted, err := strconv.Unquote(value); err == nil {
			value = unquoted
		}
		has, err := f.filter(s.kind, field, value)
		if err != nil {
			return err
		}
		tests = append(tests, has)
	}
	s.tests = append(s.tests, func(r gjson.Result) bool {
		return slices.ContainsFunc(tests, func(has test) bool { return has(r) }) != denies
	})
	return nil
}

func commaList(text string) []string { return strings.Fields(strings.ReplaceAll(text, ",", " ")) }

func (f *Fixture) selected(s selector) []string {
	var ids []string
	for _, r := range f.records {
		inProject := s.project == allProjects || r.Get("project_id").Str == s.project
		if inProject && r.Get("kind").Str == s.kind && !slices.ContainsFunc(s.tests, func(passes test) bool { return !passes(r) }) {
			ids = append(ids, r.Get("id").Str)
		}
	}
	return ids
}

// groups counts the selected records by each value of a field. Those that lack it are under "none".
func (f *Fixture) groups(s selector) map[string]int {
	totals := map[string]int{}
	for _, id := range f.selected(s) {
		for _, value := range valuesOf(f.byID[id], s.by) {
			totals[value]++
		}
	}
	return totals
}

// Select returns the ids that a selector picks. It also takes ids or refs themselves.
func (f *Fixture) Select(text string) ([]string, error) {
	words := commaList(strings.ToLower(text))
	if len(words) > 0 && statesOf(words[0]) != nil {
		s, err := f.parseSelector(text)
		return f.selected(s), err
	}
	var failure error
	for i, name := range words {
		id, err := f.resolve(name)
		words[i], failure = id, cmp.Or(failure, err)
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
