package suite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Fixture is the truth of one case, as the real ledger and git report it.
type Fixture struct {
	status     gjson.Result
	records    []gjson.Result // projects too
	byID       map[string]gjson.Result
	everything string // all of the sources in lower case, to look names up in
}

// NewFixture reads `assync status --json` and `assync export --all`.
func NewFixture(status, export string) *Fixture {
	f := &Fixture{status: gjson.Parse(status), byID: map[string]gjson.Result{}, everything: strings.ToLower(status + export)}
	for line := range strings.Lines(export) {
		if record := gjson.Parse(line); record.Get("kind").Str == "project" || statesOf(record.Get("kind").Str) != nil {
			f.records = append(f.records, record)
			f.byID[record.Get("id").Str] = record
		}
	}
	return f
}

// statesOf is nil for a word that is no kind of record.
func statesOf(kind string) []string {
	return map[string][]string{
		"mission":  {"planned", "active", "blocked", "completed", "cancelled"},
		"handoff":  {"pending", "accepted", "completed", "rejected"},
		"decision": {"pending", "resolved", "superseded"},
	}[kind]
}

// titleOf is empty for a handoff, which has no title of its own.
func titleOf(record gjson.Result) string {
	return cmp.Or(record.Get("title").Str, record.Get("question").Str)
}

func (f *Fixture) record(id string) (gjson.Result, error) {
	record, known := f.byID[id]
	if !known {
		return record, fmt.Errorf("the ledger has no %s", id)
	}
	return record, nil
}

// projectsNamed returns the repository's project, and those whose id or name is in the text.
func (f *Fixture) projectsNamed(text string) []string {
	projects := []string{f.status.Get("project_id").Str}
	for _, r := range f.records {
		id := r.Get("id").Str
		if r.Get("kind").Str == "project" && (holdsStart(text, id) || holdsStart(text, cmp.Or(r.Get("name").Str, id))) {
			projects = append(projects, id)
		}
	}
	return projects
}

// linked tells whether either record names the other, as a handoff names its mission.
func (f *Fixture) linked(a, b string) bool {
	return slices.Contains(idsIn(f.byID[a].Raw), b) || slices.Contains(idsIn(f.byID[b].Raw), a)
}
