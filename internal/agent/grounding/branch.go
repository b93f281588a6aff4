package grounding

import (
	"slices"
	"strings"

	"assync/internal/agent/evidence"
)

// readBranch checks the word at i if it is given as the current branch.
func (s *sentence) readBranch(i int) {
	if !s.ts[i].is(unknown|trunk) || s.ts[i].is(nameless) || s.hedged() || s.seen.is(past) {
		return
	}
	// The cue is the run of known words around it: "the current git branch is X".
	from := s.ts.skip(i-1, -1, link|branch|repository|on|colon|dash|aside)
	if s.ts.at(from).is(comma) && s.ts.at(from-1).is(branch) || s.ts.at(from).lower == "active" {
		from = s.ts.skip(from-1, -1, link|branch|repository) // "the current branch, X, …"
	}
	before, after := s.ts[from+1:i], s.ts[i+1:s.ts.skip(i+1, 1, link|branch)]
	if after.has(preposition) {
		after = nil // "X is in the current branch"
	}
	if s.isName(i, before, after) && s.inBranchSlot(i, before, after) && s.meansCurrent(i, before, after) {
		s.checkBranch(s.ts[i].text)
	}
}

// isName tells a name from an adjective: "the branch is protected", "the main line".
func (s *sentence) isName(i int, before, after tokens) bool {
	t, next := s.ts[i], s.ts.at(i+1)
	known := s.isLikelyBranch(t)
	switch {
	case t.literal || strings.ContainsAny(t.text, "/-_"):
		return true
	case next.is(unknown | thing | noun):
		return known && before.has(branch)
	case next.is(branch): // "the release branch, release/2.4"
		return known && !slices.ContainsFunc(s.ts[i:min(len(s.ts), i+maxSkip)], func(t token) bool { return s.isCurrent(t.text) })
	case known:
		return true
	case after.has(branch):
		return s.ts.at(i-1).is(edge) && t.text == t.lower
	}
	// Any other word must fill the slot by itself.
	alone := before.has(branch) && !s.ts.at(i-1).is(repository) && (next.is(boundary) || next.lower == "at")
	return alone && !strings.HasSuffix(t.lower, "ed") && (before.has(current) || t.text == t.lower && !s.ts.at(i-1).is(link))
}

// inBranchSlot reports whether the words around a name present it as a branch.
func (s *sentence) inBranchSlot(i int, before, after tokens) bool {
	t, next, last := s.ts[i], s.ts.at(i+1), before.at(before.skip(len(before)-1, -1, article))
	hash := s.ts.at(s.ts.skip(i+1, 1, commit|preposition|comma|dash)).lower
	switch {
	case last.is(preposition) && !last.is(on):
		return false // "the branch of X"
	case before.has(branch):
		// "Branch X is behind" says nothing of what is checked out.
		return !last.is(branch) || before.has(on|current) || !before.has(have) && next.is(boundary|preposition|commit)
	case after.has(current):
		return after.has(branch) || after[len(after)-1].lower == "checked-out"
	case next.is(branch):
		return last.is(on)
	}
	// Without the word "branch", only a likely name is not a path or a topic.
	return last.lower == "checked-out" || s.isLikelyBranch(t) && (last.is(on) || len(hash) >= evidence.MinHash && evidence.IsHex(hash))
}

func (c *checker) isLikelyBranch(t token) bool {
	folder := t.lower[:strings.Index(t.lower, "/")+1]
	return t.is(trunk) || lexicon()[folder].is(trunk) || c.ev.HasBranch(t.text)
}

// meansCurrent tells the repository's branch from a handoff's or "the default branch".
func (s *sentence) meansCurrent(i int, before, after tokens) bool {
	owner := s.ts.at(i - len(before) - 1)
	rest := s.ts[i+1 : min(len(s.ts), i+maxSkip)]
	explicit := before.has(current) || after.has(current)
	switch {
	case owner.is(unknown) && (before.at(0).lower == "'s" || before.at(0).lower == "checked-out"), s.ts.at(i+1).lower == "'s":
		return false // someone else's
	case !owner.is(boundary) && before.at(0).is(preposition) && before.has(be|colon):
		return false // "the last change on the current branch is X"
	case owner.is(name|noun) || before.has(pronoun) && !before.has(repository) && s.about != repository:
		return false
	case explicit && (s.about != id || before.has(repository|definite) || after.has(current)):
		return true
	case owner.is(unknown|state|thing|preposition) && !before.at(0).is(verb|on):
		return false
	case s.about == repository:
		return !s.seen.is(unknown|thing) || before.has(commit)
	case s.about == id || s.seen.is(unknown|thing) || rest.has(id) || rest.has(unknown) && !before.has(branch) && s.ev.HasBranch(s.ts[i].text):
		return false
	}
	// A bare "Branch: X" near a record may be its branch, if a tool returned X.
	return !s.handoffSeen && !s.titled && len(s.near) == 0 || before.has(branch) && !s.ev.Contains(s.ts[i].text)
}

func (c *checker) isCurrent(name string) bool {
	name = strings.TrimPrefix(strings.TrimPrefix(name, "refs/heads/"), "origin/")
	return slices.ContainsFunc(c.ev.Statuses(), func(s evidence.Status) bool {
		return s.Branch != "" && strings.EqualFold(s.Branch[:wordLength(s.Branch)], name)
	})
}

func (c *checker) checkBranch(name string) {
	var branches []string
	for _, status := range c.ev.Statuses() {
		if status.Branch != "" {
			branches = append(branches, status.Branch)
		}
	}
	if !c.isCurrent(name) && (len(branches) > 0 || !c.ev.Contains(name)) {
		c.report(Finding{problem: wrongBranch, subject: name, truth: strings.Join(branches, " or ")})
	}
}
