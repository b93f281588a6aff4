package suite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// selector picks records of one kind, as "mission active blocked" does.
type selector struct {
	kind, project string
	states        []string
}

func (f *Fixture) parseSelector(text string) (selector, error) {
	words := strings.Fields(strings.ToLower(strings.ReplaceAll(text, ",", " ")))
	s := selector{kind: words[0], project: f.status.Get("project_id").Str}
	for _, word := range words[1:] {
		if !slices.Contains(statesOf(s.kind), word) {
			return s, fmt.Errorf("a %s is %s, never %q", s.kind, strings.Join(statesOf(s.kind), ", "), word)
		}
		s.states = append(s.states, word)
	}
	return s, nil
}

func (s selector) matches(record gjson.Result) bool {
	return record.Get("kind").Str == s.kind && record.Get("project_id").Str == s.project &&
		(len(s.states) == 0 || slices.Contains(s.states, record.Get("state").Str))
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

// selectIDs takes ids, or a selector.
func (f *Fixture) selectIDs(text string) ([]string, error) {
	words := strings.Fields(strings.ToLower(strings.ReplaceAll(text, ",", " ")))
	if len(words) > 0 && statesOf(words[0]) != nil {
		s, err := f.parseSelector(text)
		return f.selected(s), err
	}
	for _, id := range words {
		if _, err := f.record(id); err != nil {
			return nil, err
		}
	}
	return words, nil
}

// someIDs is selectIDs for a criterion that would check nothing if no record matched.
func (f *Fixture) someIDs(text string) ([]string, error) {
	ids, err := f.selectIDs(text)
	if err == nil && len(ids) == 0 {
		err = fmt.Errorf("no record matches %q", text)
	}
	return ids, err
}
