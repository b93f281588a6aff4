package grounding

import (
	"slices"
	"strings"

	"assync/internal/agent/evidence"
	"assync/internal/query"
)

// stateContext is what the words so far say about states.
type stateContext struct {
	doubts    []doubt
	confirmed map[string]bool // the ids of the records whose true state is given
	heading   []token         // the states that a heading gives to the list below it
	lastNamed []group         // the records of the last sentence that named any
}

// doubt is a state that seems to be given to a record which does not have it. It
// is dropped if the true state is given too, as in "it went from planned to active".
type doubt struct {
	record *evidence.Record
	word   string
	firm   bool // it is said to be the state now, so it is never dropped
}

// isTrueOf reports whether a token is a state word that fits a record.
func (t token) isTrueOf(record *evidence.Record) bool {
	if !t.is("state") {
		return false
	}
	// Any word may mean a state that only another server knows, such as in_review.
	if string(record.State) != "" && !hasState(record.Kind, string(record.State)) {
		return true
	}
	// "Done" is true of a resolved decision, but only because no decision can be completed.
	meant := t.states[0]
	isNameOfState := t.key == meant && !isOpenOrClosed(meant)
	if isNameOfState || hasState(record.Kind, meant) {
		return meant == string(record.State)
	}
	return slices.Contains(t.states, string(record.State))
}

// checkStates wants each state in a line to be true of the records that it is said of.
func (c *checker) checkStates(tokens sentence, line string) {
	var unattached []token
	for _, s := range tokens.split() {
		for at, t := range s {
			if !t.is("state") || s.isOfUnnamedRecord(at) || c.isFromTitle(s, at) {
				continue
			}
			switch candidates := c.candidates(s, at); {
			case s.hedges(at):
				c.confirm(t, candidates)
			case s.denies(at):
				c.checkDenial(t, candidates)
			case len(candidates) == 0:
				unattached = append(unattached, t)
			default:
				c.confirmOrDoubt(t, candidates, s.before(at, 2).has("current"))
			}
		}
		if groups := s.groups(); len(groups) > 0 {
			c.state.lastNamed = groups
		}
	}
	c.applyHeading(line, tokens, unattached)
	for _, t := range unattached {
		if c.strict && !c.factsHoldState(t) {
			c.report("no record in the facts is %s", t.text)
		}
	}
}

// isOfUnnamedRecord reports whether this state may belong to a kind of record
// that has no id here, as in "the handoff for mission_x was rejected".
func (s sentence) isOfUnnamedRecord(at int) bool {
	named := slices.Concat(s.groups()...)
	return len(named) > 0 && slices.ContainsFunc(s[:min(at+3, len(s))], func(t token) bool {
		canHaveIt := slices.ContainsFunc(s[at].states, func(state string) bool { return hasState(t.kind, state) })
		return canHaveIt && !slices.ContainsFunc(named, func(record *evidence.Record) bool { return record.Kind == t.kind })
	})
}

// isFromTitle reports whether this word and the next are from a title, as in "completed orders".
func (c *checker) isFromTitle(s sentence, at int) bool {
	if at+1 == len(s) || !s[at+1].isWord() {
		return false
	}
	pair := s[at].key + " " + strings.TrimSuffix(s[at+1].key, "s")
	return slices.ContainsFunc(c.Records, func(record evidence.Record) bool { return strings.Contains(plainText(record.Title), pair) })
}

// confirm gives a state to the first group that it is true of, and reports whether there was one.
func (c *checker) confirm(state token, candidates []group) bool {
	for _, records := range candidates {
		if every(records, state.isTrueOf) {
			for _, record := range records {
				c.state.confirmed[record.ID] = true
			}
			return true
		}
	}
	return false
}

// confirmOrDoubt doubts the candidates if the state is true of no group among them.
func (c *checker) confirmOrDoubt(state token, candidates []group, firm bool) {
	if c.confirm(state, candidates) {
		return
	}
	for _, record := range slices.Concat(candidates...) {
		if !state.isTrueOf(record) {
			c.state.doubts = append(c.state.doubts, doubt{record, state.text, firm || c.strict})
		}
	}
}

func (c *checker) reportDoubts() {
	for _, d := range c.state.doubts {
		switch {
		case c.state.confirmed[d.record.ID] && !d.firm:
		case string(d.record.State) == "":
			c.report("the answer gives %s as %s, but no tool returned its state", d.record.ID, d.word)
		default:
			c.report("the answer gives %s as %s, but the ledger says %s", d.record.ID, d.word, string(d.record.State))
		}
	}
	c.state.doubts = nil
}

// applyHeading lets a line such as "Blocked:" give its state to the records that
// are listed below it, up to the next heading or sentence.
func (c *checker) applyHeading(line string, tokens sentence, unattached []token) {
	text, groups := strings.TrimSpace(line), tokens.groups()
	isItem := len(groups) > 0 && !strings.HasPrefix(line, " ")
	switch {
	case !slices.ContainsFunc(tokens, token.isWord):
	case len(groups) == 0 && isHeading(text):
		c.state.heading = unattached
	case strings.HasSuffix(text, ".") && !strings.HasPrefix(text, "-"):
		c.state.heading = nil
	case isItem && len(c.state.heading) == 1 && !tokens.has("state"):
		c.confirmOrDoubt(c.state.heading[0], groups, false)
	}
}

func isHeading(line string) bool {
	const fewWords = 3
	if strings.HasPrefix(line, "|") { // a row of a table
		return false
	}
	return strings.HasPrefix(line, "#") || strings.HasSuffix(strings.TrimRight(line, "*"), ":") || len(strings.Fields(line)) <= fewWords
}

// checkDenial fails strict words that deny a state which all their records have.
func (c *checker) checkDenial(state token, candidates []group) {
	if !c.strict {
		return
	}
	records := slices.Concat(candidates...)
	if len(records) == 0 {
		for i := range c.Records {
			records = append(records, &c.Records[i])
		}
	}
	if len(records) > 0 && every(records, func(record *evidence.Record) bool { return string(record.State) == state.states[0] }) {
		c.report("the answer denies that %s is %s", records[0].ID, records[0].State)
	}
}

// every reports whether every item passes a test.
func every[S ~[]E, E any](items S, passes func(E) bool) bool {
	return !slices.ContainsFunc(items, func(item E) bool { return !passes(item) })
}

func hasState(kind evidence.Kind, state string) bool {
	return slices.Contains(kind.States(), query.State(state))
}
