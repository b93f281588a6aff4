// Package grounding checks an answer against what the tools returned: its ids,
// its commit hashes, the current branch and the states of records.
//
// Ids and hashes are checked wherever they stand. A state or a branch is
// checked only where the words around it plainly assert it, since a false alarm
// costs the user a true answer.
//
// JSON and tables are first rewritten as nested bullets (outline.go, table.go).
// Each line becomes tokens (token.go, simplify.go) and is read in the context of
// the lines above it (layout.go, sentence.go). A state word is then either the
// predicate of a record before it (owner.go) or a label for records after it
// (label.go), and claim.go judges what each record was given.
package grounding

import (
	"slices"
	"strings"
	"sync"

	"assync/internal/agent/evidence"
)

// maxFindings is as many as a repair turn or a reader can use.
const maxFindings = 20

// Check returns what the evidence does not bear out in an answer, which may be
// prose, Markdown or JSON. Ids and hashes in the question may be repeated.
func Check(answer, question string, ev *evidence.Set) []Finding {
	c := checker{
		ev: ev, facts: sync.OnceValue(ev.Facts),
		asked: map[string]bool{}, said: map[string]bool{}, titles: map[string]bool{}, titleLengths: map[string][]int{},
	}
	c.readQuestion(question)
	plain := strings.NewReplacer(`\_`, "_", "’", "'", "\u2011", "-", "<br>", ", ", "<br/>", ", ", "[x] ", "", "[ ]", "☐")
	answer = plain.Replace(outline(answer, ev))
	for _, written := range evidence.IDs(answer) {
		full, _ := c.resolve(written, true)
		fact, _ := ev.Lookup(full)
		c.addTitle(fact.Title)
	}
	c.readLines(c.flattenTables(answer))
	c.judgeStates()
	return c.findings
}

type checker struct {
	ev    *evidence.Set
	facts func() []evidence.Fact
	asked map[string]bool // the question's ids, and the starts of its hashes

	titles       map[string]bool  // of the records that the answer names, in lower case
	titleLengths map[string][]int // by their first word

	handoffSeen bool            // from here on, a branch may be a handoff's
	said        map[string]bool // the states that the answer has a word for
	line        int             // the number of the line being read
	mentions    []*mention
	findings    []Finding
}

func (c *checker) readQuestion(question string) {
	question = strings.ToLower(question)
	for _, asked := range evidence.IDs(question) {
		c.asked[asked] = true
	}
	for word := range strings.FieldsFuncSeq(question, func(r rune) bool { return !isWordRune(r) || isUnspaced(r) }) {
		if evidence.IsHex(word) {
			c.asked[word[:min(len(word), evidence.MinHash)]] = true
		}
		c.handoffSeen = c.handoffSeen || lookup(word).kind == evidence.Handoff
	}
}

func (c *checker) report(f Finding) {
	if !c.full() && !slices.Contains(c.findings, f) {
		c.findings = append(c.findings, f)
	}
}

func (c *checker) full() bool { return len(c.findings) >= maxFindings }
