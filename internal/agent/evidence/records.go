package evidence

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Record is what a result says of one record.
type Record struct {
	ID    string
	Kind  Kind
	State string // in lower case; empty if the result gives none
	Title string // the title, question, summary or name, if any
}

// List is the result of a list tool.
type List struct {
	Records []Record
	Total   int  // the server's own, else the count before any cut
	Partial bool // more pages follow, and the server does not say how many records they hold
}

// ReadList returns the records of one kind in a result.
func ReadList(result string, kind Kind) List {
	doc := parse(result)
	var list List
	seen := map[string]bool{}
	doc.records(func(record Record) bool {
		if record.Kind == kind && !seen[record.ID] {
			seen[record.ID] = true
			list.Records = append(list.Records, record)
		}
		return record.Kind != kind
	})
	list.Total = max(len(list.Records), statedTotal(doc.json), textTotal(doc.text))
	wrapperFields(doc.json, func(_, name string, value gjson.Result) {
		more := (name == "nextcursor" || name == "nextpagetoken") && value.Str != "" || name == "hasmore" && value.Bool()
		list.Partial = list.Partial || more && list.Total == len(list.Records)
	})
	return list
}

// visitor is told of a record, and returns whether to look for more inside it.
type visitor func(Record) (descend bool)

func (d document) records(visit visitor) {
	walk("", d.json, visit)
	textRecords(d.text, visit)
}

func walk(key string, value gjson.Result, visit visitor) {
	if value.Type == gjson.String {
		if record, ok := scalarRecord(key, value.Str); ok {
			visit(record)
		}
	}
	if value.Type != gjson.JSON {
		return
	}
	if record, ok := objectRecord(key, value); ok && !visit(record) {
		return
	}
	for field, child := range value.All() {
		if value.IsArray() {
			walk(key, child, visit)
		} else if name := fold(field.Str); isID(field.Str) || !isPast(name) && !isRequest(name) {
			walk(field.Str, child, visit)
		}
	}
}

func isID(key string) bool { return key != "" && len(LeadingID(key)) == len(key) }

// scalarRecord reads {"mission_x": "active"}, and the id in a field such as
// "active_missions", whose name is too weak a hint to take a state from.
func scalarRecord(key, value string) (Record, bool) {
	if kind := KindOf(key); isID(key) && slices.Contains(kind.States(), strings.ToLower(value)) {
		return Record{ID: key, Kind: kind, State: strings.ToLower(value)}, true
	}
	kind := KindOf(value)
	named := slices.ContainsFunc(kind.States(), func(state string) bool { return strings.Contains(fold(key), state) })
	return Record{ID: value, Kind: kind}, named
}

// OwnID returns the id of the record that a JSON object describes, as against
// the ids that it refers to, or "".
func OwnID(object gjson.Result) string {
	if record, ok := objectRecord("", object); ok {
		return record.ID
	}
	return ""
}

// fields gathers what an object says of itself.
type fields struct {
	id, mission, state, title string
	idRank, titleRank         int
	foreign, hasContents      bool
}

func objectRecord(key string, object gjson.Result) (Record, bool) {
	if !object.IsObject() {
		return Record{}, false
	}
	var f fields
	if isID(key) {
		f.id, f.idRank = key, ownID
	}
	var kindStates [][2]string
	for field, value := range object.All() {
		name := fold(field.Str)
		if value.Type != gjson.String {
			f.hasContents = f.hasContents || value.Type == gjson.JSON
			continue
		}
		f.read(name, value.Str)
		if owner := strings.TrimSuffix(strings.TrimSuffix(name, "state"), "status"); owner != name && owner != "" {
			kindStates = append(kindStates, [2]string{owner, value.Str})
		}
	}
	if state := strings.ToLower(f.state); f.idRank == leafID && KindOf(f.mission) == Mission &&
		slices.Contains(Mission.States(), state) && !slices.Contains(KindOf(f.id).States(), state) {
		f.id = f.mission // a mission that names its latest handoff
	}
	kind := KindOf(f.id)
	for _, pair := range kindStates {
		if pair[0] == string(kind) || pair[0] == "current" || pair[0] == "lifecycle" {
			f.state = pair[1]
		}
	}
	record := Record{f.id, kind, strings.ToLower(f.state), f.title}
	if f.idRank == ownID {
		return record, true
	}
	return record, kind != "" && !f.foreign && (f.state != "" || f.title != "" || f.idRank == leafID && !f.hasContents)
}

// An object may hold several ids. Its own is the most specific: a handoff
// names its mission and project, but a project does not name one handoff.
const (
	projectID = iota + 1
	missionID
	leafID
	ownID
)

func (f *fields) read(name, value string) {
	switch name {
	case "id":
		f.foreign = KindOf(value) == ""
		f.offerID(value, ownID)
	case "handoffid", "executionhandoffid", "decisionid", "handoff", "decision":
		f.offerID(value, leafID)
	case "missionid", "mission":
		f.mission = value
		f.offerID(value, missionID)
	case "projectid":
		f.offerID(value, projectID)
	case "state":
		f.state = cmp.Or(recordState(value), f.state)
	case "status":
		f.state = cmp.Or(f.state, recordState(value))
	default:
		rank := slices.Index([]string{"name", "summary", "question", "title"}, name) + 1
		if rank > f.titleRank && value != "" {
			f.title, f.titleRank = value, rank
		}
	}
}

func (f *fields) offerID(id string, rank int) {
	if rank > f.idRank && KindOf(id) != "" {
		f.id, f.idRank = id, rank
	}
}

// recordState drops a status that describes the call rather than a record.
func recordState(value string) string {
	switch fold(value) {
	case "ok", "success", "error", "notfound", "unknown":
		return ""
	}
	return value
}

// wrapperFields calls visit for each scalar field outside the records and
// arrays of a result: that is where totals and repository state are kept.
func wrapperFields(value gjson.Result, visit func(parent, name string, value gjson.Result)) {
	var descend func(parent string, object gjson.Result)
	descend = func(parent string, object gjson.Result) {
		if record, ok := objectRecord("", object); !object.IsObject() || ok && record.Kind != Project {
			return
		}
		for field, child := range object.All() {
			switch name := fold(field.Str); {
			case child.Type != gjson.JSON:
				visit(parent, name, child)
			case !isID(field.Str) && !isPast(name) && !isRequest(name):
				descend(name, child)
			}
		}
	}
	descend("", value)
}

// statedTotal returns the largest total that a result states, or 0. A "count"
// may be the page's or the list's; the larger figure is the total either way.
func statedTotal(value gjson.Result) int {
	total := 0
	wrapperFields(value, func(parent, name string, value gjson.Result) {
		switch parent {
		case "", "result", "data", "meta", "metadata", "page", "pageinfo", "paging", "pagination", "cut":
		default:
			return
		}
		switch name {
		case "total", "count", "totalcount", "totalitems", "totalrecords", "totalresults", "totalsize",
			"totalmissions", "totalhandoffs", "totaldecisions":
			total = max(total, int(value.Int()))
		}
	})
	return total
}
