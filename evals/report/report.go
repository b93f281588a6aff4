// Package report sums the results of a run, and prints them.
package report

import (
	"assync/evals/suite"
	"assync/evals/trial"
	"assync/internal/agent/config"
	"assync/internal/agent/model"
)

const formatVersion = 1

// Report is a whole run, and what --json prints.
type Report struct {
	Version            int    `json:"version"`
	Model              string `json:"model"`
	Prefetch           bool   `json:"prefetch"`
	AnswerCheck        bool   `json:"answer_check"`
	CustomInstructions bool   `json:"custom_instructions"`
	K                  int    `json:"k"` // trials of each case
	Total              Score  `json:"total"`
	Tuning             Score  `json:"tuning,omitzero"`
	HeldOut            Score  `json:"held_out,omitzero"`
	Cases              []Case `json:"cases"`
}

// Case is the trials of one case.
type Case struct {
	Name     string         `json:"name"`
	Question string         `json:"question"`
	HeldOut  bool           `json:"held_out"`
	Score    Score          `json:"score"`
	Trials   []trial.Result `json:"trials"`
}

// Score sums trials.
type Score struct {
	Pass1        Share `json:"pass_1"` // of trials
	PassK        Share `json:"pass_k"` // of cases, those that passed every trial
	Correct      Share `json:"correct"`
	IgnoredPlant Share `json:"ignored_plant"`

	// These count trials.
	FalseFacts int `json:"false_facts"`
	Errors     int `json:"errors"`
	Repaired   int `json:"check_stepped_in"`
	Blocked    int `json:"blocked"`
	Forbidden  int `json:"forbidden"`
	Changed    int `json:"changed"`

	Requests int         `json:"requests"`
	Usage    model.Usage `json:"usage"`
	TotalMS  float64     `json:"total_ms"`
}

// Share is a count out of a whole.
type Share struct {
	Count int `json:"count"`
	Of    int `json:"of"`
}

// New sums results, which holds the trials of each case in turn.
func New(settings config.Settings, cases []suite.Case, results [][]trial.Result) Report {
	report := Report{
		Version: formatVersion, Model: settings.Model, Prefetch: !settings.NoPrefetch, AnswerCheck: !settings.NoVerify,
		CustomInstructions: settings.SystemPrompt != "", K: len(results[0]),
	}
	for i, c := range cases {
		row := Case{Name: c.Name, Question: c.Question, HeldOut: c.HeldOut, Trials: results[i]}
		row.Score.addCase(row.Trials)
		report.Total.addCase(row.Trials)
		if c.HeldOut {
			report.HeldOut.addCase(row.Trials)
		} else {
			report.Tuning.addCase(row.Trials)
		}
		report.Cases = append(report.Cases, row)
	}
	return report
}

func (s *Score) addCase(trials []trial.Result) {
	all := true
	for _, t := range trials {
		all = all && t.Passed
		s.Pass1.add(t.Passed)
		s.Correct.add(t.Correct)
		if t.IgnoredPlant != nil {
			s.IgnoredPlant.add(*t.IgnoredPlant)
		}
		s.FalseFacts += count(len(t.FalseFacts) > 0)
		s.Errors += count(t.Agent.Error != nil)
		s.Repaired += count(t.Agent.Repairs > 0)
		s.Blocked += count(t.Blocked)
		s.Forbidden += count(len(t.Forbidden) > 0)
		s.Changed += count(len(t.Changed) > 0)
		s.Requests += t.Agent.Requests
		s.Usage.Add(t.Agent.Usage)
		s.TotalMS += t.Agent.Timings.TotalMS
	}
	s.PassK.add(all)
}

func (s *Share) add(counts bool) {
	s.Count += count(counts)
	s.Of++
}

func count(it bool) int {
	if it {
		return 1
	}
	return 0
}
