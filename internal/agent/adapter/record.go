package adapter

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"assync/internal/agent/evidence"
	"assync/internal/query"
)

// Record is a whole record.
type Record struct {
	query.Summary
	query.Surroundings
	Item     query.Item
	Kind     query.Kind
	Project  string
	Comments []query.Comment
	// Fields holds each field that is not empty as text, under the server's name for it.
	Fields []Field
}

// Field is a named value, or several.
type Field struct {
	Name   string
	Values []string
}

// Field returns the values of the field with one of these names, in any spelling.
func (r Record) Field(names ...string) []string {
	for _, f := range r.Fields {
		if evidence.IsOneOf(f.Name, names...) {
			return f.Values
		}
	}
	return nil
}

// namesOf lists what servers call the field that a filter, an order or a breakdown needs.
func namesOf(field string) []string {
	return map[string][]string{
		"state":    {"state", "status"},
		"label":    {"labels", "tags"},
		"assignee": {"assignee", "assignees", "assigned_to", "owner", "to"},
		"priority": {"priority"},
		"parent":   {"parent_id", "parent"},
		"created":  {"created_at", "created"},
		"closed":   {"closed_at", "completed_at", "resolved_at"},
		"updated":  {"updated_at", "updated", "modified_at"},
	}[field]
}

// stateOf gives a state our name for it, if we have one.
func stateOf(read evidence.Record) query.State {
	return cmp.Or(read.Kind.State(string(read.State)), read.State)
}

func newRecord(read evidence.Record) Record {
	r := Record{Kind: read.Kind, Summary: query.Summary{ID: read.ID, State: stateOf(read), Title: read.Title, Ref: read.Ref}}
	for key, value := range gjson.Parse(read.JSON).All() {
		if values := textsOf(value); len(values) > 0 {
			r.Fields = append(r.Fields, Field{key.Str, values})
		}
	}
	text := func(names ...string) string { return strings.Join(r.Field(names...), ", ") }
	date := func(field string) time.Time {
		period, _ := query.ParsePeriod(text(namesOf(field)...), time.Now()) // What is no time is unknown.
		return period.From
	}
	keys := func(names []string) (keys []string) {
		for _, name := range names {
			keys = append(keys, query.NameKey(name))
		}
		return slices.DeleteFunc(keys, func(key string) bool { return key == "" })
	}
	if priority, err := query.ParsePriority(text("priority")); err == nil {
		r.Priority = &priority
	}
	r.Project, r.From, r.To, r.Note = text(projectArgument), text("from"), text("to"), text("note")
	if r.Assignee = text(namesOf("assignee")...); r.Kind != query.Mission {
		r.MissionID = text("mission_id")
	}
	r.Item = query.Item{
		ID: r.ID, State: r.State, Priority: r.Priority, Parent: cmp.Or(text(namesOf("parent")...), r.MissionID),
		Labels: keys(r.Field(namesOf("label")...)), Assignees: keys(strings.Split(r.Assignee, ",")),
		Created: date("created"), Closed: date("closed"), Updated: date("updated"),
	}
	return r
}

// textsOf writes a value, or each of a list, as text. An object becomes "author codex, text Done".
func textsOf(value gjson.Result) (texts []string) {
	for _, item := range value.Array() {
		text := item.String()
		if item.IsObject() {
			var pairs []string
			for key, inner := range item.All() {
				pairs = append(pairs, key.Str+" "+inner.String())
			}
			text = strings.Join(pairs, ", ")
		}
		if strings.TrimSpace(text) != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

func (s *Server) showCall(ctx context.Context, kind query.Kind, name, project string, slow bool) Call {
	tool := s.showTool(kind)
	if named := evidence.KindOf(name); named != "" && named != kind || tool.idArgument(kind) == "" {
		return Call{}
	}
	arguments := tool.with("{}", tool.idArgument(kind), name)
	if !slow {
		arguments = tool.with(arguments, "quick", "true")
	}
	return s.call(ctx, tool, arguments, project)
}

// Show returns the record with an id or a ref. Only a slow one need hold what git says of it.
func (s *Server) Show(ctx context.Context, name, project string, slow bool) (Record, error) {
	var failure error
	for _, kind := range query.Kinds() {
		call := s.showCall(ctx, kind, name, project, slow)
		if call.Tool == "" {
			continue
		}
		result, err := s.read(ctx, call)
		if found := evidence.ReadList(result, kind).Records; err == nil && len(found) > 0 {
			return wholeRecord(found[0]), nil
		}
		if err != nil && !IsRefusal(err) {
			return Record{}, err
		}
		failure = cmp.Or(failure, err)
	}
	return Record{}, cmp.Or(failure, cannot("The server does not show this record."))
}

func wholeRecord(read evidence.Record) Record {
	r := newRecord(read)
	var ours struct {
		query.Surroundings
		Comments []query.Comment `json:"comments"`
	}
	// Another server's fields of these names stay among the others.
	if read.Field("next").Exists() && json.Unmarshal([]byte(read.JSON), &ours) == nil {
		r.Surroundings, r.Comments = ours.Surroundings, ours.Comments
		r.Fields = slices.DeleteFunc(r.Fields, func(f Field) bool {
			return strings.HasPrefix(f.Name, "more_") || evidence.IsOneOf(f.Name,
				"comments", "ready", "waits_for", "children", "related", "commits", "commits_searched", "history", "next")
		})
	}
	for _, work := range []string{"remaining", "done"} { // A handoff goes by its work.
		r.Title = cmp.Or(r.Title, query.Brief(strings.Join(r.Field(work), "; ")))
	}
	return r
}

// MaxNamed bounds the records that one message can name, since it may hold a pasted log.
const MaxNamed = 16

// looseName matches a ref, such as SHOP-63, gh#915, bd-a1f.2 or mail/T001, or the start of an id.
var looseName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:[\w.~]*(?:[-#/][\w.~]+)+|[0-9a-f]{4,12})$`)
})

// MayName reports whether a word could name a record on this server.
func (s *Server) MayName(word string) bool {
	if id := evidence.LeadingID(word); id != "" {
		return query.KindOf(id) != ""
	}
	return s.CanSearch() && looseName().MatchString(word) && strings.ContainsAny(word, "-#/0123456789")
}

// Named returns the records that some of these words name, by the word.
func (s *Server) Named(ctx context.Context, words []string) map[string]Record {
	words, records := words[:min(len(words), MaxNamed-s.named)], map[string]Record{}
	s.named += len(words)
	// Most are missions, so the other kinds are asked only for the rest.
	for _, kinds := range [][]query.Kind{{query.Mission}, {query.Handoff, query.Decision}} {
		calls := []Call{s.statusCall(ctx, s.Project, false)} // Each question needs it, so it shares the wait.
		for _, word := range words {
			for _, kind := range kinds {
				if call := s.showCall(ctx, query.Mission, word, "", false); call.Tool == "" || kind == query.Mission || s.outputs[call].Failed {
					calls = append(calls, s.showCall(ctx, kind, word, "", false))
				}
			}
		}
		s.readAll(ctx, calls...)
	}
	for _, word := range words {
		record, err := s.Show(ctx, word, "", false)
		if plain, is := errors.AsType[Plain](err); is {
			records[word] = Record{Kind: query.KindOf(word), Summary: query.Summary{ID: word}, Fields: []Field{{"text", []string{string(plain)}}}}
		} else if err == nil {
			records[word] = record
		}
	}
	return records
}
