package grounding

import (
	"slices"
	"strings"

	"assync/internal/agent/evidence"
)

// group is one record, or several that are listed together and so share a state.
type group []*evidence.Record

// groups returns the records in a sentence. Two are in one group if a comma or an
// "and" joins them: either directly, or with a few words if they are of one kind.
func (s sentence) groups() []group {
	const fewWords = 4
	var groups []group
	joined, wordsBetween := false, 0
	for _, t := range s {
		switch {
		case t.record != nil:
			last := len(groups) - 1
			isSameKind := last >= 0 && groups[last][0].Kind == t.record.Kind
			isClose := wordsBetween == 0 || isSameKind && wordsBetween <= fewWords
			if last >= 0 && joined && isClose {
				groups[last] = append(groups[last], t.record)
			} else {
				groups = append(groups, group{t.record})
			}
			joined, wordsBetween = false, 0
		case t.is("and"), t.key == ",":
			joined = true
		case t.isWord():
			wordsBetween++
		}
	}
	return groups
}

// candidates returns the groups that this state may be said of, the likeliest first.
func (c *checker) candidates(s sentence, at int) []group {
	named := c.nearest(s, at)
	if !c.strict {
		return named
	}
	// Words above facts seldom give an id. They describe a record, or say "it".
	clause := s.clause(at)
	if clause.has("relative") { // as in "its dependency, which is blocked"
		return nil
	}
	candidates := slices.Concat(named, c.described(clause))
	if len(named) == 0 && c.mayBeOfSubject(s, at) {
		candidates = append(candidates, group{c.soleSubject()})
	}
	return candidates
}

// nearest goes by the ids in the sentence. A state is of the records named since
// the state before it, and may be of the next record too.
func (c *checker) nearest(s sentence, at int) []group {
	before, after := s.backTo(at, "state").groups(), s.onTo(at, "state").groups()
	earlier := s[:at].groups()
	if len(after) > 0 && !s[at+1].is("by") {
		next := after[:1]
		statesLead := len(s[:s.index("state")].groups()) == 0 // as in "blocked: A, active: B"
		switch {
		case statesLead:
			return slices.Concat(next, before)
		case len(before) == 0:
			return slices.Concat(next, earlier)
		case !s[at+1].is("comma", "and"):
			return slices.Concat(before, next)
		}
	}
	switch {
	case len(before) > 0:
		return before
	case len(earlier) > 0:
		return earlier
	case len(s.groups()) == 0 && s[:at].beginsWithPronoun():
		return c.state.lastNamed
	default:
		return nil
	}
}

func (s sentence) beginsWithPronoun() bool {
	first := slices.IndexFunc(s, func(t token) bool { return t.isWord() && !t.is("linking") || t.is("pronoun") })
	return first >= 0 && s[first].is("pronoun")
}

// mayBeOfSubject reports whether the facts show one record, and nothing in the
// sentence suggests that this state is of something else.
func (c *checker) mayBeOfSubject(s sentence, at int) bool {
	if c.soleSubject() == nil || s.has("number") {
		return false
	}
	lead := s.backTo(at, "comma", "clause-end", "and")
	return len(c.described(lead)) == 0 && len(lead.tellingWords()) <= 1
}

// described returns the records whose titles share the most words with a clause,
// as "the deck fix" does with "Fix the deck plan".
func (c *checker) described(clause sentence) []group {
	var best []group
	most := 1
	for i, record := range c.Records {
		shared := clause.sharedWords(strings.ToLower(record.Title))
		if shared > most {
			best, most = nil, shared
		}
		if shared == most {
			best = append(best, group{&c.Records[i]})
		}
	}
	return best
}
