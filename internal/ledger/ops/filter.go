package ops

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/query"
	"assync/internal/query/search"
	"assync/internal/shared/fault"
)

// Query selects a page of one kind of record. A blank filter selects all.
type Query struct {
	ProjectID string
	Kind      ledger.Kind
	// Filter is in the language of package query. The fields below it each add a term.
	Filter string
	// State, Assignee and Priority can each be several, with commas between them. A record has one of them.
	State, Assignee, Priority string
	// Label holds labels with commas between them, unless it is a label itself. A mission has them all.
	Label  string
	Parent string
	Ready  bool
	// Since and Until bound the closing time if only closed states are asked for, and else the last change.
	Since, Until string
	Text         string
	// About ranks records by the words of a question.
	About  string
	Cursor string
	// Limit gives way to that of the filter, and both to MaxLimit if it is set.
	Limit, MaxLimit int
	// MaxBytes, if set, ends the page before its items' JSON grows past it.
	MaxBytes int
}

// build makes one query of the filter and the other fields. It leaves out the labels,
// since only the ledger can tell where one of those ends.
func (q Query) build() (built query.Query, err error) {
	built, now := query.Query{Verb: query.List, Kind: query.Kind(q.Kind)}, time.Now()
	add := func(field string, values ...string) {
		if err == nil && strings.Join(values, "") != "" {
			err = built.AddTerm(query.Term{Field: field, Values: values}, now)
		}
	}
	add("state", ledger.SplitList(q.State)...)
	add("assignee", ledger.SplitList(q.Assignee)...)
	add("priority", ledger.SplitList(q.Priority)...)
	add("parent", strings.TrimSpace(q.Parent))
	add("text", strings.TrimSpace(q.Text))
	if q.Ready {
		add("ready", "true")
	}
	err = cmp.Or(err, built.Add(q.Filter, now))
	switch period := q.Since + ".." + q.Until; {
	case strings.TrimSpace(q.Since+q.Until) == "":
	case slices.ContainsFunc(built.States(), ledger.State.Open):
		add("updated", period)
	default:
		add("closed", period)
	}
	switch {
	case q.Limit < 1:
		return built, fault.New(ledger.Invalid, "the limit must be at least 1")
	case q.About != "" && (built.Has("text") || built.Sort+built.By != ""):
		return built, fault.New(ledger.Invalid, "about ranks the records, and so do text, sort and by; give one of them")
	}
	return built, err
}

// addLabels adds a term for each of [Query.Label]. A comma parts two labels, unless it is in one that is in use.
func (l *listing) addLabels() (err error) {
	var inUse []string
	parts := strings.Split(l.asked.Label, ",")
	if len(parts) > 1 {
		inUse = l.namesInUse("label")
	}
	for err == nil && len(parts) > 0 {
		size := len(parts)
		for size > 1 && !slices.Contains(inUse, query.NameKey(strings.Join(parts[:size], ","))) {
			size--
		}
		if label := strings.TrimSpace(strings.Join(parts[:size], ",")); label != "" {
			err = l.AddTerm(query.Term{Field: "label", Values: []string{label}}, time.Now())
		}
		parts = parts[size:]
	}
	return err
}

// resolveRecords puts ids in the place of the names of the records that a query's terms name.
func (l *listing) resolveRecords() error {
	for _, term := range l.Terms {
		for i, name := range term.Values {
			if !term.NamesRecords() || name == query.None {
				continue
			}
			kind := ledger.Mission
			if term.Field == "id" {
				kind = l.asked.Kind
			}
			record, err := linkTo(l.tx, l.page.ProjectID, kind, name)
			if err != nil {
				return err
			}
			term.Values[i], l.page.Named = record.ID, append(l.page.Named, record.Summary())
		}
	}
	return nil
}

// narrow works out how much of the query the store can answer.
func (l *listing) narrow() {
	l.filter = filterOf(l.page.ProjectID, store.ClassesOf(l.asked.Kind, l.States()...))
	l.isWhole = l.Sort+l.By == ""
	for _, term := range l.Terms {
		if term.Field != "state" && (term.Not || !l.take(term)) {
			l.isWhole = false
		}
	}
}

// take adds a term to the filter, and reports whether it could.
func (l *listing) take(term query.Term) bool {
	f, value, isSingle := &l.filter, term.Values[0], len(term.Values) == 1
	switch {
	case term.Field == "assignee" && isSingle && value == query.None && l.Kind == query.Mission:
		f.Facets = append(f.Facets, store.Unassigned)
	case slices.Contains(term.Values, query.None):
		return false
	case term.Field == "priority" && len(priorityFacets(term)) == 1:
		f.Facets = append(f.Facets, priorityFacets(term)...)
	case term.Field == "priority" && f.OneOf == nil:
		f.OneOf = priorityFacets(term)
	case !isSingle:
		return false
	case term.Field == "assignee":
		f.Facets = append(f.Facets, store.Assignee(l.service.expandMe(value)))
	case term.Field == "label":
		f.Facets = append(f.Facets, store.Label(value))
	case term.Field == "parent":
		f.Facets = append(f.Facets, store.Parent(value))
	case term.IsReady():
		f.Order = store.Ready
	case term.Field == "text" && l.text == "" && len(search.Literals(value)) == 0:
		l.text = value
	case (term.Field == "closed" || term.Field == "updated") && !f.Timed():
		period := term.Periods()[0]
		f.Since, f.Until = cmp.Or(period.From, firstDate()), period.To
		if term.Field == "updated" && f.Order != store.Ready {
			f.Order = store.Changed
		}
	default:
		return false
	}
	return true
}

// priorityFacets lists the facets of which a record must have one.
func priorityFacets(term query.Term) (facets []store.Facet) {
	for _, name := range term.Values {
		priority, _ := query.ParsePriority(name) // The parser has checked it.
		facets = append(facets, store.Priority(priority))
	}
	if slices.Sort(facets); slices.Equal(facets, []store.Facet{store.Priority(query.Critical), store.Priority(query.High)}) {
		return []store.Facet{store.Urgent}
	}
	return facets
}

// firstDate comes just after the key of a record whose date is unknown.
func firstDate() time.Time { return time.Time{}.Add(ledger.Tick) }

// undated selects the records that the filter's period cannot judge.
func (l *listing) undated() store.Filter {
	f := l.filter
	f.Since, f.Until = time.Time{}, firstDate()
	return f
}
