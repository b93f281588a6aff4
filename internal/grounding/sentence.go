package grounding

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"assync/internal/evidence"
)

// group is one or more ids in a row: "mission_a, mission_b and mission_c".
// Without members it stands for a record that is named by its kind alone, as
// in "the handoff": a state word may be about that, and then is not checked.
type group struct {
	kind    evidence.Kind
	members []*mention
	end     int // the index of the token after it, its titles and its asides
	depth   int
	object  bool // it follows a preposition or a verb, so a later verb is not its own
	hedged  bool
	inField bool
	stated  bool // it has been given a state
	heard   int  // how many state words were about it
	labels  []claim
}

func (g *group) last() *mention { return g.members[len(g.members)-1] }

func (g *group) isReference() bool { return g.object || g.inField }

func (g *group) acts() bool { return len(g.members) > 0 && g.last().acts }

// clause is what has been read since the last comma or conjunction.
type clause struct {
	subject  *group
	noun     evidence.Kind // of the last noun
	negated  bool
	modal    bool
	oblique  bool // a preposition has come
	wordy    bool // an unknown word has come
	verbSeen bool
	nominal  bool // the unknown words came after an article: "the orders mission"
}

// sentence reads one sentence from left to right, and ties its state words to
// the records that they are about.
type sentence struct {
	*checker
	ts    tokens
	scope *scope

	clause
	labels
	outer       []clause // the clauses that open brackets have interrupted
	first       bool     // of its line
	conditional bool
	inField     bool     // after a label such as "Depends on:"
	topic       *group   // the latest subject outside brackets
	groups      []*group // the latest few
	latest      *group   // the latest with members
	repeat      func(token)
	repoCue     bool // the repository was named more recently than any record
	recordCue   bool
}

const (
	maxGroups      = 4
	maxDescription = 8
)

func (s *sentence) read() {
	for i := range s.ts {
		t := s.ts[i]
		s.readBranch(i)
		switch {
		case t.is(id|noun) && t.kind == evidence.Project:
			if !s.recordCue || !s.oblique { // not "handoff_z in project_x"
				s.repoCue, s.recordCue = true, false
			}
			if t.is(id) && !s.oblique {
				s.scope.recent = nil
			}
		case t.is(id):
			s.readID(i)
		case t.is(noun):
			s.readNoun(i)
		case t.is(state):
			s.readState(i)
		default:
			s.advanceLabels(i)
			s.advanceClause(i)
		}
	}
}

func (s *sentence) hedged() bool { return s.conditional || s.negated || s.modal }

func (s *sentence) advanceClause(i int) {
	t := s.ts[i]
	switch {
	case t.is(opening):
		s.outer = append(s.outer, s.clause)
		s.wordy = false
	case t.is(closing) && len(s.outer) > 0:
		inner := s.subject
		s.clause, s.outer = s.outer[len(s.outer)-1], s.outer[:len(s.outer)-1]
		if inner != nil && len(inner.members) > 0 && (s.subject == nil || len(s.subject.members) == 0 && s.subject.kind == inner.kind) {
			s.setSubject(inner) // "the login work (mission_x) is …"
		}
	case t.is(relative) || t.is(and) && !s.ts.at(i+1).is(be):
		s.clause = clause{
			negated: s.negated, modal: s.modal, noun: s.noun,
			// "I doubt that …", "hasta que …"
			wordy: t.is(relative) && s.ts.at(i-1).class == 0,
		}
	case t.is(boundary):
		s.conditional = s.conditional || s.modal && t.is(colon)
		s.inField = s.inField || t.is(colon) && (s.wordy || s.ts.at(i-1).is(preposition))
		s.clause = clause{}
	case t.is(modal):
		s.modal, s.conditional = true, s.conditional || i == 0 // "Resolve it, and …"
	case t.is(negation):
		s.negated = true
	case t.is(condition) || i == 0 && (t.lower == "to" || t.is(be|have) && s.ts.at(1).is(id|pronoun)): // "To finish:", "Were mission_x …"
		s.conditional = true
	case t.is(preposition):
		s.oblique = s.oblique || !s.ts.at(i-1).is(field|thing) // but "the status of mission_x"
	case t.is(be | have):
		s.verbSeen = true
	case t.is(article):
		s.nominal = !s.wordy
	case !t.is(link | title | number | thing | branch | repository):
		s.wordy = s.wordy || i > 0 || !strings.HasSuffix(t.lower, "ly") // but "Sadly mission_x is …"
	}
	if t.is(repository) {
		s.repoCue, s.recordCue = true, false
	}
}

func (s *sentence) setSubject(g *group) {
	if s.subject = g; len(s.outer) == 0 {
		s.topic = g
	}
}

func (s *sentence) noteRecord(t token) {
	s.repoCue, s.recordCue = false, true
	s.handoffSeen = s.handoffSeen || t.kind == evidence.Handoff && t.lower != "handoffs"
}

func (s *sentence) readNoun(i int) {
	kind := s.ts[i].kind
	s.noteRecord(s.ts[i])
	s.noun, s.wordy = kind, s.wordy && !s.nominal
	s.scope.noteKind(kind)
	if next := s.ts.at(s.ts.skip(i+1, 1, introducer|title|article|thing)); next.is(id) && next.kind == kind {
		return
	}
	if s.latest != nil && s.latest.kind == kind && s.latest.end == i {
		s.latest.end++ // "the mission_x mission"
		return
	}
	g := &group{kind: kind, end: i + 1}
	s.groups = remember(s.groups, g)
	if s.subject == nil && !s.oblique {
		s.setSubject(g)
	}
}

func (s *sentence) readID(i int) {
	t := s.ts[i]
	s.noteRecord(t)
	g := s.latest
	if !s.joins(g, i) {
		g = s.newGroup(i)
	} else if !g.object {
		s.setSubject(g)
	}
	g.end = s.skipAsides(i + 1)
	next := s.ts.at(g.end)
	first, _ := utf8.DecodeRuneInString(next.text)
	m := &mention{id: t.text, labels: g.labels}
	m.acts = next.is(be|have|hedge) || next.class == 0 && !unicode.IsUpper(first)
	g.members = append(g.members, m)
	if next.is(be) && next.is(plural) {
		for _, member := range g.members[max(0, len(g.members)-maxSkip):] {
			member.acts = true
		}
	}
	s.mentions, s.scope.last = append(s.mentions, m), m
}

// joins reports whether the id at i goes on with a list of ids.
func (s *sentence) joins(g *group, i int) bool {
	if g == nil || g.end > i || len(g.last().claims) > 0 || i-g.end > maxLookBack {
		return false
	}
	between := s.ts[g.end:i]
	start := between.skip(0, 1, dash|colon|title)
	end := between.skip(start, 1, comma|and|title|noun|article|opening)
	// "the login (mission_a) and the orders page (mission_b)"
	described := g.depth > 0 && between.at(len(between)-1).is(opening) && between.at(0).is(comma|and) &&
		len(between) <= maxDescription && !between[end:max(end, len(between)-1)].has(^(noun | article | thing | commit | branch))
	if end < len(between) && !described || !between.has(comma|and) {
		return false
	}
	return g.kind == s.ts[i].kind || between.has(and) && !g.object && len(g.labels) == 0
}

// skipAsides passes over the titles and brackets that follow an id.
func (s *sentence) skipAsides(i int) int {
	depth := 0
	for j := i; j < min(len(s.ts), i+maxSkip); j++ {
		switch t := s.ts[j]; {
		case t.is(opening):
			depth++
		case t.is(closing):
			depth = max(depth-1, 0)
		case depth == 0 && !t.is(title):
			return j
		}
	}
	return min(len(s.ts), i+maxSkip)
}

func (s *sentence) newGroup(i int) *group {
	g := &group{kind: s.ts[i].kind, depth: len(s.outer), hedged: s.hedged(), inField: s.inField}
	rival := s.subject != nil && (s.subject.kind != g.kind || len(s.subject.members) > 0)
	// "the handoff to codex (handoff_z)", "the mission with the id mission_x"
	names := s.subject != nil && !rival && !s.verbSeen && (s.ts.at(i-1).is(opening) || s.ts.at(i-1).lower == "id")
	g.object = (s.oblique || s.wordy || rival) && !names
	s.label(g, i)
	s.groups = remember(slices.DeleteFunc(s.groups, func(old *group) bool { return old.kind == g.kind && len(old.members) == 0 }), g)
	s.latest = g
	if !g.object {
		s.setSubject(g)
	}
	return g
}

func remember(groups []*group, g *group) []*group {
	return append(groups[max(0, len(groups)-maxGroups+1):], g)
}
