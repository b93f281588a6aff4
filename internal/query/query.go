package query

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Verb says what a query asks for.
type Verb string

// The verbs. docs/questions.md says what each prints.
const (
	Status  Verb = "status"
	Show    Verb = "show"
	Is      Verb = "is"
	Quote   Verb = "quote"
	List    Verb = "list"
	Count   Verb = "count"
	Find    Verb = "find"
	History Verb = "history"
	Change  Verb = "change"
	Unknown Verb = "unknown"
)

// Verbs lists them all.
func Verbs() []Verb {
	return []Verb{Status, Show, Is, Quote, List, Count, Find, History, Change, Unknown}
}

// Query is one line of the language. Its values are in their plain form, so that
// "state:Done closed:july" holds "completed" and a month of a given year.
type Query struct {
	Verb    Verb
	Project string
	// Kind is empty if the query does not name one.
	Kind Kind
	// Record is an id or a ref or, if ByTopic is set, words that stand for their best match.
	Record  string
	ByTopic bool
	// Words are the fields of a status or a show, or what a quote or a find looks for.
	Words []string
	// Terms must all hold. Those of a change are the values that are asked for.
	Terms []Term
	Sort  string
	By    string
	Limit int
}

// Term holds for a record that has any of its values or, if Not is set, none of them.
type Term struct {
	Field  string
	Not    bool
	Values []string
}

// The values that are no names.
const (
	Me   = "me"
	None = "none"
	// Open and Closed each stand for several states.
	Open   = "open"
	Closed = "closed"
)

// Of is the kind of record that a list or a count is of.
func (q Query) Of() Kind { return cmp.Or(q.Kind, Mission) }

// Term returns the first term that asks for a value of this field.
func (q Query) Term(field string) (Term, bool) {
	at := slices.IndexFunc(q.Terms, func(t Term) bool { return t.Field == field && !t.Not })
	if at < 0 {
		return Term{}, false
	}
	return q.Terms[at], true
}

// Has reports whether the query asks for a value of this field.
func (q Query) Has(field string) bool {
	_, has := q.Term(field)
	return has
}

// String is the query as [Parse] reads it.
func (q Query) String() string {
	words := []string{string(q.Verb)}
	switch {
	case q.ByTopic:
		words = append(words, quoted(q.Record))
	case q.Record != "":
		words = append(words, q.Record)
	case q.Kind != "":
		words = append(words, string(q.Kind)+"s")
	}
	for _, word := range q.Words {
		words = append(words, plain(word, kindNamed(word) != "" || strings.Contains(word, ":")))
	}
	if q.Project != "" {
		words = append(words, "project:"+plain(q.Project, false))
	}
	return strings.TrimSpace(strings.Join(append(words, q.Filter()), " "))
}

// Filter is what a list tool takes of the query: all but its verb, its subject and its project.
func (q Query) Filter() string {
	var words []string
	for _, term := range q.Terms {
		words = append(words, term.String())
	}
	if q.By != "" {
		words = append(words, "by:"+q.By)
	}
	if q.Sort != "" {
		words = append(words, "sort:"+q.Sort)
	}
	if q.Limit != 0 {
		words = append(words, "limit:"+strconv.Itoa(q.Limit))
	}
	return strings.Join(words, " ")
}

func (t Term) String() string {
	values := make([]string, len(t.Values))
	for i, value := range t.Values {
		values[i] = plain(value, false)
	}
	text := t.Field + ":" + strings.Join(values, ",")
	if t.Not {
		return "-" + text
	}
	return text
}

// plain writes a value bare, unless it would then be read as something else.
func plain(value string, isAmbiguous bool) string {
	if isAmbiguous || strings.ContainsAny(value, `,"'“\`) || strings.ContainsFunc(value, unicode.IsSpace) {
		return quoted(value)
	}
	return value
}

func quoted(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}
