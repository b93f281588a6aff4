package evidence

import (
	"cmp"
	"slices"
	"strings"

	"assync/internal/query"

	"github.com/tidwall/gjson"
)

// Result is one tool call.
type Result struct {
	Tool      string
	Arguments string
	Output    string
	Failed    bool
}

// Set is what an answer may rest on: records, the state of repositories, and
// text. The zero value is empty and ready for use.
type Set struct {
	Records  []Record // each once, as it was last read
	Statuses []Status // the newest of each project
	Texts    []string
	People   []string // the values of fields that name someone
	Branches []string // of any record

	places map[string]int // in Records, by id and by ref, in lower case
}

// Add takes in a tool call. A result that only repeats the call's arguments, as
// in "mission_x not found", does not vouch for them.
func (s *Set) Add(r Result) {
	result := JSON(r.Output)
	var echoes []string
	eachScalar("", gjson.Parse(r.Arguments), 0, func(field, value string) {
		if field != "" {
			echoes = append(echoes, strings.ToLower(value))
		}
	})
	failed := r.Failed || IsError(result)
	add := func(field, value string) {
		if failed {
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
	eachRecord(result, KindOfTool(r.Tool), 0, func(record Record) bool {
		s.AddRecord(record)
		return true
	})
	if status := ReadStatus(result); strings.Contains(r.Tool, "status") && status != (Status{}) {
		s.AddStatus(status)
	}
}

// KindOfTool is the kind of record that a tool reads, or "".
func KindOfTool(tool string) Kind {
	for _, kind := range query.Kinds() {
		if strings.Contains(tool, string(kind)) {
			return kind
		}
	}
	return ""
}

func withoutEchoes(text string, echoes []string) string {
	const telling = 3 // a shorter argument is part of too many words
	text = strings.ToLower(text)
	for _, echo := range echoes {
		if len(echo) >= telling {
			text = strings.ReplaceAll(text, echo, " ")
		}
	}
	return text
}

// AddRecord takes in a record. A later read's state replaces an earlier one's.
func (s *Set) AddRecord(record Record) {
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

// AddStatus takes in the state of a project's repository.
func (s *Set) AddStatus(status Status) {
	s.Statuses = slices.DeleteFunc(s.Statuses, func(old Status) bool { return old.ProjectID == status.ProjectID })
	s.Statuses = append(s.Statuses, status)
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
		s.People = append(s.People, value)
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
