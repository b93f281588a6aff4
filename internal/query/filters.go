package query

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"assync/internal/shared/fault"
)

// Item is what a filter, an order or a breakdown can see of a record. Its names are
// in the form of [NameKey], and a time that is unknown is zero.
type Item struct {
	ID                string
	State             State
	Labels, Assignees []string
	Priority          *Priority
	Parent            string
	Ready             bool
	// Turn orders the ready missions, the smallest first.
	Turn                     int64
	Created, Closed, Updated time.Time
}

// filter is all that the language knows of one field.
type filter struct {
	name string
	// kinds have the field. Nil stands for all.
	kinds []Kind
	// values describes them, for a model and for --help.
	values string
	// read checks a value, and returns it in its plain form, which may be several values.
	read func(value string, in reading) ([]string, error)
	// test makes the test for a plain value. It is nil if only a search or the links of
	// other records can tell, and then a [Source] gives the ids.
	test func(value string) func(*Item) bool
	// says and denies hold a %s for the values, and follow "There are 3 missions".
	says, denies string
	// lack stands for says where the value is "none".
	lack string
	// date is set for a filter by a period.
	date func(*Item) time.Time
	// namesRecord is set if each value is an id or a ref.
	namesRecord bool
}

// reading is what the meaning of a value depends on.
type reading struct {
	kind Kind
	// ofOneRecord says that an empty kind is not known yet. Otherwise it stands for missions.
	ofOneRecord bool
	now         time.Time
}

var ofMissions = []Kind{Mission}

// filters is never changed. The parser, the prompt, the help, the evaluation and
// the sentence all work from it, so a new filter needs only its entry here.
var filters = []filter{
	{
		name: "state", values: "open, closed, or a state of the kind", read: readState, says: "%s", denies: "not %s",
		test: func(value string) func(*Item) bool { return func(it *Item) bool { return isIn(it.State, value) } },
	},
	{
		name: "label", kinds: ofMissions, values: "a label or a type, such as bug; none", read: readName,
		says: "with the label %s", denies: "without the label %s", lack: "with no label",
		test: amongNames(func(it *Item) []string { return it.Labels }),
	},
	{
		name: "assignee", kinds: []Kind{Mission, Handoff}, values: "a name, me or none", read: readName,
		says: "assigned to %s", denies: "not assigned to %s", lack: "with no assignee",
		test: amongNames(func(it *Item) []string { return it.Assignees }),
	},
	{
		name: "priority", kinds: ofMissions, values: "critical (P0), high, medium, low, backlog (P4), urgent (the first two) or none", read: readPriority,
		says: "of %s priority", denies: "not of %s priority", lack: "with no priority",
		test: func(value string) func(*Item) bool {
			return func(it *Item) bool { return cmp.Or(it.Priority.Name(), None) == value }
		},
	},
	{
		name: "ready", kinds: ofMissions, values: "true if it is planned and can start, or false", read: readTruth,
		says: "%s", denies: "not %s",
		test: func(value string) func(*Item) bool {
			return func(it *Item) bool { return it.Ready == (value == "true") }
		},
	},
	{
		name: "parent", values: "RECORD, for its subtasks, handoffs or decisions; none", read: readRecord, namesRecord: true,
		says: "under %s", denies: "not under %s", lack: "with no parent",
		test: func(value string) func(*Item) bool {
			return func(it *Item) bool { return cmp.Or(it.Parent, None) == value }
		},
	},
	{
		name: "blocking", kinds: ofMissions, values: "RECORD, for what it depends on, directly or not", read: readRecord, namesRecord: true,
		says: "needed by %s", denies: "not needed by %s",
	},
	{
		name: "blocked-by", kinds: ofMissions, values: "RECORD, for what depends on it, directly or not", read: readRecord, namesRecord: true,
		says: "depending on %s", denies: "not depending on %s",
	},
	{
		name: "id", values: "RECORD", read: readRecord, namesRecord: true, says: "among %s", denies: "other than %s",
		test: func(value string) func(*Item) bool { return func(it *Item) bool { return it.ID == value } },
	},
	{name: "text", values: "words that must all occur", read: asGiven, says: "matching %s", denies: "not matching %s"},
	byPeriod("created", "created", func(it *Item) time.Time { return it.Created }),
	byPeriod("closed", "closed", func(it *Item) time.Time { return it.Closed }),
	byPeriod("updated", "last changed", func(it *Item) time.Time { return it.Updated }),
}

// filterNamed also knows the two fields of a history.
func filterNamed(name string) filter {
	at := slices.IndexFunc(filters, func(f filter) bool { return f.name == name })
	switch {
	case at >= 0:
		return filters[at]
	case name == "on":
		return filter{name: name, read: readPeriod, says: "%s", denies: "not %s", date: func(*Item) time.Time { return time.Time{} }}
	}
	return filter{name: name, read: readName, says: "by %s", denies: "not by %s"}
}

// Filters describes each filter on a line.
func Filters() (lines []string) {
	for _, f := range filters {
		lines = append(lines, f.name+": "+f.values)
	}
	return lines
}

// Language starts the description of an argument that takes a filter. A client knows by it that a server speaks this language.
const Language = "Assync filter"

// FilterHelp describes the filter of a list of this kind.
func (k Kind) FilterHelp() string {
	if k != Mission {
		return Language
	}
	return Language + ", such as: state:open label:a,b -label:c closed:2026-07 sort:oldest. Fields: " +
		strings.Join(Query{Verb: List}.fields(), " ")
}

// NamesRecords reports whether the term's values are ids or refs, apart from "none".
func (t Term) NamesRecords() bool { return filterNamed(t.Field).namesRecord }

// Periods returns the values of a term that is about time, and nil for any other.
func (t Term) Periods() (periods []Period) {
	if filterNamed(t.Field).date != nil {
		for _, value := range t.Values {
			periods = append(periods, periodOf(value))
		}
	}
	return periods
}

// periodOf reads a plain value, which was checked when it was added.
func periodOf(value string) Period {
	period, _ := ParsePeriod(value, time.Now())
	return period
}

func byPeriod(name, verb string, date func(*Item) time.Time) filter {
	return filter{
		name: name, values: "PERIOD", read: readPeriod, says: verb + " %s", denies: "not " + verb + " %s", date: date,
		test: func(value string) func(*Item) bool {
			period := periodOf(value)
			return func(it *Item) bool { return period.Holds(date(it)) }
		},
	}
}

func amongNames(of func(*Item) []string) func(string) func(*Item) bool {
	return func(value string) func(*Item) bool {
		key := Brief(NameKey(value))
		return func(it *Item) bool { return slices.Contains(of(it), key) || value == None && len(of(it)) == 0 }
	}
}

func isIn(state State, value string) bool {
	return string(state) == value || value == Open && state.Open() || value == Closed && !state.Open()
}

func asGiven(value string, _ reading) ([]string, error) { return []string{value}, nil }

func readState(value string, in reading) ([]string, error) {
	word, kind := strings.ToLower(value), cmp.Or(in.kind, Mission)
	switch {
	case word == "all":
		return []string{Open, Closed}, nil
	case word == Open, word == Closed:
		return []string{word}, nil
	case in.kind == "" && in.ofOneRecord && slices.ContainsFunc(Kinds(), func(k Kind) bool { return k.State(word) != "" }):
		return []string{word}, nil
	case kind.State(word) != "":
		return []string{string(kind.State(word))}, nil
	}
	return nil, fault.New(Invalid, "%q is no %s state; use %s", Brief(value), kind, Join(append(kind.States(), Open, Closed), "or"))
}

const anyValue = "any"

// MeansNobody reports whether a word stands for the lack of an assignee.
func MeansNobody(name string) bool {
	return slices.Contains([]string{None, "nobody", "no one", "no-one", "unassigned"}, NameKey(name))
}

func readName(value string, _ reading) ([]string, error) {
	if MeansNobody(value) {
		return []string{None}, nil
	}
	switch NameKey(value) {
	case Me:
		return []string{Me}, nil
	case anyValue, "anyone", "anybody", "someone", "somebody":
		return []string{anyValue}, nil
	}
	return []string{value}, nil
}

func readRecord(value string, _ reading) ([]string, error) {
	if strings.EqualFold(value, None) {
		value = None
	}
	return []string{value}, nil
}

func readPriority(value string, _ reading) ([]string, error) {
	switch word := strings.ToLower(value); word {
	case "urgent":
		return priorityNames()[:Medium], nil
	case None:
		return []string{None}, nil
	}
	priority, err := ParsePriority(value)
	return []string{priority.Name()}, err
}

func readTruth(value string, _ reading) ([]string, error) {
	truth := map[string]string{"true": "true", "yes": "true", "false": "false", "no": "false"}[strings.ToLower(value)]
	if truth == "" {
		return nil, fault.New(Invalid, "ready: takes true or false, not %q", Brief(value))
	}
	return []string{truth}, nil
}

func readPeriod(value string, in reading) ([]string, error) {
	period, err := ParsePeriod(value, in.now)
	return []string{period.String()}, err
}
