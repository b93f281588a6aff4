// Package evidence gathers what the calls of one question have read.
package evidence

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assync/internal/agent/adapter"
	"assync/internal/query"
)

// Set is what an answer may rest on: records, totals, the state of repositories
// and text. The zero value is empty and ready for use.
type Set struct {
	Records  []*adapter.Record // each once, as it was last read
	Statuses []query.Standing  // the newest of each project
	Texts    []string
	People   []string // the values of fields that name someone, in the form of [query.NameKey]
	Labels   []string // in that form too
	Branches []string // of any record

	named   map[string]*adapter.Record // by id and by ref, in lower case
	tallies []tally
}

// Add takes in a tool call. A result that only repeats the call's arguments, as
// in "mission_x not found", does not vouch for them.
func (s *Set) Add(call adapter.Call, output adapter.Output) {
	result, err := output.JSON()
	failed := adapter.IsRefusal(err)
	var echoes []string
	for _, argument := range gjson.Get(call.Arguments, "@values|@flatten").Array() {
		echoes = append(echoes, strings.ToLower(argument.String()))
	}
	// Not every server flags a miss, so only a record vouches for the id that was asked for.
	asked := slices.DeleteFunc(adapter.IDs(strings.Join(echoes, " ")), adapter.IsProject)
	add := func(field, value string) {
		if failed || slices.ContainsFunc(asked, func(id string) bool { return strings.Contains(strings.ToLower(value), id) }) {
			value = withoutEchoes(value, echoes)
		}
		s.addValue(field, value)
	}
	if !result.Exists() {
		add("", output.Text)
		return
	}
	eachScalar("", result, 0, add)
	if failed {
		return
	}
	// A tool's name ends in what it reads and how, as assync_mission_list does.
	subject, verb, _ := strings.Cut(strings.NewReplacer("assync_", "", "execution_", "").Replace(call.Tool), "_")
	kind := query.Kind(subject)
	list := adapter.ReadList(result, kind)
	for _, record := range slices.Concat(list.Others, list.Records) {
		s.addRecord(record)
	}
	switch {
	case verb == "list":
		s.addPage(kind, gjson.Parse(call.Arguments), result, list)
	case subject == "status":
		s.addStatus(result)
	}
}

// withoutEchoes drops each word of the arguments, since an error may quote any part of a filter.
func withoutEchoes(text string, echoes []string) string {
	isGap := func(r rune) bool { return strings.ContainsRune(" \t\n.,:;()\"'`\\", r) }
	asked, kept := strings.FieldsFunc(strings.Join(echoes, " "), isGap), strings.Fields(strings.ToLower(text))
	return strings.Join(slices.DeleteFunc(kept, func(word string) bool {
		return slices.ContainsFunc(strings.FieldsFunc(word, isGap), func(part string) bool { return slices.Contains(asked, part) })
	}), " ")
}

// addRecord takes in a record. A later read's state replaces an earlier one's.
func (s *Set) addRecord(record *adapter.Record) {
	if s.named == nil {
		s.named = map[string]*adapter.Record{}
	}
	kept, known := s.Lookup(record.ID)
	if !known {
		kept, s.Records, s.Texts = record, append(s.Records, record), append(s.Texts, record.ID)
	}
	kept.State = cmp.Or(record.State, kept.State)
	kept.Title = cmp.Or(record.Title, kept.Title)
	kept.Ref = cmp.Or(record.Ref, kept.Ref)
	if len(record.JSON) >= len(kept.JSON) { // A line of a list must not hide the whole record.
		kept.JSON = record.JSON
	}
	s.named[strings.ToLower(kept.ID)], s.named[strings.ToLower(cmp.Or(kept.Ref, kept.ID))] = kept, kept
}

// addStatus takes in the state of a project's repository, and its counts.
func (s *Set) addStatus(result gjson.Result) {
	status := adapter.ReadStatus(result)
	if status.ProjectID+status.Name+status.Branch+status.Head != "" {
		s.Statuses = slices.DeleteFunc(s.Statuses, func(old query.Standing) bool { return old.ProjectID == status.ProjectID })
		s.Statuses = append(s.Statuses, status)
	}
	s.addCounts(status)
	for _, project := range result.Get("projects").Array() {
		s.addCounts(adapter.ReadStatus(project))
	}
}

func (s *Set) addValue(field, value string) {
	if value == "" {
		return
	}
	s.Texts = append(s.Texts, value)
	switch {
	case strings.Contains(adapter.Fold(field), "branch"):
		s.Branches = append(s.Branches, value)
	case adapter.IsOneOf(field, "assignee", "from", "to", "author", "actor", "owner", "requested_by", "people"):
		s.People = append(s.People, query.NameKey(value))
	case field == "labels":
		s.Labels = append(s.Labels, query.NameKey(value))
	}
}

// Lookup returns the record with this id or ref, in any letter case.
func (s *Set) Lookup(name string) (*adapter.Record, bool) {
	record, ok := s.named[strings.ToLower(name)]
	return record, ok
}

// eachScalar visits the scalars of a value with escapes undone, and the keys of
// its objects. It leaves out the fields that repeat a call's arguments.
func eachScalar(field string, value gjson.Result, depth int, visit func(field, value string)) {
	if value.Type != gjson.JSON || depth > adapter.MaxDepth {
		visit(field, value.String())
		return
	}
	for key, child := range value.All() {
		if !adapter.IsRequest(key.Str) {
			visit("", key.Str)
			eachScalar(cmp.Or(key.Str, field), child, depth+1, visit)
		}
	}
}
