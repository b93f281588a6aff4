package grounding

import (
	"slices"

	"assync/internal/evidence"
)

// findOwner returns the group that a phrase is the predicate of, and whether
// it is about all its members or only the last.
func (s *sentence) findOwner(p *phrase) (g *group, whole bool) {
	if !s.isPredicate(*p) {
		return nil, false
	}
	if p.lead&(be|have) != 0 && p.lead&(pronoun|relative|field) == 0 || p.before.is(id|title|noun) && p.lead&relative == 0 {
		g = s.subjectOf(p)
	} else if p.before.is(boundary | name) {
		g = s.owner(p.claim, s.antecedents(p))
	}
	if g == nil && p.lead&field != 0 && (p.before.is(title) || s.ts.at(p.from+1).lower == "with") {
		g = s.owner(p.claim, s.antecedents(p)) // "… with status planned"
	}
	if g == nil || p.of != "" && p.of != g.kind {
		return nil, false
	}
	if p.lower == "done" && g.kind == evidence.Handoff && p.lead&(be|field) == 0 {
		return nil, false // the name of one of its fields
	}
	if p.lead&plural != 0 {
		if len(g.members) < 2 && g.end != p.from+1 {
			return nil, false // "mission_x has two steps, both done"
		}
		return g, true
	}
	return g, p.lead&(be|have) == 0 && p.before.is(colon|dash) && !g.stated
}

// subjectOf finds the subject of a verb.
func (s *sentence) subjectOf(p *phrase) *group {
	g := s.subject
	aside := p.before.is(comma|dash) || p.before.is(title) && s.ts.at(p.from-1).is(comma|dash)
	if g == nil && (aside || p.before.is(and|but)) {
		g = s.topic // "mission_x, the login work, is …"; "… and is …"
	}
	if g == nil && p.before.is(id|title) && p.lead&field != 0 {
		g = s.latest // "found mission_x with status …"
	}
	switch {
	case g == nil:
		return nil
	case len(g.members) == 0:
		definite := slices.Contains([]string{"the", "this", "that"}, s.ts.at(p.from-1).lower) && !s.ts.at(p.from-2).is(colon)
		if g.end == p.from+1 && (definite || p.lead&field != 0) {
			return s.find(g.kind) // "the mission is …"
		}
		return nil
	case g.end == p.from+1:
		p.certain = p.lead&(be|field) != 0 && !p.past && !p.perfect
		return g
	case g.end > p.from:
		return nil // "mission_x (the schema is done)"
	case p.before.is(and | but):
		return g
	case g.acts() || g.stated || p.lead&(be|have) == 0:
		return nil
	case aside || s.ts.at(g.end).is(preposition) && s.ts.at(g.end).lower != "with":
		return g // "handoff_z for mission_x is …"
	}
	return nil
}

// antecedents returns the groups that a phrase without a subject may be about:
// "(active)", "— active", "which is active", "Status: active".
func (s *sentence) antecedents(p *phrase) []*group {
	last := s.ts.skip(p.from, -1, boundary&^(closing|edge))
	adjacent := s.latest != nil && s.ts.at(s.ts.skip(last, -1, title|boundary&^edge)).is(id)
	adjacent = adjacent || s.latest != nil && s.latest.end == last+1
	anchored := p.lead&(pronoun|field) != 0
	switch {
	case p.lead&relative != 0 && !adjacent:
		return nil
	case p.before.is(colon) && !adjacent && !anchored && !s.labelsSubject(last):
		return nil // "Tests: done"
	case len(s.groups) == 0:
		return s.earlierAntecedents(*p)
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
	return s.scope.withImplied(candidates)
}

// earlierAntecedents serves a sentence that names no record: "It is active",
// "Status: active", "active: true". "It is done" is as often said of a step.
func (s *sentence) earlierAntecedents(p phrase) []*group {
	refers := p.lead&field != 0 || p.lead&(pronoun|plural) != 0 && p.lower != "done" || s.isAffirmed(p)
	if !refers || s.first && !p.before.is(edge) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.carried()), func(g *group) bool { return g.stated })
}

// carried returns the records that a sentence may go on about without naming them.
func (s *sentence) carried() []*group {
	if s.first {
		return s.scope.recent
	}
	return s.scope.own
}

// find returns the latest record of a kind that has no state yet.
func (s *sentence) find(kind evidence.Kind) *group {
	groups := s.groups
	if s.latest == nil {
		groups = s.carried()
	}
	for _, g := range slices.Backward(groups) {
		if g.kind == kind && len(g.members) > 0 && !g.stated {
			return g
		}
	}
	return nil
}

// labelsSubject reports whether the words that end at i describe a record, as
// in "handoff_z from codex:", rather than name one of its fields.
func (s *sentence) labelsSubject(i int) bool {
	g := s.topic
	if g == nil || g.end > i {
		return g != nil && g.end == i+1
	}
	return i-g.end < maxLookBack && s.ts[g.end].is(preposition) && !s.ts[g.end:i].has(boundary&^arrow&^dash)
}

// owner picks the group that a state word is about. Of those whose kind has
// that state it prefers one of which the word is true, then the first.
func (c *checker) owner(cl claim, candidates []*group) *group {
	var first *group
	for _, g := range candidates {
		if !cl.suits(g.kind) {
			continue
		}
		if len(g.members) == 0 {
			return nil
		}
		if fact, _ := c.ev.Lookup(g.last().id); cl.holds(fact) {
			return g
		}
		if first == nil {
			first = g
		}
	}
	return first
}
