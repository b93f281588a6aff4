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
		if last := len(joined) - 1; last >= 0 && joined[last].text == "last" { // "Last July" is the latest one.
			joined = joined[:last]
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
		bound, first := s.before(at, "range", "until"), s.index("period:")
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

// terms returns the filters that a question names, and reports whether a query can say what they mean together.
func (s sentence) terms(periods []string) (terms []query.Term, ok bool) {
	negated := false
	for at, w := range s {
		negated = negated || w.is("not")
		for _, term := range w.terms(at > 0 && s[at-1].text == "no") {
			term.Not = negated && term.Values[0] != query.None || negated && s[at-1].text != "no"
			// "Bugs and features" are of either kind, while "tagged web and ui" has both labels.
			link := s.before(at, "or", "and")
			if terms, ok = addTerm(terms, term, link.is("or") || link.is("and") && w.is("plural")); !ok {
				return nil, false
			}
			negated = false
		}
	}
	if s.has("state:all") {
		terms = slices.DeleteFunc(terms, func(t query.Term) bool { return t.Field == "state" })
	}
	if len(periods) > 0 {
		terms = append(terms, query.Term{Field: s.dateField(), Values: periods})
	}
	return terms, !negated && !s.isAmbiguous(periods)
}

// terms returns the filters that a word stands for. After "no", a field stands for its lack.
func (w word) terms(followsNo bool) (terms []query.Term) {
	for _, field := range []string{"state", "label", "assignee", "priority", "ready"} {
		if value := w.value(field); value != "" {
			terms = append(terms, query.Term{Field: field, Values: []string{value}})
		} else if followsNo && field != "state" && strings.TrimSuffix(w.value("field"), "s") == field {
			terms = append(terms, query.Term{Field: field, Values: []string{query.None}})
		}
	}
	return terms
}

// isAmbiguous knows the cues that no query can account for together.
func (s sentence) isAmbiguous(periods []string) bool {
	isDated, isPassing := len(periods) > 0, s.has("state:active", "state:blocked", "state:planned", "ready:")
	return len(periods) > 1 && !s.has("compare") || // created in 2025 and closed in 2026
		s.has("not") && (isDated && s.index("not") < s.index("period:") || s.isYesOrNo()) || // not closed in July; isn't it done?
		isPassing && (isDated && !s.has("creation", "updating") || s.has("past") && !s.has("creation")) || // started in July; ever blocked
		s.has("modal") && s.has("closing") && s.isYesOrNo() // should we fix it?
}

// addTerm joins a term to an earlier one of its field, unless a record can have both, as it can two
// labels. It fails for an "or" between two fields, and where a "not" may cover one value or two.
func addTerm(terms []query.Term, term query.Term, isAlternative bool) ([]query.Term, bool) {
	// What is not done is still to do, and not also what was cancelled.
	opposite := map[string]string{"-state:completed": query.Open, "-state:closed": query.Open, "-state:active": "planned", "-assignee:any": query.None}[term.String()]
	if opposite != "" {
		term.Not, term.Values = false, []string{opposite}
	}
	at := slices.IndexFunc(terms, func(t query.Term) bool { return t.Field == term.Field })
	if at < 0 {
		return append(terms, term), !isAlternative
	}
	switch earlier, value := &terms[at], term.Values[0]; {
	case value == "any" || slices.Contains(earlier.Values, value) && earlier.Not == term.Not:
	case earlier.Values[0] == "any":
		*earlier = term
	case earlier.Not && !term.Not && !isAlternative, isAlternative && (term.Not || earlier.Values[0] == query.Open && value == "cancelled"):
		return nil, false
	case isAlternative || earlier.Not == term.Not && term.Field != "label" && !narrows(earlier.Values[0], value) && !narrows(value, earlier.Values[0]):
		earlier.Values = append(earlier.Values, value)
	default:
		terms = append(terms, term)
	}
	return terms, true
}

// narrows reports whether a state is one of the open ones, as in "open and blocked".
func narrows(state, other string) bool { return other == query.Open && query.State(state).Open() }
