package reader

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"assync/internal/query"
)

// filterCues are the senses that [sentence.terms] and [sentence.periods] account for.
func filterCues() []string {
	return []string{"state:", "label:", "assignee:", "priority:", "ready:", "not", "period:", "creation", "closing", "updating", "kind:"}
}

// joinDates makes one period of each run of a day, a month or a quarter, and a year. A date with no year takes that of a later one.
func (s sentence) joinDates(now time.Time) (joined sentence) {
	for at := 0; at < len(s); {
		parts, end := map[string]string{}, at
		for _, w := range s[at:] {
			name, value, _ := strings.Cut(strings.Join(w.senses, ""), ":")
			if !slices.Contains([]string{"number", "month", "quarter", "year"}, name) || parts[name] != "" {
				if (w.text == "of" || w.text == "de") && end > at {
					end++
					continue
				}
				break
			}
			parts[name], end = value, end+1
		}
		year := cmp.Or(append([]string{parts["year"]}, s[end:].values("year")...)...)
		if month, err := time.Parse("01", parts["month"]); err == nil && year == "" {
			latest, _ := query.ParsePeriod(month.Format("January"), now)
			year = latest.From.Format("2006")
		}
		var period string
		switch {
		case parts["month"] != "" && parts["number"] != "":
			period = fmt.Sprintf("%s-%s-%02s", year, parts["month"], parts["number"])
		case parts["month"] != "":
			period = year + "-" + parts["month"]
		case parts["quarter"] != "" && parts["number"] == "":
			period = cmp.Or(year, now.Format("2006")) + "-q" + parts["quarter"]
		case parts["year"] != "" && parts["number"] == "":
			period = year
		default:
			joined, at = append(joined, s[at]), at+1
			continue
		}
		joined, at = append(joined, word{text: period, senses: []string{"period:" + period}}), end
	}
	return joined
}

// periods returns the stretches of time that a question names. The words that bound one become filler.
func (s sentence) periods(now time.Time) (periods []string) {
	for at, w := range s {
		period, err := query.ParsePeriod(w.value("period"), now)
		if err != nil {
			continue
		}
		bound, first := s.before(at, "range"), s.index("period:")
		switch {
		case len(periods) == 1 && !s.has("compare") && (bound.is("range") || s.before(first, "range").is("range")):
			earlier, _ := query.ParsePeriod(periods[0], now)
			periods, period.From = nil, earlier.From
		case bound.is("since"), s[at:min(at+2, len(s))].has("onwards"):
			period.To = time.Time{}
		case bound.is("after"):
			period = query.Period{From: cmp.Or(period.To, period.From)}
		case bound.is("before"):
			period = query.Period{To: period.From}
		case bound.is("until"):
			period.From = time.Time{}
		}
		periods = append(periods, period.String())
	}
	for at, w := range s {
		isBound := w.is("since", "after", "before", "until") && at+1 < len(s) && s[at+1:].nextIs("period:")
		if isBound || w.is("onwards") && s.before(at).is("period:") {
			s[at].senses = append(slices.Clone(w.senses), "filler")
		}
	}
	return periods
}

// nextIs reports whether the first word that is more than filler has one of these cues.
func (s sentence) nextIs(cues ...string) bool {
	at := slices.IndexFunc(s, func(w word) bool { return !w.is("filler") || w.is(cues...) })
	return at >= 0 && s[at].is(cues...)
}

// dateField says which date the periods are of: that of the last cue before them, or else the first after.
func (s sentence) dateField() string {
	at := max(s.index("period:", "sort:"), 0)
	if s.has("period:") {
		at = s.index("period:")
	}
	earlier := slices.Clone(s[:at])
	slices.Reverse(earlier)
	for _, w := range slices.Concat(earlier, s[at:]) {
		for cue, field := range map[string]string{"creation": "created", "closing": "closed", "updating": "updated"} {
			if w.is(cue) {
				return field
			}
		}
	}
	return "created"
}

// terms returns the filters that a question names. It fails for a "not" that finds no
// filter or is in a yes or no, and for an "or" between two fields, which no query can say.
func (s sentence) terms(periods []string) (terms []query.Term, ok bool) {
	negated := false
	for at, w := range s {
		negated = negated || w.is("not")
		for _, field := range []string{"state", "label", "assignee", "priority", "ready"} {
			value, isAlternative := w.value(field), s.before(at, "or").is("or")
			if value != "" && isAlternative && (len(terms) == 0 || terms[len(terms)-1].Field != field) {
				return nil, false
			}
			if value != "" {
				terms, negated = addTerm(terms, query.Term{Field: field, Not: negated, Values: []string{value}}, isAlternative), false
			}
		}
		if field := strings.TrimSuffix(w.value("field"), "s"); at > 0 && s[at-1].text == "no" && negated && field != "" && field != "state" {
			terms, negated = addTerm(terms, query.Term{Field: field, Values: []string{query.None}}, false), false
		}
		if negated && w.is("period:", "creation", "updating") {
			return nil, false
		}
	}
	if s.has("state:all") {
		terms = slices.DeleteFunc(terms, func(t query.Term) bool { return t.Field == "state" })
	}
	if len(periods) > 0 {
		terms = append(terms, query.Term{Field: s.dateField(), Values: periods})
	}
	return terms, !negated && (!s.has("not") || !s.isYesOrNo())
}

// addTerm joins a term to an earlier one of its field, unless a record can have both, as it can two labels.
func addTerm(terms []query.Term, term query.Term, isAlternative bool) []query.Term {
	// What is not done is still to do, and not also what was cancelled.
	opposite := map[string]string{"-state:completed": query.Open, "-state:closed": query.Open, "-state:active": "planned", "-assignee:any": query.None}[term.String()]
	if opposite != "" {
		term.Not, term.Values = false, []string{opposite}
	}
	at := slices.IndexFunc(terms, func(t query.Term) bool { return t.Field == term.Field })
	if at < 0 {
		return append(terms, term)
	}
	switch earlier, value := &terms[at], term.Values[0]; {
	case value == "any" || slices.Contains(earlier.Values, value) && earlier.Not == term.Not:
	case earlier.Values[0] == "any":
		*earlier = term
	case isAlternative || earlier.Not == term.Not && term.Field != "label" && !narrows(earlier.Values[0], value) && !narrows(value, earlier.Values[0]):
		earlier.Values = append(earlier.Values, value)
	default:
		return append(terms, term)
	}
	return terms
}

// narrows reports whether a state is one of the open ones, as in "open and blocked".
func narrows(state, other string) bool { return other == query.Open && query.State(state).Open() }
