package session

import (
	"cmp"

	"assync/internal/agent/model"
)

// State is what a log adds up to.
type State struct {
	Place    Place
	Settings Settings
	Project  string // the one that the server chose, if it has
	Title    string // the first message
	Turns    int    // those that were answered
	Requests int
	Usage    model.Usage
	// Unanswered is the last message, if its turn never ended.
	Unanswered string
	// Damaged counts the lines that held something other than intact records.
	Damaged int

	lastTurn, lastAnswered int
}

// apply adds a record to the state, and reports whether it is an answer that belongs in the history.
func (s *State) apply(r record) bool {
	s.lastTurn = max(s.lastTurn, r.Turn)
	if r.Place != nil {
		s.Place = *r.Place
	}
	if r.Settings != nil {
		s.Settings = *r.Settings
	}
	switch r.Type {
	case typeMessage:
		s.Title, s.Unanswered = cmp.Or(s.Title, r.Text), r.Text
	case typeModelCall:
		s.Requests++
		s.Usage.Add(r.Usage.tokens())
	case typeFailure:
		s.Unanswered = ""
	case typeAnswer:
		// A bad copy of the file may repeat a turn.
		if r.Turn <= s.lastAnswered || r.Message == nil {
			return false
		}
		s.Turns++
		s.lastAnswered, s.Unanswered, s.Project = r.Turn, "", cmp.Or(r.Project, s.Project)
		return true
	}
	return false
}
