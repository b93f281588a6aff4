package answer

import (
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assync/internal/agent/evidence"
	"assync/internal/agent/toolschema"
)

// showQueries asks each show tool that may know an id, or a ref in this project.
func (t *Teller) showQueries(ctx context.Context, id, project string) (queries []Query, kinds []evidence.Kind) {
	// Two projects may share a ref, and then only the server can tell whose it is.
	isOneProject := len(t.Ledger.Evidence().Statuses) <= 1
	if known, ok := t.Ledger.Evidence().Lookup(id); ok && (isOneProject || strings.EqualFold(id, known.ID)) {
		id = known.ID
	}
	for _, kind := range recordKinds() {
		tool, _ := t.Ledger.Tool(toolsOf(kind).show)
		argument := tool.IDArgument(kind)
		isOfOtherKind := evidence.KindOf(id) != "" && evidence.KindOf(id) != kind
		if argument == "" || isOfOtherKind {
			continue
		}
		if query, possible := t.query(ctx, tool, tool.With("{}", argument, id), project); possible {
			queries, kinds = append(queries, query), append(kinds, kind)
		}
	}
	return queries, kinds
}

// readRecord returns a whole record, or else the output that says why there is none.
func (t *Teller) readRecord(ctx context.Context, id, project string) (evidence.Record, *Output) {
	queries, kinds := t.showQueries(ctx, id, project)
	t.readAll(ctx, queries)
	failure := &Output{Text: "it has no tool that shows this record"}
	for i, query := range slices.Backward(queries) {
		output := t.read(ctx, query)
		if record, ok := evidence.ReadRecord(output.Text, kinds[i]); ok && !output.Failed {
			return record, nil
		}
		failure = &output
	}
	return evidence.Record{}, failure
}

func (t *Teller) planShow(ctx context.Context, fact Fact, view view) plan {
	if evidence.KindOf(fact.ID) == evidence.Project {
		return t.planStatus(ctx, Fact{Fields: fact.Fields, Filters: []Filter{{"project_id", fact.ID}}}, view)
	}
	if fact.ID == "" {
		return settled(unresolved("show needs an id"))
	}
	if cause := t.unknownProjectOfRef(ctx, fact, view); cause != "" {
		return settled(untold(cause))
	}
	queries, _ := t.showQueries(ctx, fact.ID, t.project(ctx))
	return plan{queries, func(ctx context.Context) Told {
		record, failure := t.readRecord(ctx, fact.ID, t.project(ctx))
		if failure == nil {
			return t.show(ctx, record, fact.Fields, view)
		}
		return t.showListed(fact, *failure, view)
	}}
}

// showListed tells what a list said of a record that cannot be shown.
func (t *Teller) showListed(fact Fact, failure Output, view view) Told {
	listed, known := t.Ledger.Evidence().Lookup(fact.ID)
	if !known {
		return t.missing(fact.ID, failure)
	}
	w := writer{Teller: t, view: view}
	w.record(0, listed)
	lacksFields := slices.ContainsFunc(fact.Fields, func(name string) bool { return !isInLine(name) })
	return Told{lines: w.lines, untold: lacksFields, cause: failure.cause()}
}

// missing is what to tell of a record that could not be read. Unless the user named
// it, the model made it up.
func (t *Teller) missing(id string, failure Output) Told {
	if t.isUsers(id) || failure.Rejected {
		return untold(failure.cause())
	}
	return unresolved("no record has the id %q", id)
}

// isInLine reports whether a record's own line gives this field.
func isInLine(name string) bool {
	return evidence.IsOneOf(name, "id", "state", "status", "title", "question", "name", "summary", "kind", "ref")
}

// show writes a record with the fields that are named, or with all that matter if none is.
func (t *Teller) show(ctx context.Context, record evidence.Record, names []string, view view) Told {
	w := writer{Teller: t, view: view}
	w.heading(record)
	told, headingEnd := Told{}, len(w.lines)
	wantsAll, toldAny := len(names) == 0, false
	for _, name := range withSynonyms(record, names) {
		found := findFields(gjson.Parse(record.JSON), name)
		ours, isOurs := ourName(name, ourFields(record.Kind))
		_, isOfAnyKind := ourName(name, slices.Concat(ourFields(evidence.Mission), ourFields(evidence.Handoff), ourFields(evidence.Decision)))
		// Only a planned mission can be ready, so of any other the state tells.
		stateTells := ours == "ready" && len(found) == 0 && record.State != "planned"
		switch {
		case isInLine(name), stateTells:
			w.fields(ctx, record, func(f field) bool { return f.is("note") && len(names) == 1 })
		case len(found) > 0:
			w.inFullOrNone(ctx, 1, found)
		case isOurs:
			w.sayNone(1, "%s not recorded", label(ours))
		case isOfAnyKind:
			wantsAll = true // the field is real, but of another kind of record
		case t.isUsers(strings.ReplaceAll(name, "_", " ")):
			told.untold = true
			continue
		default:
			return unresolved("%s has no field %q; leave fields empty for all of them", record.ID, name)
		}
		toldAny = true
	}
	if wantsAll {
		w.lines = w.lines[:headingEnd]
		w.fields(ctx, record, func(f field) bool { return f.matters(record) })
	}
	if wantsAll || toldAny {
		told.lines = w.lines
	}
	return told
}

// heading writes the line of a record that is shown, and its project if that is not
// the one asked about.
func (w *writer) heading(record evidence.Record) {
	if w.forModel {
		w.record(0, record)
		return
	}
	if listed, _ := w.Ledger.Evidence().Lookup(record.ID); record.Title == "" {
		record.Title = listed.Title
	}
	if record.Title == "" { // a handoff has a title only in lists
		w.record(0, record, "from", "to")
	} else {
		w.record(0, record)
	}
	own, asked := record.Field(toolschema.Project).Str, w.ProjectID()
	if own != "" && evidence.KindOf(asked) != "" && !strings.EqualFold(own, asked) {
		w.text(1, "Project:", own)
	}
}

// matters reports whether a field belongs in a record that is shown without a choice of fields.
func (f field) matters(record evidence.Record) bool {
	repeatsLine := f.value.Str != "" && slices.Contains([]string{record.ID, record.Title, record.Ref}, f.value.Str)
	isBookkeeping := f.is("kind", "state", "status", "project_id", "created_at", "updated_at", "history", "more_history", "next", "revisions")
	return !repeatsLine && !isBookkeeping
}

// fields writes those of a record's fields that are wanted. A record that one
// field has named is left out of "related".
func (w *writer) fields(ctx context.Context, record evidence.Record, wanted func(field) bool) {
	for _, f := range merged(fieldsOf(gjson.Parse(record.JSON))) {
		if f.is("related") {
			f.value = w.withoutShown(f.value)
		}
		if wanted(f) {
			w.field(ctx, 1, f)
		}
	}
}

func (w *writer) withoutShown(records gjson.Result) gjson.Result {
	var kept []string
	for _, item := range records.Array() {
		record, _ := evidence.RecordOf(item)
		if !slices.ContainsFunc(w.lines, func(l line) bool { return l.record != nil && l.record.ID == record.ID }) {
			kept = append(kept, item.Raw)
		}
	}
	return gjson.Parse("[" + strings.Join(kept, ",") + "]")
}

// inFullOrNone writes fields that were asked for by name, so it leaves out none that is empty.
func (w *writer) inFullOrNone(ctx context.Context, depth int, fields []field) {
	usual := w.view
	w.view = usual.inFull()
	for _, f := range merged(fields) {
		if isEmpty(f.value) {
			w.sayNone(depth, "%s none", label(f.name))
		}
		w.field(ctx, depth, f)
	}
	w.view = usual
}

// planChange refuses a change, and gives the commands with which a person could make it.
func (t *Teller) planChange(ctx context.Context, fact Fact, view view) plan {
	if t.unknownProjectOfRef(ctx, fact, view) != "" {
		fact.ID = "" // the commands must not name a record of another project
	}
	var queries []Query
	if fact.ID != "" {
		queries, _ = t.showQueries(ctx, fact.ID, t.project(ctx))
	}
	return plan{queries, func(ctx context.Context) Told {
		w := writer{Teller: t, view: view.inFull()}
		w.say(0, "This client is read-only, so nothing was changed.")
		if len(queries) == 0 {
			return Told{lines: w.lines}
		}
		record, failure := t.readRecord(ctx, fact.ID, t.project(ctx))
		if failure != nil && !failure.Rejected && !t.isUsers(fact.ID) {
			return unresolved("no record has the id %q; leave the id empty", fact.ID)
		}
		if failure != nil {
			w.say(0, "%s", failure.cause())
			return Told{lines: w.lines}
		}
		w.say(0, "")
		w.heading(record)
		for i, command := range record.Field("next").Array() {
			if i == 0 {
				w.say(1, "A person can run:")
			}
			w.say(2, "%s", w.item(command))
		}
		return Told{lines: w.lines}
	}}
}
