package grounding

import (
	"slices"
	"unicode/utf8"

	"assync/internal/evidence"
)

// readState gives the state word at i to a record before it, or else keeps it
// as a label for records after it.
func (s *sentence) readState(i int) {
	cl := s.claimAt(i)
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
	}
	for _, m := range s.described {
		if s.last, m.labels = m, nil; !cl.isHistory() {
			m.claims = remember(m.claims, cl)
		}
	}
}

// excuse lets a state word without an owner speak for the line's last record,
// if it is true of it: "accepted, then completed", "…, but really active".
func (s *sentence) excuse(cl claim) {
	if m, before := s.last, s.ts.at(cl.from); m != nil && cl.of == "" && !cl.isHistory() && !s.seen.is(negation|modal) && !s.leadsToID(cl) &&
		!before.is(number|preposition) && (!before.is(noun) || before.kind == m.kind && s.ts.at(cl.from-1).is(definite)) && cl.isExact(m.kind) && s.holds(cl, m) {
		m.excused = true
	}
}

func (s *sentence) claimAt(i int) claim {
	cl := claim{token: s.ts[i], from: s.ts.skip(i-1, -1, link), next: i + 1}
	for _, t := range s.ts[cl.from+1 : i] {
		cl.lead |= t.class
	}
	if !cl.lead.is(verb) {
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
		cl.lead, cl.event = cl.lead|past, true // "blocked in March"
	}
	if t := s.ts.at(s.ts.skip(i+1, 1, repository)); t.is(noun) {
		cl.of = t.kind
	}
	if cl.lead.is(field) && cl.lower == cl.states[0] && after.is(edge) {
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
	return t.is(id) && (!t.apposed || s.ts.at(cl.next).is(colon) || s.ts.at(cl.from).is(comma|and))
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

// owners returns the records that a state word is the predicate of.
func (s *sentence) owners(cl *claim) []*mention {
	if !s.isPredicate(*cl) || cl.lead.is(repository) {
		return nil
	}
	var m *mention
	if cl.from < s.start || cl.from == s.start && s.ts[s.start].is(title) && cl.lead != 0 && s.follows(cl.from) {
		m = s.antecedent(*cl)
	} else {
		m = s.subjectOf(cl)
	}
	switch {
	case m == nil, cl.of != "" && cl.of != m.kind:
		return nil
	case cl.lead.is(plural) && m.previous == nil && m.end != cl.from+1:
		return nil // "ID has two steps, both done"
	case cl.states[0] == "completed" && cl.lower != "completed" && !cl.lead.is(field) && (m.kind == evidence.Handoff && !cl.lead.is(be) || cl.lead.is(pronoun) && m.acts):
		return nil // as often said of a step
	case cl.lead.is(plural) || !cl.lead.is(verb) && s.ts.at(cl.from).is(colon|dash) || cl.lead.is(field) && s.latest == nil:
		return m.list()
	}
	return []*mention{m}
}

// subjectOf serves a state word whose phrase has words of its own before it.
func (s *sentence) subjectOf(cl *claim) *mention {
	m := s.subject
	switch {
	case m != nil && m.id == "" && m.end == cl.from+1:
		if s.ts.at(cl.from-1).is(definite) && cl.from-1 == s.start && s.latest == nil || cl.lead.is(field) && !s.seen.is(unknown) {
			return s.choose(*cl, s.near, func(old *mention) bool { return old.kind == m.kind }) // "the mission is …"
		}
	case m != nil && m.id != "" && m.end == cl.from+1 && (!m.object || cl.lead.is(verb|field)):
		cl.certain = cl.lead.is(be|field) && !cl.event && !s.seen.is(unknown) && s.start == 0
		return m
	case s.latest != nil && (s.anchor == cl.from+1 && s.ts[s.anchor].is(relative) || cl.lead.is(field) && s.ts[cl.from+1].lower == "with"):
		return s.choose(*cl, s.near, func(m *mention) bool { return len(m.claims) == 0 }) // "… ID that is", "… with status"
	case m != nil && m.id != "" && m.end <= cl.from && cl.lead.is(verb) && !cl.lead.is(pronoun|relative):
		between := s.ts[m.end:min(cl.from+1, m.end+maxSkip)]
		if between[0].is(preposition) && between[0].lower != "with" && !between.has(verb|relative) {
			return m // "ID for mission_x is …"
		}
	}
	return nil
}

// antecedent serves a state word whose phrase has no subject.
func (s *sentence) antecedent(cl claim) *mention {
	mark := s.ts.at(cl.from)
	switch {
	case cl.lead.is(relative):
		if !s.follows(cl.from) {
			return nil
		}
	case cl.lead.is(pronoun), cl.lead.is(verb) && mark.is(and|but) && s.latest == nil && s.ts[0].is(pronoun):
		return s.choose(cl, s.near, nil)
	case cl.lead.is(field):
		if !mark.is(edge) && s.latest == nil {
			return nil // "Login — status: completed" is not about the line above
		}
		if m := s.choose(cl, s.near, func(m *mention) bool { return len(m.claims) == 0 }); m == nil || !m.object || m.line == s.line || s.holds(cl, m) {
			return m
		}
		return nil
	case cl.lead.is(verb) && !cl.lead.is(plural):
		return s.topic // "ID, the login work, is …", "… and is …"
	case s.latest == nil:
		// A fragment goes on about the record before it; a heading does not.
		if !mark.is(edge) || cl.lower == "done" || !s.ts.at(cl.next).is(comma) && (s.last == nil || !s.ts.at(cl.next).is(edge)) {
			return nil
		}
		return s.choose(cl, s.near, func(m *mention) bool { return len(m.claims) == 0 && !m.acts && !m.object })
	case s.follows(cl.from):
	case mark.is(colon) && !s.describes(cl.from), mark.is(comma) && cl.lower == "done":
		return nil // "Tests: done"
	}
	return s.choose(cl, s.candidates(cl.from+1), nil)
}

// follows reports whether only marks part the token at i from the last id.
func (s *sentence) follows(i int) bool {
	return s.latest != nil && s.ts.skip(i, -1, boundary&^aside|title) < s.anchor
}

// describes reports whether the words before i belong to a record, as in "ID
// from codex:", rather than name one of its fields.
func (s *sentence) describes(i int) bool {
	m := s.topic
	return m != nil && m.end < i && i-m.end < maxSkip && s.ts[m.end].is(preposition) && !s.ts[m.end:i].has(comma|colon)
}

// candidates returns the records that a bare state word at i may be about.
func (s *sentence) candidates(i int) []*mention {
	adjacent := s.follows(i - 1)
	return slices.DeleteFunc(slices.Clone(s.near), func(m *mention) bool {
		return m.id != "" && (!adjacent || m != s.latest) && (m.acts || len(m.claims) > 0 || m.object || s.latest == nil)
	})
}

// choose gives the benefit of the doubt: of the records that could be meant,
// it picks one of which the word is true, and none if one is unnamed.
func (s *sentence) choose(cl claim, records []*mention, accept func(*mention) bool) *mention {
	var best, sole *mention
	count := 0
	for _, m := range records {
		if accept != nil && !accept(m) {
			continue
		}
		count, sole = count+1, m
		switch {
		case !cl.suits(m.kind):
		case m.id == "":
			return nil
		case s.holds(cl, m):
			return m
		case best == nil || m.kind == best.kind && !m.object:
			best = m
		}
	}
	if best == nil && count == 1 && sole.id != "" && cl.lead.is(field) {
		return sole
	}
	return best
}
