package evidence

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"assync/internal/query"
)

// Record is what a result says of one record.
type Record struct {
	ID    string
	Kind  Kind
	State query.State // in lower case; empty if the result gives none
	Title string      // the title, question, summary or name, if any
	Ref   string      // its name in another tracker, if any
	JSON  string      // an object with all its fields
}

// Field returns the value of the record's field with one of these names, in any spelling.
func (r Record) Field(names ...string) gjson.Result {
	for key, value := range gjson.Parse(r.JSON).All() {
		if IsOneOf(key.Str, names...) {
			return value
		}
	}
	return gjson.Result{}
}

// RecordOf reads an object as a record. Its id is its "id", or else the one that
// is named for the kind which the tool reads, as mission_id is. A record also has
// a state or a title, which tells it from a wrapper that repeats an id.
func RecordOf(object gjson.Result, kind Kind) (record Record, ok bool) {
	if !object.IsObject() {
		return record, false
	}
	text := map[string]string{}
	for key, value := range object.All() {
		if value.Type == gjson.String {
			text[Fold(key.Str)] = value.Str
		}
	}
	record = Record{
		ID:    cmp.Or(text["id"], text[string(kind)+"id"], text["execution"+string(kind)+"id"]),
		State: query.State(strings.ToLower(cmp.Or(text["state"], text[string(kind)+"state"], text[string(kind)+"status"], text["status"]))),
		Title: cmp.Or(text["title"], text["question"], text["summary"], text["name"]),
		Ref:   text["ref"], JSON: object.Raw,
	}
	if IsOneOf(string(record.State), "ok", "success", "error", "not_found") {
		record.State = "" // That status is the call's.
	}
	record.Kind = KindOf(record.ID)
	return record, record.Kind != "" && string(record.State)+record.Title != ""
}

// eachRecord tells visit of each record in a value, and looks inside those for which it returns true.
func eachRecord(value gjson.Result, kind Kind, depth int, visit func(Record) (descend bool)) {
	if value.Type != gjson.JSON || depth > maxDepth {
		return
	}
	if record, ok := RecordOf(value, kind); ok && !visit(record) {
		return
	}
	for key, child := range value.All() {
		if name := Fold(key.Str); !isPast(name) && !isRequest(name) {
			eachRecord(child, kind, depth+1, visit)
		}
	}
}

// List is the records of one kind in a result.
type List struct {
	Records []Record
	// Total is the server's own, or zero if it gives none.
	Total int
	// More says that other pages follow, and Cursor leads to the next if the server gives one.
	More   bool
	Cursor string
	// Unreadable says that the result holds items, and none of them is a record.
	Unreadable bool
}

// ReadList reads the result of a list tool, or that of a show tool as a list of one.
func ReadList(result gjson.Result, kind Kind) (list List) {
	eachRecord(result, kind, 0, func(record Record) bool {
		if record.Kind == kind {
			list.Records = append(list.Records, record)
		}
		return record.Kind != kind
	})
	hasItems := result.IsArray() && result.Get("0").Exists()
	wrapperFields("", result, 0, func(parent, name string, value gjson.Result) {
		switch name {
		case "nextcursor", "nextpagetoken":
			list.Cursor = value.Str
		case "hasmore", "hasnextpage", "truncated", "nextpage", "nextoffset":
			list.More = list.More || value.Bool()
		case "total", "count", "totalcount", "totalitems", "totalrecords", "totalresults", "totalsize", "total" + string(kind) + "s":
			// A count may be the page's or the list's. The larger figure is the total either way.
			if IsOneOf(parent, "", "result", "data", "meta", "metadata", "page", "pageinfo", "paging", "pagination") {
				list.Total = max(list.Total, int(value.Int()))
			}
		}
		hasItems = hasItems || value.IsArray() && value.Get("0").Exists()
	})
	list.More = list.More || list.Cursor != "" || list.Total > len(list.Records)
	list.Unreadable = hasItems && len(list.Records) == 0
	return list
}

// wrapperFields visits each field outside the records and arrays of a result. Totals and the repository's state are kept there.
func wrapperFields(parent string, object gjson.Result, depth int, visit func(parent, name string, value gjson.Result)) {
	if !object.IsObject() || depth > maxDepth {
		return
	}
	for _, kind := range query.Kinds() {
		if record, ok := RecordOf(object, kind); record.Kind == kind && (ok || object.Get("id").Str == record.ID) {
			return
		}
	}
	for key, child := range object.All() {
		if name := Fold(key.Str); !child.IsObject() {
			visit(parent, name, child)
		} else if !isPast(name) && !isRequest(name) {
			wrapperFields(name, child, depth+1, visit)
		}
	}
}
