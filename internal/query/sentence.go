package query

import (
	"fmt"
	"slices"
	"strings"

	"assync/internal/shared/termtext"
)

// Describe says in words what a list or a count selects, as in "open missions with
// the label bug". The number makes it singular or plural, and named holds the records
// that its terms name.
func (q Query) Describe(number int, named []Summary) string {
	words, terms := []string{string(q.Of())}, slices.Clone(q.Terms)
	if number != 1 {
		words[0] += "s"
	}
	if q.Has("closed") { // "Closed in July" says that they are closed.
		terms = slices.DeleteFunc(terms, func(t Term) bool { return t.String() == "state:closed" })
	}
	if at := slices.IndexFunc(terms, func(t Term) bool { return t.Field == "state" && !t.Not || t.IsReady() }); at >= 0 {
		words, terms = []string{terms[at].Phrase(nil), words[0]}, slices.Delete(terms, at, at+1)
	}
	return strings.TrimSpace(strings.Join(append(words, Phrases(terms, named)), " "))
}

// Phrases says that all of some terms hold.
func Phrases(terms []Term, named []Summary) string {
	var phrases []string
	for _, term := range terms {
		phrases = append(phrases, term.Phrase(named))
	}
	return strings.Join(phrases, ", ")
}

// Phrase is the term as it follows "There are 3 missions", or "SHOP-4 is".
func (t Term) Phrase(named []Summary) string {
	f := filterNamed(t.Field)
	var values, phrases []string
	for _, value := range t.Values {
		switch {
		case value == None && f.lack != "" && t.Not:
			phrases = append(phrases, strings.Replace(f.lack, " no ", " some ", 1))
		case value == None && f.lack != "":
			phrases = append(phrases, f.lack)
		default:
			values = append(values, f.spell(value, named))
		}
	}
	form, conjunction := f.says, "or"
	if t.Not {
		form, conjunction = f.denies, "and"
	}
	if len(values) > 0 {
		phrases = slices.Insert(phrases, 0, strings.TrimPrefix(fmt.Sprintf(form, Join(values, "or")), "not not "))
	}
	return termtext.Line(Join(phrases, conjunction))
}

// spell writes a plain value for people. A record comes with its state and its title.
func (f filter) spell(value string, named []Summary) string {
	at := slices.IndexFunc(named, func(s Summary) bool { return s.ID == value })
	switch {
	case f.namesRecord && at >= 0:
		return fmt.Sprintf("%s (%s: %s)", named[at].Name(), named[at].State, termtext.Shorten(named[at].Title, 60))
	case f.date != nil:
		return periodOf(value).Phrase()
	case f.name == "text":
		return `"` + value + `"`
	case f.name == "ready":
		return map[string]string{"true": "ready", "false": "not ready"}[value]
	case value == Me && f.name != "label":
		return "you"
	}
	return value
}
