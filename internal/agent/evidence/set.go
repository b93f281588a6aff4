package evidence

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Result is one tool call.
type Result struct {
	Tool      string
	Arguments string
	Output    string // as the model saw it
	Failed    bool
}

// Set is all that the tools returned. The zero value is empty and ready for
// use. Add and Recall must not run beside any other method.
type Set struct {
	facts    map[string]Fact     // by id in lower case
	hashes   map[string][]string // by their first MinHash digits
	statuses []Status            // the newest of each project
	branches map[string]bool     // of any record
	outputs  []string
}

// Fact is what is known of one id.
type Fact struct {
	Record
	Returned bool // a tool returned the record itself, not just its id
}

// Add records a tool call. A later read's state replaces an earlier one's.
func (s *Set) Add(r Result) {
	doc := parse(r.Output)
	arguments := strings.ToLower(r.Arguments)
	echoes := map[string]bool{}
	for id := range allIDs(arguments) {
		echoes[id] = true
	}
	if !r.Failed && !doc.isError() {
		s.addRecords(r.Tool, doc, echoes)
		s.outputs = append(s.outputs, r.Output)
	}
	s.addMentions(doc.text, echoes, arguments)
	for line := range strings.Lines(doc.text) {
		s.addBranch(textField(line))
	}
	eachString("", doc.json, func(key, text string) {
		s.addMentions(text, echoes, arguments)
		s.addBranch(key, text)
	})
}

func (s *Set) addBranch(field, name string) {
	if !strings.Contains(field, "branch") && !strings.Contains(field, "Branch") {
		return
	}
	if s.branches == nil {
		s.branches = map[string]bool{}
	}
	s.branches[name] = true
}

// addRecords takes the records of a successful call, and removes from echoes
// the ids that they vouch for.
func (s *Set) addRecords(tool string, doc document, echoes map[string]bool) {
	found := false
	doc.records(func(record Record) bool {
		if echoes[strings.ToLower(record.ID)] && !answers(tool, record, doc) {
			return true
		}
		s.addFact(Fact{record, true})
		found = found || record.Kind != Project
		return true
	})
	if found {
		clear(echoes)
	}
	if !strings.Contains(tool, "status") {
		return
	}
	status := doc.status()
	if status.ProjectID != "" && (status.Branch != "" || status.Head != "") {
		delete(echoes, strings.ToLower(status.ProjectID))
	}
	if status != (Status{}) {
		s.statuses = slices.DeleteFunc(s.statuses, func(old Status) bool { return old.ProjectID == status.ProjectID })
		s.statuses = append(s.statuses, status)
	}
}

// answers reports whether a record that the call named is really returned: a
// list may repeat its filters, and "mission_x: not found" is no record.
func answers(tool string, record Record, doc document) bool {
	if strings.HasSuffix(tool, "_list") && !strings.Contains(tool, string(record.Kind)) {
		return false
	}
	return record.State != "" || record.Title != "" || strings.Count(doc.text, "\n") > 1
}

// Recall keeps the ids and hashes of an earlier, checked answer known. It
// gives them no state: that must come from a new read.
func (s *Set) Recall(text string) { s.addMentions(strings.ReplaceAll(text, `\_`, "_"), nil, "") }

func (s *Set) addMentions(text string, echoes map[string]bool, arguments string) {
	for id := range allIDs(text) {
		if !echoes[strings.ToLower(id)] {
			s.addFact(Fact{Record: Record{ID: id, Kind: KindOf(id)}})
		}
	}
	for hash := range hashes(text) {
		if !strings.Contains(arguments, hash) {
			s.addHash(hash)
		}
	}
}

func (s *Set) addFact(fact Fact) {
	if s.facts == nil {
		s.facts = map[string]Fact{}
	}
	key := strings.ToLower(fact.ID)
	if old, ok := s.facts[key]; ok {
		fact.State, fact.Title = cmp.Or(fact.State, old.State), cmp.Or(fact.Title, old.Title)
		fact.Returned = fact.Returned || old.Returned
	}
	s.facts[key] = fact
	for hash := range hashes(key) {
		s.addHash(hash)
	}
}

func (s *Set) addHash(hash string) {
	if s.hashes == nil {
		s.hashes = map[string][]string{}
	}
	if !s.HasHash(hash) {
		s.hashes[hash[:MinHash]] = append(s.hashes[hash[:MinHash]], hash)
	}
}

// eachString visits the keys and scalars of a value, with escapes undone.
func eachString(field string, value gjson.Result, visit func(field, text string)) {
	if value.Type != gjson.JSON {
		visit(field, value.String())
		return
	}
	for key, child := range value.All() {
		visit("", key.Str)
		eachString(key.Str, child, visit)
	}
}

// Lookup returns what is known of an id, in any letter case.
func (s *Set) Lookup(id string) (Fact, bool) {
	fact, ok := s.facts[strings.ToLower(id)]
	return fact, ok
}

// Facts returns all that is known, ordered by id in lower case.
func (s *Set) Facts() []Fact {
	facts := make([]Fact, 0, len(s.facts))
	for _, key := range slices.Sorted(maps.Keys(s.facts)) {
		facts = append(facts, s.facts[key])
	}
	return facts
}

// HasHash reports whether a known hash starts with prefix, which is in lower
// case and has at least MinHash digits.
func (s *Set) HasHash(prefix string) bool {
	return len(prefix) >= MinHash && slices.ContainsFunc(s.hashes[prefix[:MinHash]], func(hash string) bool {
		return strings.HasPrefix(hash, prefix)
	})
}

// HasBranch reports whether a result gave name as a branch, current or not.
func (s *Set) HasBranch(name string) bool { return s.branches[name] }

// Statuses returns the newest status of each project that was read.
func (s *Set) Statuses() []Status { return s.statuses }

// Contains reports whether any successful call returned text.
func (s *Set) Contains(text string) bool {
	return slices.ContainsFunc(s.outputs, func(output string) bool { return strings.Contains(output, text) })
}
