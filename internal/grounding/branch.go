package grounding

import (
	"slices"
	"strings"

	"assync/internal/evidence"
)

// readBranch checks the word at i if it is given as the current branch.
func (s *sentence) readBranch(i int) {
	if s.hedged() || !s.mayNameBranch(i) {
		return
	}
	if start, named := s.branchPhrase(i); named && s.meansCurrent(start, i) {
		s.checkBranch(s.ts[i].text)
	}
}

// meansCurrent reports whether the words from start to i are about the branch
// that is checked out, rather than a handoff's or "the default branch".
func (s *sentence) meansCurrent(start, i int) bool {
	from := s.ts.skip(start-1, -1, link&^(preposition|pronoun)|on|repository&^commit)
	before, words := s.ts.at(from), s.ts[from+1:min(i+2, len(s.ts))]
	plain := before.is(boundary|name|noun|commit|link) || before.lower == "active" || s.ts.at(from+1).is(on|be)
	switch {
	case !plain || before.is(thing) || words.has(past):
		return false
	case words.has(current) && !before.is(pronoun) && (!s.recordCue || words.has(article)):
		return true
	case s.repoCue && (!s.wordy || before.is(commit)):
		return true
	case s.recordCue || s.wordy || s.oblique && !words.has(on):
		return false
	}
	// A bare "Branch: x" near a record may be its branch, if a tool returned x.
	nearRecord := s.handoffSeen || s.ts[i:min(len(s.ts), i+maxLookBack)].has(id) ||
		slices.ContainsFunc(s.scope.recent, func(g *group) bool { return len(g.members) > 0 })
	return !nearRecord || !s.ev.Contains(s.ts[i].text)
}

// mayNameBranch keeps "the branch is clean" from naming a branch.
func (s *sentence) mayNameBranch(i int) bool {
	t, before := s.ts[i], s.ts.at(i-1)
	if t.is(trunk) {
		return true
	}
	placed := s.ts.at(i+1).is(boundary|preposition) && (before.is(colon) && s.ts.at(i-2).is(branch) || before.is(branch) && s.ts.at(i-2).is(on))
	return t.lower != "" && t.class == 0 && !evidence.IsHex(t.lower) && (t.code || t.quoted || placed || strings.ContainsAny(t.text, "/-_"))
}

// branchPhrase reports whether the word at i is presented as a branch, and
// where the words that do so start.
func (s *sentence) branchPhrase(i int) (start int, named bool) {
	t, after := s.ts[i], s.ts.at(i+1)
	start = s.ts.skip(i-1, -1, link&^preposition|introducer)
	if s.ts.at(start).is(comma) && s.ts.at(start-2).is(current) {
		start-- // "the current branch, main, …"
	}
	before := s.ts.at(start)
	switch {
	case before.is(branch):
		// "branch main is behind" says nothing of what is checked out.
		joined := start < i-1 || s.ts.at(s.ts.skip(start-1, -1, article)).is(on|current)
		return start, joined || after.is(boundary|preposition|commit)
	case after.is(branch):
		return i, before.is(on) || s.ts.at(s.ts.skip(i+2, 1, be)).is(current)
	case after.is(be):
		rest := s.ts[i+1 : s.ts.skip(i+1, 1, link)]
		return i, rest.has(current) && s.ts.at(i+1+len(rest)).is(branch|boundary) && s.ts.at(i-1).is(boundary)
	case !t.is(trunk) && !strings.Contains(t.text, "/"):
		return i, false
	case before.is(on):
		return i, s.repoCue || s.ts.at(s.ts.skip(start-1, -1, link&^be)).is(boundary)
	}
	hash := s.ts.at(i + 2).lower
	atHash := len(hash) >= evidence.MinHash && evidence.IsHex(hash) && before.is(boundary|id|noun|repository)
	return i, atHash || s.ts[start+1:i].has(current) && s.repoCue || after.lower == "checked-out"
}

func (c *checker) checkBranch(name string) {
	var branches []string
	for _, status := range c.ev.Statuses() {
		if status.Branch != "" {
			branches = append(branches, status.Branch)
		}
	}
	local := strings.TrimPrefix(strings.TrimPrefix(name, "refs/heads/"), "origin/")
	matches := func(branch string) bool { return strings.EqualFold(tokenize(branch).at(0).text, local) }
	if slices.ContainsFunc(branches, matches) || len(branches) == 0 && c.ev.Contains(name) {
		return
	}
	c.report(Finding{problem: wrongBranch, subject: name, truth: strings.Join(branches, " or ")})
}
