package grounding

import (
	"cmp"
	"slices"

	"assync/internal/evidence"
)

// phrase is a state word with what surrounds it.
type phrase struct {
	claim
	lead   class // of the linking words before it
	from   int   // the index of the token before those
	before token // that token
	next   int   // the index of the token after it and any states listed with it
}

// readState ties the state word at i to a record before it, or else keeps it
// as a label for records that follow.
func (s *sentence) readState(i int) {
	if j := s.ts.skip(i-1, -1, comma|and); j < i-1 && s.ts.at(j).is(state) && !s.leadsToID(i+1) {
		s.repeat(s.ts[i]) // "active or blocked" is one phrase
		s.closed = false
		return
	}
	s.repeat = func(token) {}
	p := s.phraseAt(i)
	after := s.ts.at(p.next)
	denied := after.is(colon|dash) && s.ts.at(p.next+1).is(negation) && s.ts.at(p.next+2).is(boundary)
	if s.hedged() || denied || after.is(arrow) || after.is(condition) && after.lower != "until" && !p.past || after.lower == "to" {
		return
	}
	if g, whole := s.findOwner(&p); g != nil && len(g.members) > 0 {
		s.repeat = func(t token) {
			p.token = t
			g.assert(p.claim, whole)
		}
	} else if s.isLabel(&p) {
		s.repeat = func(t token) {
			p.token = t
			s.addLabel(p, i)
		}
	}
	s.repeat(s.ts[i])
}

func (s *sentence) phraseAt(i int) phrase {
	p := phrase{claim: claim{token: s.ts[i]}, from: i - 1, next: i + 1}
	for ; ; p.from-- {
		t := s.ts.at(p.from)
		if !t.is(link) && (!t.is(colon|dash) || !s.ts.at(p.from-1).is(field)) {
			break
		}
		p.lead |= t.class &^ (colon | dash)
	}
	p.before, p.past = s.ts.at(p.from), p.lead&past != 0
	for range maxClaims {
		j := s.ts.skip(p.next, 1, comma|and)
		if j == p.next || !s.ts.at(j).is(state) || s.leadsToID(j+1) {
			break
		}
		p.next = j + 1
	}
	if t := s.ts.at(p.next); t.is(field) || t.lower == "execution" {
		p.next++
	}
	if t := s.ts.at(p.next); t.is(noun) {
		p.of = t.kind
	}
	return p
}

// leadsToID reports whether a colon at i introduces a record.
func (s *sentence) leadsToID(i int) bool {
	return s.ts.at(i).is(colon) && s.ts.at(s.ts.skip(i+1, 1, title|opening)).is(id)
}

func (g *group) assert(cl claim, whole bool) {
	members := g.members
	if !whole {
		members = members[len(members)-1:]
	}
	for _, m := range members {
		switch {
		case cl.isHistory():
			m.labels = nil
		case !g.hedged:
			m.claims, g.stated = addClaim(m.claims, cl), true
		}
	}
}

// findOwner returns the group that a phrase is the predicate of, and whether
// it is about all its members or only the last.
func (s *sentence) findOwner(p *phrase) (g *group, whole bool) {
	if !s.isPredicate(*p) {
		return nil, false
	}
	if p.lead&(be|have) != 0 && p.lead&(pronoun|relative|field) == 0 || p.before.is(id|title|noun) && p.lead&relative == 0 {
		g = s.subjectOf(p)
	} else if p.before.is(boundary | name) {
		g = s.checker.owner(p.claim, s.antecedents(p))
	}
	if g == nil || p.of != "" && p.of != g.kind {
		return nil, false
	}
	if p.lead&plural != 0 {
		if len(g.members) < 2 && !p.certain && g.acts() {
			return nil, false // "mission_x has two steps, both done"
		}
		return g, true
	}
	return g, p.lead&(be|have) == 0 && p.before.is(colon|dash) && !g.stated
}

// isPredicate tells "is completed" and "(completed)" from "completed the
// parser", "in active use" and "Completed: mission_x".
func (s *sentence) isPredicate(p phrase) bool {
	after := s.ts.at(p.next)
	modifies := s.ts.at(p.from+1).is(link) && s.ts.at(s.ts.skip(p.from+1, 1, link|colon|dash)-1).is(article|preposition)
	switch {
	case p.of != "":
		return p.lead&be != 0 && !s.ts.at(p.next+1).is(id)
	case p.lead&(be|field) != 0 && !modifies:
		return true
	case after.is(colon) && p.lead&(be|field) == 0:
		// "Done:" and "Blocked:" also name fields.
		return s.isAffirmed(p) || !s.leadsToID(p.next) && p.states[0] != "completed" && !p.before.is(edge)
	}
	return after.is(boundary|preposition|number|thing) || after.is(link) && !after.is(article|pronoun|plural|relative) ||
		after.is(title) && s.ts.at(p.next+1).is(edge)
}

// isAffirmed recognises a flag, as in "completed: true".
func (s *sentence) isAffirmed(p phrase) bool {
	value := s.ts.at(p.next + 1).lower
	return s.ts.at(p.next).is(colon) && (value == "true" || value == "yes")
}

// subjectOf finds the subject of a verb.
func (s *sentence) subjectOf(p *phrase) *group {
	g := s.subject
	if g == nil && p.before.is(comma|dash|and|but) {
		g = s.topic // "mission_x, the login work, is …"; "… and is …"
	}
	if g == nil && p.before.is(id|title) && p.lead&field != 0 {
		g = s.latest // "found mission_x with status …"
	}
	switch {
	case g == nil:
		return nil
	case len(g.members) == 0:
		if g.end == p.from+1 && (p.lead&field != 0 || s.ts.at(p.from-1).lower == "the" || s.ts.at(p.from-1).is(pronoun)) {
			return s.scope.find(g.kind, s.groups) // "the mission is …"
		}
		return nil
	case g.end > p.from:
		p.certain = !p.past
		return g
	case p.before.is(and | but):
		return g
	case g.acts() || g.stated || p.lead&(be|have) == 0:
		return nil
	case p.before.is(comma|dash) || s.ts.at(g.end).is(preposition) && s.ts.at(g.end).lower != "with":
		return g // "handoff_z for mission_x is …"
	}
	return nil
}

// antecedents returns the groups that a phrase without a subject may be about:
// "(active)", "— active", "which is active", "Status: active".
func (s *sentence) antecedents(p *phrase) []*group {
	last := s.ts.skip(p.from, -1, boundary&^(closing|edge))
	adjacent := s.latest != nil && s.ts.at(s.ts.skip(last, -1, title|boundary&^edge)).is(id)
	adjacent = adjacent || s.latest != nil && s.latest.end > last
	anchored := p.lead&(pronoun|field) != 0
	switch {
	case p.lead&relative != 0 && !adjacent:
		return nil
	case p.before.is(colon) && !adjacent && !anchored && !s.labelsSubject(last):
		return nil // "Tests: done"
	case len(s.groups) == 0:
		bare := p.before.is(edge) && (s.ts.at(p.next).is(edge|opening|dash|comma) || s.isAffirmed(*p)) && s.scope.nested && !s.ts.has(id)
		if !anchored && !bare && p.lead&plural == 0 {
			return nil
		}
		return slices.DeleteFunc(slices.Clone(s.scope.recent), func(g *group) bool { return g.stated || bare && g.acts() })
	}
	candidates := slices.DeleteFunc(slices.Clone(s.groups), func(g *group) bool {
		if adjacent && g == s.latest {
			return g.stated && p.before.is(comma|and) && p.lead&(be|have) == 0
		}
		return g.stated && p.lead&pronoun == 0 || g.acts() && !anchored
	})
	if adjacent && p.lead&relative != 0 && !s.latest.object {
		candidates = []*group{s.latest}
	}
	p.certain = adjacent && len(candidates) == 1 && !p.past
	return s.scope.withImplied(candidates)
}

// labelsSubject reports whether the words that end at i describe a record, as
// in "handoff_z from codex:", rather than name one of its fields.
func (s *sentence) labelsSubject(i int) bool {
	g := s.topic
	return g != nil && i-g.end < maxLookBack && g.end <= i && s.ts[g.end].is(preposition) && !s.ts[g.end:i].has(boundary&^arrow&^dash)
}

// isLabel reports whether a phrase with no record before it could describe
// records after it.
func (s *sentence) isLabel(p *phrase) bool {
	after := s.ts.at(p.next)
	if p.of == "" && (after.is(agent) || !after.is(boundary|name|link|preposition|thing|number)) {
		return false
	}
	// An unknown word just before may be "nearly", or a negation in another language.
	direct := p.of != "" && s.ts.at(p.next+1).is(id) && s.oblique
	if p.lead == 0 && !p.before.is(boundary|noun|number|thing|preposition|state) && !direct {
		return false
	}
	if p.of == "" {
		if p.lead&be != 0 && !p.before.is(noun|number|thing|id|edge|closing) && s.noun == "" {
			return false // "the tests are done: …"
		}
		p.of = cmp.Or(s.noun, s.scope.implied)
	}
	p.past = p.past || p.before.is(id) && p.lead == 0
	return !p.isHistory()
}

func (s *sentence) addLabel(p phrase, i int) {
	if s.armed {
		s.pending = nil
	}
	s.pending, s.armed, s.stray = addClaim(s.pending, p.claim), false, false
	// "Missions that wait for completed missions:" lists no completed ones.
	if lead := s.ts.at(s.ts.skip(i-1, -1, article)); !lead.is(preposition) || lead.is(link) {
		s.heading, s.closed = addClaim(s.heading, p.claim), false
	}
}

// covers reports whether a label is about records of a kind.
func (cl claim) covers(kind evidence.Kind) bool {
	return cl.of == kind || cl.of == "" && cl.suits(kind)
}

// advanceLabels drops the labels that the token at i cuts off from their ids.
func (s *sentence) advanceLabels(i int) {
	switch t := s.ts[i]; {
	case t.is(negation | condition):
		s.pending, s.heading = nil, nil
	case t.is(colon | dash):
		s.armed, s.stray = true, false
	case t.is(be) || t.is(opening) && !s.ts.at(i-1).is(title) && !s.armed:
		s.stray = false
	case t.is(preposition):
		s.stray = true
	case t.is(comma | and | but):
		if !s.ts.at(i+1).is(state) && (!s.ts.at(i-1).is(noun) || !s.ts.at(i+1).is(name) || !t.is(comma)) {
			s.pending = nil
		}
		s.closed = s.closed || len(s.outer) == 0
	case t.is(have) || !s.armed && !t.is(link|title|number|thing|opening|closing):
		s.pending = nil
	}
}
