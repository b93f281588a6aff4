package grounding

import (
	"slices"
	"strings"

	"assync/internal/agent/evidence"
)

// mention is one place where an answer names a record. It has no id if the
// record is named by its kind alone, as in "the handoff".
type mention struct {
	id       string
	kind     evidence.Kind
	line     int
	previous *mention // in a list of ids
	end      int      // the index of the token after it, its title and its asides
	object   bool     // it is not what its phrase is about: "waits for ID"
	acts     bool     // a verb follows: it is in a sentence, not an item of a list

	claims  []claim // what is said of it directly
	labels  []claim // what a heading or a lead-in says of it
	excused bool    // its sentence goes on to give its true state
}

func (m *mention) isUnnamed() bool { return m != nil && m.id == "" }

func (m *mention) isUnstated() bool { return len(m.claims) == 0 }

// claim adds what is said of m. What it is now replaces what it once became.
func (m *mention) claim(cl claim) {
	if cl.lead.is(be) && !cl.lead.is(past) {
		m.claims = slices.DeleteFunc(slices.Clone(m.claims), func(old claim) bool { return old.lead.is(past) && old.isTransient() })
	}
	m.claims = remember(m.claims, cl)
}

// list returns m and the ids listed before it.
func (m *mention) list() []*mention {
	var members []*mention
	for ; m != nil && len(members) < maxSkip; m = m.previous {
		members = append(members, m)
	}
	return members
}

// claim is a state word, with the words around it.
type claim struct {
	token
	lead    class         // of the linking words before it
	from    int           // the index of the token before those
	start   int           // the index of its phrase
	next    int           // the index of the token after it
	of      evidence.Kind // the kind that it describes, if it says: "blocked missions"
	event   bool          // it happened, and the record may have moved on: "was accepted"
	certain bool          // nothing else could be meant, so nothing elsewhere excuses it
}

// maxRecent bounds the claims of a mention, and the records in view.
const maxRecent = 6

func remember[T any](recent []T, item T) []T {
	return append(slices.Clip(recent[max(0, len(recent)-maxRecent+1):]), item)
}

func (cl claim) isTransient() bool {
	return slices.Contains([]string{"planned", "active", "blocked", "pending"}, cl.states[0])
}

// isHistory reports whether a claim is of a state that may since have ended.
func (cl claim) isHistory() bool { return cl.lead.is(past) && !cl.lead.is(have) && cl.isTransient() }

// isCited reports whether a state is written as a value: in backticks or in capitals.
func (cl claim) isCited() bool { return cl.literal || cl.text == strings.ToUpper(cl.states[0]) }

// isExact reports whether a claim names just one state of a kind, unlike "open".
func (cl claim) isExact(kind evidence.Kind) bool {
	return cl.suits(kind) && !slices.ContainsFunc(cl.states[1:], func(s string) bool { return slices.Contains(kind.States(), s) })
}

// holds reports whether the evidence allows a claim. A record in a state that
// the lexicon lacks, or that came without one, allows any.
func (c *checker) holds(cl claim, m *mention) bool {
	fact, _ := c.ev.Lookup(m.id)
	actual := lookup(strings.ReplaceAll(fact.State, " ", "-"))
	switch {
	case !actual.is(state):
		return fact.Returned
	case slices.Contains(cl.states, actual.states[0]):
		return true
	case !slices.Contains(fact.Kind.States(), fact.State) && slices.Contains(actual.states, cl.states[0]):
		return true // the server's own word is a loose one, such as "open"
	}
	// A handoff that was accepted goes on to be completed, a resolved decision to be superseded.
	step := cl.states[0] + " " + actual.states[0]
	return cl.event && (step == "accepted completed" || step == "resolved superseded")
}

// judgeStates reports each mention of which no claim holds. Where the reading
// is less than certain, the right state anywhere else in the answer excuses it.
func (c *checker) judgeStates() {
	var wrong []*mention
	right := map[string]bool{}
	for _, m := range c.mentions {
		if len(m.claims) == 0 {
			m.claims = m.labels
		}
		_, known := c.ev.Lookup(m.id)
		if i := slices.IndexFunc(m.claims, func(cl claim) bool { return c.holds(cl, m) }); i >= 0 {
			right[m.id] = right[m.id] || m.claims[i].isExact(m.kind)
		} else if len(m.claims) > 0 && !m.excused && (known || c.asked[strings.ToLower(m.id)]) {
			wrong = append(wrong, m)
		}
	}
	for _, m := range wrong {
		fact, _ := c.ev.Lookup(m.id)
		movedOn := m.claims[0].lead.is(past) && m.claims[0].isTransient() && c.said[fact.State] // "became active, and then blocked"
		if !movedOn && (m.claims[0].certain || !right[m.id]) {
			c.report(Finding{problem: wrongState, subject: m.id, said: strings.ToLower(m.claims[0].text), truth: fact.State})
		}
	}
}
