package grounding

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"assync/internal/agent/adapter"
	"assync/internal/agent/evidence"
	"assync/internal/query"
)

// phraseAfter returns the words that follow a number and say what it counts.
func (s sentence) phraseAfter(at int) sentence {
	return s.onTo(at, "comma", "clause-end", "sentence-end", "and", "bracket")
}

// isTotal reports whether this token counts records, as in "3 open bugs", "none is
// blocked", "one of five missions" and "Blocked: 3".
func (s sentence) isTotal(at int) bool {
	if !s[at].is("number") || s.near(at, 1, 1).has("month") || s.near(at, 1, -1).has("numbered") {
		return false
	}
	phrase := s.phraseAfter(at)
	if len(phrase) == 0 { // After a label only digits count, and not in the row of a record.
		isLabelled := at > 1 && s[at-1].is("clause-end", "bracket") && s.near(at-2, 1, 0).has("kind", "state", "filter")
		return isLabelled && s[at].is("digits") && !s[:at].namesRecord()
	}
	first := slices.IndexFunc(phrase, func(t token) bool { return !t.is("number", "linking", "of", "narrowing") })
	if first < 0 {
		return false
	}
	// "3 are blocked" counts records, but "3 blocked payments" does not, nor does "nothing was changed".
	head := phrase.near(first, 0, 1)
	standsAlone := !s[at].is("determiner") && !slices.ContainsFunc(head, token.isUnlisted)
	return head.has("kind") || standsAlone && (head[0].is("state") || head[0].is("filter") && s[at].key != "nothing")
}

// checkTotal wants a total to be one that was read for what its clause says, or the number of such
// records that the text lists. If other words narrow it further, it must only not be too large.
func (c *checker) checkTotal(s sentence, at int, later []sentence) {
	if !s.isTotal(at) || s.backTo(at, "clause-end").has("hedge") || s.backTo(at, "clause-end", "comma", "and").has("negation") || s[len(s)-1].key == "?" {
		return
	}
	number := s[at].number()
	lead, phrase := s.backTo(at, "comma", "and", "number"), s.phraseAfter(at)
	clause := slices.Concat(phrase, lead)
	if s.near(at, 2, -1).has("of") { // The 5 of "2 of 5 missions are done" is the whole.
		clause = phrase[:phrase.index("kind")+1]
	}
	isOfRecord := s[:at].namesRecord() && (lead.namesRecord() || lead.near(0, 0, 0).has("linking")) || s.onTo(at, "comma", "clause-end", "bracket").namesRecord()
	isNarrowed := isOfRecord || clause.has("narrowing", "negation", "hedge") || slices.ContainsFunc(phrase, c.isUnknown)
	for _, kind := range query.Kinds() {
		filter := c.filterOf(clause, kind)
		lacksState := clause.has("state", "left") && filter["state"] == nil
		isOfKind := clause.value("kind") == string(kind) || !clause.has("kind") && (!lacksState || clause.has("negation"))
		if isOfKind && (c.wasRead(number, kind, filter, isNarrowed || lacksState) || lists(append([]sentence{s[at+1:]}, later...), kind, filter, number)) {
			return
		}
	}
	if !c.isWritten(s[at].value("number"), clause) {
		c.report("the total in %q was not read from the ledger", slices.Concat(lead, s[at:at+1], phrase))
	}
}

// wasRead also tries the filter as the heading or the question narrows it, since they may say whose records are meant.
func (c *checker) wasRead(number int, kind query.Kind, filter evidence.Filter, isNarrowed bool) bool {
	if isNarrowed || kind != query.Mission && filter["assignee"] != nil { // Only a mission has one person.
		return number == 0 || slices.ContainsFunc(c.Totals(kind, evidence.Filter{"state": filter["state"]}), func(total int) bool { return total >= number })
	}
	return slices.ContainsFunc([]sentence{nil, c.heading, c.question}, func(scope sentence) bool {
		narrower := c.filterOf(scope, kind)
		maps.Copy(narrower, filter)
		return slices.Contains(c.Totals(kind, narrower), number)
	})
}

// isUnknown reports whether a word may narrow a total in a way that no filter tells.
func (c *checker) isUnknown(t token) bool {
	isProject := slices.ContainsFunc(c.Statuses, func(s query.Standing) bool { return adapter.IsOneOf(t.key, s.Name, s.ProjectID) })
	return t.quoted || t.isUnlisted() && !isProject && len(c.filterOf(sentence{t}, query.Mission)) == 0
}

// filterOf reads a clause as a filter.
func (c *checker) filterOf(clause sentence, kind query.Kind) evidence.Filter {
	filter := evidence.Filter{}
	for at, t := range clause {
		switch singular := strings.TrimSuffix(t.key, "s"); {
		case t.is("state") && (filter["state"] == nil || clause[at-1].is("or")) && !clause.has("negation"):
			filter["state"] = append(filter["state"], t.statesOf(kind)...)
		case t.is("filter"):
			field, value, _ := strings.Cut(t.value("filter"), "=")
			filter[field] = []string{value}
		case t.is("month"):
			filter["month"] = append(filter["month"], t.value("month"))
		case slices.Contains(c.People, t.key):
			filter["assignee"] = []string{t.key}
		case slices.Contains(c.Labels, t.key), slices.Contains(c.Labels, singular):
			filter["label"] = []string{t.key, singular}
		}
	}
	return filter
}

// lists reports whether the rest of a sentence, the next one or the list below names just so many such records.
func lists(run []sentence, kind query.Kind, filter evidence.Filter, number int) bool {
	named := map[string]bool{}
	for i, s := range run {
		for at, t := range s {
			if len(named) == number && s.isTotal(at) {
				return number > 0
			}
			if r := cmp.Or(t.record, t.titleOf); r != nil && r.Kind == kind && (filter["state"] == nil || slices.Contains(filter["state"], string(r.State))) {
				named[r.ID] = true
			}
		}
		if endsList := i == len(run)-1 || !run[i+1].isItem(); endsList && (i > 0 || len(named) == number) {
			break
		}
	}
	return len(named) == number && number > 0
}
