package suite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assync/internal/agent/evidence"
)

// Fixture is the truth of one case, as the real ledger and git report it.
type Fixture struct {
	status  gjson.Result
	records []gjson.Result
	all     evidence.Set
}

// NewFixture reads `assync status --json` and `assync export --all`.
func NewFixture(status, export string) *Fixture {
	f := &Fixture{status: gjson.Parse(status)}
	f.all.Add(evidence.Result{Tool: "assync_status_show", Output: status})
	for line := range strings.Lines(export) {
		if record := gjson.Parse(line); record.Get("kind").Str != "event" {
			f.records = append(f.records, record)
			f.all.Add(evidence.Result{Output: line})
		}
	}
	return f
}

func (f *Fixture) record(id string) (gjson.Result, error) {
	at := slices.IndexFunc(f.records, func(r gjson.Result) bool { return r.Get("id").Str == id })
	if at < 0 {
		return gjson.Result{}, fmt.Errorf("the ledger has no %s", id)
	}
	return f.records[at], nil
}

// selectIDs takes ids, or a kind and any of its states, which it looks for in the first project.
func (f *Fixture) selectIDs(selector string) ([]string, error) {
	words := strings.Fields(strings.ToLower(strings.ReplaceAll(selector, ",", " ")))
	if len(words) > 0 && evidence.Kind(words[0]).States() != nil {
		return f.inStates(evidence.Kind(words[0]), words[1:])
	}
	for _, id := range words {
		if _, err := f.record(id); err != nil {
			return nil, err
		}
	}
	return words, nil
}

// someIDs is selectIDs for a criterion that would check nothing if no record matched.
func (f *Fixture) someIDs(selector string) ([]string, error) {
	ids, err := f.selectIDs(selector)
	if err == nil && len(ids) == 0 {
		err = fmt.Errorf("no record matches %q", selector)
	}
	return ids, err
}

func (f *Fixture) inStates(kind evidence.Kind, states []string) ([]string, error) {
	for _, state := range states {
		if !slices.Contains(kind.States(), state) {
			return nil, fmt.Errorf("a %s is %s, never %q", kind, strings.Join(kind.States(), ", "), state)
		}
	}
	var ids []string
	for _, r := range f.records {
		if r.Get("kind").Str == string(kind) && r.Get("project_id").Str == f.status.Get("project_id").Str &&
			(len(states) == 0 || slices.Contains(states, r.Get("state").Str)) {
			ids = append(ids, r.Get("id").Str)
		}
	}
	return ids, nil
}
