package grounding

import (
	"slices"
	"strings"

	"assync/internal/evidence"
)

// mention is one place where an answer names a record.
type mention struct {
	id      string
	claims  []claim // what is said of it directly
	labels  []claim // what a heading or a lead-in says of it
	excused bool    // its line goes on to give its true state
	acts    bool    // a verb follows: it is in a sentence, not an item of a list
}

// claim is a state word that is asserted of a record.
type claim struct {
	token
	of       evidence.Kind // for a label, the kind that it is about, if it says
	past     bool          // "was blocked"
	perfect  bool          // "has been accepted", "accepted by codex": it may have moved on
	certain  bool          // nothing else could be meant, so nothing elsewhere excuses it
	adjacent bool          // a label right before the id: "pending decision_x"
}

// maxClaims bounds the work on one mention.
const maxClaims = 8

func addClaim(claims []claim, cl claim) []claim {
	if len(claims) >= maxClaims {
		return claims
	}
	return append(slices.Clip(claims), cl)
}

// isHistory reports whether a claim is of a state that may since have ended.
func (cl claim) isHistory() bool { return cl.past && cl.isTransient() }

func (cl claim) isTransient() bool {
	return slices.Contains([]string{"planned", "active", "blocked", "pending"}, cl.states[0])
}

// exactFor reports whether a claim names just one state of a kind, unlike "open".
func (cl claim) exactFor(kind evidence.Kind) bool {
	return cl.suits(kind) && !slices.ContainsFunc(cl.states[1:], func(s string) bool { return slices.Contains(kind.States(), s) })
}

// holds reports whether the evidence allows a claim. A record in a state that
// the lexicon lacks, or that came without one, allows any.
func (cl claim) holds(fact evidence.Fact) bool {
	actual := lookup(strings.ReplaceAll(fact.State, " ", "-"))
	switch {
	case !actual.is(state):
		return fact.Returned
	case slices.Contains(cl.states, actual.states[0]):
		return true
	case !slices.Contains(fact.Kind.States(), fact.State) && slices.Contains(actual.states, cl.states[0]):
		return true // the server's own word is a loose one, such as "open"
	}
	// An accepted handoff goes on to be completed, a resolved decision to be superseded.
	step := cl.states[0] + " " + actual.states[0]
	return (cl.past || cl.perfect) && (step == "accepted completed" || step == "resolved superseded")
}

// asserted returns the claims that count: direct ones before labels, and exact
// ones before loose ones. The mention is right if any of them holds.
func (m *mention) asserted() (claims []claim, exact bool) {
	claims = m.claims
	if len(claims) == 0 {
		claims = slices.DeleteFunc(slices.Clone(m.labels), func(cl claim) bool { return m.acts && !cl.adjacent })
	}
	isLoose := func(cl claim) bool { return !cl.exactFor(evidence.KindOf(m.id)) }
	if narrowed := slices.DeleteFunc(slices.Clone(claims), isLoose); len(narrowed) > 0 && len(m.claims) > 0 {
		return narrowed, true
	}
	return claims, !slices.ContainsFunc(claims, isLoose)
}

// judgeStates reports each mention whose state is wrong. Where the reading is
// less than certain, the right state anywhere else in the answer excuses it.
func (c *checker) judgeStates() {
	type doubt struct {
		Finding
		certain bool
	}
	var doubts []doubt
	right := map[string]bool{}
	for _, m := range c.mentions {
		fact, known := c.ev.Lookup(m.id)
		claims, exact := m.asserted()
		if len(claims) == 0 || m.excused || !known && !c.asked[strings.ToLower(m.id)] {
			continue
		}
		if slices.ContainsFunc(claims, func(cl claim) bool { return cl.holds(fact) }) {
			right[m.id] = right[m.id] || exact
			continue
		}
		finding := Finding{problem: wrongState, subject: m.id, said: strings.ToLower(claims[0].text), truth: fact.State}
		doubts = append(doubts, doubt{finding, claims[0].certain})
	}
	for _, d := range doubts {
		if d.certain || !right[d.subject] {
			c.report(d.Finding)
		}
	}
}
