package grounding

import (
	"slices"
	"strings"

	"assync/internal/agent/evidence"
)

// group is one record, or several that are listed together.
type group []*evidence.Record

// doubt is a state that seems to be given to a record which does not have it.
type doubt struct {
	record *evidence.Record
	word   string
	firm   bool // it is said to be the state now, which no other mention excuses
}

// checkStates wants each state in a line to be true of the records nearest to it.
func (c *checker) checkStates(tokens []token, line string) {
	var loose []token
	for _, s := range sentences(tokens) {
		for i, t := range s {
			if !t.is("state") || s.isAboutAnotherKind(i) || c.quotesTitle(s, i) {
				continue
			}
			candidates := c.nearest(s, i)
			if c.strict {
				candidates = c.widen(candidates, s, i)
			}
			switch {
			case s.hedges(i):
				c.settle(t, candidates)
			case s.negates(i):
				c.checkDenied(t, candidates)
			case len(candidates) == 0:
				loose = append(loose, t)
			default:
				c.give(t, candidates, s[max(i-2, 0):i].has("current"))
			}
		}
		if groups := s.groups(); len(groups) > 0 {
			c.lastNamed = groups
		}
	}
	c.applyHeading(line, tokens, loose)
	for _, t := range loose {
		if c.strict && !c.anyIs(t) {
			c.report("no record in the facts is %s", t.text)
		}
	}
}

// settle gives a state to the first candidate that it is true of, if there is one.
func (c *checker) settle(state token, candidates []group) bool {
	for _, records := range candidates {
		if !slices.ContainsFunc(records, func(record *evidence.Record) bool { return !state.fits(record) }) {
			for _, record := range records {
				c.settled[record.ID] = true
			}
			return true
		}
	}
	return false
}

// give doubts all candidates if the state is true of none.
func (c *checker) give(state token, candidates []group, firm bool) {
	if c.settle(state, candidates) {
		return
	}
	for _, record := range slices.Concat(candidates...) {
		if !state.fits(record) {
			c.doubts = append(c.doubts, doubt{record, state.text, firm || c.strict})
		}
	}
}

// reportDoubts excuses a record whose true state is given too, as in "it went
// from planned to active".
func (c *checker) reportDoubts() {
	for _, d := range c.doubts {
		switch {
		case c.settled[d.record.ID] && !d.firm:
		case d.record.State == "":
			c.report("the answer gives %s as %s, but no tool returned its state", d.record.ID, d.word)
		default:
			c.report("the answer gives %s as %s, but the ledger says %s", d.record.ID, d.word, d.record.State)
		}
	}
	c.doubts = nil
}

// nearest returns the records that the state at this place may be said of: those
// that it labels, else those since the state before it, else those after it.
func (c *checker) nearest(s sentence, at int) []group {
	start, end := at, at+1
	for start > 0 && !s[start-1].is("state") {
		start--
	}
	for end < len(s) && !s[end].is("state") {
		end++
	}
	before, after := s[start:at].groups(), s[at+1:end].groups()
	if after = after[:min(len(after), 1)]; len(after) > 0 && s[at+1].is("by") {
		after = nil // as in "superseded by decision_x"
	}
	if len(after) > 0 && s[at+1].is("kind") {
		return slices.Concat(after, before)
	}
	labelsComeFirst := len(s[:slices.IndexFunc(s, func(t token) bool { return t.is("state") })].groups()) == 0
	switch {
	case len(after) > 0 && len(before) == 0 && !labelsComeFirst:
		return append(after, s[:at].groups()...)
	case len(after) > 0 && labelsComeFirst && (end == len(s) || len(before) == 0):
		return slices.Concat(after, before)
	case len(after) > 0 && labelsComeFirst:
		return slices.Concat(before, after)
	case len(before) > 0 && len(s.around(at+1, 2).groups()) > 0 && !s.around(at+1, 0).has("comma", "and"):
		return slices.Concat(before, after)
	case len(before) > 0:
		return before
	case len(s[:at].groups()) > 0:
		return s[:at].groups()
	case len(s.groups()) == 0 && s[:at].refersBack():
		return c.lastNamed
	}
	return nil
}

// applyHeading lets a line with one state and no record give that state to the
// records that begin the lines below it.
func (c *checker) applyHeading(indented string, tokens sentence, loose []token) {
	line := strings.TrimSpace(indented)
	groups := tokens.groups()
	isHeading := strings.HasSuffix(strings.TrimRight(line, "*"), ":") || strings.HasPrefix(line, "#") || len(strings.Fields(line)) <= 3
	switch {
	case !slices.ContainsFunc(tokens, token.isWord):
	case len(groups) == 0 && isHeading && !strings.HasPrefix(line, "|"):
		c.heading = loose
	case strings.HasSuffix(line, ".") && !strings.HasPrefix(line, "-"):
		c.heading = nil
	case len(groups) > 0 && len(c.heading) == 1 && !tokens.has("state") && !strings.HasPrefix(indented, " "):
		c.give(c.heading[0], groups, false)
	}
}

// checkDenied fails strict words that deny a state which all their records have.
func (c *checker) checkDenied(state token, candidates []group) {
	records := slices.Concat(candidates...)
	isOther := func(record *evidence.Record) bool { return record.State != state.meaning["state"][0] }
	if len(records) == 0 && c.strict {
		for i := range c.Records {
			records = append(records, &c.Records[i])
		}
	}
	if c.strict && len(records) > 0 && !slices.ContainsFunc(records, isOther) {
		c.report("the answer denies that %s is %s", records[0].ID, records[0].State)
	}
}

// groups returns the records in a sentence. Two of one kind are one group if a
// comma or an "and" stands between them, and few other words.
func (s sentence) groups() []group {
	const fewWords = 4
	var groups []group
	joined, words := false, 0
	for _, t := range s {
		last := len(groups) - 1
		switch {
		case t.record == nil:
			joined = joined || t.is("and") || t.key == ","
			if t.isWord() && !t.is("and") {
				words++
			}
			continue
		case last >= 0 && joined && words <= fewWords && (words == 0 || groups[last][0].Kind == t.record.Kind):
			groups[last] = append(groups[last], t.record)
		default:
			groups = append(groups, group{t.record})
		}
		joined, words = false, 0
	}
	return groups
}

// refersBack reports whether the start of a sentence stands for a record named earlier.
func (s sentence) refersBack() bool {
	first := slices.IndexFunc(s, func(t token) bool { return t.isWord() && !t.is("link") || t.is("pronoun") })
	return first >= 0 && s[first].is("pronoun")
}

// isAboutAnotherKind reports whether the state at this place may belong to a
// record that has no id here, as in "the handoff for mission_x was rejected".
func (s sentence) isAboutAnotherKind(at int) bool {
	named := slices.Concat(s.groups()...)
	return len(named) > 0 && slices.ContainsFunc(s[:min(at+3, len(s))], func(t token) bool {
		if !t.is("kind") {
			return false
		}
		kind := evidence.Kind(t.meaning["kind"][0])
		canHaveIt := slices.ContainsFunc(kind.States(), func(state string) bool { return slices.Contains(s[at].meaning["state"], state) })
		return canHaveIt && !slices.ContainsFunc(named, func(record *evidence.Record) bool { return record.Kind == kind })
	})
}

// clause returns the tokens before this place, back to one of these classes.
func (s sentence) clause(at int, ends ...string) sentence {
	start := at
	for start > 0 && !s[start-1:start].has(ends...) {
		start--
	}
	return s[start:at]
}

// hedges reports whether the word at this place is supposed, wished for, past or asked about.
func (s sentence) hedges(at int) bool {
	isPast := s[max(at-3, 0):at].has("past")
	return isPast || s.clause(at, "break").has("hedge") || s.has("unclear") || s[len(s)-1].key == "?"
}

// negates reports whether the word at this place is denied.
func (s sentence) negates(at int) bool {
	return s.clause(at, "break", "comma", "state").has("negation", "none") || s[at:min(at+3, len(s))].has("negated")
}

// quotesTitle reports whether a word and the next are from a title, as in "completed orders".
func (c *checker) quotesTitle(s sentence, at int) bool {
	return at+1 < len(s) && s[at+1].isWord() && slices.ContainsFunc(c.Records, func(record evidence.Record) bool {
		return strings.Contains(strings.Join(parts(record.Title), " "), s[at].key+" "+strings.TrimSuffix(s[at+1].key, "s"))
	})
}

// fits reports whether a state word is true of a record. Of a state that only
// another server knows, such as in_review, any word may be.
func (t token) fits(record *evidence.Record) bool {
	isForeign := record.State != "" && !slices.Contains(record.Kind.States(), record.State)
	// Only a word that means none of a kind's own states is taken loosely.
	if meant := t.meaning["state"][0]; slices.Contains(record.Kind.States(), meant) || t.key == meant && meant != "open" && meant != "closed" {
		return isForeign || meant == record.State
	}
	return isForeign || slices.Contains(t.meaning["state"], record.State)
}
