package grounding

import (
	"fmt"

	"assync/internal/shared/termtext"
)

type problem int

const (
	unknownID problem = iota
	unknownHash
	wrongState
	wrongBranch
)

// Finding is one statement that the evidence does not bear out.
type Finding struct {
	problem problem
	subject string // the id, hash or branch
	said    string // the state that the answer gives
	truth   string // what the evidence has instead, if anything
}

// String says in one line what is wrong and what the ledger says.
func (f Finding) String() string {
	const longest = 128
	subject, truth := termtext.Shorten(f.subject, longest), termtext.Shorten(termtext.Line(f.truth), longest)
	either := func(known, unknown string) string {
		if truth == "" {
			return unknown
		}
		return fmt.Sprintf(known, truth)
	}
	switch f.problem {
	case unknownID:
		return "no tool returned the id " + subject + either("; the nearest is %s", "")
	case unknownHash:
		return "no tool returned the commit hash " + subject + either("; HEAD is %s", "")
	case wrongState:
		return fmt.Sprintf("the answer gives %s as %s, but %s", subject, f.said,
			either("the ledger says %s", "no tool returned that record, so its state is unknown"))
	default:
		return fmt.Sprintf("the answer gives %s as the current branch, but %s", subject,
			either("it is %s", "no tool returned a current branch"))
	}
}
