package session

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"assync/internal/agent/model"
	"assync/internal/agentrun"
	"assync/internal/shared/fault"
	"assync/internal/shared/secret"
)

// Log is a session that this process may add to. Its file appears with its first record.
type Log struct {
	State
	// Keys never reach the file, nor does any credential of a well-known shape.
	Keys secret.Keys

	path     string
	lock     *flock.Flock
	file     *os.File
	media    media
	midLine  bool // the file ends in a torn record
	unsynced bool // records have been written since the last sync
}

// Configure saves the settings, if they have changed.
func (l *Log) Configure(place Place, settings Settings) error {
	if place == l.Place && reflect.DeepEqual(settings, l.Settings) {
		return nil
	}
	return l.commit(record{Type: typeSettings, Place: &place, Settings: &settings})
}

// Begin opens a turn, which Finish or Fail ends.
func (l *Log) Begin(message Message) error {
	return l.append(record{
		Type: typeMessage, Turn: l.Last().turn + 1, Place: new(l.Place),
		Text: message.Text, Files: message.Files, Images: message.Images,
	})
}

// Request returns the message of the open turn, with as much history as a request could hold. It forgets the rest.
func (l *Log) Request() agentrun.Request {
	l.forget()
	room := agentrun.ImageBudget
	asked := l.media.load(l.Last().Message, &room)
	request := agentrun.Request{Question: asked.Text, Attached: asked.Attached, Images: asked.Images}
	for _, past := range slices.Backward(l.Answered()) {
		turn := agentrun.Turn{l.media.load(past.Message, &room), {Kind: model.Assistant, Text: past.Answer.Text}}
		request.History = append(request.History, turn)
	}
	slices.Reverse(request.History)
	return request
}

// Propose records a call that has not run yet. The calls of one reply share the
// sync that comes before the first of them starts.
func (l *Log) Propose(call agentrun.Call) error {
	return l.append(l.callRecord(typeToolCall, call))
}

// Observe records the agent loop, and syncs before each step that acts.
func (l *Log) Observe(event agentrun.Event) error {
	switch event := event.(type) {
	case agentrun.ModelStarted, agentrun.ToolStarted:
		return l.sync()
	case agentrun.ModelReplied:
		r := record{
			Type: typeModelCall, Turn: l.Last().turn,
			Model: l.Settings.Model, ResponseID: event.Reply.ID, Usage: event.Reply.Usage,
		}
		if event.Err != nil {
			r.Error = string(fault.From(event.Err).Code)
		}
		return l.append(r)
	case agentrun.ToolFinished:
		return l.append(l.resultRecord(event))
	case agentrun.Repairing:
		return l.append(record{Type: typeRepair, Turn: l.Last().turn, Text: strings.Join(event.Problems, "\n")})
	}
	return nil
}

// Finish saves a turn's checked answer, and the project that it came from.
func (l *Log) Finish(answer Answer, project string) error {
	open := l.Last()
	r := record{Type: typeAnswer, Turn: open.turn, Place: new(l.Place), Text: answer.Text, Facts: answer.Facts, Message: open.Message}
	// A project that the user named is not the one of the session's folder.
	namedInMessage := strings.Contains(strings.ToLower(open.Message.Text), strings.ToLower(project))
	if !namedInMessage && l.Settings.Project == "" {
		r.Project = project
	}
	return l.commit(r)
}

// Fail ends a turn that has no answer. It keeps the code alone, since a message
// may quote the server's stderr.
func (l *Log) Fail(cause error) error {
	return l.commit(record{Type: typeFailure, Turn: l.Last().turn, Error: string(fault.From(cause).Code)})
}

// Close lets another process have the session.
func (l *Log) Close() {
	if l.file != nil {
		l.file.Close() // all that was shown as final has been synced
	}
	l.lock.Close()
}

func (l *Log) callRecord(kind string, call agentrun.Call) record {
	return record{
		Type: kind, Turn: l.Last().turn,
		CallID: call.ID, Tool: call.Tool, Arguments: call.Arguments, Prefetched: call.Prefetched,
	}
}

func (l *Log) resultRecord(result agentrun.ToolFinished) record {
	r := l.callRecord(typeToolResult, result.Call)
	r.Digest = digest([]byte(result.Output))
	if !l.copies[r.copyKey()] {
		r.Text = result.Output
	}
	switch {
	case result.Rejected:
		r.Text, r.Error = "", "rejected"
	case result.Failed:
		r.Error = "failed"
	}
	for _, image := range result.Images {
		r.Images = append(r.Images, Attachment{Data: image})
	}
	return r
}

// commit appends a record and waits until it is on disk.
func (l *Log) commit(r record) error {
	if err := l.append(r); err != nil {
		return err
	}
	return l.sync()
}

// append stores a record's attachments, and then the record.
func (l *Log) append(r record) (err error) {
	r.Format, r.Time = format, time.Now().UTC().Truncate(time.Millisecond)
	if r.Files, err = l.media.store(r.Files); err != nil {
		return unsaved(err)
	}
	if r.Images, err = l.media.store(r.Images); err != nil {
		return unsaved(err)
	}
	line, err := encode(r, l.Keys)
	if err == nil && l.file == nil {
		err = l.create()
	}
	if err != nil {
		return unsaved(err)
	}
	if l.midLine {
		line = "\n" + line
	}
	written, err := l.file.WriteString(line)
	if written > 0 {
		l.midLine, l.unsynced = line[written-1] != '\n', true
	}
	if err != nil {
		return unsaved(err)
	}
	l.apply(r)
	return nil
}

func (l *Log) create() (err error) {
	if err := acquire(l.lock); err != nil {
		return err
	}
	if l.file, err = os.OpenFile(l.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE|os.O_EXCL, 0o600); err != nil {
		return err
	}
	dir := filepath.Dir(l.path)
	return errors.Join(syncDir(dir), syncDir(filepath.Dir(dir)))
}

func (l *Log) sync() error {
	if !l.unsynced {
		return nil
	}
	if err := l.file.Sync(); err != nil {
		return unsaved(err)
	}
	l.unsynced = false
	return nil
}

func unsaved(err error) error {
	return fault.New(fault.SessionUnavailable, "cannot save the session: %w", err).
		WithHint("Free some space, or set ASSYNC_HOME to a folder that you can write to.")
}
