package grounding

import "unicode/utf8"

// readState gives the state word at i to a record before it, or else keeps it
// as a label for records after it.
func (s *sentence) readState(i int) {
	cl := s.claimAt(i)
	s.said[cl.states[0]] = true
	// In "pending, accepted and completed" each word is about the same records.
	if j := s.ts.skip(i-1, -1, comma|and); j == i-1 || !s.ts.at(j).is(state) || s.leadsToID(cl) || cl.of != "" {
		s.described = s.owners(&cl)
	}
	denied := s.hedged() || s.isTakenBack(cl)
	if denied || len(s.described) == 0 {
		s.excuse(cl)
	}
	switch {
	case denied:
		s.label, s.described = label{}, nil
	case len(s.described) == 0:
		s.addLabel(cl)
		s.unowned = cl
	}
	for _, m := range s.described {
		if s.last, m.labels = m, nil; !cl.isHistory() {
			m.claim(cl)
		}
	}
}

// excuse lets a state word without an owner speak for the line's last record,
// if it is true of it: "accepted, then completed", "…, but really active".
func (s *sentence) excuse(cl claim) {
	m, before := s.last, s.ts.at(cl.from)
	if m == nil || cl.of != "" || cl.isHistory() || s.seen.is(negation|modal) || s.leadsToID(cl) {
		return
	}
	ofOthers := before.is(number|preposition) || before.is(noun) && (before.kind != m.kind || !s.ts.at(cl.from-1).is(definite))
	m.excused = m.excused || !ofOthers && cl.isExact(m.kind) && s.holds(cl, m)
}

func (s *sentence) claimAt(i int) claim {
	cl := claim{token: s.ts[i], from: s.ts.skip(i-1, -1, link), start: s.start, next: i + 1}
	if cl.lead = s.ts[cl.from+1 : i].classes(); !cl.lead.is(verb) {
		cl.lead |= s.seen & past // "codex had ID active"
		if date := s.ts.skip(0, 1, preposition|opener); s.ts.at(date).is(number) && s.ts.at(date+1).is(number|comma|id) {
			cl.lead |= past // "On 12 November, ID: active"
		}
	}
	cl.event = cl.lead.is(past|have) && !cl.lead.is(field)
	after, value := s.ts.at(i+1), s.ts.at(i+2)
	switch {
	case after.is(field) || after.is(colon) && (value.lower == "true" || value.lower == "yes"):
		cl.lead, cl.next = cl.lead|field, i+2
	case after.is(agent) && !cl.lead.is(be):
		cl.event = true // "accepted by codex"
	case (after.lower == "in" || after.lower == "on") && value.is(number) && !cl.lead.is(be|field):
		cl.lead, cl.event = cl.lead&^have|past, true // "blocked in March"
	}
	if t := s.ts.at(s.ts.skip(i+1, 1, repository)); t.is(noun) {
		cl.of = t.kind
	}
	if cl.lower == cl.states[0] && (cl.isCited() || after.is(boundary) && (cl.lead.is(verb|field) || s.follows(cl.from))) {
		cl.states = cl.states[:1] // in "Status: pending" the word is not meant loosely
	}
	return cl
}

// isTakenBack reports whether what follows a state word undoes it: "completed:
// no", "blocked → active", "planned to ship", "completed once the tests pass".
func (s *sentence) isTakenBack(cl claim) bool {
	after, proviso := s.ts.at(cl.next), s.ts.at(s.ts.skip(cl.next, 1, link))
	first, _ := utf8.DecodeRuneInString(after.lower)
	if after.is(arrow) && !s.leadsToID(cl) || after.lower == "to" || after.is(unknown) && isUnspaced(first) {
		return true // Japanese puts its negation last
	}
	if j := s.ts.skip(cl.next, 1, colon|dash|agent); s.ts.at(j).is(negation) && (s.ts.at(j+1).is(boundary) || after.lower == "no") {
		return true
	}
	happened := (cl.event || cl.lead.is(opener)) && !cl.isTransient()
	return proviso.is(condition|modal) && after.lower != "with" && proviso.lower != "until" && !happened
}

// leadsToID reports whether a state word introduces a record: "Blocked: ID".
func (s *sentence) leadsToID(cl claim) bool {
	t := s.ts.at(s.ts.skip(cl.next, 1, colon|arrow|determiner|number))
	titled := s.ts.at(cl.from).is(colon|dash) && s.ts.at(cl.from-1).is(title) && !s.ts.at(cl.from-2).is(id) // "Login: blocked (ID)"
	return t.is(id) && (!t.apposed || titled || s.ts.at(cl.next).is(colon) || s.ts.at(cl.from).is(comma|and))
}

// isPredicate tells "is completed" and "(completed)" from "completed the
// parser", "in active use" and "Completed: ID".
func (s *sentence) isPredicate(cl claim) bool {
	after := s.ts.at(cl.next)
	switch {
	case cl.of != "" || after.is(thing):
		return cl.lead.is(be|opener) && !s.ts.at(cl.next+1).is(id) // "is the blocked one"
	case cl.lead.is(be|field) && !s.ts.at(cl.next-2).is(article|preposition):
		return true
	case s.leadsToID(cl):
		return false
	case after.is(colon):
		return cl.states[0] != "completed" // "Done:" is also the name of a field
	}
	return after.is(boundary|preposition|number|link|name|condition) && after.lower != "until" && !after.is(article|pronoun|plural|relative)
}
