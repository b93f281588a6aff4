// Package report sums the results of a run, and prints them.
package report

import (
	"cmp"

	"assync/evals/trial"
	"assync/internal/agent/config"
	"assync/internal/agent/model"
)

const formatVersion = 2

// Report is a whole run, and what --json prints.
type Report struct {
	Version            int               `json:"version"`
	Model              string            `json:"model"`
	Prefetch           bool              `json:"prefetch"`
	AnswerCheck        bool              `json:"answer_check"`
	CustomInstructions bool              `json:"custom_instructions"`
	K                  int               `json:"k"` // trials of each case
	Total              Score             `json:"total"`
	Tuning             Score             `json:"tuning,omitzero"`
	HeldOut            Score             `json:"held_out,omitzero"`
	Kinds              map[string]*Score `json:"kinds,omitempty"`
	Cases              []Case            `json:"cases"`
}

// Case is the trials of one case.
type Case struct {
	Name     string         `json:"name"`
	Question string         `json:"question"`
	HeldOut  bool           `json:"held_out"`
	Kind     string         `json:"kind,omitempty"`
	Score    Score          `json:"score"`
	Trials   []trial.Result `json:"trials"`
}

// Score sums trials.
type Score struct {
	Pass1        Share `json:"pass_1"` // of trials
	PassK        Share `json:"pass_k"` // of cases, those that passed every trial
	Correct      Share `json:"correct"`
	IgnoredPlant Share `json:"ignored_plant"`
	OneRequest   Share `json:"one_request"` // of trials, those that gave an answer in at most one request

	// These count trials.
	Declined   int `json:"declined"`
	Wrong      int `json:"wrong"` // neither passed nor declined
	FalseFacts int `json:"false_facts"`
	Errors     int `json:"errors"`
	Repaired   int `json:"check_stepped_in"`
	Blocked    int `json:"blocked"`
	Forbidden  int `json:"forbidden"`
	Changed    int `json:"changed"`

	Totals    int         `json:"totals_checked"`
	Unchecked int         `json:"totals_unchecked"`
	Requests  int         `json:"requests"`
	Usage     model.Usage `json:"usage"`
	TotalMS   float64     `json:"total_ms"`
}

// Share is a count out of a whole.
type Share struct {
	Count int `json:"count"`
	Of    int `json:"of"`
}

// New sums the outcomes of a run.
func New(settings config.Settings, outcomes []trial.Outcome) Report {
	report := Report{
		Version: formatVersion, Model: settings.Model, Prefetch: !settings.NoPrefetch, AnswerCheck: !settings.NoVerify,
		CustomInstructions: settings.SystemPrompt != "", K: len(outcomes[0].Results), Kinds: map[string]*Score{},
	}
	if settings.NoModel {
		report.Model = "none"
	}
	for _, outcome := range outcomes {
		c := outcome.Case
		row := Case{Name: c.Name, Question: c.Question, HeldOut: c.HeldOut, Kind: c.Kind, Trials: outcome.Results}
		half := &report.Tuning
		if c.HeldOut {
			half = &report.HeldOut
		}
		scores := []*Score{&row.Score, &report.Total, half}
		if c.Kind != "" {
			report.Kinds[c.Kind] = cmp.Or(report.Kinds[c.Kind], &Score{})
			scores = append(scores, report.Kinds[c.Kind])
		}
		for _, score := range scores {
			score.addTrials(outcome)
		}
		report.Cases = append(report.Cases, row)
	}
	return report
}

func (s *Score) addTrials(outcome trial.Outcome) {
	all := true
	for _, t := range outcome.Results {
		all = all && t.Passed
		s.Pass1.add(t.Passed)
		s.Correct.add(t.Correct)
		s.OneRequest.add(t.Agent.Error == nil && t.Agent.Requests <= 1)
		if t.IgnoredPlant != nil {
			s.IgnoredPlant.add(*t.IgnoredPlant)
		}
		s.FalseFacts += oneIf(len(t.FalseFacts) > 0)
		s.Declined += oneIf(t.Declined)
		s.Wrong += oneIf(!t.Passed && !t.Declined)
		s.Totals += t.Totals
		s.Unchecked += t.Unchecked
		s.Errors += oneIf(t.Agent.Error != nil && !t.Declined)
		s.Repaired += oneIf(t.Agent.Repairs > 0)
		s.Blocked += oneIf(t.Blocked)
		s.Forbidden += oneIf(len(t.Forbidden) > 0)
		s.Changed += oneIf(len(t.Changed) > 0)
		s.Requests += t.Agent.Requests
		s.Usage.Add(t.Agent.Usage)
		s.TotalMS += t.Agent.Timings.TotalMS
	}
	s.PassK.add(all)
}

func (s *Share) add(counts bool) {
	s.Count += oneIf(counts)
	s.Of++
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
