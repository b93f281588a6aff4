package tracker

import (
	"fmt"
	"slices"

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
}

func (s *Summary) countState(kind ledger.Kind, state ledger.State) {
	if s.States == nil {
		s.States = map[ledger.Kind]map[ledger.State]int{}
	}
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

func (s *Summary) problem(place, format string, args ...any) {
	if len(s.Problems) == maxProblems {
		s.MoreProblems++
		return
	}
	s.Problems = append(s.Problems, secret.Hide(place+": "+fmt.Sprintf(format, args...)))
}

func (s *Summary) prependProblems(first Summary) {
	all := slices.Concat(first.Problems, s.Problems)
	s.Problems = all[:min(len(all), maxProblems)]
	s.MoreProblems += first.MoreProblems + len(all) - len(s.Problems)
}

func (s *Summary) skip(place string, reason error) { s.problem(place, "skipped: %v", reason) }
