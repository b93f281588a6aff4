package grounding

import (
	"slices"

	"assync/internal/agent/evidence"
)

// label is the state words that come before their records: "Completed: A, B",
// "the pending handoff is A", a heading over a list.
type label struct {
	claims []claim
	open   bool // its list has begun
	used   bool
	stray  bool // a preposition has come since: "pending handoffs for ID"
	minor  bool // it is no heading: "missions that wait for completed missions"
}

// addLabel keeps a state word for later ids, if it could describe records.
func (s *sentence) addLabel(cl claim) {
	after, object := s.ts.at(cl.next), s.ts.skip(cl.next, 1, determiner)
	modifies := cl.of != "" || after.is(id) && !after.apposed
	isVerb := !cl.isTransient() && !cl.lead.is(be) && !after.apposed &&
		s.ts.at(object).is(id) && s.ts.at(object+1).is(boundary|preposition|title|link)
	if isVerb && s.ts.at(cl.from).is(unknown|name) {
		cl.lead, cl.event = cl.lead|have, true // "codex accepted ID"
	}
	earlier := s.label
	if s.label = (label{}); !s.isLabel(cl, modifies) {
		return
	}
	if cl.of == "" && s.subject != nil && !isVerb {
		cl.of = s.subject.kind
	}
	if earlier.used || earlier.open && !s.ts.at(s.start-1).is(comma|and) {
		earlier.claims = nil
	}
	part := s.ts.at(s.start-1).is(comma) && s.ts.at(s.start-2).is(noun) // "4 missions, 2 completed:"
	s.label = label{claims: remember(earlier.claims, cl), minor: (s.oblique && modifies || part) && !cl.lead.is(verb)}
}

// isLabel reports whether a state word is free to describe later records.
// modifies says that their noun or id comes next.
func (s *sentence) isLabel(cl claim, modifies bool) bool {
	before, after := s.ts.at(cl.from), s.ts.at(cl.next)
	switch {
	case cl.isHistory(), after.is(agent|unknown|repository) && cl.of == "":
	case cl.lead == 0 && before.is(unknown): // the word may be "nearly", or a negation in another language
	case cl.lower == "complete" && after.is(id|determiner), cl.lower == "open" && after.is(id): // an order
	case cl.lower == "done" && slices.ContainsFunc(s.near, func(m *mention) bool { return m.kind == evidence.Handoff }): // its field
	case modifies:
		return true
	case cl.lead == 0 && before.is(and) && s.ts.at(cl.from-1).is(unknown): // "waiting or blocked:"
	case before.is(preposition) && !cl.lead.is(verb): // "closest to done:"
	case s.subject != nil:
		return s.subject.isUnnamed() || cl.lead.is(have)
	default:
		return !cl.lead.is(be) || !s.seen.is(unknown) || before.is(thing|number) // not "the tests are done:"
	}
	return false
}

// advanceLabel drops the label if the token at i cuts it off from its ids.
func (s *sentence) advanceLabel(i int) {
	t, l := s.ts.at(i), &s.label
	ends := false
	switch {
	case t.is(hedge | but), t.is(opener|preposition) && i == s.start && l.used:
		ends = true
	case l.open:
		ends = t.is(verb) && (l.used || s.seen.is(unknown)) || t.is(colon|edge) && s.seen.is(unknown) && !s.seen.is(id)
	case t.is(colon|dash|comma) || t.is(be) && s.ts.at(s.ts.skip(i+1, 1, determiner|colon)).is(id|edge):
		l.open, l.stray = true, false
	case t.is(and):
		ends = !s.ts.at(s.ts.skip(i+1, 1, number|link)).is(state)
	case t.is(have | agent):
		ends = true
	case t.is(preposition | be):
		l.stray = t.is(preposition)
	case t.is(unknown):
		ends = !l.stray
	}
	if ends {
		*l = label{}
	}
}

// giveLabel labels the id at i, if it is an item of the label's list.
func (s *sentence) giveLabel(m *mention, i int) {
	l := &s.label
	adjacent := s.ts.at(s.ts.skip(i-1, -1, determiner|number)).is(state)
	if !adjacent && (m.object || m.acts || l.stray && !s.ts[i].apposed) || s.ts.at(i+1).lower == "'s" {
		if l.used = l.used || l.open; l.open && m.object && (s.subject == nil || s.subject == m) {
			l.claims = nil // "two are done, leaving A and B"
		}
		return
	}
	// "Completed: the parser (handoff_z)" tells of the work, not of the handoff.
	work := m.kind == evidence.Handoff && s.ts.at(i-1).is(unknown)
	covers := func(cl claim) bool {
		return cl.of == m.kind || cl.of == "" && cl.suits(m.kind) && (!work || cl.states[0] != "completed")
	}
	if slices.ContainsFunc(l.claims, covers) {
		m.labels = l.claims
	}
	l.open = l.open || s.ts.at(m.end).is(and) && s.ts.at(m.end+1).is(id) && s.ts.at(m.end+2).is(edge) // "has finished A and B"
	if l.used = true; !l.open {
		*l = label{used: true}
	}
}
