package grounding

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// sentence reads one sentence, or what one pair of brackets holds, from left to right.
type sentence struct {
	*checker
	ts tokens
	context
	phrase
	topic     *mention   // the subject that a verb without one goes on with
	latest    *mention   // the last id
	anchor    int        // its end
	described []*mention // by the last state word
	unowned   claim      // the last predicate whose subject was no id
	trailing  bool       // the condition follows its main clause, so "…, but" ends it
	about     class      // id or repository, whichever was named last
}

// context is what a line, a sentence or an aside takes from those before it.
type context struct {
	near   []*mention // the records that a state word without a subject may be about
	last   *mention   // the record that its line spoke of last
	label  label
	titled bool  // its heading names something that the check does not know
	mood   class // the hedges that reach beyond their phrase
}

// phrase is what has been read since the last mark or conjunction.
type phrase struct {
	start   int // the index of its first token
	seen    class
	subject *mention
	oblique bool // a preposition has come, so the next id is no subject
}

func (s *sentence) hedged() bool { return (s.mood | s.seen).is(hedge) }

func (s *sentence) read() {
	if first := s.ts.at(0); first.is(modal) || first.lower == "to" && !s.ts.at(3).is(id) {
		s.mood |= modal // an order or an aim: "Resolve X, and Y is active"
	}
	for i, t := range s.ts {
		s.readBranch(i)
		s.advanceLabel(i)
		switch {
		case t.is(aside):
			s.readAside(i)
		case t.is(boundary):
			s.endPhrase(i)
			continue
		case s.startsClause(i):
			s.phrase = phrase{start: i + 1, seen: (s.seen | t.class) & (hedge | past)}
			if t.lower == "that" && s.ts.at(i-1).is(unknown|noun|thing) {
				s.seen |= modal // "requires that", "the idea that"
			}
			continue
		case t.is(id):
			s.readID(i)
		case t.is(noun):
			s.readNoun(i)
		case t.is(state):
			s.readState(i)
		case t.is(repository) && (s.about != id || !s.oblique):
			s.about = repository
		case t.is(preposition) || t.is(relative) && !s.ts.at(i+1).is(noun):
			// "The status of ID" and "the work on ID" are about ID itself.
			s.oblique = s.oblique || !s.ts.at(i-1).is(field|thing) || s.seen.is(unknown|number|state)
		}
		s.seen |= t.class
		if t.is(condition) && !s.mood.is(condition) {
			s.mood, s.trailing = s.mood|condition, i > s.start
		}
	}
	s.advanceLabel(len(s.ts))
}

// startsClause reports whether an id after the token at i is a subject again:
// "note that ID", "the next is ID", "…, with ID active".
func (s *sentence) startsClause(i int) bool {
	return (s.ts[i].is(opener|be) || s.ts[i].lower == "with" && s.ts.at(i-1).is(comma)) && s.ts.at(s.ts.skip(i+1, 1, determiner)).is(id)
}

func (s *sentence) endPhrase(i int) {
	t, before := s.ts[i], s.ts.at(i-1)
	if s.seen.is(verb) && !s.ts.at(s.start).is(link) && (s.subject == nil || s.subject.id == "") {
		s.topic = nil
	}
	var carried class
	switch {
	case s.ts.at(i + 1).is(relative):
	case t.is(colon):
		s.mood |= s.seen & modal // "I suggest: …"
	case t.is(comma|and) && s.seen.is(id|state) && (before.is(id|title|aside) || s.ts.at(s.ts.skip(i+1, 1, name)).is(state|and)):
		carried = s.seen & hedge // "none of A, B and C", "not planned, blocked or done"
	case t.is(but) && before.is(comma) && s.trailing:
		s.mood, s.trailing = s.mood&^condition, false
	case t.lower == "but" && before.is(noun|thing|plural) && !s.seen.is(verb):
		carried = negation // "every mission but ID"
	}
	s.phrase = phrase{start: i + 1, seen: carried}
}

// readAside reads brackets. Only a condition reaches into them: "you can
// accept ID (pending)" still says that ID is pending.
func (s *sentence) readAside(i int) {
	inner := sentence{checker: s.checker, ts: s.ts[i].inner, about: s.about}
	inner.mood = s.mood & condition
	inner.last = s.last
	if s.follows(i-1) || s.ts.at(i+1).is(edge|dash) { // not "ID: schema (done), tests"
		inner.near, inner.latest = s.candidates(i), s.latest
	}
	if s.isParaphrased(i) {
		inner.near, inner.latest = []*mention{s.latest}, s.latest
	}
	waiting := len(s.label.claims) > 0 && !s.label.used
	if waiting && s.ts.at(i-1).is(state|noun|thing|number) {
		inner.label = label{claims: s.label.claims, open: true}
	}
	inner.read()
	if waiting && (inner.ts.has(state) || inner.label.used) {
		s.label = label{}
	}
}

// isParaphrased reports whether the aside at i follows a predicate in words
// that the lexicon lacks: "ID is moving along (active)".
func (s *sentence) isParaphrased(i int) bool {
	m := s.latest
	return m != nil && m == s.subject && m.end < i && i-m.end < maxSkip && !s.hedged() &&
		s.ts[m.end].is(be) && !s.ts[m.end:i].has(article|noun|preposition|state|past)
}

func (s *sentence) readNoun(i int) {
	t := s.ts[i]
	s.about = id
	if next := s.ts.at(s.ts.skip(i+1, 1, determiner|colon)); next.is(id) && next.kind == t.kind {
		return
	}
	m := &mention{kind: t.kind, end: i + 1}
	if !slices.ContainsFunc(s.near, func(old *mention) bool { return old.kind == m.kind && len(old.claims) == 0 }) {
		s.near = remember(s.near, m)
	}
	if s.subject == nil && !s.oblique {
		s.subject = m
	}
}

func (s *sentence) readID(i int) {
	t := s.ts[i]
	m := &mention{id: t.text, kind: t.kind, line: s.line, end: s.ts.skip(i+1, 1, title|aside)}
	if next := s.ts.at(m.end); next.is(noun) && next.kind == m.kind {
		m.end++
	}
	next := s.ts.at(m.end)
	first, _ := utf8.DecodeRuneInString(next.text)
	m.acts = next.is(verb|hedge) || next.is(unknown) && !unicode.IsUpper(first)
	s.place(m, i)
	if next.is(plural) {
		for _, member := range m.list() {
			member.labels = nil
		}
	}
	s.giveLabel(m, i)
	s.adopt(m, i)
	s.near = slices.DeleteFunc(withRecord(s.near, m), func(old *mention) bool { return old.id != "" && old.line != s.line })
	s.mentions, s.latest, s.last, s.anchor, s.about = append(s.mentions, m), m, m, m.end, id
}

// place finds whether the id at i is the subject of its phrase, and whether it
// goes on with a list.
func (s *sentence) place(m *mention, i int) {
	t, before := s.ts[i], s.ts.at(s.ts.skip(i-1, -1, determiner))
	governed := before.is(unknown) && !t.apposed
	s.oblique = s.oblique || governed && strings.HasSuffix(before.lower, "ing")
	// "the handoff to codex (ID)", "the mission with the id ID"
	named := s.subject.isUnnamed() && s.subject.kind == m.kind && !s.seen.is(verb) && (t.apposed || before.lower == "id")
	if named || s.subject == nil && !s.oblique {
		s.subject, s.topic = m, m
	}
	m.object = s.subject != m || governed
	last, mark := s.latest, s.ts.at(s.start-1)
	if last != nil && !last.object && !m.object && len(last.claims) == 0 && (mark.is(and) && !s.ts.at(s.start-2).is(comma) || mark.is(comma|and) && last.kind == m.kind) &&
		s.ts.skip(s.start-1, -1, comma|and) == s.anchor-1 {
		m.previous = last
	}
}
