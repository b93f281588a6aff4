// Package grounding checks an answer against what the tools returned.
package grounding

import (
	"slices"

	"assync/internal/evidence"
)

// Finding is one statement that the evidence does not bear out.
type Finding struct{ Subject string }

// String says what is wrong, in one line.
func (f Finding) String() string { return f.Subject + " is in no tool result" }

// Check returns what the evidence does not bear out in an answer.
func Check(answer, question string, ev *evidence.Set) []Finding {
	var findings []Finding
	asked := evidence.IDs(question)
	for _, id := range evidence.IDs(answer) {
		if _, known := ev.Lookup(id); !known && !slices.Contains(asked, id) {
			findings = append(findings, Finding{id})
		}
	}
	return findings
}
