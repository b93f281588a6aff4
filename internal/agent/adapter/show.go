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

	"github.com/tidwall/gjson"

	"assync/internal/query"
)

// Shown is a record with all that a show tool tells. A list holds plain records, since it may have very many.
type Shown struct {
	Record
	query.Surroundings
	Comments []query.Comment
	// Fields holds each field that is not empty as text, under the server's name for it.
	Fields []Field
}

// Field is a named value, or several.
type Field struct {
	Name   string
	Values []string
}

// Field returns the values of the first of the record's Fields with one of these names, in any spelling.
func (r Shown) Field(names ...string) []string {
	if at := slices.IndexFunc(r.Fields, func(f Field) bool { return IsOneOf(f.Name, names...) }); at >= 0 {
		return r.Fields[at].Values
	}
	return nil
}

func (s *Server) showCall(ctx context.Context, kind query.Kind, name, project string, slow bool) Call {
	tool := s.toolFor(kind, "show")
	id := tool.idArgument(string(kind))
	if id == "" || cmp.Or(query.KindOf(name), kind) != kind {
		return Call{}
	}
	return s.call(ctx, tool, project, arguments{id: name, "quick": flag(!slow)})
}

// Show returns the record with an id or a ref. Only a slow one need hold what git says of it.
func (s *Server) Show(ctx context.Context, name, project string, slow bool) (Shown, error) {
	var failure error
	for _, kind := range query.Kinds() {
		call := s.showCall(ctx, kind, name, project, slow)
		if call.Tool == "" {
			continue
		}
		result, err := s.read(ctx, call)
		if found := ReadList(result, kind).Records; err == nil && len(found) > 0 {
			return whole(*found[0]), nil
		}
		if err != nil && !IsRefusal(err) {
			return Shown{}, err
		}
		failure = cmp.Or(failure, err)
	}
	return Shown{}, cmp.Or(failure, cannot("The server does not show this record."))
}

func whole(record Record) Shown {
	r := Shown{Record: record}
	var ours struct {
		query.Surroundings
		Comments []query.Comment `json:"comments"`
	}
	// Another server's fields of these names stay among the others.
	isOurs := r.Value("next").Exists() && json.Unmarshal([]byte(r.JSON), &ours) == nil
	if isOurs {
		r.Surroundings, r.Comments = ours.Surroundings, ours.Comments
	}
	for key, value := range gjson.Parse(r.JSON).All() {
		isTyped := isOurs && (strings.HasPrefix(key.Str, "more_") ||
			IsOneOf(key.Str, "comments", "ready", "waits_for", "children", "related", "commits", "commits_searched", "history", "next"))
		if values := textsOf(value); values != nil && !isTyped {
			r.Fields = append(r.Fields, Field{key.Str, values})
		}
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
	if id := LeadingID(word); id != "" {
		return !IsProject(id)
	}
	return strings.ContainsAny(word, "-#/0123456789") && looseName().MatchString(word) && s.CanSearch()
}

// Named returns the records that some of these words name, by the word.
func (s *Server) Named(ctx context.Context, words []string) map[string]Shown {
	words, records := words[:min(len(words), MaxNamed-s.named)], map[string]Shown{}
	s.named += len(words)
	// Each question needs the status, and most refs are a mission's, so these reads share one wait. The rest share another.
	var likeliest, rest []Call
	for _, word := range words {
		likeliest = append(likeliest, s.showCall(ctx, cmp.Or(query.KindOf(word), query.Mission), word, "", false))
	}
	s.readAll(ctx, append([]Call{s.statusCall(ctx, s.Project, false)}, likeliest...)...)
	for i, word := range words {
		if _, err := s.read(ctx, likeliest[i]); IsRefusal(err) {
			rest = append(rest, s.showCall(ctx, query.Handoff, word, "", false), s.showCall(ctx, query.Decision, word, "", false))
		}
	}
	s.readAll(ctx, rest...)
	for _, word := range words {
		record, err := s.Show(ctx, word, "", false)
		if plain, is := errors.AsType[Plain](err); is {
			records[word] = Shown{Record: Record{Kind: query.KindOf(word), Summary: query.Summary{ID: word}}, Fields: []Field{{"text", []string{string(plain)}}}}
		} else if err == nil {
			records[word] = record
		}
	}
	return records
}
