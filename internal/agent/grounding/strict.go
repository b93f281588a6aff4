package grounding

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assync/internal/agent/evidence"
)

// Facts is what printed facts tell beyond their text. Words that stand above facts
// fail when in doubt, since to withhold them costs little.
type Facts struct {
	// Subjects are the records that "it" stands for until the words name another.
	Subjects []evidence.Record
	// Tallied are the states for which the facts give a total above zero.
	Tallied []string
	// Lines are the facts as they print, in lower case. That of a record also holds its people.
	Lines []string
	// People are names that the model has read, whether or not the facts hold them.
	People []string
	// HasNone says that a list or a field is empty, or that something is not known.
	HasNone bool
	// Refused says that the user asked for a change.
	Refused bool
}

// checkStrictly holds the claims that have no hard token to the facts' own words.
func (c *checker) checkStrictly(words string) {
	all, question := sentence(c.nameRecords(tokenize(words))), sentence(tokenize(c.Question))
	if len(all) == 0 {
		return
	}
	if c.Facts.Refused || question.isOrder() {
		if !all.has("negation", "none", "refusal") {
			c.report("the answer does not say that nothing was changed")
		}
		return
	}
	inEnglish := question.has("english")
	known, telling := c.overlap(all)
	isAllNew := inEnglish && known == 0 && telling >= 3 && !c.Facts.HasNone && !all.has("yes", "no", "number")
	if isAllNew || question.has("why") && !c.isBorneOut(all) {
		c.report("the facts do not say that")
	}
	c.checkYesOrNo(all, question)
	if word, isChosen := c.firstOption(all); word != "" && !isChosen {
		c.report("%s is of an option that was not chosen", word)
	}
	for _, s := range sentences(all) {
		for i, t := range s {
			switch {
			case t.is("cause") && !c.isBorneOut(s[i+1:]):
				c.report("the facts do not give what follows %q", t.text)
			case s.saysNone(i, inEnglish) && (question.has("any") && !all[0].is("yes") || s.around(i, 2).has("kind", "state")):
				c.checkNone(s, i)
			case c.people[t.key] && !slices.Contains(parts(c.Question), t.key) && !s.negates(i) && !s.hedges(i):
				c.checkPerson(t, s.wholeClause(i))
			}
		}
	}
}

// isOrder reports whether a message begins with a verb that asks for a change.
func (s sentence) isOrder() bool {
	first := slices.IndexFunc(s, func(t token) bool { return t.isWord() && !t.is("please") })
	return first >= 0 && s[first].is("order")
}

func (s sentence) saysNone(at int, inEnglish bool) bool {
	isDeterminer := inEnglish && at > 0 && at+1 < len(s) && s[at+1].isWord()
	return s[at].is("none") && (s[at].key != "no" || isDeterminer) || s[at].key == "any" && s.negates(at)
}

// checkNone fails "none is blocked" if one is, and any other "none" if nothing in the facts is empty.
func (c *checker) checkNone(s sentence, at int) {
	near := s.wholeClause(at)
	state := slices.IndexFunc(near, func(t token) bool { return t.is("state") })
	if !near.has("other") && (state >= 0 && c.anyIs(near[state]) || state < 0 && !c.Facts.HasNone) {
		c.report("the facts do not say that there are none")
	}
}

// firstOption returns the first word that stands for one of a decision's options,
// and whether that option was chosen or is said not to be.
func (c *checker) firstOption(all sentence) (word string, isChosen bool) {
	var chosen, offered []string
	for _, record := range c.Facts.Subjects {
		outcome := parts(record.Field("outcome").Str)
		if record.State == "superseded" {
			continue // what replaced it may be one of its own options
		}
		chosen = append(chosen, outcome...)
		options := record.Field("options").Array()
		for _, option := range options {
			// A word of the question, or of every option, does not tell them apart.
			offered = append(offered, slices.DeleteFunc(parts(option.Str), func(word string) bool {
				isInAll := !slices.ContainsFunc(options, func(other gjson.Result) bool { return !slices.Contains(parts(other.Str), word) })
				return len(outcome) == 0 || isInAll || slices.Contains(parts(record.Title), word) || len(loadLexicon().meanings[word]) > 0
			})...)
		}
	}
	for i, t := range all {
		for _, word := range append(parts(t.text), t.meaning["number"]...) {
			isAmong := func(words []string) bool {
				return slices.ContainsFunc(words, func(other string) bool { return stem(other) == stem(word) })
			}
			if t.record == nil && t.titleOf == nil && isAmong(offered) {
				return word, isAmong(chosen) || all.wholeClause(i).has("negation", "unchosen")
			}
		}
	}
	return "", false
}

// checkPerson wants a name on one of the lines of the facts that are most like its
// clause and name someone. To have something, a person must be on a record's line.
func (c *checker) checkPerson(person token, clause sentence) {
	most, found := 0, false
	for _, line := range c.Facts.Lines {
		shared, isOfRecord := clause.shared(strings.ReplaceAll(line, person.key, "")), len(evidence.IDs(line)) > 0
		if shared == 1 {
			shared = 0 // one word in common is chance
		}
		if shared < most || !slices.ContainsFunc(parts(line), func(word string) bool { return c.people[word] }) {
			continue
		}
		holdsPerson := strings.Contains(line, person.key) && (isOfRecord || !clause.has("holds"))
		most, found = shared, holdsPerson || found && shared == most
	}
	if len(c.Facts.Subjects) == 1 && clause.has("holds") && clause.shared(strings.Join(c.Facts.Lines, " ")) == 0 {
		subject := c.Facts.Subjects[0]
		found = strings.Contains(strings.ToLower(subject.Field("assignee").Str+" "+subject.Field("to").Str), person.key)
	}
	if !found {
		c.report("the facts do not say that of %s", person.text)
	}
}

// wholeClause returns the tokens around this place, up to a comma or a conjunction on either side.
func (s sentence) wholeClause(at int) sentence {
	end := at + 1
	for end < len(s) && !s[end:end+1].has("comma", "break") {
		end++
	}
	return s[at-len(s.clause(at, "comma", "break")) : end]
}

// shared counts the telling words whose stems are in a text.
func (s sentence) shared(text string) (count int) {
	for _, t := range s {
		if t.isContent() && strings.Contains(text, stem(t.key)) || t.titleOf != nil && strings.Contains(text, strings.ToLower(t.text)) {
			count++
		}
	}
	return count
}

// anyIs reports whether the facts hold a record, or a total, with this state.
func (c *checker) anyIs(state token) bool {
	return slices.ContainsFunc(c.Records, func(record evidence.Record) bool { return state.fits(&record) }) ||
		slices.ContainsFunc(c.Facts.Tallied, func(name string) bool { return slices.Contains(state.meaning["state"], name) })
}

// widen adds the records that a clause describes in other words. A state that is
// then still of no record is of the facts' subject.
func (c *checker) widen(candidates []group, s sentence, at int) []group {
	before := s.clause(at, "comma", "break", "and")
	_, telling := c.overlap(before)
	saidFirst := len(candidates) > 0 || len(c.described(before)) > 0 || telling > 1
	candidates = append(candidates, c.described(s.wholeClause(at))...)
	if s.wholeClause(at).has("relative") { // as in "its dependency, which is blocked"
		return nil
	}
	if !saidFirst && len(c.Facts.Subjects) == 1 && !s.has("number") && !s.wholeClause(at).hasOtherKind(c.Facts.Subjects[0].Kind) {
		return append(candidates, group{&c.Facts.Subjects[0]})
	}
	return candidates
}

func (s sentence) hasOtherKind(kind evidence.Kind) bool {
	return slices.ContainsFunc(s, func(t token) bool { return t.is("kind") && t.meaning["kind"][0] != string(kind) })
}

// described returns the records whose titles share the most words with a clause,
// as "the deck fix" does with "Fix the deck plan".
func (c *checker) described(clause sentence) []group {
	var best []group
	most := 1
	for i, record := range c.Records {
		shared := clause.shared(strings.ToLower(record.Title))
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

func stem(word string) string {
	const length = 5
	letters := []rune(word)
	return string(letters[:min(len(letters), length)])
}

// isBorneOut reports whether half of the telling words of a reason are the facts'
// own. A reason that has been translated seldom passes.
func (c *checker) isBorneOut(reason sentence) bool {
	known, telling := c.overlap(reason)
	return 2*known >= telling || telling < 2
}

// overlap counts the telling words, and those of them whose stems the evidence holds.
func (c *checker) overlap(s sentence) (known, telling int) {
	for _, t := range s {
		if t.isContent() {
			if telling++; c.known.hasPhrase(stem(t.key)) {
				known++
			}
		}
	}
	return known, telling
}

// checkYesOrNo reads a leading "yes" as the question said again, and a leading
// "no" as its denial. The question does not vouch for itself.
func (c *checker) checkYesOrNo(all, question sentence) {
	yes, no := all[0].is("yes"), all[0].is("no") || all[0].key == "not"
	if no && question.has("any") && !c.Facts.HasNone && len(c.Facts.Subjects) == 0 {
		c.report("the facts do not say that there are none")
	}
	if !yes && !no || question.has("negation", "hedge") {
		return
	}
	isSuperseded := len(c.Facts.Subjects) == 1 && c.Facts.Subjects[0].State == "superseded"
	if word, isChosen := c.firstOption(question); word != "" && isChosen != yes || yes && isSuperseded && question.has("still") {
		c.report("the facts do not bear out that %s", all[0].text)
	}
	unvouched := c.Evidence
	unvouched.Question = ""
	asked := newChecker(unvouched)
	asked.inGerman = c.inGerman
	asked.checkText(strings.NewReplacer("?", ".", "¿", "").Replace(c.Question))
	holds := len(asked.findings) == 0
	switch {
	case yes && !holds:
		c.report("the facts do not bear out a yes: %s", asked.findings[0])
	case no && holds && question.has("state") && len(c.Records) == 1:
		c.report("the facts do not bear out a no")
	}
}
