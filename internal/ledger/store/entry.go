package store

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"assync/internal/ledger"
	"assync/internal/query"
	"assync/internal/query/search"
)

// Class is the records of one kind in one state, such as "mission active".
type Class string

// classOf names a class.
func classOf(kind ledger.Kind, state ledger.State) Class {
	return Class(string(kind) + " " + string(state))
}

// Kind is the kind of the class's records.
func (c Class) Kind() ledger.Kind {
	kind, _, _ := strings.Cut(string(c), " ")
	return ledger.Kind(kind)
}

// ClassesOf names the classes of some of a kind's states.
func ClassesOf(kind ledger.Kind, states ...ledger.State) []Class {
	classes := make([]Class, len(states))
	for i, state := range states {
		classes[i] = classOf(kind, state)
	}
	return classes
}

// Classes lists every class, the open ones first. Requests lead, since they wait
// for a person.
func Classes() []Class {
	var open, closed []Class
	for _, kind := range slices.Backward(ledger.Kinds()) {
		for _, state := range kind.States() {
			if state.Open() {
				open = append(open, classOf(kind, state))
			} else {
				closed = append(closed, classOf(kind, state))
			}
		}
	}
	return append(open, closed...)
}

// Facet is something that a list can ask of a record, such as having a label. A
// store keeps the records of each facet in order, and their number, so that a
// page costs the same in a ledger of any size.
type Facet string

// The facets that give a list its order.
const (
	// All holds every record, by its [ledger.Record.Date]. Every facet but Changed
	// and Ready has this order.
	All Facet = "all"
	// Changed holds every record, by its last change.
	Changed Facet = "changed"
	// Ready holds the missions that can start: the most urgent first, then the oldest.
	Ready Facet = "ready"
)

// The starts of the facets that hold a value.
const (
	Assignees  Facet = "assignee "
	Labels     Facet = "label "
	priorities Facet = "priority "
	parents    Facet = "parent "
)

// Assignee is the facet of the records that someone has.
func Assignee(name string) Facet { return nameFacet(Assignees, name) }

// Unassigned is the facet of the missions that nobody has.
const Unassigned Facet = "unassigned"

// Label is the facet of the missions with a label.
func Label(name string) Facet { return nameFacet(Labels, name) }

func nameFacet(prefix Facet, name string) Facet {
	return prefix + Facet(query.Brief(query.NameKey(name)))
}

// Priority is the facet of the missions with a priority.
func Priority(p ledger.Priority) Facet { return priorities + Facet(p.String()) }

// Urgent is the facet of the missions with one of the two highest priorities.
const Urgent Facet = "urgent"

// Parent is the facet of a mission's children, and of its handoffs and decisions.
func Parent(id string) Facet { return parents + Facet(id) }

// LinksTo is the facet of the records that name this one in any field.
func LinksTo(id string) Facet { return Facet("link " + id) }

// Facets maps each facet of a record to the key that orders the record in it.
// Times are in Unix milliseconds.
type Facets map[Facet]int64

// Has reports whether the record has this facet.
func (f Facets) Has(facet Facet) bool {
	_, has := f[facet]
	return has
}

// Time reads the key of All or Changed.
func (f Facets) Time(clock Facet) time.Time { return time.UnixMilli(f[clock]) }

// Entry is a record with all that a store indexes.
type Entry struct {
	*ledger.Record
	Class  Class
	Facets Facets
}

// NewEntry derives the entry of a record. Whether a mission is ready depends on
// other records, so the caller says.
func NewEntry(r *ledger.Record, ready bool) Entry {
	return Entry{Record: r, Class: classOf(r.Kind, r.State), Facets: facetsOf(r, ready)}
}

// Terms is what a search index keeps of the entry. Those of the title weigh more. They
// include a decision's outcome, since people often look for a decision by that.
func (e Entry) Terms(stems search.Stems) (title, other []string) {
	// An id is found by the part after its kind, or a search for "mission" would find them all.
	names := []string{e.Ref}
	for _, id := range append(e.Links(), e.ID) {
		_, suffix, _ := strings.Cut(id, "_")
		names = append(names, suffix)
	}
	return stems.Terms(e.Title, e.Question, e.Outcome), stems.Terms(slices.Concat(Passages(e.Record), names, []string{e.BaseCommit})...)
}

// Passages lists a record's words, apart from its title and its ref.
func Passages(r *ledger.Record) (texts []string) {
	for _, f := range ledger.Fields() {
		if f.Role == ledger.Words && !slices.Contains([]string{"title", "question", "ref", "criteria_met"}, f.Name) {
			texts = append(texts, f.Get(r)...)
		}
	}
	for _, comment := range r.Comments {
		texts = append(texts, comment.Text)
	}
	return texts
}

func facetsOf(r *ledger.Record, ready bool) Facets {
	date := r.Date().UnixMilli()
	facets := Facets{All: date, Changed: r.UpdatedAt.UnixMilli()}
	for _, name := range r.Assignees() {
		facets[Assignee(name)] = date
	}
	if r.Kind == ledger.Mission && r.Assignee == "" {
		facets[Unassigned] = date
	}
	for _, label := range r.Labels {
		facets[Label(label)] = date
	}
	for _, id := range r.Links() {
		facets[LinksTo(id)] = date
	}
	if parent := cmp.Or(r.ParentID, r.MissionID); parent != "" {
		facets[Parent(parent)] = date
	}
	priority := query.Medium
	if r.Priority != nil {
		priority = *r.Priority
		facets[Priority(priority)] = date
	}
	if priority <= query.High {
		facets[Urgent] = date
	}
	if ready {
		// The key sorts by priority, and then by a time, which fits in 48 bits. It is
		// negative because lists start from the greatest key. An unknown time comes last.
		created := r.CreatedAt.UnixMilli()
		if r.CreatedAt.IsZero() {
			created = 1 << 47
		}
		facets[Ready] = -(int64(priority)<<48 + created + placeInList(r.Ref))
	}
	return facets
}

// placeInList orders the boxes of a checklist, which share a time: mail/T002, or mail/2.10.
func placeInList(ref string) int64 {
	_, number, inList := strings.Cut(ref, "/")
	if !inList {
		return 0
	}
	var parts [3]uint16
	_, _ = fmt.Sscanf(strings.TrimLeft(number, "T-"), "%d.%d.%d", &parts[0], &parts[1], &parts[2]) // A missing part is 0.
	return int64(parts[0])<<12 + int64(parts[1])<<6 + int64(parts[2])
}
