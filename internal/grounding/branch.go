package grounding

import (
	"slices"
	"strings"

	"assync/internal/evidence"
)

// readBranch checks the word at i if it is given as the current branch.
func (s *sentence) readBranch(i int) {
	if !s.ts[i].is(unknown|trunk) || s.ts[i].is(nameless) || s.mood.is(hedge) || s.seen.is(negation|past) {
		return
	}
	// The cue is the run of known words around it: "the current git branch is X".
	from := s.ts.skip(i-1, -1, link|branch|repository|on|colon|dash)
	if s.ts.at(from).is(comma) && s.ts.at(from-1).is(branch) || s.ts.at(from).lower == "active" {
		from = s.ts.skip(from-1, -1, link|branch|repository) // "the current branch, X, …"
	}
	before, after := s.ts[from+1:i], s.ts[i+1:s.ts.skip(i+1, 1, link&^preposition|branch)]
	if s.seen.is(modal) || before.has(negation|past) || !s.namesBranch(i, before, after) {
		return
	}
	owned := s.ts.at(from).is(name|noun) || before.has(pronoun) && !before.has(repository) && s.about != repository
	qualified := s.ts.at(from).is(unknown|state|thing|modal|preposition) && !before.at(0).is(verb|on) // "the default branch"
	switch explicit := before.has(current) || after.has(current); {
	case owned || qualified && !explicit:
	case explicit && (s.about != id || before.has(repository|definite) || after.has(current)):
		s.checkBranch(s.ts[i].text)
	case s.about == repository && (!s.seen.is(unknown) || s.seen.is(be) && s.seen.is(repository) || before.has(commit)):
		s.checkBranch(s.ts[i].text)
	case s.about == id || s.seen.is(unknown|thing) || s.ts[i:min(len(s.ts), i+maxLookBack)].has(id):
	// A bare "Branch: X" near a record may be its branch, if a tool returned X.
	case !s.handoffSeen && len(s.near) == 0 || !s.ev.Contains(s.ts[i].text) && before.has(branch):
		s.checkBranch(s.ts[i].text)
	}
}

// namesBranch reports whether the word at i is presented as the name of a branch.
func (s *sentence) namesBranch(i int, before, after tokens) bool {
	t, next, last := s.ts[i], s.ts.at(i+1), before.at(before.skip(len(before)-1, -1, article))
	usual := t.is(trunk) || strings.Contains(t.text, "/")
	if !usual && !t.code && !t.quoted && !strings.ContainsAny(t.text, "-_") {
		// A plain word must fill the slot alone, and may still be an adjective: "the branch is pristine".
		alone := next.is(boundary|preposition|branch) && !s.ts.at(i-1).is(repository) || after.has(current) && s.ts.at(i-1).is(boundary)
		adjective := next.is(branch) || last.is(be|comma) && (s.branchNamed || strings.HasSuffix(t.lower, "ed"))
		if !alone || adjective && !s.ev.HasBranch(t.text) || t.text != t.lower {
			return false
		}
	}
	if last.is(preposition) && !last.is(on) {
		return false // "the branch of X"
	}
	hash := s.ts.at(s.ts.skip(i+1, 1, commit|preposition|comma)).lower
	switch {
	case before.has(branch):
		// "Branch X is behind" says nothing of what is checked out.
		return !last.is(branch) || before.has(on|current) || next.is(boundary|preposition|commit)
	case after.has(current):
		return after.has(branch) || after.at(len(after)-1).lower == "checked-out"
	case next.is(branch):
		return last.is(on)
	case !usual && !s.ev.HasBranch(t.text) && !last.is(current):
		return false
	}
	return last.is(on) || last.lower == "checked-out" || len(hash) >= evidence.MinHash && evidence.IsHex(hash)
}

func (c *checker) branches() []string {
	var branches []string
	for _, status := range c.ev.Statuses() {
		if status.Branch != "" {
			branches = append(branches, status.Branch)
		}
	}
	return branches
}

func (c *checker) checkBranch(name string) {
	branches := c.branches()
	local := strings.TrimPrefix(strings.TrimPrefix(name, "refs/heads/"), "origin/")
	matches := func(branch string) bool { return strings.EqualFold(tokenize(branch).at(0).text, local) }
	if slices.ContainsFunc(branches, matches) || len(branches) == 0 && c.ev.Contains(name) {
		return
	}
	c.report(Finding{problem: wrongBranch, subject: name, truth: strings.Join(branches, " or ")})
}
