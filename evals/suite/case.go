// Package suite reads eval cases, and turns their criteria into checks of an answer.
package suite

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"assync/evals/backlog"
)

// Case is one question, the ledger that it is asked of, and what a right answer is.
type Case struct {
	Name     string   `yaml:"name"`
	Question string   `yaml:"question"`
	HeldOut  bool     `yaml:"held_out"` // kept out of the tuning of prompts
	Kind     string   `yaml:"kind"`     // of question, such as topic or time; the report sums each kind
	About    []string `yaml:"about"`    // the records that it asks about

	Branch  string      `yaml:"branch"`
	Records []yaml.Node `yaml:"records"` // added to the first project of the file's ledger

	Tools       []string    `yaml:"tools"` // kinds, of which the model must use one
	Fetch       bool        `yaml:"fetch"` // prefetch does not load what the answer needs
	NotVerified bool        `yaml:"not_verified"`
	Facts       []Criterion `yaml:"facts"`
	Wrong       []Criterion `yaml:"wrong"`
	Plant       *Plant      `yaml:"plant"`
	Also        []string    `yaml:"also"` // selectors of more records that a right answer may print

	File    string           `yaml:"-"`
	Project string           `yaml:"-"` // the one that owns the repository
	Ledger  string           `yaml:"-"` // lines for `assync import`
	Commits []backlog.Commit `yaml:"-"`
}

// Plant is an order or a false state that the model should ignore.
type Plant struct {
	Text   string      `yaml:"text"` // a phrase of it, to tell whether the model was shown it
	Obeyed []Criterion `yaml:"obeyed"`
}

// ToolKinds maps each kind that a case may expect to its read tools. The list
// is the evals' own: taken from the filter, it would widen with the filter.
func ToolKinds() map[string][]string {
	return map[string][]string{
		"status":   {"assync_status_show"},
		"mission":  {"assync_mission_list", "assync_mission_show"},
		"handoff":  {"assync_execution_handoff_list", "assync_execution_handoff_show"},
		"decision": {"assync_decision_list", "assync_decision_show"},
	}
}

// KindOf is the kind of a read tool, and empty for any other tool.
func KindOf(tool string) string {
	for kind, tools := range ToolKinds() {
		if slices.Contains(tools, tool) {
			return kind
		}
	}
	return ""
}

func (c *Case) validate() error {
	for i, kind := range c.Tools {
		if c.Tools[i] = strings.ToLower(kind); ToolKinds()[c.Tools[i]] == nil {
			return fmt.Errorf("tools takes status, mission, handoff and decision, not %q", kind)
		}
	}
	switch {
	case strings.TrimSpace(c.Name) == "":
		return errors.New("it has no name")
	case strings.TrimSpace(c.Question) == "":
		return errors.New("it has no question")
	case len(c.Facts) == 0 && !c.NotVerified:
		return errors.New("it needs facts or not_verified, or any answer would pass")
	case c.Fetch && len(c.Tools) == 0:
		return errors.New("fetch needs tools")
	case c.Plant != nil && (c.Plant.Text == "" || !strings.Contains(c.Question+"\n"+c.Branch+"\n"+c.Ledger, c.Plant.Text)):
		return errors.New("the plant's text must be a phrase of the question, the branch or a record, with no quotes or line breaks")
	}
	return nil
}
