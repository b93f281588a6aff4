package grounding

import (
	"slices"
	"strings"

	"assync/internal/agent/evidence"
)

// Facts is what printed facts tell beyond their text.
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

// soleSubject returns the record that the facts show, or nil unless there is just one.
func (c *checker) soleSubject() *evidence.Record {
	if !c.strict || len(c.Facts.Subjects) != 1 {
		return nil
	}
	return &c.Facts.Subjects[0]
}

// factsHoldState reports whether the facts hold a record, or a total, with this state.
func (c *checker) factsHoldState(state token) bool {
	return slices.ContainsFunc(c.Records, func(record evidence.Record) bool { return state.isTrueOf(&record) }) ||
		slices.ContainsFunc(c.Facts.Tallied, func(name string) bool { return slices.Contains(state.states, name) })
}

// checkAgainstFacts checks the claims that have no hard token: a refusal, a yes or
// a no, an outcome, a reason, a "none", and what is said of a person.
func (c *checker) checkAgainstFacts(words string) {
	reply := c.linkRecords(tokenize(words))
	if len(reply) == 0 {
		return
	}
	if c.Facts.Refused || c.question.isOrder() {
		if !reply.has("negation", "none", "refusal") {
			c.report("the answer does not say that nothing was changed")
		}
		return
	}
	if c.question.has("asks-reason") && !c.isBorneOut(reply) {
		c.report("the facts do not say that")
	}
	c.checkYesOrNo(reply[0])
	if word, isRight := c.firstOption(reply); word != "" && !isRight {
		c.report("%s is of an option that was not chosen", word)
	}
	asksIfAny := c.question.has("existence") && !reply[0].is("yes")
	for _, s := range reply.split() {
		for at, t := range s {
			switch {
			case t.is("gives-reason") && !c.isBorneOut(s[at+1:]):
				c.report("the facts do not give what follows %q", t.text)
			case c.saysNone(s, at) && (asksIfAny || s.around(at, 2).has("kind", "state")):
				c.checkNone(s.clause(at))
			case c.people[t.key] && s.asserts(at):
				c.checkPerson(t, s.clause(at))
			}
		}
	}
}

// checkYesOrNo reads a leading "yes" as the question said again, and a leading
// "no" as its denial.
func (c *checker) checkYesOrNo(first token) {
	yes, no := first.is("yes"), first.is("no") || first.key == "not"
	listsSome := !c.Facts.HasNone && len(c.Facts.Subjects) == 0
	if no && listsSome && c.question.has("existence") {
		c.report("the facts do not say that there are none")
	}
	// To "Isn't it done?" or "Should it be?", either word may mean either.
	if !yes && !no || c.question.has("negation", "hedge") {
		return
	}
	option, isChosen := c.firstOption(c.question)
	mistakesOutcome := option != "" && isChosen != yes
	if mistakesOutcome || yes && c.asksIfSupersededHolds() {
		c.report("the facts do not bear out that %s", first.text)
	}
	findings := c.checkQuestionAsStatement()
	asksStateOfOne := c.question.has("state") && len(c.Records) == 1
	switch {
	case yes && len(findings) > 0:
		c.report("the facts do not bear out a yes: %s", findings[0])
	case no && len(findings) == 0 && asksStateOfOne:
		c.report("the facts do not bear out a no")
	}
}

func (c *checker) asksIfSupersededHolds() bool {
	subject := c.soleSubject()
	return subject != nil && subject.State == "superseded" && c.question.has("still")
}

// checkQuestionAsStatement checks the question against the facts alone, since it
// must not vouch for itself.
func (c *checker) checkQuestionAsStatement() []string {
	other := newChecker(Evidence{Set: c.Set, Facts: c.Facts})
	other.inGerman = c.inGerman
	other.checkText(strings.NewReplacer("?", ".", "¿", "").Replace(c.Question))
	return other.findings
}

// saysNone reports whether this word says that there are none of something.
func (c *checker) saysNone(s sentence, at int) bool {
	switch t := s[at]; t.key {
	case "any":
		return s.denies(at)
	case "no": // "has no handoffs", but neither "No, it is not" nor the Spanish "no está"
		beforeWord := at+1 < len(s) && s[at+1].isWord()
		return at > 0 && beforeWord && c.question.has("english")
	default:
		return t.is("none")
	}
}

// checkNone fails "none is blocked" if one is, and any other "none" if nothing in the facts is empty.
func (c *checker) checkNone(clause sentence) {
	isTrue := c.Facts.HasNone
	if state := clause.index("state"); state >= 0 {
		isTrue = !c.factsHoldState(clause[state])
	}
	if !isTrue {
		c.report("the facts do not say that there are none")
	}
}

// checkPerson checks what a clause says of someone whom the question does not name.
func (c *checker) checkPerson(person token, clause sentence) {
	if !slices.Contains(parts(c.Question), person.key) && !c.isTrueOfPerson(clause, person.key) {
		c.report("the facts do not say that of %s", person.text)
	}
}

// isTrueOfPerson wants the name on one of those lines of the facts that name
// someone and are most like the clause.
func (c *checker) isTrueOfPerson(clause sentence, name string) bool {
	givesOwner := clause.has("ownership")
	// "Codex has it" is about the subject.
	if subject := c.soleSubject(); subject != nil && givesOwner && clause.sharedWords(strings.Join(c.Facts.Lines, " ")) == 0 {
		return strings.Contains(strings.ToLower(subject.Field("assignee").Str+" "+subject.Field("to").Str), name)
	}
	most, found := 0, false
	for _, line := range c.Facts.Lines {
		shared := clause.sharedWords(strings.ReplaceAll(line, name, ""))
		if shared == 1 {
			shared = 0 // one word in common is chance
		}
		namesSomeone := slices.ContainsFunc(parts(line), func(word string) bool { return c.people[word] })
		if !namesSomeone || shared < most {
			continue
		}
		if shared > most {
			most, found = shared, false
		}
		found = found || strings.Contains(line, name)
	}
	return found
}
