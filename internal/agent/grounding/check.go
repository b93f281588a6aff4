// Package grounding checks a model's writing for what code can look up: each id, ref,
// hash, branch, date, quotation and name was read, a state beside a record is its own,
// a total is one that was read, and nothing is claimed to have been changed.
//
// Writing passes when in doubt, since a failure costs the whole answer. The vocabulary
// is in words.txt, and testdata/README.md says how the check is scored.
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

// Evidence is what writing may rest on.
type Evidence struct {
	*evidence.Set
	// Question is the user's message. It vouches for anything but a state or a total.
	Question string
}

// Check returns what the evidence does not bear out in words, as sentences.
func Check(words string, ev Evidence) []string {
	c := newChecker(ev)
	c.gaveBranch = slices.ContainsFunc(tokenize(words), c.isCurrentBranch)
	for i, block := range strings.Split(words, "```") {
		value := strings.TrimPrefix(block, "json")
		if isJSON := gjson.Valid(value) && gjson.Parse(value).Type == gjson.JSON; isJSON {
			c.checkValue("", gjson.Parse(value))
		} else {
			c.checkText(block, i%2 == 0)
		}
	}
	return c.findings
}

// checker reads one reply from start to end.
type checker struct {
	Evidence
	question   sentence
	known      index
	gaveBranch bool // the reply names the current branch, so any other is likely an aside

	heading   sentence // of the lines that are being read
	lastNamed group    // what "it" stands for
	findings  []string
}

func newChecker(ev Evidence) *checker {
	return &checker{Evidence: ev, question: tokenize(ev.Question), known: newIndex(ev)}
}

// checkText checks prose, or else code and data, in which a name, a date or a quotation may be anything.
func (c *checker) checkText(text string, isProse bool) {
	var sentences []sentence
	for line := range strings.Lines(text) {
		sentences = append(sentences, c.linkRecords(tokenize(line)).split()...)
	}
	var doubts doubts
	for i, s := range sentences {
		for at := range s {
			c.checkHashes(s[at])
			c.checkBranch(s, at)
			c.checkTotal(s, at, sentences[i+1:])
			if isProse {
				c.checkWord(s, at)
			}
		}
		c.checkStates(s, &doubts)
		if s.isHeading() {
			c.heading = s
		} else if !s.isItem() && s[len(s)-1].key == "." {
			c.heading = nil
		}
	}
	c.reportDoubts(doubts)
}

func (c *checker) report(format string, args ...any) {
	if finding := fmt.Sprintf(format, args...); len(c.findings) < maxFindings && !slices.Contains(c.findings, finding) {
		c.findings = append(c.findings, finding)
	}
}
