package session

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"assync/internal/agent/model"
	"assync/internal/agentrun"
	"assync/internal/query/layout"
)

// State is what a log adds up to.
type State struct {
	ID        string
	Place     Place
	Settings  Settings
	Project   string     // the one that the server chose, if it has
	Exchanges []Exchange // oldest first; an open Log forgets those that no request could hold
	Turns     int        // how many were answered
	Requests  int
	Usage     model.Usage
	Damaged   int // how many records are not intact

	attachments map[string]bool // the digests that it names in the media store
	copies      map[string]bool // the tool results whose text it has
}

// Exchange is a message, and how its turn ended. One that never ended has neither an answer nor a failure.
type Exchange struct {
	Message Message
	Answer  *Answer
	Failure string // an error code
	turn    int
}

// Answer is a checked answer, as it was printed.
type Answer struct {
	Text string
	// Facts is empty if Text is the model's writing, which is Markdown. Otherwise Text is plain.
	Facts string
	// Sheet is how the facts are laid out. It is not stored, so only a fresh answer has one.
	Sheet *layout.Sheet
}

// FactsOf is the answer that a sheet makes.
func FactsOf(sheet *layout.Sheet) Answer {
	text := strings.TrimSuffix(sheet.String(), "\n")
	return Answer{text, text, sheet}
}

// Saved reports whether there is anything to resume.
func (s *State) Saved() bool { return s.Place.Scope != "" }

// Answered returns the exchanges that make up the history.
func (s *State) Answered() []Exchange {
	return slices.DeleteFunc(slices.Clone(s.Exchanges), func(e Exchange) bool { return e.Answer == nil })
}

// Last returns the latest exchange, or else an empty one.
func (s *State) Last() Exchange {
	if len(s.Exchanges) == 0 {
		return Exchange{}
	}
	return s.Exchanges[len(s.Exchanges)-1]
}

// forget drops the oldest exchanges, until the rest fit a request. The last one always stays.
func (s *State) forget() {
	room := agentrun.HistoryBudget
	for i, past := range slices.Backward(s.Exchanges) {
		if past.Answer != nil {
			room -= len(past.Message.Text) + len(past.Answer.Text)
		}
		if room < 0 && i < len(s.Exchanges)-1 {
			s.Exchanges = slices.Delete(s.Exchanges, 0, i+1)
			return
		}
	}
}

// replay applies each intact record in a line of a log.
func (s *State) replay(line string) error {
	for piece := range strings.SplitSeq(strings.TrimPrefix(line, opening), opening) {
		r, rest := decode(piece)
		if r.Format > format {
			return fmt.Errorf("it has format %d, which needs a newer Assync", r.Format)
		}
		if strings.Trim(rest, "\ufeff \t\r\n") != "" {
			s.Damaged++
		}
		s.apply(r)
	}
	return nil
}

func (s *State) apply(r record) {
	if r.Place != nil {
		s.Place = *r.Place
	}
	if r.Settings != nil {
		s.Settings = *r.Settings
	}
	for _, attachment := range slices.Concat(r.Files, r.Images, r.Message.Files, r.Message.Images) {
		s.attachments[attachment.Digest] = true
	}
	switch r.Type {
	case typeMessage:
		s.exchange(r.Turn).Message = Message{r.Text, r.Files, r.Images}
	case typeModelCall:
		s.Requests++
		s.Usage.Add(r.Usage)
	case typeToolResult:
		s.copies[r.copyKey()] = s.copies[r.copyKey()] || r.Text != ""
	case typeFailure:
		s.exchange(r.Turn).Failure = r.Error
	case typeAnswer:
		exchange := s.exchange(r.Turn)
		if exchange.Answer == nil {
			s.Turns++
		}
		*exchange = Exchange{Message: r.Message, Answer: &Answer{Text: r.Text, Facts: r.Facts}, turn: r.Turn}
		s.Project = cmp.Or(r.Project, s.Project)
	}
}

// exchange finds or adds a turn by its number, since a bad copy of the file may lack its first records or repeat them.
func (s *State) exchange(turn int) *Exchange {
	at, found := slices.BinarySearchFunc(s.Exchanges, turn, func(e Exchange, turn int) int { return cmp.Compare(e.turn, turn) })
	if !found {
		s.Exchanges = slices.Insert(s.Exchanges, at, Exchange{turn: turn})
	}
	return &s.Exchanges[at]
}

// copyKey is the same for results of which the log keeps one copy. Each turn
// repeats the prefetch, so only its first result is kept, even if it changes.
func (r record) copyKey() string {
	if r.Prefetched {
		return r.Tool + r.Arguments
	}
	return r.Digest
}
