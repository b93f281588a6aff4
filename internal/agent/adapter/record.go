package adapter

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"assync/internal/query"
)

// Record is what a result says of one record. Its state has our name for it, if we have one.
type Record struct {
	query.Summary
	Item    query.Item
	Kind    query.Kind
	Project string
	JSON    string // an object with all its fields
}

// Value returns the field with one of these names, in any spelling.
func (r Record) Value(names ...string) gjson.Result {
	for key, value := range gjson.Parse(r.JSON).All() {
		if IsOneOf(key.Str, names...) {
			return value
		}
	}
	return gjson.Result{}
}

// RecordOf reads an object as a record, or returns nil if it has no id. That is its "id", or else
// the one that is named for the kind which the tool reads, as mission_id is. It is ok only if it
// also has a state or a title, which tells it from a wrapper that repeats an id.
func RecordOf(object gjson.Result, kind query.Kind) (r *Record, ok bool) {
	if !object.IsObject() {
		return nil, false
	}
	f, own := fields{}, string(kind)
	for key, value := range object.All() {
		f[Fold(key.Str)] = value
	}
	id := f.text("id", own+"id", "execution"+own+"id")
	if query.KindOf(id) == "" {
		return nil, false
	}
	r = &Record{Kind: query.KindOf(id), Project: f.text("projectid"), JSON: object.Raw}
	r.Summary = query.Summary{
		ID: id, Ref: f.text("ref"), Title: f.text("title", "question", "summary", "name"), Snippet: f.text("snippet"),
		From: f.joined("from"), To: f.joined("to"), Note: f.joined("note"), Assignee: f.joined(fieldNames["assignee"]...),
	}
	// A status such as "ok" is the call's.
	if state := f.text("state", own+"state", own+"status", "status"); !IsOneOf(state, "ok", "success", "error", "notfound") {
		r.State = cmp.Or(r.Kind.State(state), query.State(strings.ToLower(state)))
	}
	if priority, err := query.ParsePriority(f["priority"].String()); err == nil {
		r.Priority = &priority
	}
	if r.Kind != query.Mission {
		r.MissionID = f.text("missionid")
	}
	r.Item = query.Item{
		ID: id, State: r.State, Priority: r.Priority, Parent: cmp.Or(f.joined(fieldNames["parent"]...), r.MissionID),
		Labels: nameKeys(f.texts(fieldNames["label"]...)), Assignees: nameKeys(strings.Split(r.Assignee, ",")),
		Created: f.date("created"), Closed: f.date("closed"), Updated: f.date("updated"),
	}
	return r, r.State != "" || r.Title != ""
}

// fields holds an object's values by their folded names.
type fields map[string]gjson.Result

// text returns the first of these fields that is a string, and not empty.
func (f fields) text(names ...string) string {
	for _, name := range names {
		if text := f[name].Str; text != "" {
			return text
		}
	}
	return ""
}

// texts returns the values, of any type, of the first of these fields that has some.
func (f fields) texts(names ...string) []string {
	for _, name := range names {
		if texts := textsOf(f[name]); texts != nil {
			return texts
		}
	}
	return nil
}

func (f fields) joined(names ...string) string { return strings.Join(f.texts(names...), ", ") }

// date is zero for what is no time.
func (f fields) date(field string) time.Time {
	var period query.Period
	if text := f.text(fieldNames[field]...); text != "" {
		period, _ = query.ParsePeriod(text, time.Now())
	}
	return period.From
}

func nameKeys(names []string) (keys []string) {
	for _, name := range names {
		keys = append(keys, query.NameKey(name))
	}
	return slices.DeleteFunc(keys, func(key string) bool { return key == "" })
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
