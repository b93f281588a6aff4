// Package exchange moves records between ledgers, as JSON Lines. It exports,
// imports, and keeps a ledger and a committed file in step. It holds one batch
// of records at a time, and leaves the rules of merging to package merge.
package exchange

import (
	"bytes"
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"assync/internal/ledger"
	"assync/internal/ledger/merge"
	"assync/internal/shared/fault"
)

// Format is the version of the lines that this release writes, and the newest
// that it reads.
const Format = 2

// The kinds of line that hold no [ledger.Record].
const (
	projectKind ledger.Kind = "project"
	eventKind   ledger.Kind = "event"
	// endKind closes an export. It holds no count, which git could not merge.
	endKind ledger.Kind = "end"
)

// envelope starts each line. Since each names its format, files can be filtered and joined.
type envelope struct {
	Format int         `json:"format"`
	Kind   ledger.Kind `json:"kind"`
}

type projectLine struct {
	envelope
	ledger.Project
	// Backup says that the file also holds the project's own events.
	Backup bool `json:"backup,omitempty"`
}

type eventLine struct {
	envelope
	ledger.Event
}

// recordLine holds all of one copy of a record, so it means the same wherever
// git puts it, and beside any other line for that record.
type recordLine struct {
	Format int `json:"format"`
	ledger.Record
	History []historyEntry `json:"history,omitempty"`
}

// historyEntry is one event in a record's history.
type historyEntry struct {
	ledger.Event
	// These two stay empty, and hide the event's own, which its line already says.
	ProjectID string `json:"project_id,omitempty"`
	RecordID  string `json:"record_id,omitempty"`
	// SameAs stands in place of changes that are those of the line's first event. Each
	// person who imports a backlog logs all of it, and the file needs only one copy.
	SameAs string `json:"same_as,omitempty"`
}

func newRecordLine(c merge.Copy) recordLine {
	merge.SortHistory(c.History)
	line := recordLine{Format: Format, Record: c.Record}
	for i, event := range c.History {
		e, first := historyEntry{Event: event}, c.History[0]
		if i > 0 && event.Action == ledger.Import && reflect.DeepEqual(event.Changes, first.Changes) {
			e.Changes, e.SameAs = nil, first.ID
		}
		line.History = append(line.History, e)
	}
	return line
}

// events returns the line's history, with each same_as spelled out.
func (l recordLine) events() (events []ledger.Event, err error) {
	for _, e := range l.History {
		switch first := l.History[0]; e.SameAs {
		case "":
		case first.ID:
			e.Changes = slices.Clone(first.Changes)
		default:
			return nil, fault.New(ledger.Invalid, "same_as must name the first event of the history, not %q", ledger.Brief(e.SameAs))
		}
		events = append(events, e.Event)
	}
	return events, nil
}

// line is one decoded line, or a tracker's item, which has no number. At most one of its pointers is set.
type line struct {
	envelope
	number  int
	bytes   int
	project *projectLine
	event   *ledger.Event
	record  *incoming
}

// incoming is a record from outside, in one of three forms: a copy with its
// history, a copy of format 1 with its revisions, or what another source says.
type incoming struct {
	merge.Copy
	// fill is that of a [merge.Statement].
	fill merge.Fill
	// item is set if the record comes from a tracker.
	item *Item
}

func (in *incoming) hasHistory() bool { return len(in.History) > 0 }
func (in *incoming) isFormat1() bool  { return !in.hasHistory() && len(in.Revisions) > 0 }

func decodeLine(data []byte) (l line, err error) {
	switch err := json.Unmarshal(data, &l.envelope); {
	case !utf8.Valid(data):
		return l, fault.New(ledger.Invalid, "the text is not UTF-8").WithHint("Save the file as UTF-8.")
	case data[0] != '{' || len(data) == 1:
		return l, fault.New(ledger.Invalid, "each line must be one whole JSON object").
			WithHint("`jq -c` writes such lines, and `jq -c '.[]'` splits an array.")
	case err != nil:
		return l, ledger.InvalidJSON(err)
	case l.Format > Format:
		return l, fault.New(ledger.TooNew, "format %d is from a newer version; this one reads up to %d", l.Format, Format).
			WithHint("Upgrade assync.")
	}
	l.Kind = ledger.Kind(strings.ToLower(strings.TrimSpace(string(l.Kind))))
	switch {
	case l.Kind == endKind:
	case l.Kind == projectKind:
		l.project = &projectLine{}
		err = decode(data, l.project)
	case l.Kind == eventKind:
		var in eventLine
		l.event = &in.Event
		err = cmp.Or(decode(data, &in), in.Validate(), tidyTimes(&in.At))
		for i, change := range in.Changes {
			if l.Format == 1 {
				in.Changes[i].Revision = cmp.Or(change.Revision, ledger.Unshared)
			}
		}
	case slices.Contains(ledger.Kinds(), l.Kind):
		l.record, err = decodeRecord(l.Kind, data)
	default:
		err = fault.New(ledger.Invalid, "the kind is %q; it must be project, %s or event", ledger.Brief(string(l.Kind)), ledger.Join(ledger.Kinds()))
	}
	return l, err
}

func decodeRecord(kind ledger.Kind, data []byte) (*incoming, error) {
	var decoded recordLine
	if err := decode(data, &decoded); err != nil {
		return nil, err
	}
	history, err := decoded.events()
	if err != nil {
		return nil, err
	}
	in := &incoming{Copy: merge.Copy{Record: decoded.Record, History: history}}
	in.Kind = kind
	if in.hasHistory() || in.isFormat1() {
		return in, nil
	}
	in.fill, err = fillOmitted(data)
	return in, err
}

// fillOmitted makes a line speak only of the fields to which it gives a value.
func fillOmitted(data []byte) (merge.Fill, error) {
	var keys map[string]json.RawMessage
	err := json.Unmarshal(data, &keys)
	given := make(map[string]bool, len(keys))
	for key, value := range keys {
		given[strings.ToLower(key)] = string(value) != "null"
	}
	return func(now, last *ledger.Record) {
		for _, f := range ledger.Fields() {
			if !given[f.Name] {
				f.Set(now, f.Get(last))
			}
		}
	}, err
}

// decode refuses a field that it does not know, since dropping it would lose data.
func decode(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return ledger.InvalidJSON(err)
	}
	return nil
}

// tidy puts an incoming record's values in the form that the ledger stores.
func (in *incoming) tidy() (err error) {
	times := []*time.Time{&in.CreatedAt, &in.UpdatedAt, &in.ClosedAt}
	for i := range in.Comments {
		times = append(times, &in.Comments[i].At)
	}
	for i := range in.History {
		times = append(times, &in.History[i].At)
	}
	in.State, err = in.Kind.ParseState(string(cmp.Or(in.State, in.Kind.Initial())))
	return cmp.Or(tidyTimes(times...), err)
}

// tidyTimes refuses a time that could not be stored or written out again.
func tidyTimes(times ...*time.Time) error {
	for _, at := range times {
		if *at = at.UTC().Truncate(time.Millisecond); !at.IsZero() && (at.Year() < 1971 || at.Year() > 9998) {
			return fault.New(ledger.Invalid, "the time %s is outside the years 1971 to 9998", at.Format(time.RFC3339))
		}
	}
	return nil
}

func (l line) startsBackup() bool { return l.project != nil && l.project.Backup }

// projectID is the project that a line names, if any.
func (l line) projectID() string {
	switch {
	case l.project != nil:
		return l.project.ID
	case l.record != nil:
		return l.record.ProjectID
	}
	return ""
}
