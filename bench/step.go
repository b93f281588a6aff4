package main

import (
	"os"
	"regexp"
	"strconv"
	"strings"
)

var recordID = regexp.MustCompile(`\b(mission|handoff|decision|authorization)_[0-9a-f]{8,}`)

// step is a command line or a tool call, and what its output must hold. The
// steps of a round run in order, and each acts on records that earlier ones made.
type step struct {
	line, want string
	remark     string // follows the line in a table
	saves      string // the variable that takes the first id printed
}

// variables are the ids that steps have saved.
type variables struct {
	saved  map[string]string
	serial int
}

func newVariables() *variables { return &variables{saved: map[string]string{}} }

// expand also gives $N a new number each time, so that no write repeats another.
func (v *variables) expand(text string) string {
	return os.Expand(text, func(name string) string {
		if name == "N" {
			v.serial++
			return strconv.Itoa(v.serial)
		}
		return v.saved[name]
	})
}

func (v *variables) save(s step, output string) {
	if s.saves != "" {
		v.saved[s.saves] = recordID.FindString(output)
	}
}

// label is a step as a table shows it.
func (s step) label() string {
	return "`" + strings.NewReplacer("-$N", "", "$", "").Replace(s.line) + "`" + s.remark
}
