package ops

import (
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

// build makes one query of the filter and the other fields.
func (q Query) build(labelsInUse func() ([]string, error)) (built query.Query, err error) {
	built, now := query.Query{Verb: query.List, Kind: query.Kind(q.Kind)}, time.Now()
	add := func(field string, values ...string) {
		if err == nil && strings.TrimSpace(strings.Join(values, "")) != "" {
			err = built.AddTerm(query.Term{Field: field, Values: values}, now)
		}
	}
	labels := ledger.SplitList(q.Label)
	if len(labels) > 1 {
		var inUse []string
		inUse, err = labelsInUse()
		labels = joinKnown(strings.Split(q.Label, ","), inUse)
	}
	add("state", ledger.SplitList(q.State)...)
	for _, label := range labels {
		add("label", strings.TrimSpace(label))
	}
	add("assignee", ledger.SplitList(q.Assignee)...)
	add("priority", ledger.SplitList(q.Priority)...)
	add("parent", strings.TrimSpace(q.Parent))
	add("text", strings.TrimSpace(q.Text))
	if q.Ready {
		add("ready", "true")
	}
	if err == nil {
		err = built.Add(q.Filter, now)
	}
	switch period := q.Since + ".." + q.Until; {
	case strings.TrimSpace(q.Since+q.Until) == "":
	case slices.ContainsFunc(built.States(), ledger.State.Open):
		add("updated", period)
	default:
		add("closed", period)
	}
	if err == nil && strings.TrimSpace(q.About) != "" && (built.Has("text") || built.Sort+built.By != "") {
		err = fault.New(ledger.Invalid, "about ranks the records, and so do text, sort and by; give one of them")
	}
	return built, err
}

// joinKnown puts together again the parts of each label that holds a comma.
func joinKnown(parts, inUse []string) (labels []string) {
	for len(parts) > 0 {
		size := len(parts)
		for size > 1 && !slices.Contains(inUse, query.NameKey(strings.Join(parts[:size], ","))) {
			size--
		}
		labels, parts = append(labels, strings.Join(parts[:size], ",")), parts[size:]
	}
	return labels
}

// resolveRecords puts ids in the place of the names of the records that a query's terms name.
func (l *listing) resolveRecords() (named []ledger.Summary, err error) {
	for _, term := range l.Terms {
		for i, name := range term.Values {
			if !term.NamesRecords() || name == query.None {
				continue
			}
			kind := ledger.Mission
			if term.Field == "id" {
				kind = ledger.Kind(l.Kind)
			}
			record, err := linkTo(l.tx, l.projectID, kind, name)
			if err != nil {
				return nil, err
			}
			term.Values[i], named = record.ID, append(named, record.Summary())
		}
	}
	return named, nil
}

// narrowing is as much of a query as a store can answer by its indexes.
type narrowing struct {
	store.Filter
	text string
	// isWhole says that no term and no order is left over.
	isWhole bool
}

func (l *listing) narrow() narrowing {
	n := narrowing{isWhole: l.Sort+l.By == ""}
	n.Filter = store.Filter{ProjectID: l.projectID, Classes: store.ClassesOf(ledger.Kind(l.Kind), l.States()...), Order: store.All}
	for _, term := range l.Terms {
		n.isWhole = (term.Field == "state" || !term.Not && n.take(term, l)) && n.isWhole
	}
	return n
}

// take adds a term to the filter, and reports whether it could.
func (n *narrowing) take(term query.Term, l *listing) bool {
	value, isSingle := term.Values[0], len(term.Values) == 1
	switch {
	case term.Field == "assignee" && isSingle && value == query.None && l.Kind == query.Mission:
		n.Facets = append(n.Facets, store.Unassigned)
	case slices.Contains(term.Values, query.None):
		return false
	case term.Field == "priority" && n.OneOf == nil:
		n.takePriorities(term.Values)
	case !isSingle:
		return false
	case term.Field == "assignee":
		n.Facets = append(n.Facets, store.Assignee(l.service.expandMe(value)))
	case term.Field == "label":
		n.Facets = append(n.Facets, store.Label(value))
	case term.Field == "parent":
		n.Facets = append(n.Facets, store.Parent(value))
	case term.IsReady():
		n.Order = store.Ready
	case term.Field == "text" && n.text == "" && len(search.Literals(value)) == 0:
		n.text = value
	case (term.Field == "closed" || term.Field == "updated") && !n.Timed():
		n.takePeriod(term)
	default:
		return false
	}
	return true
}

func (n *narrowing) takePriorities(names []string) {
	var facets []store.Facet
	for _, name := range names {
		priority, _ := query.ParsePriority(name) // The parser has checked it.
		facets = append(facets, store.Priority(priority))
	}
	if slices.Sort(facets); slices.Equal(facets, []store.Facet{store.Priority(query.Critical), store.Priority(query.High)}) {
		facets = []store.Facet{store.Urgent}
	}
	if len(facets) == 1 {
		n.Facets = append(n.Facets, facets[0])
	} else {
		n.OneOf = facets
	}
}

// firstDate comes just after the key of a record whose date is unknown.
func firstDate() time.Time { return time.Time{}.Add(ledger.Tick) }

func (n *narrowing) takePeriod(term query.Term) {
	period := term.Periods()[0]
	if n.Since, n.Until = period.From, period.To; n.Since.IsZero() {
		n.Since = firstDate()
	}
	if term.Field == "updated" && n.Order != store.Ready {
		n.Order = store.Changed
	}
}

// undated selects the records that the filter's period cannot judge.
func (n narrowing) undated() store.Filter {
	n.Since, n.Until = time.Time{}, firstDate()
	return n.Filter
}
