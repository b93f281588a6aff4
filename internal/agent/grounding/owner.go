package grounding

import (
	"slices"
	"strings"

	"assync/internal/agent/evidence"
)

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
	case cl.states[0] == "completed" && cl.lower != "completed" && !cl.lead.is(field) &&
		(m.kind == evidence.Handoff && !cl.lead.is(be) || cl.lead.is(pronoun) && m.acts):
		return nil // "done" is as often said of a step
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
	case s.latest != nil && s.ts.at(s.start).is(relative) && s.follows(s.start-1) && m == nil && !cl.isTransient() && !cl.lead.is(be) && !s.seen.is(be) && cl.suits(s.latest.kind):
		cl.event = true
		return s.latest // "ID, which codex rejected"
	case s.latest != nil && (s.anchor == cl.from+1 && s.ts[s.anchor].is(relative) || cl.lead.is(field) && s.ts[cl.from+1].lower == "with"):
		return s.choose(*cl, s.near, (*mention).isUnstated) // "… ID that is", "… with status"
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
		if m := s.choose(cl, s.near, (*mention).isUnstated); m == nil || !m.object || m.line == s.line || s.holds(cl, m) {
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
	if best == nil && count == 1 && sole.id != "" && s.fitsAnyKind(cl, sole) {
		return sole
	}
	return best
}

// fitsAnyKind reports whether a state word is m's even though m's kind has no
// such state. After a mission, a bare one may be its handoff's.
func (s *sentence) fitsAnyKind(cl claim, m *mention) bool {
	return cl.lead.is(field) || cl.isCited() || len(cl.states) == 1 && m.kind != evidence.Mission && cl.from >= 0 && s.follows(cl.from)
}

// adopt reads "the login page is done (ID)" as said of the record, if the subject
// is in the words of its title. Other words may name a part of the work.
func (s *sentence) adopt(m *mention, i int) {
	cl := s.unowned
	if !cl.lead.is(be) || cl.isHistory() || !cl.suits(m.kind) || cl.from < cl.start {
		return
	}
	if cl.next > i || s.ts.skip(cl.next, 1, comma|preposition) != i || !s.ts[i].apposed && s.ts[i-1].lower != "under" {
		return
	}
	fact, _ := s.ev.Lookup(m.id)
	known, subject := strings.ToLower(fact.Title), s.ts[max(cl.start, cl.from-maxSkip):cl.from+1]
	if subject.has(unknown|title) && !slices.ContainsFunc(subject, func(t token) bool {
		return !t.is(link|title) && (t.lower == "" || !strings.Contains(known, t.lower))
	}) {
		m.claim(cl)
		s.label = label{}
	}
}
