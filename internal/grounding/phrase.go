package grounding

import (
	"unicode/utf8"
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
	if s.isTakenBack(p) {
		return
	}
	if g, whole := s.findOwner(&p); g != nil && len(g.members) > 0 && !s.hedged() {
		s.repeat = func(t token) {
			p.token = t
			g.assert(p.claim, whole)
		}
	} else {
		s.excuse(p)
		if !s.hedged() && s.isLabel(&p) {
			s.repeat = func(t token) {
				p.token = t
				s.addLabel(p, i)
			}
		} else {
			s.heading = nil // a heading that is half understood says nothing
		}
	}
	s.repeat(s.ts[i])
}

// isTakenBack reports whether what follows a state word undoes it: "completed:
// no", "blocked → active", "planned to ship", "completed once the tests pass".
func (s *sentence) isTakenBack(p phrase) bool {
	after := s.ts.at(p.next)
	if after.is(colon|dash) && s.ts.at(p.next+1).is(negation) && s.ts.at(p.next+2).is(boundary) {
		return true
	}
	proviso := s.ts.at(s.ts.skip(p.next, 1, link))
	happened := (p.past || p.perfect) && !p.isTransient()
	return after.is(arrow) || s.ts.at(s.ts.skip(p.next, 1, agent)).is(negation) || after.lower == "to" || proviso.is(condition|modal) && proviso.lower != "until" && !happened
}

// excuse lets a state word without an owner speak for the line's last record,
// if it is true of it: "planned (May), active (June)", "…, but really active".
func (s *sentence) excuse(p phrase) {
	if s.scope.last == nil || s.negated || s.modal || p.isHistory() || p.of != "" || p.before.is(preposition|number|noun) ||
		s.ts.at(s.ts.skip(p.next, 1, introducer|title)).is(id) {
		return
	}
	if fact, _ := s.ev.Lookup(s.scope.last.id); p.exactFor(fact.Kind) && p.holds(fact) {
		s.scope.last.excused = true
	}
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
	if when := s.ts.at(p.next).lower; p.lead&(be|field) == 0 && (when == "in" || when == "on") && s.ts.at(p.next+1).is(number) {
		p.past = true // "blocked in March"
	}
	p.perfect = p.lead&have != 0 || p.lead&be == 0 && s.ts.at(p.next).is(agent)
	return p
}

// leadsToID reports whether a colon at i introduces a record.
func (s *sentence) leadsToID(i int) bool {
	return s.ts.at(i).is(colon) && s.ts.at(s.ts.skip(i+1, 1, title|opening)).is(id)
}

func (g *group) assert(cl claim, whole bool) {
	members := g.members
	if g.heard++; g.heard > maxClaims {
		return
	}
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

// isPredicate tells "is completed" and "(completed)" from "completed the
// parser", "in active use" and "Completed: mission_x".
func (s *sentence) isPredicate(p phrase) bool {
	after := s.ts.at(p.next)
	modifies := s.ts.at(p.from+1).is(link) && s.ts.at(s.ts.skip(p.from+1, 1, link|colon|dash)-1).is(article|preposition)
	first, _ := utf8.DecodeRuneInString(after.lower)
	switch {
	case after.class == 0 && isUnspaced(first):
		return false // Japanese puts its negation last
	case p.lead == 0 && p.before.is(comma|and) && after.is(opening) && s.ts.at(p.next+1).is(id):
		return false // "active (mission_a), blocked (mission_b)"
	case p.of != "":
		return p.lead&be != 0 && !s.ts.at(p.next+1).is(id)
	case p.lead&(be|field) != 0 && !modifies:
		return true
	case after.is(colon) && p.lead&(be|field) == 0:
		// "Done:" and "Blocked:" also name fields.
		return s.isAffirmed(p) || !s.leadsToID(p.next) && p.states[0] != "completed" && !p.before.is(edge)
	}
	if after.is(thing) {
		return p.lead&be != 0 // "is the blocked one"
	}
	takesObject := after.is(article|pronoun|plural|relative) || after.is(title) && !s.ts.at(p.next+1).is(edge)
	return after.is(boundary|preposition|number|link|title) && !takesObject
}

// isAffirmed recognises a flag, as in "completed: true".
func (s *sentence) isAffirmed(p phrase) bool {
	value := s.ts.at(p.next + 1).lower
	return s.ts.at(p.next).is(colon) && (value == "true" || value == "yes")
}
