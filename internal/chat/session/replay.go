package session

import (
	"io"
	"slices"

	"assync/internal/agent/model"
	"assync/internal/agentrun"
)

// Exchange is a message and its answer.
type Exchange struct {
	Message string
	Answer  Answer
}

// Past is the end of a conversation, for a chat to go on from.
type Past struct {
	History []agentrun.Turn // what fits a request
	Recent  []Exchange      // the same turns, for the user to see
}

// NewTurn is a message with no attachments and its answer, as the history holds them.
func NewTurn(message, answer string) agentrun.Turn {
	return agentrun.Turn{{Kind: model.User, Text: message}, {Kind: model.Assistant, Text: answer}}
}

// replay reads a log into l, and returns its newest turns.
func (l *Log) replay(log io.Reader) (past Past, err error) {
	var exchanges []Exchange
	var messages []*storedMessage
	var turns []agentrun.Turn
	l.Damaged, err = scan(log, func(r record) bool {
		if r.Type == typeToolResult && r.Text != "" {
			l.copies[r.copyKey()] = true
		}
		if l.apply(r) {
			messages = append(messages, r.Message)
			exchanges = append(exchanges, Exchange{r.Message.Text, Answer{Text: r.Text, Facts: r.Facts}})
			turns = append(turns, NewTurn(r.Message.Text, r.Text))
		}
		return true
	})
	// Attachments are read only for the turns whose text fits, the newest first.
	first, room := len(turns)-len(agentrun.Newest(turns)), agentrun.ImageBudget
	for i := len(turns) - 1; i >= first; i-- {
		room = l.media.attach(&turns[i][0], messages[i], room)
	}
	return Past{agentrun.Newest(turns[first:]), exchanges[first:]}, err
}

// attach reads a message's attachments while there is room, and returns the bytes of room that are left.
func (m media) attach(item *model.Item, message *storedMessage, room int) int {
	for n, attachment := range slices.Concat(message.Files, message.Images) {
		data, intact := []byte(nil), false
		if room > 0 {
			data, intact = m.get(attachment)
		}
		room -= len(data)
		switch isFile := n < len(message.Files); {
		case !intact:
			item.Attached = append(item.Attached, "[An attachment is no longer at hand.]")
		case isFile:
			item.Attached = append(item.Attached, Attachment{attachment.Name, data}.Quote())
		default:
			item.Images = append(item.Images, data)
		}
	}
	return room
}
