package session

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"assync/internal/agentrun"
	"assync/internal/shared/fault"
	"assync/internal/shared/secret"
)

// Log is a session that this process holds. Its file appears with its first record.
type Log struct {
	ID string
	State
	// Keys never reach the file, nor does any credential of a well-known shape.
	Keys secret.Keys

	path     string
	lock     *flock.Flock
	file     *os.File
	media    media
	copies   map[string]bool // the tool results whose text is in the log
	message  record          // of the turn under way
	midLine  bool            // the file ends in a torn record
	unsynced bool            // records have been written since the last sync
}

// Attachment is an image or a text file.
type Attachment struct {
	Name string
	Data []byte
}

// Quote is a text file as the model sees it.
func (a Attachment) Quote() string {
	return fmt.Sprintf("The user attached the file %q:\n\n%s", a.Name, a.Data)
}

// Message is what the user sends.
type Message struct {
	Text          string
	Files, Images []Attachment
}

// Saved reports whether there is anything to resume.
func (l *Log) Saved() bool { return l.Place.Scope != "" }

// Configure saves the settings, if they have changed.
func (l *Log) Configure(place Place, settings Settings) error {
	if place == l.Place && reflect.DeepEqual(settings, l.Settings) {
		return nil
	}
	return l.commit(record{Type: typeSettings, Place: &place, Settings: &settings})
}

// Begin opens a turn, which Finish or Fail ends.
func (l *Log) Begin(message Message) (err error) {
	l.message = record{Type: typeMessage, Turn: l.lastTurn + 1, Place: new(l.Place), Text: message.Text}
	if l.message.Files, err = l.storeAttachments(message.Files); err != nil {
		return err
	}
	if l.message.Images, err = l.storeAttachments(message.Images); err != nil {
		return err
	}
	return l.append(l.message)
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
		used := event.Reply.Usage
		r := record{
			Type: typeModelCall, Turn: l.message.Turn, Model: l.Settings.Model, ResponseID: event.Reply.ID,
			Usage: usage{Input: used.InputTokens, Output: used.OutputTokens, Cached: used.CachedTokens},
		}
		if event.Err != nil {
			r.Error = string(fault.From(event.Err).Code)
		}
		return l.append(r)
	case agentrun.ToolFinished:
		return l.appendResult(event)
	case agentrun.Repairing:
		return l.append(record{Type: typeRepair, Turn: l.message.Turn, Text: strings.Join(event.Problems, "\n")})
	}
	return nil
}

// Finish saves a turn's checked answer, and the project that it came from.
func (l *Log) Finish(answer Answer, project string) error {
	r := record{
		Type: typeAnswer, Turn: l.message.Turn, Place: new(l.Place), Text: answer.Text, Facts: answer.Facts,
		Message: &storedMessage{l.message.Text, l.message.Files, l.message.Images},
	}
	// A project that the user named is not the one of the session's folder.
	namedInMessage := strings.Contains(strings.ToLower(l.message.Text), strings.ToLower(project))
	if !namedInMessage && l.Settings.Project == "" {
		r.Project = project
	}
	return l.commit(r)
}

// Fail ends a turn that has no answer. It keeps the code alone, since a message
// may quote the server's stderr.
func (l *Log) Fail(cause error) error {
	return l.commit(record{Type: typeFailure, Turn: l.message.Turn, Error: string(fault.From(cause).Code)})
}

// Close lets another process have the session.
func (l *Log) Close() {
	if l.file != nil {
		l.file.Close() // all that was shown as final has been synced
	}
	l.lock.Close()
}

func (l *Log) callRecord(kind string, call agentrun.Call) record {
	return record{Type: kind, Turn: l.message.Turn, CallID: call.ID, Tool: call.Tool, Arguments: call.Arguments, Prefetched: call.Prefetched}
}

func (l *Log) appendResult(result agentrun.ToolFinished) error {
	r := l.callRecord(typeToolResult, result.Call)
	r.Digest = digest([]byte(result.Output))
	if !l.copies[r.copyKey()] && !result.Rejected {
		r.Text, l.copies[r.copyKey()] = result.Output, true
	}
	switch {
	case result.Rejected:
		r.Error = "rejected"
	case result.Failed:
		r.Error = "failed"
	}
	for _, image := range result.Images {
		stored, err := l.media.put("", image)
		if err != nil {
			return unsaved(err)
		}
		r.Images = append(r.Images, stored)
	}
	return l.append(r)
}

// copyKey is the same for results of which the log keeps one copy. Each turn
// repeats the prefetch, so only its first result is kept, even if it changes.
func (r record) copyKey() string {
	if r.Prefetched {
		return r.Tool + r.Arguments
	}
	return r.Digest
}

func (l *Log) storeAttachments(attachments []Attachment) ([]blob, error) {
	var blobs []blob
	for _, attachment := range attachments {
		stored, err := l.media.put(attachment.Name, attachment.Data)
		if err != nil {
			return nil, unsaved(err)
		}
		blobs = append(blobs, stored)
	}
	return blobs, nil
}

// commit appends a record and waits until it is on disk.
func (l *Log) commit(r record) error {
	if err := l.append(r); err != nil {
		return err
	}
	return l.sync()
}

func (l *Log) append(r record) error {
	r.Format, r.Time = Format, time.Now().UTC().Truncate(time.Millisecond)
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
