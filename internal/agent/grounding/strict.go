package grounding

import (
	"slices"
	"strings"

	"assync/internal/agent/evidence"
)

// Facts is what printed facts tell beyond their text. Words that stand above facts
// fail when in doubt, since to withhold them costs little.
type Facts struct {
	// Subjects are the records that "it" stands for until the words name another.
	Subjects []evidence.Record
	// Tallied are the states for which the facts give a total above zero.
	Tallied []string
	// Unchosen is the text of the options that lost.
	Unchosen []string
	// People are names that the model has read, whether or not the facts hold them.
	People []string
	// HasNone says that a list or a field is empty, or that something is not known.
	HasNone bool
	// Refused says that the user asked for a change.
	Refused bool
}

// checkStrictly holds the claims that have no hard token to the facts' own words.
func (c *checker) checkStrictly(words string) {
	all := sentence(c.nameRecords(tokenize(words)))
	if c.Facts.Refused && !all.has("negation", "refusal") {
		c.report("the answer does not say that nothing was changed")
	}
	if sentence(tokenize(c.Question)).has("why") && !c.mostlyKnown(all) {
		c.report("the facts do not give that reason")
	}
	c.checkYesOrNo(words)
	for _, s := range sentences(all) {
		for i, t := range s {
			switch {
			case t.is("cause") && !c.mostlyKnown(s[i+1:]):
				c.report("the facts do not give what follows %q", t.text)
			case t.is("none") && (t.key != "no" || i+1 < len(s) && s[i+1].isWord() && i > 0):
				c.checkNone(s, i)
			case c.isUnchosen(t) && !s.hedges(i) && !s.has("negation", "over"):
				c.report("%s is of an option that was not chosen", t.text)
			case c.people[t.key] && s.around(i, 3).has("holds") && !s.negates(i) && !c.holds(t.key):
				c.report("the facts do not give %s as the assignee", t.text)
			}
		}
	}
}

// checkNone fails "none is blocked" if one is, and "no missions" if no list is empty.
func (c *checker) checkNone(s sentence, at int) {
	if s.has("other") {
		return
	}
	near := s.around(at, 4)
	state := slices.IndexFunc(near, func(t token) bool { return t.is("state") })
	if state >= 0 && c.anyIs(near[state]) || state < 0 && s[at:min(at+3, len(s))].has("kind", "link-field") && !c.Facts.HasNone {
		c.report("the facts do not say that there are none")
	}
}

// anyIs reports whether the facts hold a record, or a total, with this state.
func (c *checker) anyIs(state token) bool {
	return slices.ContainsFunc(c.Records, func(record evidence.Record) bool { return state.fits(&record) }) ||
		slices.ContainsFunc(c.Facts.Tallied, func(name string) bool { return slices.Contains(state.meaning["state"], name) })
}

func (c *checker) isUnchosen(t token) bool {
	return t.isContent() && slices.Contains(parts(strings.Join(c.Facts.Unchosen, " ")), t.key) && !newIndex(c.Texts).hasParts(t.key)
}

// holds reports whether a record in the facts is assigned or handed to this person.
func (c *checker) holds(person string) bool {
	return slices.ContainsFunc(c.Records, func(record evidence.Record) bool {
		return strings.Contains(strings.ToLower(record.Field("assignee").Str+" "+record.Field("to").Str), person)
	})
}

// described returns the records whose titles share the most words with a clause,
// as "the deck fix" does with "Fix the deck plan".
func (c *checker) described(clause sentence) []group {
	var best []group
	most := 1
	for i, record := range c.Records {
		title, shared := strings.ToLower(record.Title), 0
		for _, t := range clause {
			if t.isContent() && strings.Contains(title, t.stem()) {
				shared++
			}
		}
		if shared > most {
			best, most = nil, shared
		}
		if shared == most {
			best = append(best, group{&c.Records[i]})
		}
	}
	return best
}

// isContent reports whether a word is long enough to tell, and is in no word list.
func (t token) isContent() bool {
	return t.isWord() && len(t.meaning) == 0 && t.record == nil && len([]rune(t.key)) >= 4
}

func (t token) stem() string {
	const length = 5
	letters := []rune(t.key)
	return string(letters[:min(len(letters), length)])
}

// mostlyKnown reports whether the evidence holds the stems of more than half of the telling words.
func (c *checker) mostlyKnown(s sentence) bool {
	known, all := 0, 0
	for _, t := range s {
		if t.isContent() {
			if all++; c.known.hasPhrase(t.stem()) {
				known++
			}
		}
	}
	return all == 0 || 2*known > all
}

// checkYesOrNo reads a leading "yes" as the question said again, and a leading
// "no" as its denial. The question does not vouch for itself.
func (c *checker) checkYesOrNo(words string) {
	first := tokenize(words[:min(len(words), 20)])
	if len(first) == 0 || !first[0].is("yes") && !first[0].is("no") || len(first) > 1 && first[1].isWord() {
		return
	}
	question := strings.NewReplacer("?", ".", "¿", "").Replace(c.Question)
	unvouched := c.Evidence
	unvouched.Question = ""
	asked := newChecker(unvouched)
	asked.checkText(question)
	tokens := sentence(asked.nameRecords(tokenize(question)))
	switch {
	case tokens.has("hedge", "negation"):
	case first[0].is("yes") && len(asked.findings) > 0:
		c.report("the facts do not bear out a yes: %s", asked.findings[0])
	case first[0].is("no") && len(asked.findings) == 0 && tokens.has("state") && len(c.Records) == 1:
		c.report("the facts do not bear out a no")
	}
}
