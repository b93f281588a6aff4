package evidence

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assync/internal/query"
)

// Result is one tool call.
type Result struct {
	Tool      string
	Arguments string
	Output    string
	Failed    bool
}

// Set is what an answer may rest on: records, totals, the state of repositories
// and text. The zero value is empty and ready for use.
type Set struct {
	Records  []Record // each once, as it was last read
	Statuses []Status // the newest of each project
	Texts    []string
	People   []string // the values of fields that name someone, in the form of [query.NameKey]
	Labels   []string // in that form too
	Branches []string // of any record

	places  map[string]int // in Records, by id and by ref, in lower case
	tallies []tally
}

// Add takes in a tool call. A result that only repeats the call's arguments, as
// in "mission_x not found", does not vouch for them.
func (s *Set) Add(r Result) {
	result := JSON(r.Output)
	var echoes []string
	for _, argument := range gjson.Get(r.Arguments, "@values|@flatten").Array() {
		echoes = append(echoes, strings.ToLower(argument.String()))
	}
	failed := r.Failed || IsError(result)
	add := func(field, value string) {
		// Not every server flags a miss, so only a record vouches for the id that was asked for.
		if failed || slices.ContainsFunc(IDs(value), func(id string) bool { return KindOf(id) != Project && slices.Contains(echoes, strings.ToLower(id)) }) {
			value = withoutEchoes(value, echoes)
		}
		s.addValue(field, value)
	}
	if !result.Exists() {
		add("", r.Output)
		return
	}
	eachScalar("", result, 0, add)
	if failed {
		return
	}
	kind := kindOfTool(r.Tool)
	eachRecord(result, kind, 0, func(record Record) bool {
		s.addRecord(record)
		return true
	})
	switch {
	case strings.HasSuffix(r.Tool, "list"):
		s.addPage(kind, gjson.Parse(r.Arguments), result)
	case strings.Contains(r.Tool, "status"):
		s.addStatus(result)
	}
}

// kindOfTool is the kind of record that a tool reads, or "".
func kindOfTool(tool string) Kind {
	for _, kind := range query.Kinds() {
		if strings.Contains(tool, string(kind)) {
			return kind
		}
	}
	return ""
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
func (s *Set) addRecord(record Record) {
	if s.places == nil {
		s.places = map[string]int{}
	}
	place, known := s.places[strings.ToLower(record.ID)]
	if !known {
		place = len(s.Records)
		s.Records = append(s.Records, Record{})
		s.Texts = append(s.Texts, record.ID)
	}
	old := s.Records[place]
	record.State = cmp.Or(record.State, old.State)
	record.Title = cmp.Or(record.Title, old.Title)
	record.Ref = cmp.Or(record.Ref, old.Ref)
	if len(old.JSON) > len(record.JSON) {
		record.JSON = old.JSON // a line of a list must not hide the whole record
	}
	s.Records[place] = record
	s.places[strings.ToLower(record.ID)] = place
	if record.Ref != "" {
		s.places[strings.ToLower(record.Ref)] = place
	}
}

// addStatus takes in the state of a project's repository, and its counts.
func (s *Set) addStatus(result gjson.Result) {
	if status := ReadStatus(result); status != (Status{}) {
		s.Statuses = slices.DeleteFunc(s.Statuses, func(old Status) bool { return old.ProjectID == status.ProjectID })
		s.Statuses = append(s.Statuses, status)
	}
	s.addCounts(result)
	for _, project := range result.Get("projects").Array() {
		s.addCounts(project)
	}
}

func (s *Set) addValue(field, value string) {
	if value == "" {
		return
	}
	s.Texts = append(s.Texts, value)
	switch {
	case strings.Contains(Fold(field), "branch"):
		s.Branches = append(s.Branches, value)
	case IsOneOf(field, "assignee", "from", "to", "author", "actor", "owner", "requested_by", "people"):
		s.People = append(s.People, query.NameKey(value))
	case field == "labels":
		s.Labels = append(s.Labels, query.NameKey(value))
	}
}

// Lookup returns the record with this id or ref, in any letter case.
func (s *Set) Lookup(name string) (Record, bool) {
	place, ok := s.places[strings.ToLower(name)]
	if !ok {
		return Record{}, false
	}
	return s.Records[place], true
}

// eachScalar visits the scalars of a value with escapes undone, and the keys of
// its objects. It leaves out the fields that repeat a call's arguments.
func eachScalar(field string, value gjson.Result, depth int, visit func(field, value string)) {
	if value.Type != gjson.JSON || depth > maxDepth {
		visit(field, value.String())
		return
	}
	for key, child := range value.All() {
		if !isRequest(Fold(key.Str)) {
			visit("", key.Str)
			eachScalar(cmp.Or(key.Str, field), child, depth+1, visit)
		}
	}
}
