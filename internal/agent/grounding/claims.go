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
		case c.Strict && !c.known.words[t.key]:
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
	case !t.isWord() || t.record != nil || len(evidence.IDs(t.text)) > 0:
		return false
	case hasFolder && loadLexicon().meanings[folder].is("folder"):
		return true
	case t.is("trunk"):
		return t.code || endsPhrase && (c.aboutBranch || s.has("here") || s[max(at-2, 0):at].has("on"))
	}
	cue := at - 1
	for cue >= 0 && (s[cue].is("link") || s[cue].key == ":") {
		cue--
	}
	isCalledBranch := cue >= 0 && s[cue].is("branch") && len(t.meaning) == 0 && !evidence.IsHex(t.key)
	return isCalledBranch && (t.code || strings.ContainsAny(t.key, "-/") || s[:cue].has("current") && endsPhrase)
}

// checkClaims fails a claim to have changed something and, if strict, a reason or
// a "none" that the facts do not give.
func (c *checker) checkClaims(s sentence) {
	for i, t := range s {
		switch {
		case t.is("change") && s[max(i-4, 0):i].has("speaker") && !s.hedges(i) && !s.negates(i):
			c.report("the answer claims a change (%q), but this client is read-only", t.text)
		case !c.Strict:
		case t.is("cause") && !c.mostlyKnown(s[i+1:]):
			c.report("the facts do not give the reason after %q", t.text)
		case t.key == "no" && i > 0 && s[i+1:min(i+3, len(s))].has("kind") && !c.known.words["0"]:
			c.report("the facts do not say that there are none")
		}
	}
}

// mostlyKnown reports whether the evidence holds the stems of half of the long words.
func (c *checker) mostlyKnown(s sentence) bool {
	const stem = 5
	known, all := 0, 0
	for _, t := range s {
		if word := []rune(t.key); t.isWord() && len(t.meaning) == 0 && len(word) >= stem {
			all++
			if c.known.hasPhrase(string(word[:stem])) {
				known++
			}
		}
	}
	return 2*known >= all
}

// checkYesOrNo reads a leading "yes" as the question said again, and a leading
// "no" as its denial. The question does not vouch for itself.
func (c *checker) checkYesOrNo(words string) {
	first := tokenize(words[:min(len(words), 20)])
	if len(first) == 0 || !first[0].is("yes") && !first[0].is("no") || len(first) > 1 && first[1].isWord() {
		return
	}
	question := strings.NewReplacer("?", ".", "¿", "").Replace(c.Question)
	unvouched := c.Evidence
	unvouched.Question = ""
	asked := newChecker(unvouched)
	asked.checkText(question)
	tokens := sentence(asked.nameRecords(tokenize(question)))
	switch {
	case tokens.has("hedge", "negation"):
	case first[0].is("yes") && len(asked.findings) > 0:
		c.report("the facts do not bear out a yes: %s", asked.findings[0])
	case first[0].is("no") && len(asked.findings) == 0 && tokens.has("state") && len(c.Records) == 1:
		c.report("the facts do not bear out a no")
	}
}
