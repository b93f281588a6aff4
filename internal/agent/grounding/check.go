// Package grounding checks a model's own words: each hard token must be found in
// the evidence. Hard tokens are those that code can look up. The vocabulary is in
// words.txt, and each kind of token has its own file:
//
//	records.go   ids, refs and titles
//	states.go    states, with nearest.go for the record that each is said of
//	branches.go  the current branch
//	numbers.go   numbers and dates
//	names.go     hashes, names, quotations and commands
//	changes.go   claims to have changed something
//
// Words that stand alone pass when in doubt, since a failure costs the answer.
// Words above facts fail when in doubt, since the facts still print. That is the
// strict check, and facts.go adds its rules for claims that have no hard token.
//
// See docs/answers.md for how well each does.
package grounding

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assync/internal/agent/evidence"
)

// maxFindings is as many as a repair turn or a reader can use.
const maxFindings = 20

// Evidence is what words may rest on.
type Evidence struct {
	*evidence.Set
	// Question is the user's message. It vouches for any token but a state.
	Question string
	// Facts is set if the words stand above facts, which are then all the evidence.
	Facts *Facts
}

// Check returns what the evidence does not bear out in words, as sentences.
func Check(words string, ev Evidence) []string {
	c := newChecker(ev)
	c.branch.gaveCurrent = slices.ContainsFunc(tokenize(words), c.isCurrentBranch)
	for i, block := range strings.Split(words, "```") {
		value := strings.TrimPrefix(block, "json")
		isJSON := gjson.Valid(value) && gjson.Parse(value).Type == gjson.JSON
		c.inCode = isJSON || i%2 == 1
		if isJSON {
			c.checkValue("", gjson.Parse(value))
		} else {
			c.checkText(block)
		}
	}
	if c.strict {
		c.checkAgainstFacts(words)
	}
	return c.findings
}

// checker reads one reply from start to end.
type checker struct {
	Evidence
	strict   bool
	question sentence
	inGerman bool // the question is, so the reply is likely to be
	known    index
	titles   map[string][]title // by their first word
	people   map[string]bool    // in lower case; only the strict check has any

	// These change as the reply is read.
	inCode   bool // in code and JSON, only ids, hashes, states and branches are hard
	branch   branchContext
	state    stateContext
	findings []string
}

func newChecker(ev Evidence) *checker {
	question := tokenize(ev.Question)
	c := &checker{
		Evidence: ev,
		strict:   ev.Facts != nil,
		question: question,
		inGerman: question.has("german") && !question.has("english"),
		known:    newIndex(append(slices.Clip(ev.Texts), ev.Question)),
		titles:   indexTitles(ev.Records),
		people:   map[string]bool{},
		branch: branchContext{
			isTopic:    question.has("branch", "checkout"),
			sawHandoff: strings.Contains(strings.ToLower(ev.Question), "handoff"),
		},
		state: stateContext{confirmed: map[string]bool{}},
	}
	if c.strict {
		for _, name := range ev.Facts.People {
			c.people[strings.ToLower(name)] = true
			c.people[firstPart(name)] = true
		}
		for i := range ev.Facts.Subjects {
			c.state.lastNamed = append(c.state.lastNamed, group{&ev.Facts.Subjects[i]})
		}
	}
	return c
}

func (c *checker) checkText(text string) {
	for line := range strings.Lines(text) {
		tokens := c.linkRecords(tokenize(withoutListNumber(line)))
		for _, s := range tokens.split() {
			for at := range s {
				c.checkToken(s, at)
			}
			c.checkBranches(s)
			c.checkChanges(s)
		}
		if !isCommandLine(tokens) {
			c.checkStates(tokens, line)
		}
	}
	c.reportDoubts()
}

// checkToken looks up a hard token that belongs to no record.
func (c *checker) checkToken(s sentence, at int) {
	t := s[at]
	c.checkHashes(t)
	switch {
	case c.inCode, t.namesRecord():
	case t.quoted:
		c.checkQuotation(t)
	case t.is("month"):
		c.checkMonth(s, at)
	case s.isNumber(at):
		c.checkNumber(s, at)
	default:
		c.checkName(s, at)
	}
}

// isCommandLine tells "assync mission transition …", whose state is a wish, from
// a sentence that begins with "Assync".
func isCommandLine(line sentence) bool {
	return len(line) > 0 && line[0].is("program") && line[0].text == line[0].key
}

func withoutListNumber(line string) string {
	rest := strings.TrimLeft(line, " "+digits)
	if strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") ") {
		return rest[2:]
	}
	return line
}

func (c *checker) report(format string, args ...any) {
	if finding := fmt.Sprintf(format, args...); len(c.findings) < maxFindings && !slices.Contains(c.findings, finding) {
		c.findings = append(c.findings, finding)
	}
}
