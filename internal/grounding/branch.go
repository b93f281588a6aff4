package grounding

import (
	"slices"
	"strings"

	"assync/internal/evidence"
)

// readBranch checks the word at i if it is given as the current branch.
func (s *sentence) readBranch(i int) {
	if s.hedged() || !mayNameBranch(s.ts[i]) {
		return
	}
	start, named := s.branchPhrase(i)
	if !named {
		return
	}
	// What leads in must be plain: "the default branch" is another one.
	from := s.ts.skip(start-1, -1, link&^(preposition|pronoun)|on|repository&^commit)
	if !s.ts.at(from).is(boundary|id|noun|title|commit) && !s.ts.at(from+1).is(on|be) && !s.ts.at(from).is(link) && s.ts.at(from).lower != "active" {
		return
	}
	words := s.ts[from+1 : min(i+2, len(s.ts))]
	isCurrent := words.has(current) && !s.ts.at(from).is(pronoun) && (!s.recordCue || words.has(article)) ||
		s.repoCue && (!s.wordy || s.ts.at(from).is(commit))
	switch {
	case isCurrent:
	case s.recordCue || s.wordy || s.oblique && !words.has(on):
		return
	case (s.handoffSeen && !s.scope.aboutRepo || s.ts[i:min(len(s.ts), i+maxLookBack)].hasHandoffID()) && s.ev.Contains(s.ts[i].text):
		return
	}
	s.checkBranch(s.ts[i].text)
}

func (ts tokens) hasHandoffID() bool {
	return slices.ContainsFunc(ts, func(t token) bool { return t.is(id) && t.kind == evidence.Handoff })
}

func mayNameBranch(t token) bool {
	if t.is(trunk) {
		return true
	}
	return t.lower != "" && (t.class == 0 || t.code && t.is(state|condition)) && !evidence.IsHex(t.lower) &&
		(t.code || t.quoted || strings.ContainsAny(t.text, "/-_"))
}

// branchPhrase reports whether the word at i is presented as a branch, and
// where the words that do so start.
func (s *sentence) branchPhrase(i int) (start int, named bool) {
	t, after := s.ts[i], s.ts.at(i+1)
	start = s.ts.skip(i-1, -1, link&^preposition|introducer)
	switch before := s.ts.at(start); {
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
	return i, s.ts[start+1:i].has(current) && s.repoCue || after.text == "@" || after.lower == "checked-out"
}

func (c *checker) checkBranch(name string) {
	var branches []string
	for _, status := range c.ev.Statuses() {
		if status.Branch != "" {
			branches = append(branches, status.Branch)
		}
	}
	matches := func(branch string) bool { return strings.EqualFold(branch, strings.TrimPrefix(name, "refs/heads/")) }
	if slices.ContainsFunc(branches, matches) || len(c.ev.Statuses()) == 0 && c.ev.Contains(name) {
		return
	}
	c.report(Finding{problem: wrongBranch, subject: name, truth: strings.Join(branches, " or ")})
}
