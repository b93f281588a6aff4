package grounding

import (
	"slices"
	"strings"

	"assync/internal/agent/evidence"
)

// branchContext is what the question and the words so far say about branches.
type branchContext struct {
	isTopic     bool // they speak of branches
	gaveCurrent bool // the words name the current branch, so any other is likely an aside
	sawHandoff  bool // from here on, a branch may be a handoff's
}

// checkBranches fails a name that is given as the current branch and is not.
func (c *checker) checkBranches(s sentence) {
	c.branch.sawHandoff = c.branch.sawHandoff || slices.ContainsFunc(s, token.isAboutHandoff)
	c.branch.isTopic = c.branch.isTopic || s.has("branch")
	for at, t := range s {
		isBranch := c.isRecordsBranch(t) || c.looksLikeBranch(s, at)
		switch {
		case !isBranch, c.isCurrentBranch(t):
		case c.strict && !c.known.words[t.key]:
			c.report("the facts do not name the branch %s", t.text)
		case len(c.Statuses) == 1 && s.asserts(at) && c.givesAsCurrent(s, at):
			c.report("the answer gives %s as the current branch, but it is %s", t.text, c.Statuses[0].Branch)
		}
	}
}

func (c *checker) isCurrentBranch(t token) bool {
	return slices.ContainsFunc(c.Statuses, func(status evidence.Status) bool { return status.Branch == t.text })
}

func (c *checker) isRecordsBranch(t token) bool { return slices.Contains(c.Branches, t.text) }

func (t token) isAboutHandoff() bool {
	return t.kind == evidence.Handoff || t.record != nil && t.record.Kind == evidence.Handoff
}

// givesAsCurrent reports whether this branch is said to be the one that is checked
// out. The more reason there is to name another, the more plainly that must be said.
func (c *checker) givesAsCurrent(s sentence, at int) bool {
	lead := s.backTo(at, "clause-end", "comma")
	isNearCheckout := s.before(at, 6).has("checkout") || s.from(at, 3).has("checkout")
	mayBeRecords := c.branch.sawHandoff || !c.branch.isTopic
	switch {
	case lead.has("other-branch"):
		return false
	case c.branch.gaveCurrent:
		return isNearCheckout && lead.has("current")
	case mayBeRecords && c.isRecordsBranch(s[at]):
		return isNearCheckout
	default:
		return true
	}
}

// looksLikeBranch reports whether this word is a branch's name, by its form or its place.
func (c *checker) looksLikeBranch(s sentence, at int) bool {
	t := s[at]
	prefix, _, hasSlash := strings.Cut(t.key, "/")
	isPathOfNoFile := hasSlash && !strings.Contains(t.key, ".")
	switch {
	case c.strict && t.code && isPathOfNoFile:
		return true
	case !t.isWord(), t.namesRecord():
		return false
	case hasSlash && meaningOf(prefix).is("branch-prefix"):
		return true
	case t.is("usual-branch"): // "we are on main", but not "the main reason"
		isInPlace := c.branch.isTopic || s.has("checkout") || s.before(at, 2).has("on")
		return t.code || isInPlace && s.endsPhrase(at)
	default:
		return s.callsBranch(at)
	}
}

// callsBranch reports whether this word follows a word for a branch, as in "the branch is pay-v2".
func (s sentence) callsBranch(at int) bool {
	t, cue := s[at], at-1
	for cue >= 0 && s[cue].isLink() {
		cue--
	}
	switch {
	case cue < 0 || !s[cue].is("branch"):
		return false
	case t.isListed(), evidence.IsHex(t.key):
		return false
	case t.code, strings.ContainsAny(t.key, "-/"):
		return true
	default:
		return s[:cue].has("current") && s.endsPhrase(at)
	}
}

func (t token) isLink() bool { return t.is("linking") || t.key == ":" || t.key == "/" }

// endsPhrase reports whether no word follows that this one could describe.
func (s sentence) endsPhrase(at int) bool {
	return at == len(s)-1 || !s[at+1].isWord() || s[at+1].isListed()
}
