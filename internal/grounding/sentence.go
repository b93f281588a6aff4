package grounding

import (
	"slices"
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
	stated  bool // it has been given a state
	labels  []claim
}

func (g *group) last() *mention { return g.members[len(g.members)-1] }

func (g *group) acts() bool { return len(g.members) > 0 && g.last().acts }

// clause is what has been read since the last comma or conjunction.
type clause struct {
	subject  *group
	noun     evidence.Kind // of the last noun
	negated  bool
	oblique  bool // a preposition has come
	wordy    bool // an unknown word has come
	verbSeen bool
}

// sentence reads one sentence from left to right, and ties its state words to
// the records that they are about.
type sentence struct {
	*checker
	ts    tokens
	scope *scope

	clause
	outer       []clause // the clauses that open brackets have interrupted
	conditional bool
	topic       *group   // the latest subject outside brackets
	groups      []*group // the latest few
	latest      *group   // the latest with members
	repeat      func(token)
	repoCue     bool // the repository was named more recently than any record
	recordCue   bool

	pending []claim // labels in wait for their ids: "completed: …"
	armed   bool    // their colon has come
	stray   bool    // a preposition has come since: the next id is not theirs
	heading []claim // labels for the list below
	closed  bool    // the clause that holds the heading has ended
}

const maxGroups = 4

func (s *sentence) read() {
	for i := range s.ts {
		t := s.ts[i]
		s.readBranch(i)
		switch {
		case t.is(id|noun) && t.kind == evidence.Project:
			s.repoCue, s.recordCue = true, false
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

func (s *sentence) hedged() bool { return s.conditional || s.negated }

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
	case t.is(and | relative):
		s.clause = clause{negated: s.negated, noun: s.noun}
	case t.is(boundary):
		s.clause = clause{}
	case t.is(negation):
		s.negated = true
	case t.is(condition):
		s.conditional = true
	case t.is(preposition):
		s.oblique = s.oblique || !s.ts.at(i-1).is(field|thing) // but "the status of mission_x"
	case t.is(be | have):
		s.verbSeen = true
	case !t.is(link | title | number | thing | branch | repository):
		s.wordy = true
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

func (s *sentence) noteRecord(kind evidence.Kind) {
	s.repoCue, s.recordCue = false, true
	s.handoffSeen = s.handoffSeen || kind == evidence.Handoff
}

func (s *sentence) readNoun(i int) {
	kind := s.ts[i].kind
	s.noteRecord(kind)
	s.noun = kind
	s.scope.noteKind(kind)
	if next := s.ts.at(s.ts.skip(i+1, 1, introducer|title|link&^(be|have))); next.is(id) && next.kind == kind {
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
	s.noteRecord(t.kind)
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
	m.acts = next.is(be|have|negation|condition) || next.class == 0 && !unicode.IsUpper(first)
	g.members = append(g.members, m)
	s.mentions = append(s.mentions, m)
}

// joins reports whether the id at i goes on with a list of ids.
func (s *sentence) joins(g *group, i int) bool {
	if g == nil || g.end > i || len(g.last().claims) > 0 || i-g.end > maxLookBack {
		return false
	}
	between := s.ts[g.end:i]
	start := between.skip(0, 1, dash|colon|title)
	if between.skip(start, 1, comma|and|title|noun|article|opening) < len(between) || !between.has(comma|and) {
		return false
	}
	return g.kind == s.ts[i].kind || between.has(and) && !g.object && len(g.labels) == 0
}

// skipAsides passes over the titles and brackets that follow an id.
func (s *sentence) skipAsides(i int) int {
	depth := 0
	for j := i; j < min(len(s.ts), i+4*maxLookBack); j++ {
		switch t := s.ts[j]; {
		case t.is(opening):
			depth++
		case t.is(closing):
			depth = max(depth-1, 0)
		case depth == 0 && !t.is(title):
			return j
		}
	}
	return min(len(s.ts), i+4*maxLookBack)
}

func (s *sentence) newGroup(i int) *group {
	g := &group{kind: s.ts[i].kind, depth: len(s.outer), hedged: s.hedged()}
	rival := s.subject != nil && (s.subject.kind != g.kind || len(s.subject.members) > 0)
	g.object = s.oblique || s.wordy || rival && !s.verbSeen
	if !s.stray {
		adjacent := s.ts.at(s.ts.skip(i-1, -1, noun)).is(state)
		for _, label := range s.pending {
			if label.adjacent = adjacent; label.covers(g.kind) && !s.negated {
				g.labels, g.stated = append(g.labels, label), true
			}
		}
		s.pending = nil
	}
	if s.scope.unclaimed && !g.stated && !g.object && !g.hedged {
		g.labels = slices.DeleteFunc(slices.Clone(s.scope.inherited), func(label claim) bool { return !label.covers(g.kind) })
	}
	s.scope.unclaimed = false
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
