package query

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"assync/internal/shared/fault"
)

// The limits of one query. Each value of a filter may cost a read.
const (
	MaxLength = 4096
	maxValues = 40
)

// IsOne reports whether a line is plainly meant as a query, since it starts with a verb
// and has a field:value. What is wrong with such a line is a mistake, and no prose.
func IsOne(line string) bool {
	words := strings.Fields(line)
	return len(words) > 1 && slices.Contains(Verbs(), Verb(strings.ToLower(words[0]))) &&
		slices.ContainsFunc(words[1:], func(word string) bool {
			name, value, _ := strings.Cut(word, ":")
			return isFieldName(name) && value != "" && !strings.ContainsAny(value[:1], `/\:`)
		})
}

// Parse reads a query. Its error says which word is wrong, and what would do.
func Parse(line string, now time.Time) (Query, error) {
	first, _, _ := strings.Cut(strings.Join(strings.Fields(line), " "), " ")
	q := Query{Verb: Verb(strings.ToLower(first))}
	if !slices.Contains(Verbs(), q.Verb) {
		return Query{}, fault.New(Invalid, "%q starts no query; use %s", Brief(first), Join(Verbs(), "or"))
	}
	if err := q.Add(strings.TrimSpace(line)[len(first):], now); err != nil {
		return Query{}, err
	}
	switch {
	case q.Record == "" && (q.Verb == Show || q.Verb == Quote || q.Verb == Is && q.Kind == ""):
		return Query{}, fault.New(Invalid, "%s needs a record: an id, a ref, or words in quotes", q.Verb)
	case q.Verb == Is && len(q.Terms) == 0:
		return Query{}, fault.New(Invalid, "is needs a filter, such as state:completed")
	case q.Verb == Find && len(q.Words) == 0:
		return Query{}, fault.New(Invalid, "find needs words to look for")
	}
	return q, nil
}

// Add reads more words into a query, such as the filter that a list was given.
func (q *Query) Add(text string, now time.Time) error {
	if len(text) > MaxLength || !utf8.ValidString(text) {
		return fault.New(Invalid, "a query must be UTF-8 text of at most %d bytes", MaxLength)
	}
	tokens, err := tokenize(text)
	if err != nil {
		return err
	}
	for i, t := range tokens {
		switch {
		case t.Field != "" && (q.Verb != Quote && q.Verb != Find || t.Field == "project" || q.takes(t.Field)):
			err = q.AddTerm(t.Term, now)
		case strings.TrimSpace(t.text) == "":
		case i == 0 && !t.isQuoted && q.Kind == "" && kindNamed(t.text) != "" && slices.Contains([]Verb{List, Count, Find, Is}, q.Verb):
			q.Kind = kindNamed(t.text)
		default:
			err = q.addWord(t)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func kindNamed(word string) Kind {
	if kind := Kind(strings.TrimSuffix(strings.ToLower(word), "s")); kind.States() != nil {
		return kind
	}
	return ""
}

// StatusFields are the parts of a status that can be asked for by name.
func StatusFields() []string {
	return []string{"active", "waiting", "mine", "ready", "counts", "branch", "head", "dirty", "last-change", "path", "all"}
}

func (q *Query) addWord(t token) error {
	name := strings.ToLower(strings.Trim(t.text, ","))
	switch {
	case q.Record == "" && q.Kind == "" && t.Field == "" && slices.Contains([]Verb{Show, Is, Quote, History, Change}, q.Verb):
		q.Record, q.ByTopic = t.text, t.isQuoted
	case q.Verb == Find, q.Verb == Quote:
		q.Words = append(q.Words, t.text)
	case q.Verb == Show:
		q.Words = append(q.Words, strings.FieldsFunc(name, func(r rune) bool { return r == ',' || r == ' ' })...)
	case q.Verb == Status && slices.Contains(StatusFields(), name):
		q.Words = append(q.Words, name)
	case q.Verb == Status:
		return fault.New(Invalid, "%q is no part of the status; use %s", Brief(t.text), Join(StatusFields(), "or"))
	default:
		return fault.New(Invalid, "%q is no field:value; %s", Brief(t.text), q.choices())
	}
	return nil
}

// fields names those that the query's verb and kind take, apart from the project.
func (q Query) fields() (names []string) {
	switch q.Verb {
	case History:
		return []string{"actor", "on", "limit"}
	case Change:
		return []string{"state", "assignee", "priority", "label", "parent", "title", "goal", "note", "comment", "outcome"}
	case List, Count, Is, Find:
		for _, f := range filters {
			// The kind of a record that is asked about is known only once it is read.
			if f.kinds == nil || q.Record != "" || slices.Contains(f.kinds, q.Of()) {
				names = append(names, f.name)
			}
		}
	}
	return append(names, map[Verb][]string{List: {"sort", "by", "limit"}, Count: {"by", "limit"}, Find: {"limit"}}[q.Verb]...)
}

func (q Query) takes(field string) bool { return slices.Contains(q.fields(), field) }

func (q Query) choices() string {
	return string(q.Verb) + " takes " + strings.Join(append(q.fields(), "project"), ":, ") + ":"
}

// AddTerm checks a term, and adds it in its plain form.
func (q *Query) AddTerm(t Term, now time.Time) (err error) {
	value := strings.ToLower(strings.Join(t.Values, ","))
	isSetting := slices.Contains([]string{"project", "sort", "by", "limit"}, t.Field)
	switch {
	case t.Field != "project" && !q.takes(t.Field):
		return fault.New(Invalid, "%q is no field here; %s", Brief(t.Field), q.choices())
	case len(t.Values) == 0:
		return fault.New(Invalid, "%s: needs a value, with no space before it", t.Field)
	case t.Not && (isSetting || q.Verb == Change && t.Field != "label"):
		return fault.New(Invalid, "%s: takes no minus sign", t.Field)
	case t.Field == "sort" && q.Sort != "", t.Field == "by" && q.By != "", t.Field == "limit" && q.Limit != 0:
		return fault.New(Invalid, "%s: can be given only once", t.Field)
	case t.Field == "on" && (t.Not || len(t.Values) > 1 || q.Has("on")):
		return fault.New(Invalid, "a history takes one period, with no minus sign")
	case t.Field == "project":
		q.Project = "project_" + strings.TrimPrefix(value, "project_")
	case t.Field == "sort":
		q.Sort, err = oneOf("order", value, Orders())
	case t.Field == "by":
		q.By, err = oneOf("breakdown of "+string(q.Of())+"s", value, q.Of().Groupings())
	case t.Field == "limit":
		if q.Limit, _ = strconv.Atoi(value); q.Limit < 1 {
			err = fault.New(Invalid, "%q is no limit; give a number from 1", Brief(value))
		}
	case q.Verb == Change:
		q.Terms = append(q.Terms, t)
	default:
		err = q.addFilter(t, now)
	}
	return err
}

func (q *Query) addFilter(t Term, now time.Time) error {
	count := len(t.Values)
	for _, earlier := range q.Terms {
		count += len(earlier.Values)
	}
	if count > maxValues {
		return fault.New(Invalid, "a query takes at most %d values", maxValues)
	}
	f, values := filterNamed(t.Field), []string{}
	for _, value := range t.Values {
		plain, err := f.read(value, reading{cmp.Or(q.Kind, KindOf(q.Record)), q.Record != "", now})
		if err != nil {
			return err
		}
		for _, value := range plain {
			if !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
	}
	// "Anyone" is all but no one.
	if slices.Equal(values, []string{anyValue}) && f.name != "text" {
		t.Not, values = !t.Not, []string{None}
	}
	q.Terms = append(q.Terms, Term{t.Field, t.Not, values})
	return nil
}

func oneOf(what, value string, choices []string) (string, error) {
	if value = strings.ReplaceAll(value, "_", "-"); !slices.Contains(choices, value) {
		return "", fault.New(Invalid, "%q is no %s; use %s", Brief(value), what, Join(choices, "or"))
	}
	return value, nil
}
