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
	byRef      map[string]string // the id of each ref, which is in lower case
	log        string            // a line for each commit: its hash and its subject
	everything string            // all of the sources in lower case, to look names up in
}

// NewFixture reads `assync status --json`, `assync export --all` and `git log`.
func NewFixture(status, export, log string) *Fixture {
	f := &Fixture{status: gjson.Parse(status), byID: map[string]gjson.Result{}, byRef: map[string]string{}, log: log}
	f.everything = strings.ToLower(status + export + log)
	for line := range strings.Lines(export) {
		if record := gjson.Parse(line); record.Get("kind").Str == "project" || statesOf(record.Get("kind").Str) != nil {
			f.records = append(f.records, record)
			f.byID[record.Get("id").Str] = record
			if ref := strings.ToLower(record.Get("ref").Str); ref != "" && (f.byRef[ref] == "" || record.Get("project_id").Str == f.project()) {
				f.byRef[ref] = record.Get("id").Str
			}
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

// project is the one that owns the repository.
func (f *Fixture) project() string { return f.status.Get("project_id").Str }

// resolve returns the id of the record or the project that has this id or ref.
func (f *Fixture) resolve(name string) (string, error) {
	id := cmp.Or(f.byRef[strings.ToLower(name)], name)
	if !f.byID[id].Exists() {
		return id, fmt.Errorf("the ledger has no %s", name)
	}
	return id, nil
}

// withIDs puts each record's id in place of its ref.
func (f *Fixture) withIDs(text string) string {
	return refPattern.ReplaceAllStringFunc(text, func(word string) string { return cmp.Or(f.byRef[strings.ToLower(word)], word) })
}

// projectsNamed returns the repository's project, and those whose id or name is in the text.
func (f *Fixture) projectsNamed(text string) []string {
	projects := []string{f.project()}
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

// Commit returns the short hash of the one commit whose subject holds the text.
func (f *Fixture) Commit(text string) (string, error) {
	var hashes []string
	for line := range strings.Lines(f.log) {
		if hash, subject, _ := strings.Cut(line, " "); strings.Contains(subject, text) {
			hashes = append(hashes, hash[:shortHash])
		}
	}
	if len(hashes) != 1 {
		return "", fmt.Errorf("%d commits have %q in their subject, not one", len(hashes), text)
	}
	return hashes[0], nil
}

// Title is what a record is called. A handoff has only its id.
func (f *Fixture) Title(id string) string { return cmp.Or(titleOf(f.byID[id]), id) }
