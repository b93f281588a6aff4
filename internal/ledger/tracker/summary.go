package tracker

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/shared/secret"
)

// maxProblems bounds a summary, whatever the size of its source.
const maxProblems = 1000

// Summary accounts for all that a source holds.
type Summary struct {
	// States counts the records that were read.
	States map[ledger.Kind]map[ledger.State]int `json:"states,omitempty"`
	// LeftOut counts what has no use in a ledger, by its name in the source.
	LeftOut map[string]int `json:"left_out,omitempty"`
	// Problems names each file or line that was not read as it stands.
	Problems []string `json:"problems,omitempty"`
	// MoreProblems counts those past the first thousand.
	MoreProblems int `json:"more_problems,omitempty"`
	// Warnings counts all the problems by their kind.
	Warnings []Warning `json:"warnings,omitempty"`
	// Skipped counts the files and lines that could not be read.
	Skipped int `json:"skipped,omitempty"`
	// unread holds the reasons for the first thousand, by their places.
	unread map[string]error
}

// Warning is a kind of problem.
type Warning struct {
	First string `json:"first"`
	Count int    `json:"count"`
	kind  string
}

// clone returns a reader's summary, to which the records can then be added.
func (s *Summary) clone() Summary {
	next := *s
	next.States = map[ledger.Kind]map[ledger.State]int{}
	next.Problems, next.Warnings, next.unread = slices.Clone(s.Problems), slices.Clone(s.Warnings), maps.Clone(s.unread)
	return next
}

func (s *Summary) countState(kind ledger.Kind, state ledger.State) {
	if s.States[kind] == nil {
		s.States[kind] = map[ledger.State]int{}
	}
	s.States[kind][state]++
}

func (s *Summary) leaveOut(what string) {
	if s.LeftOut == nil {
		s.LeftOut = map[string]int{}
	}
	s.LeftOut[what]++
}

// leaveOutFields removes the fields that only the tracker itself has a use for.
func (s *Summary) leaveOutFields(f *fields, names ...string) {
	for _, name := range names {
		if len(f.take(name)) > 0 {
			s.leaveOut(name + " fields")
		}
	}
}

// problem takes those with one format to be of one kind.
func (s *Summary) problem(place, format string, args ...any) {
	s.warn(format, place+": "+fmt.Sprintf(format, args...))
}

func (s *Summary) warn(kind, text string) {
	at := slices.IndexFunc(s.Warnings, func(w Warning) bool { return w.kind == kind })
	if at < 0 {
		at, s.Warnings = len(s.Warnings), append(s.Warnings, Warning{First: secret.Hide(text), kind: kind})
	}
	s.Warnings[at].Count++
	if len(s.Problems) == maxProblems {
		s.MoreProblems++
		return
	}
	s.Problems = append(s.Problems, secret.Hide(text))
}

// noteMoves gives the first few a warning each, since the next import does not tell of them again.
func (s *Summary) noteMoves(moves []move) {
	const named = 10
	for i, m := range moves {
		s.warn(fmt.Sprint("move ", min(i+1, named)), fmt.Sprintf("%s: several items have had this id, so the record of %q is now %s",
			m.record.Ref, ledger.Brief(m.record.Headline()), m.to))
	}
}

// skip takes a reason's kind from its words before any colon.
func (s *Summary) skip(place string, reason error) {
	if failed, ok := errors.AsType[*fs.PathError](reason); ok {
		reason = failed.Err
	}
	kind, _, _ := strings.Cut(reason.Error(), ":")
	if s.unread == nil {
		s.unread = map[string]error{}
	}
	if s.Skipped++; len(s.unread) < maxProblems {
		s.unread[place] = reason
	}
	s.warn(kind, place+": skipped: "+reason.Error())
}
