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
	Ref   string // its name in another tracker, if any
	JSON  string // an object with all its fields, if the result gives any
}

// Field returns the value of the record's field with this name, in any spelling.
func (r Record) Field(name string) gjson.Result {
	for key, value := range gjson.Parse(r.JSON).All() {
		if SameName(key.Str, name) {
			return value
		}
	}
	return gjson.Result{}
}

// isBare reports whether a result gives no more than the record's id.
func (r Record) isBare() bool { return r.State == "" && r.Title == "" }

// ReadRecord returns the first record of one kind in the result of a show tool.
func ReadRecord(result string, kind Kind) (found Record, ok bool) {
	doc := parse(result)
	if doc.isError() {
		return Record{}, false
	}
	doc.records(func(record Record) bool {
		if !ok && record.Kind == kind && !record.isBare() {
			found, ok = record, true
		}
		return !ok
	})
	return found, ok
}

// RecordOf returns the record that a JSON object describes. It may be of a kind
// that has no read tool, such as an authorization, and then has no Kind.
func RecordOf(object gjson.Result) (Record, bool) {
	if record, ok := objectRecord("", object); ok {
		return record, true
	}
	record := Record{ID: object.Get("id").Str, State: object.Get("state").Str, Title: object.Get("title").Str, JSON: object.Raw}
	return record, record.ID != "" && record.State != ""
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
		} else if name := Fold(field.Str); isID(field.Str) || !isPast(name) && !isRequest(name) {
			walk(field.Str, child, visit)
		}
	}
}

func isID(key string) bool { return key != "" && len(LeadingID(key)) == len(key) }

// scalarRecord reads {"mission_x": "active"}, and the id in a field such as
// "active_missions", whose name is too weak a hint to take a state from.
func scalarRecord(key, value string) (Record, bool) {
	if kind := KindOf(key); isID(key) && kind.HasState(strings.ToLower(value)) {
		return Record{ID: key, Kind: kind, State: strings.ToLower(value)}, true
	}
	kind := KindOf(value)
	named := slices.ContainsFunc(kind.States(), func(state string) bool { return strings.Contains(Fold(key), state) })
	return Record{ID: value, Kind: kind}, named
}

// fields gathers what an object says of itself.
type fields struct {
	id, mission, state, title, ref string
	idRank, titleRank              int
	foreign                        bool // its own id is of no kind that we know
	hasContents                    bool // it holds objects or lists
}

// objectRecord reads an object as a record. Its id may be the key that it stands under.
func objectRecord(key string, object gjson.Result) (Record, bool) {
	if !object.IsObject() {
		return Record{}, false
	}
	var f fields
	if isID(key) {
		f.id, f.idRank = key, ownID
	}
	type prefixedState struct{ prefix, state string } // from a field such as mission_state
	var prefixed []prefixedState
	for field, value := range object.All() {
		if value.Type != gjson.String {
			f.hasContents = f.hasContents || value.Type == gjson.JSON
			continue
		}
		name := Fold(field.Str)
		f.read(name, value.Str)
		if prefix := strings.TrimSuffix(strings.TrimSuffix(name, "state"), "status"); prefix != name && prefix != "" {
			prefixed = append(prefixed, prefixedState{prefix, value.Str})
		}
	}
	if f.isMissionWithLeafID() {
		f.id = f.mission
	}
	kind := KindOf(f.id)
	for _, p := range prefixed {
		if slices.Contains([]string{string(kind), "current", "lifecycle"}, p.prefix) {
			f.state = p.state
		}
	}
	record := Record{ID: f.id, Kind: kind, State: strings.ToLower(f.state), Title: f.title, Ref: f.ref, JSON: object.Raw}
	switch {
	case f.idRank == ownID:
		return record, true
	case kind == "", f.foreign:
		return record, false
	default: // a bare id beside a list is a wrapper's, or the list's filter
		return record, !record.isBare() || f.idRank == leafID && !f.hasContents
	}
}

// isMissionWithLeafID tells a mission that names its latest handoff from a handoff
// that names its mission: it has a state that only a mission can have.
func (f *fields) isMissionWithLeafID() bool {
	if f.idRank != leafID || KindOf(f.mission) != Mission {
		return false
	}
	state := strings.ToLower(f.state)
	return Mission.HasState(state) && !KindOf(f.id).HasState(state)
}

// An object may hold several ids. Its own is the most specific: a handoff
// names its mission and project, but a project does not name one handoff.
const (
	projectID = iota + 1
	missionID
	leafID // of a handoff or a decision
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
	case "ref":
		f.ref = value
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
	if IsOneOf(value, "ok", "success", "error", "not_found", "unknown") {
		return ""
	}
	return value
}
