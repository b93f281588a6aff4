package exchange

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"assync/internal/ledger"
	"assync/internal/ledger/merge"
	"assync/internal/shared/fault"
)

// cutDetector tells from a file's lines whether the file was cut short.
//
// An export ends with a closing line. A backup of format 1 had none, but its events
// came last, in the order of the log. It is cut if it has no event, or if its events
// stop before a record's last change. A gap before that was in the ledger itself.
type cutDetector struct {
	lines int
	// awaited is the kind of line that the file has yet to show.
	awaited ledger.Kind
	// unlogged holds, by id, the records whose last change no event has shown yet. It
	// is nil outside a backup of format 1.
	unlogged map[string]lastChange
	// newestEvent is the time that the events have reached.
	newestEvent time.Time
}

// lastChange is shown by an event that is as new. The clock of another machine may
// have dated it, so it is also enough if events show each of the record's values.
type lastChange struct {
	at time.Time
	// values holds those that no event has shown.
	values []ledger.Change
}

func (d *cutDetector) see(l line) {
	d.lines++
	switch {
	case l.project != nil && l.Format >= 2:
		d.awaited, d.unlogged = endKind, nil
	case l.startsBackup():
		if d.awaited = eventKind; d.unlogged == nil {
			d.unlogged = map[string]lastChange{}
		}
	case l.Kind == endKind:
		d.awaited, d.unlogged = "", nil
	case l.event != nil:
		d.seeEvent(l.event)
	case l.record != nil && d.unlogged != nil:
		d.unlogged[l.record.ID] = lastChange{l.record.UpdatedAt, ledger.Diff(&ledger.Record{}, &l.record.Record)}
	}
}

func (d *cutDetector) seeEvent(event *ledger.Event) {
	if d.awaited == eventKind {
		d.awaited = ""
	}
	d.newestEvent = merge.Latest(d.newestEvent, event.At)
	last := d.unlogged[event.RecordID]
	last.values = slices.DeleteFunc(last.values, func(value ledger.Change) bool {
		return value.After.IsRedacted() || slices.ContainsFunc(event.Changes, func(change ledger.Change) bool {
			return change.Field == value.Field && (change.After.IsRedacted() || slices.Equal(change.After, value.After))
		})
	})
	if len(last.values) == 0 || !event.At.Before(last.at) {
		delete(d.unlogged, event.RecordID)
	} else {
		d.unlogged[event.RecordID] = last
	}
}

func (d *cutDetector) check() error {
	const hint = "Nothing was imported. Use an earlier backup, or restore the file from git."
	maps.DeleteFunc(d.unlogged, func(_ string, last lastChange) bool { return last.at.Before(d.newestEvent) })
	var lacks string
	switch {
	case d.lines == 0:
		return fault.New(ledger.Invalid, "the file is empty").WithHint(hint)
	case d.awaited != "":
		lacks = fmt.Sprintf("the %q line that closes an export", d.awaited)
	case len(d.unlogged) > 0:
		lacks = "the event of the last change to " + ledger.Brief(slices.Min(slices.Collect(maps.Keys(d.unlogged))))
	default:
		return nil
	}
	return fault.New(ledger.Invalid, "the file is cut short: it lacks %s", lacks).
		WithHint(hint + ` To take what is left of it, add this as its last line: {"kind":"end"}`)
}
