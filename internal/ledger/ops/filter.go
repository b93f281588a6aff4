package ops

import (
	"slices"
	"strings"
	"time"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/shared/fault"
)

// Query selects a page of one kind of record. A blank filter selects all.
// State, Priority and Label can each be several, with commas between them.
type Query struct {
	ProjectID string
	Kind      ledger.Kind
	// State holds states of the kind, "open" or "closed". A record is in one of them.
	State string
	// Assignee is a name, "me" or "none".
	Assignee string
	// Priority holds priorities or "urgent". A mission has one of them.
	Priority string
	// Label holds labels. A mission has them all.
	Label string
	// Parent names a mission: the parent of missions, or the owner of handoffs and decisions.
	Parent string
	Ready  bool
	// Since and Until bound the closing time if only closed states are asked
	// for, and else the last change. A day or a month is included whole.
	Since, Until string
	// Text finds records that hold all of its words.
	Text string
	// About ranks records by the words of a question.
	About  string
	Cursor string
	Limit  int
	// MaxBytes, if set, ends the page before its items' JSON grows past it.
	MaxBytes int
}

// filter says in the store's terms what a query selects.
func (s Service) filter(tx store.Tx, projectID string, q Query) (f store.Filter, err error) {
	states, err := q.states()
	if err != nil {
		return f, err
	}
	f = store.Filter{ProjectID: projectID, Order: store.All}
	if f.Since, f.Until, err = q.times(); err != nil {
		return f, err
	}
	switch {
	case q.Ready:
		f.Order, states = store.Ready, slices.DeleteFunc(states, func(state ledger.State) bool { return state != ledger.Planned })
	case f.Timed() && slices.ContainsFunc(states, ledger.State.Open):
		f.Order = store.Changed
	}
	if f.Classes = store.ClassesOf(q.Kind, states...); len(states) == 0 {
		return f, fault.New(ledger.Invalid, "only a planned mission can be ready").WithHint("Leave out the state, or ready.")
	}
	if f.Facets, err = s.facets(tx, projectID, q); err != nil {
		return f, err
	}
	priorities, err := parsePriorities(q.Priority)
	if len(priorities) == 1 {
		f.Facets = append(f.Facets, priorities[0])
	} else {
		f.OneOf = priorities
	}
	return f, err
}

// states lists the states asked for, in the order of the kind's lists.
func (q Query) states() ([]ledger.State, error) {
	names := ledger.SplitList(strings.ToLower(q.State))
	if len(names) == 0 || slices.Contains(names, "all") {
		return q.Kind.States(), nil
	}
	for _, name := range names {
		if _, err := q.Kind.ParseState(name); err != nil && name != "open" && name != "closed" {
			return nil, err
		}
	}
	return slices.DeleteFunc(q.Kind.States(), func(state ledger.State) bool {
		group := "closed"
		if state.Open() {
			group = "open"
		}
		return !slices.Contains(names, string(state)) && !slices.Contains(names, group)
	}), nil
}

func (q Query) times() (since, until time.Time, err error) {
	now := time.Now()
	from, err := parseSpan(q.Since, now)
	if err != nil {
		return since, until, err
	}
	to, err := parseSpan(q.Until, now)
	if err == nil && !to.end.IsZero() && to.end.Before(from.start) {
		err = fault.New(ledger.Invalid, "until (%s) is before since (%s)", ledger.Brief(q.Until), ledger.Brief(q.Since))
	}
	return from.start, to.end, err
}

func (s Service) facets(tx store.Tx, projectID string, q Query) (facets []store.Facet, err error) {
	switch names := ledger.SplitList(q.Assignee); {
	case len(names) == 0:
	case len(names) > 1:
		return nil, fault.New(ledger.Invalid, "a list takes one assignee, and %q is several", ledger.Brief(q.Assignee)).
			WithHint("Ask for each name in turn.")
	case meansNobody(names[0]):
		facets = append(facets, store.Unassigned)
	default:
		facets = append(facets, store.Assignee(s.expandMe(names[0])))
	}
	for _, label := range ledger.SplitList(q.Label) {
		facets = append(facets, store.Label(label))
	}
	const maxFacets = 20
	if len(facets) > maxFacets {
		return nil, fault.New(ledger.Invalid, "a list takes at most %d labels", maxFacets)
	}
	if strings.TrimSpace(q.Parent) == "" {
		return facets, nil
	}
	parent, err := linkTo(tx, projectID, ledger.Mission, q.Parent)
	if err != nil {
		return nil, err
	}
	return append(facets, store.Parent(parent.ID)), nil
}

func parsePriorities(text string) (facets []store.Facet, err error) {
	for _, name := range ledger.SplitList(text) {
		facet := store.Urgent
		if !strings.EqualFold(name, "urgent") {
			priority, err := ledger.ParsePriority(name)
			if err != nil {
				return nil, err
			}
			facet = store.Priority(priority)
		}
		if !slices.Contains(facets, facet) {
			facets = append(facets, facet)
		}
	}
	return facets, nil
}
