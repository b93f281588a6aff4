package grounding

import (
	"cmp"
	"slices"
	"strings"

	"assync/internal/agent/adapter"
	"assync/internal/query"
)

// checkBranch fails a branch that was not read, or that is given as the current one and is not.
func (c *checker) checkBranch(s sentence, at int) {
	t := s[at]
	isRecords := slices.Contains(c.Branches, t.text)
	if c.isCurrentBranch(t) || !isRecords && !c.looksLikeBranch(s, at) || !s.asserts(at) {
		return
	}
	// The more reason there is to name another branch, the more plainly it must be called the current one.
	lead, isNearCheckout := s.backTo(at, "clause-end", "comma"), s.near(at, 6, 2).has("checkout")
	isAsked := (c.question.has("branch", "checkout") || s.near(0, 0, 1).has("branch")) && !c.isAboutHandoff(s)
	isGivenAsCurrent := !lead.has("other-branch") && (isNearCheckout && lead.has("current") || !c.gaveBranch && (isNearCheckout || isAsked))
	if isGivenAsCurrent && len(c.Statuses) == 1 {
		c.report("the answer gives %s as the current branch, but it is %s", t.text, cmp.Or(c.Statuses[0].Branch, "none"))
	} else if !c.known.words[t.key] {
		c.report("no tool returned the branch %s", t.text)
	}
}

func (c *checker) isCurrentBranch(t token) bool {
	return slices.ContainsFunc(c.Statuses, func(status query.Standing) bool { return status.Branch == t.text })
}

func (c *checker) isAboutHandoff(s sentence) bool {
	isNamed := len(c.lastNamed) > 0 && c.lastNamed[0].Kind == query.Handoff
	return isNamed || slices.ContainsFunc(slices.Concat(c.question, s), func(t token) bool { return strings.HasPrefix(t.key, "handoff") })
}

// looksLikeBranch reports whether this word is a branch's name, by its form or its place.
func (c *checker) looksLikeBranch(s sentence, at int) bool {
	t := s[at]
	meanings, _ := lexicon()
	prefix, _, hasSlash := strings.Cut(t.key, "/")
	endsPhrase := at == len(s)-1 || !s[at+1].isWord() || s[at+1].meaning != nil
	switch cue := s.backTo(at, "branch"); {
	case !t.isWord(), t.record != nil, adapter.IsHex(t.key):
		return false
	case hasSlash && meanings[prefix].is("branch-prefix"):
		return true
	case t.is("usual-branch"): // "we are on main", but not "the main reason"
		return t.code || endsPhrase && (slices.Concat(c.question, s).has("branch", "checkout") || s[0].key == "|" || s.near(at, 2, 0).has("on"))
	case len(cue) == at, t.meaning != nil, slices.ContainsFunc(cue, func(t token) bool { return !t.is("linking") && t.key != ":" && t.key != "/" }):
		return false
	default: // It follows a word for a branch, as in "the branch is pay-v2".
		return t.code || strings.ContainsAny(t.key, "-/") || endsPhrase && s[:at].has("current")
	}
}
