// Package grounding checks a model's own words by one rule: each hard token must
// be found in the evidence. Hard tokens are ids, refs, hashes, branches, numbers,
// dates, quotations, names, commands and states. The vocabulary is in words.txt.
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
	c.saidBranch = slices.ContainsFunc(tokenize(words), func(t token) bool { return c.isCurrentBranch(t.text) })
	for i, block := range strings.Split(words, "```") {
		c.inCode = i%2 == 1
		if value := strings.TrimPrefix(block, "json"); gjson.Valid(value) && gjson.Parse(value).Type == gjson.JSON {
			c.inCode = true
			c.checkValue("", gjson.Parse(value))
		} else {
			c.checkText(block)
		}
	}
	if c.strict {
		c.checkStrictly(words)
	}
	return c.findings
}

type checker struct {
	Evidence
	inGerman bool
	strict   bool
	known    index
	titles   map[string][]title
	people   map[string]bool
	inCode   bool // in code and JSON, only ids, hashes, states and branches are hard
	findings []string

	doubts      []doubt
	settled     map[string]bool // the records whose true state is given
	heading     []token         // the states that a heading gives to the list below it
	lastNamed   []group         // in the last sentence that named any
	aboutBranch bool
	saidBranch  bool // the words give the current branch, so any other is an aside
	saidHandoff bool // from here on, a branch may be a handoff's
}

func newChecker(ev Evidence) *checker {
	c := &checker{Evidence: ev, known: newIndex(append(slices.Clip(ev.Texts), ev.Question)), titles: indexTitles(ev.Records), people: map[string]bool{}, settled: map[string]bool{}}
	if c.strict = ev.Facts != nil; c.strict {
		for _, name := range ev.Facts.People {
			c.people[strings.ToLower(name)], c.people[firstPart(name)] = true, true
		}
		for i := range ev.Facts.Subjects {
			c.lastNamed = append(c.lastNamed, group{&ev.Facts.Subjects[i]})
		}
	}
	question := sentence(tokenize(ev.Question))
	c.saidHandoff = strings.Contains(strings.ToLower(ev.Question), "handoff")
	c.inGerman = question.has("german") && !question.has("english")
	c.aboutBranch = question.has("branch", "here")
	return c
}

func (c *checker) checkText(text string) {
	for line := range strings.Lines(text) {
		tokens := c.nameRecords(tokenize(withoutListNumber(line)))
		for _, s := range sentences(tokens) {
			c.checkTokens(s)
			c.checkBranch(s)
			c.checkChange(s)
		}
		if isCommand := len(tokens) > 0 && tokens[0].is("command") && tokens[0].text == tokens[0].key; !isCommand {
			c.checkStates(tokens, line)
		}
	}
	c.reportDoubts()
}

func withoutListNumber(line string) string {
	rest := strings.TrimLeft(line, " 0123456789")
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
