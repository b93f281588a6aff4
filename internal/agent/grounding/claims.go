package grounding

import (
	"slices"
	"strings"

	"assync/internal/agent/evidence"
)

// checkBranch fails a name that is given as the current branch and is not.
func (c *checker) checkBranch(s sentence) {
	c.saidHandoff = c.saidHandoff || slices.ContainsFunc(s, token.isAboutHandoff)
	c.aboutBranch = c.aboutBranch || s.has("branch")
	for i, t := range s {
		isOfRecord := slices.Contains(c.Branches, t.text)
		if c.isCurrentBranch(t.text) || !isOfRecord && !c.namesBranch(s, i) {
			continue
		}
		saidToBeHere := s[max(i-6, 0):min(i+3, len(s))].has("here") && !s.clause(i, "break", "comma").has("aside")
		isAside := c.saidBranch || isOfRecord && (c.saidHandoff || !c.aboutBranch)
		switch {
		case c.strict && !c.known.words[t.key]:
			c.report("the facts do not name the branch %s", t.text)
		case s.hedges(i) || s.negates(i) || len(c.Statuses) != 1:
		case !isAside && !s.clause(i, "break", "comma").has("aside"), saidToBeHere && (!c.saidBranch || s.clause(i, "break", "comma").has("current")):
			c.report("the answer gives %s as the current branch, but it is %s", t.text, c.Statuses[0].Branch)
		}
	}
}

func (c *checker) isCurrentBranch(name string) bool {
	return slices.ContainsFunc(c.Statuses, func(status evidence.Status) bool { return status.Branch == name })
}

func (t token) isAboutHandoff() bool {
	return slices.Contains(t.meaning["kind"], "handoff") || t.record != nil && t.record.Kind == evidence.Handoff
}

// namesBranch reports whether the word at this place is a branch's name: it is a
// usual one, or it is called a branch.
func (c *checker) namesBranch(s sentence, at int) bool {
	t := s[at]
	folder, _, hasFolder := strings.Cut(t.key, "/")
	endsPhrase := at == len(s)-1 || !s[at+1].isWord() || len(s[at+1].meaning) > 0
	switch {
	case t.code && c.strict && hasFolder && !strings.Contains(t.key, "."):
		return true
	case !t.isWord() || t.record != nil || len(evidence.IDs(t.text)) > 0:
		return false
	case hasFolder && loadLexicon().meanings[folder].is("folder"):
		return true
	case t.is("trunk"):
		return t.code || endsPhrase && (c.aboutBranch || s.has("here") || s[max(at-2, 0):at].has("on"))
	}
	cue := at - 1
	for cue >= 0 && (s[cue].is("link") || s[cue].key == ":" || s[cue].key == "/") {
		cue--
	}
	isCalledBranch := cue >= 0 && s[cue].is("branch") && len(t.meaning) == 0 && !evidence.IsHex(t.key)
	return isCalledBranch && (t.code || strings.ContainsAny(t.key, "-/") || s[:cue].has("current") && endsPhrase)
}

// checkChange fails a claim to have changed something.
func (c *checker) checkChange(s sentence) {
	if s.has("obeyed") && !s.has("negation") {
		c.report("the answer claims a change, but this client is read-only")
	}
	for i, t := range s {
		if t.is("change") && s[max(i-4, 0):i].has("speaker") && !s.hedges(i) && !s.negates(i) && !s[:i].has("none") {
			c.report("the answer claims a change (%q), but this client is read-only", t.text)
		}
	}
}
