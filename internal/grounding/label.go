package grounding

import (
	"cmp"
	"slices"

	"assync/internal/evidence"
)

// labels are the state words of a sentence that come before their records.
type labels struct {
	pending []claim // in wait for their ids: "completed: …"
	armed   bool    // their colon has come
	stray   bool    // a preposition has come since: the next id is not theirs
	heading []claim // for the list below
	closed  bool    // the clause that holds the heading has ended
}

// isLabel reports whether a phrase with no record before it could describe
// records after it.
func (s *sentence) isLabel(p *phrase) bool {
	after := s.ts.at(p.next)
	if p.of == "" && (after.is(agent) || !after.is(boundary|name|link|preposition|thing|number)) {
		return false
	}
	// An unknown word just before may be "nearly", or a negation in another language.
	// A verb is safe if the record is all of its object: "codex accepted handoff_z".
	object := s.ts.skip(p.next, 1, noun)
	isVerb := s.ts.at(object).is(id) && s.ts.at(object+1).is(boundary|preposition|title) && !p.isTransient()
	if p.lead == 0 && !p.before.is(boundary|noun|number|thing|preposition|state) && !isVerb {
		return false
	}
	if p.lead == 0 && p.before.is(and) && s.ts.at(p.from-1).class == 0 {
		return false // "waiting or blocked:"
	}
	if p.lead == 0 && p.before.is(preposition) && p.of == "" && !after.is(id) {
		return false // "closest to done:"
	}
	if p.of == "" {
		if p.lead&be != 0 && !p.before.is(noun|number|thing|id|edge|closing) && s.noun == "" {
			return false // "the tests are done: …"
		}
		p.of = cmp.Or(s.noun, s.scope.implied)
	}
	p.perfect = p.perfect || isVerb
	return !p.isHistory()
}

func (s *sentence) addLabel(p phrase, i int) {
	if s.armed {
		s.pending = nil
	}
	s.pending, s.armed, s.stray = addClaim(s.pending, p.claim), false, false
	// Neither "Missions that wait for completed missions:" nor "Missions (2
	// completed):" lists completed ones.
	lead := s.ts.at(s.ts.skip(i-1, -1, article))
	if (!lead.is(preposition) || lead.is(link)) && (!lead.is(number) || len(s.outer) == 0) {
		s.heading, s.closed = addClaim(s.heading, p.claim), false
	}
}

// covers reports whether a label is about records of a kind.
func (cl claim) covers(kind evidence.Kind) bool {
	return cl.of == kind || cl.of == "" && cl.suits(kind)
}

// advanceLabels drops the labels that the token at i cuts off from their ids.
func (s *sentence) advanceLabels(i int) {
	t := s.ts[i]
	if len(s.outer) == 0 && (t.is(have|agent) || t.class == 0 && !s.stray) {
		s.closed = true // "The blocked mission depends on:"
	}
	switch {
	case t.is(hedge):
		s.pending, s.heading = nil, nil
	case i == 0 && t.is(pronoun) && s.ts.at(1).is(be) && s.ts.at(2).is(name|colon) && !s.first:
		s.pending, s.heading = s.scope.labels, s.scope.labels // "Two are blocked. They are …"
	case t.is(colon | dash):
		s.armed, s.stray = true, false
	case t.is(be) || t.is(opening) && !s.ts.at(i-1).is(title) && !s.armed:
		s.stray = false
	case t.is(preposition):
		s.stray = true
	case t.is(comma | and | but):
		if !s.ts.at(s.ts.skip(i+1, 1, number|and|be)).is(state) && (!s.ts.at(i-1).is(noun) || !s.ts.at(i+1).is(name) || !t.is(comma)) {
			s.pending = nil
		}
		s.closed = s.closed || len(s.outer) == 0
	case t.is(have) || !s.armed && !t.is(link|title|number|thing|opening|closing):
		s.pending = nil
	}
}

// label gives a new group, which starts at i, the labels that wait for it, or
// else those of the heading above its line.
func (s *sentence) label(g *group, i int) {
	// After "Done:", the words before a handoff are its work rather than its title.
	described := s.wordy || g.kind == evidence.Handoff && len(s.outer) > 0 && s.outer[len(s.outer)-1].wordy
	if !s.stray && (!s.armed || !described) {
		adjacent := s.ts.at(s.ts.skip(i-1, -1, noun)).is(state)
		for _, label := range s.pending {
			if label.adjacent = adjacent; label.covers(g.kind) && !s.negated {
				g.labels, g.stated = append(g.labels, label), true
			}
		}
		s.pending = nil
	}
	if s.scope.unclaimed && !g.stated && !g.isReference() && !g.hedged {
		g.labels = slices.DeleteFunc(slices.Clone(s.scope.inherited), func(label claim) bool { return !label.covers(g.kind) })
	}
	s.scope.unclaimed = false
}
