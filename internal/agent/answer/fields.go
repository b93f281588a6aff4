package answer

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"

	"assync/internal/agent/evidence"
	"assync/internal/shared/termtext"
)

// view says how much is written out.
type view struct {
	records  int // of a list
	items    int // of a field that holds several
	chars    int // of one value
	forModel bool
}

func forPeople() view { return view{records: 20, items: 8, chars: 400} }

func forBriefing() view { return view{records: 20, items: 4, chars: 160, forModel: true} }

// inFull is the view of a field that was asked for by name.
func (v view) inFull() view {
	v.items, v.chars = 50, 20_000
	return v
}

// field is a named value in a result.
type field struct {
	name  string
	value gjson.Result
	more  gjson.Result // of a list: how many more the server has, or just that it has more
}

func fieldsOf(object gjson.Result) []field {
	var fields []field
	for key, value := range object.All() {
		fields = append(fields, field{name: key.Str, value: value})
	}
	return fields
}

// fieldsNamed returns the fields of a record that have one of these names.
func fieldsNamed(record evidence.Record, names ...string) []field {
	var fields []field
	for key, value := range gjson.Parse(record.JSON).All() {
		if evidence.IsOneOf(key.Str, names...) {
			fields = append(fields, field{name: key.Str, value: value})
		}
	}
	return fields
}

// inWords writes acceptance_criteria and acceptanceCriteria as "acceptance criteria".
func inWords(name string) string {
	var spaced []rune
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) && unicode.IsLower(spaced[len(spaced)-1]) {
			spaced = append(spaced, ' ')
		}
		spaced = append(spaced, r)
	}
	name = termtext.Line(strings.ReplaceAll(strings.ToLower(string(spaced)), "_", " "))
	return strings.TrimSuffix(name, " id")
}

// label is a field's name as it stands before its value: "Acceptance criteria:".
func label(name string) string {
	letters := []rune(inWords(name) + ":")
	letters[0] = unicode.ToUpper(letters[0])
	return string(letters)
}

func (f field) is(names ...string) bool { return evidence.IsOneOf(f.name, names...) }

// isEmpty reports whether a value holds nothing to print. Counts that are all zero are empty.
func isEmpty(value gjson.Result) bool {
	if value.Type != gjson.JSON {
		return strings.TrimSpace(value.String()) == ""
	}
	for _, child := range value.All() {
		isZeroCount := value.IsObject() && child.Raw == "0"
		if !isZeroCount && !isEmpty(child) {
			return false
		}
	}
	return true
}

// writer writes values under their fields' names.
type writer struct {
	*Teller
	view
	lines []line
}

func (w *writer) say(depth int, format string, args ...any) {
	w.lines = append(w.lines, line{depth: depth, text: fmt.Sprintf(format, args...)})
}

func (w *writer) sayNone(depth int, format string, args ...any) {
	w.say(depth, format, args...)
	w.lines[len(w.lines)-1].isNone = true
}

func (w *writer) field(ctx context.Context, depth int, f field) {
	switch {
	case isEmpty(f.value):
	case f.value.IsObject() && isTally(f.value):
		w.tally(depth, f)
	case f.value.IsObject() && !isRecord(f.value):
		w.object(ctx, depth, f)
	case f.value.Type == gjson.JSON || isRecord(f.value):
		w.collection(ctx, depth, f)
	default:
		w.text(depth, label(f.name), w.scalar(f.value))
	}
}

// text keeps the line breaks of a text that prints in full, and puts any other on one line.
func (w *writer) text(depth int, label, text string) {
	rows := strings.FieldsFunc(shorten(termtext.Clean(text), w.chars), func(r rune) bool { return r == '\n' })
	if len(rows) <= 1 || w.chars < w.inFull().chars {
		w.say(depth, "%s %s", label, termtext.Line(strings.Join(rows, " ")))
		return
	}
	w.say(depth, "%s", label)
	for _, row := range rows {
		w.say(depth+1, "%s", row)
	}
}

func (w *writer) scalar(value gjson.Result) string {
	if at, err := time.Parse(time.RFC3339, value.Str); err == nil {
		if at.Equal(at.Truncate(24 * time.Hour)) { // a source that knew only the day
			return at.UTC().Format(time.DateOnly)
		}
		return at.In(w.Now.Location()).Format("2006-01-02 15:04")
	}
	switch value.Type {
	case gjson.True:
		return "yes"
	case gjson.False:
		return "no"
	default:
		return value.String()
	}
}

func (w *writer) object(ctx context.Context, depth int, f field) {
	if !f.is("counts") { // "Missions: 2 active" needs no heading
		w.say(depth, "%s", label(f.name))
		depth++
	}
	for _, child := range fieldsOf(f.value) {
		w.field(ctx, depth, child)
	}
}

// isTally reports whether an object holds only counts, such as {"active": 2, "blocked": 1}.
func isTally(object gjson.Result) bool {
	for _, value := range object.All() {
		if value.Type != gjson.Number {
			return false
		}
	}
	return true
}

func (w *writer) tally(depth int, f field) {
	var counts, states []string
	for _, count := range fieldsOf(f.value) {
		if count.value.Num != 0 {
			counts = append(counts, count.value.Raw+" "+termtext.Line(count.name))
			states = append(states, strings.ToLower(count.name))
		}
	}
	w.lines = append(w.lines, line{depth: depth, text: label(f.name) + " " + strings.Join(counts, ", "), tallied: states})
}

// collection writes short values on one line, and others one to a line.
func (w *writer) collection(ctx context.Context, depth int, f field) {
	const oneLine = 100
	all := f.value.Array()
	shown, more := all[:min(len(all), w.items)], "more"
	if f.is("comments", "latest_comment") { // they come oldest first
		shown, more = all[len(all)-len(shown):], "earlier"
	}
	var texts []string
	for _, item := range shown {
		texts = append(texts, w.item(item))
	}
	isPlain := !slices.ContainsFunc(shown, func(item gjson.Result) bool { return item.IsObject() || isRecord(item) })
	isWhole := len(shown) == len(all) && !f.more.Bool()
	if joined := strings.Join(texts, "; "); isPlain && isWhole && len(joined) <= oneLine {
		w.say(depth, "%s %s", label(f.name), joined)
		return
	}
	w.say(depth, "%s", label(f.name))
	for i, item := range shown {
		if isRecord(item) {
			w.linked(ctx, depth+1, item)
		} else {
			w.say(depth+1, "- %s", texts[i])
		}
	}
	switch rest := len(all) - len(shown) + int(f.more.Num); {
	case f.more.Type == gjson.True:
		w.say(depth+1, "and %s", more)
	case rest > 0:
		w.say(depth+1, "and %d %s", rest, more)
	}
}

// item writes a comment or a commit as its text, and then its other values by name.
func (w *writer) item(value gjson.Result) string {
	if !value.IsObject() {
		return shorten(termtext.Line(w.scalar(value)), w.chars)
	}
	var text string
	var others []field
	for _, f := range fieldsOf(value) {
		if f.is("text", "body", "subject", "message") && text == "" {
			text = w.item(f.value)
		} else if !f.is("id") {
			others = append(others, f)
		}
	}
	if text == "" {
		return w.named(others)
	}
	return text + inBrackets(w.named(others))
}

// named writes values as "author codex, at 2026-11-17".
func (w *writer) named(fields []field) string {
	var pairs []string
	for _, f := range fields {
		if !isEmpty(f.value) && f.value.Type != gjson.JSON {
			pairs = append(pairs, inWords(f.name)+" "+w.item(f.value))
		}
	}
	return strings.Join(pairs, ", ")
}

func inBrackets(text string) string {
	if text == "" {
		return ""
	}
	return " (" + text + ")"
}

// isRecord reports whether a value is a record, or the id of one.
func isRecord(value gjson.Result) bool {
	if _, ok := evidence.RecordOf(value); ok {
		return true
	}
	return value.Str != "" && evidence.LeadingID(value.Str) == value.Str && evidence.KindOf(value.Str) != evidence.Project
}

// linked writes the line of a record that a field holds. A bare id is looked up,
// since an id never prints without its state and title.
func (w *writer) linked(ctx context.Context, depth int, value gjson.Result) {
	record, isWhole := evidence.RecordOf(value)
	if !isWhole {
		record, _ = w.Ledger.Evidence().Lookup(value.Str)
	}
	if !isWhole && record.State == "" {
		record, _ = w.readRecord(ctx, value.Str, w.project(ctx))
	}
	if record.ID == "" {
		w.say(depth, "%s, which the server does not show", value.Str)
		return
	}
	beside := []string{"assignee", "from", "to", "requested_by"}
	// "Relation handoff" would only repeat the start of the id.
	if relation := value.Get("relation").Str; !w.forModel && !strings.HasPrefix(record.ID, relation) {
		beside = append(beside, "relation")
	}
	w.record(depth, record, beside...)
}

// record writes a record's line, with these of its fields after the title.
func (w *writer) record(depth int, record evidence.Record, beside ...string) {
	record.Title = shorten(record.Title, max(w.chars/2, 80))
	text := strings.TrimSpace(inBrackets(w.named(fieldsNamed(record, beside...))))
	w.lines = append(w.lines, line{depth: depth, record: &record, text: text})
}
