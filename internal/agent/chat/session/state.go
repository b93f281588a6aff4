package session

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"

	"assync/internal/agent/model"
	"assync/internal/agentrun"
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

// apply reports whether r is an answer that belongs in the history.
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
		// The API refuses the items of a turn that a bad copy has repeated.
		if r.Turn <= s.lastAnswered || len(r.Items) == 0 {
			return false
		}
		s.Turns++
		s.lastAnswered, s.Unanswered, s.Project = r.Turn, "", cmp.Or(r.Project, s.Project)
		return true
	}
	return false
}

// Exchange is a message and its checked answer.
type Exchange struct{ Message, Answer string }

// Past is the end of a conversation, for a chat to go on from.
type Past struct {
	History []agentrun.Turn // what fits a request
	Recent  []Exchange
}

// replay reads a log into l. It holds only the turns that may fit a request.
func (l *Log) replay(log io.Reader) (past Past, err error) {
	var answers []record
	size := 0
	l.Damaged, err = scan(log, func(r record) bool {
		if r.Type == typeToolResult && r.Text != "" {
			l.copies[r.copyKey()] = true
		}
		if l.apply(r) {
			answers, size = append(answers, r), size+r.textSize()
		}
		for len(answers) > 1 && size > agentrun.HistoryBudget {
			answers, size = answers[1:], size-answers[0].textSize()
		}
		return true
	})
	room := agentrun.ImageBudget
	for _, answer := range slices.Backward(answers) {
		past.History = append(past.History, l.media.restore(answer.Items, &room))
		past.Recent = append(past.Recent, Exchange{answer.Items[0].Text, answer.Text})
	}
	slices.Reverse(past.History)
	slices.Reverse(past.Recent)
	past.History = agentrun.Newest(past.History)
	return past, err
}

// textSize is at most what the turn takes of a request.
func (r record) textSize() (size int) {
	for _, item := range r.Items {
		size += max(len(item.Raw), len(item.Text))
	}
	return size
}

// restore rebuilds a turn, and reads attachments while there is room for them.
func (m media) restore(items []item, room *int) agentrun.Turn {
	turn := make(agentrun.Turn, len(items))
	for i, stored := range items {
		step := model.Item{Kind: model.Kind(stored.Kind), Text: stored.Text, CallID: stored.CallID, Tool: stored.Tool, Arguments: stored.Arguments}
		if json.Valid([]byte(stored.Raw)) {
			step.Raw = json.RawMessage(stored.Raw)
		}
		for n, attachment := range slices.Concat(stored.Files, stored.Images) {
			data, intact := []byte(nil), false
			if *room > 0 {
				data, intact = m.get(attachment)
			}
			switch *room -= len(data); {
			case !intact:
				step.Attached = append(step.Attached, "[An attachment is no longer at hand.]")
			case n < len(stored.Files):
				step.Attached = append(step.Attached, Attachment{attachment.Name, data}.Quote())
			default:
				step.Images = append(step.Images, data)
			}
		}
		turn[i] = step
	}
	return turn
}
