package answer

import (
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assync/internal/agent/evidence"
)

// ourFields are the fields of our own ledger. One of these that a record lacks is
// "not recorded"; another name that it lacks was made up.
func ourFields(kind evidence.Kind) []string {
	common := []string{"ref", "note", "comments", "latest_comment", "commits", "related", "history", "next", "created_at", "updated_at", "closed_at"}
	switch kind {
	case evidence.Mission:
		return append(common, "goal", "acceptance_criteria", "criteria_met", "assignee", "priority", "labels", "depends_on", "parent_id", "ready")
	case evidence.Handoff:
		return append(common, "mission_id", "from", "to", "done", "remaining", "uncertain", "branch", "base_commit")
	default:
		return append(common, "mission_id", "options", "outcome", "rationale", "superseded_by")
	}
}

// showQueries asks each show tool that may know an id or a ref.
func (t *Teller) showQueries(ctx context.Context, id string) (queries []Query, kinds []evidence.Kind) {
	if known, ok := t.Ledger.Evidence().Lookup(id); ok {
		id = known.ID
	}
	for _, kind := range recordKinds() {
		tool, _ := t.Ledger.Tool(toolsOf(kind).show)
		argument := tool.IDArgument(kind)
		if own := evidence.KindOf(id); argument == "" || own != "" && own != kind {
			continue
		}
		if query, possible := t.query(ctx, tool, tool.With("{}", argument, id), t.project(ctx)); possible {
			queries, kinds = append(queries, query), append(kinds, kind)
		}
	}
	return queries, kinds
}

// readRecord returns a whole record, or else the output that says why there is none.
func (t *Teller) readRecord(ctx context.Context, id string) (evidence.Record, *Output) {
	queries, kinds := t.showQueries(ctx, id)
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
	queries, _ := t.showQueries(ctx, fact.ID)
	return plan{queries, func(ctx context.Context) Told {
		record, failure := t.readRecord(ctx, fact.ID)
		if failure == nil {
			return t.show(ctx, record, fact.Fields, view)
		}
		return t.showListed(fact, *failure, view)
	}}
}

// showListed tells what a list said of a record that cannot be shown.
func (t *Teller) showListed(fact Fact, failure Output, view view) Told {
	listed, known := t.Ledger.Evidence().Lookup(fact.ID)
	switch {
	case known:
		w := writer{Teller: t, view: view}
		w.record(0, listed)
		lacksFields := slices.ContainsFunc(fact.Fields, func(name string) bool { return !field{name: name}.isInLine() })
		return Told{lines: w.lines, untold: lacksFields, cause: failure.cause()}
	case t.isUsers(fact.ID) || failure.Rejected:
		return untold(failure.cause())
	default:
		return unresolved("no record has the id %q", fact.ID)
	}
}

// isInLine reports whether a record's own line gives this field.
func (f field) isInLine() bool {
	return f.is("id", "state", "status", "title", "question", "name", "summary", "kind", "ref")
}

func (t *Teller) show(ctx context.Context, record evidence.Record, names []string, view view) Told {
	w := writer{Teller: t, view: view}
	w.record(0, record)
	told := Told{}
	wantsAll, toldAny := len(names) == 0, false
	for _, name := range names {
		found := findFields(gjson.Parse(record.JSON), name)
		ours, isOurs := ourName(name, ourFields(record.Kind))
		_, isOfAnyKind := ourName(name, slices.Concat(ourFields(evidence.Mission), ourFields(evidence.Handoff), ourFields(evidence.Decision)))
		switch {
		case field{name: name}.isInLine():
			w.fields(ctx, record, func(f field) bool { return f.is("note") && len(names) == 1 })
		case len(found) > 0:
			w.inFullOrNone(ctx, 1, found)
		case isOurs:
			w.sayNone(1, "%s not recorded", field{name: ours}.label())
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
		w.lines = w.lines[:1]
		w.fields(ctx, record, func(f field) bool { return f.matters(record) })
	}
	if wantsAll || toldAny {
		told.lines = markUnchosen(w.lines, record)
	}
	return told
}

// matters reports whether a field belongs in a record that is shown without a choice of fields.
func (f field) matters(record evidence.Record) bool {
	repeatsLine := f.value.Str != "" && slices.Contains([]string{record.ID, record.Title, record.Ref}, f.value.Str)
	isBookkeeping := f.is("kind", "state", "status", "projectid", "createdat", "updatedat", "history", "next", "revisions")
	return !repeatsLine && !isBookkeeping
}

// fields writes those of a record's fields that are wanted. A record that one
// field has named is left out of "related".
func (w *writer) fields(ctx context.Context, record evidence.Record, wanted func(field) bool) {
	for _, f := range fieldsOf(gjson.Parse(record.JSON)) {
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

func (w *writer) inFullOrNone(ctx context.Context, depth int, fields []field) {
	usual := w.view
	for _, f := range fields {
		if w.view = usual.inFull(); f.isEmpty() {
			w.sayNone(depth, "%s none", f.label())
		}
		w.field(ctx, depth, f)
	}
	w.view = usual
}

// findFields returns the field with this name, or else those whose names hold it,
// so that "criteria" finds acceptance_criteria. One that says how many more there
// are comes with it.
func findFields(object gjson.Result, name string) []field {
	all := fieldsOf(object)
	if evidence.SameName(name, "latest_comment") {
		if comments := object.Get("comments").Array(); len(comments) > 0 {
			return []field{{"latest_comment", gjson.Parse("[" + comments[len(comments)-1].Raw + "]")}}
		}
	}
	if exact := slices.IndexFunc(all, func(f field) bool { return evidence.SameName(f.name, name) }); exact >= 0 {
		name = all[exact].name
		return slices.DeleteFunc(all, func(f field) bool { return f.name != name && !isMoreOf(f.name, name) })
	}
	return slices.DeleteFunc(all, func(f field) bool { return !namesField(name, f.name) })
}

func isMoreOf(more, name string) bool {
	rest, found := strings.CutPrefix(evidence.Fold(more), "more")
	return found && strings.HasPrefix(evidence.Fold(name), rest)
}

// ourName returns the one of our own fields that a name stands for.
func ourName(given string, ours []string) (string, bool) {
	at := slices.IndexFunc(ours, func(name string) bool { return namesField(given, name) })
	if at < 0 {
		return "", false
	}
	return ours[at], true
}

// namesField reports whether a name that the model gave stands for a field.
func namesField(given, name string) bool {
	const telling = 4 // a shorter name is part of too many
	given, name = evidence.Fold(given), evidence.Fold(name)
	return given == name || len(given) >= telling && strings.Contains(name, given)
}

// markUnchosen keeps the options of a decision that has an outcome from vouching
// for words such as "we chose Stripe".
func markUnchosen(lines []line, record evidence.Record) []line {
	inOptions := false
	for i, l := range lines {
		inOptions = l.depth == 1 && strings.HasPrefix(l.text, "Options:") || inOptions && l.depth > 1
		lines[i].unproven = inOptions && record.Field("outcome").Str != ""
	}
	return lines
}

func (t *Teller) planChange(ctx context.Context, fact Fact, view view) plan {
	var queries []Query
	if fact.ID != "" {
		queries, _ = t.showQueries(ctx, fact.ID)
	}
	return plan{queries, func(ctx context.Context) Told {
		w := writer{Teller: t, view: view.inFull()}
		w.say(0, "This client is read-only, so nothing was changed.")
		if len(queries) == 0 {
			return Told{lines: w.lines}
		}
		record, failure := t.readRecord(ctx, fact.ID)
		if failure != nil && !failure.Rejected && !t.isUsers(fact.ID) {
			return unresolved("no record has the id %q; leave the id empty", fact.ID)
		}
		if failure != nil {
			w.say(0, "%s", failure.cause())
			return Told{lines: w.lines}
		}
		w.say(0, "")
		w.record(0, record)
		for i, command := range record.Field("next").Array() {
			if i == 0 {
				w.say(1, "A person can run:")
			}
			w.say(2, "%s", w.item(command))
		}
		return Told{lines: w.lines}
	}}
}
