package merge

import (
	"cmp"
	"slices"

	"assync/internal/ledger"
)

// Statement is what a source with no history now says of a record.
type Statement struct {
	ledger.Record
	// Fill is nil if the source speaks of every field.
	Fill Fill
	// Ancestor is nil if all that the source says is newer than its last import.
	Ancestor Ancestor
	// IsAstray may be nil. It reports whether a value that was read there may never reach the source.
	IsAstray func(read ledger.Origin) bool
	// FromTracker is set if the source is another tracker, and not a line that someone
	// wrote for the ledger. A tracker never saw what a person typed to create the record.
	FromTracker bool
}

// Fill completes what a source says now with what it said last, wherever it is now silent.
type Fill func(now, last *ledger.Record)

// Ancestor returns the newest version of an item that both last and now descend from.
// read is where the field's last value was read.
type Ancestor func(f ledger.Field, read ledger.Origin, last, now *ledger.Record) *ledger.Record

// Source merges a statement into our copy. The source's changes are those since it
// was last imported. It never sets a field that was redacted. Preferring the source
// takes even an old version of it, and settles the record's [Differences].
//
// The caller logs imported as an import, ahead of the result's choices, and the next
// merge starts from those values.
func Source(ours Copy, theirs Statement, prefer Side) (m Result, imported []ledger.Change) {
	m = startFrom(ours)
	redacted := Redactions(m.History)
	if slices.Contains(redacted, "acceptance_criteria") {
		// A criterion that the source ticks off would come back by its text.
		redacted = append(redacted, "criteria_met")
	}
	fields := ours.Kind.Fields()
	var last ledger.Record
	for _, f := range fields {
		value, _ := m.lastImported(f, theirs.FromTracker)
		f.Set(&last, value)
	}
	if theirs.Fill != nil {
		theirs.Fill(&theirs.Record, &last)
	}
	said := theirs.Record
	if theirs.Ancestor != nil && prefer != Theirs {
		theirs.Record = m.withoutOldValues(theirs, &last)
	}
	for _, f := range fields {
		base, own, now := f.Get(&last), f.Get(&ours.Record), f.Get(&theirs.Record)
		switch {
		case slices.Contains(redacted, f.Name):
			continue
		case !slices.Equal(base, now):
			imported = append(imported, ledger.Change{Field: f.Name, Before: base, After: now, FromSource: true})
			if closes := last.State.Open() && ours.State.Open() && !theirs.State.Open(); f.Name == stateField && closes && theirs.FromTracker && prefer != Ours {
				m.State, m.winners[stateField] = theirs.State, Theirs
			} else if theirs.FromTracker {
				m.threeWay(f, base, own, now, cmp.Or(prefer, Ours))
			} else {
				m.threeWay(f, base, own, now, prefer)
			}
		case slices.Equal(own, now):
		case m.sideToFollow(f) == Theirs:
			m.choose(f, own, now, Theirs)
		case prefer == Theirs && m.differs(f):
			m.conflict(f, own, now, Theirs)
		}
		kept, passed := f.Get(&m.Record), f.Get(&said)
		if !slices.Equal(passed, now) && !slices.Equal(passed, kept) && theirs.IsAstray != nil && theirs.IsAstray(m.originOf(f)) {
			m.Astray = append(m.Astray, Conflict{ID: m.ID, Field: f.Name, Ours: kept, Theirs: passed})
		}
	}
	m.addComments(theirs.Comments)
	m.ClosePlaces(redacted, m.History)
	return m, append(imported, m.unloggedComments(&ours.Record)...)
}

// withoutOldValues returns what was last imported, with the changes that the statement
// has made since their common ancestor. So an old version of an item changes nothing.
func (m *Result) withoutOldValues(theirs Statement, last *ledger.Record) ledger.Record {
	news, now := theirs.Record, &theirs.Record
	for _, f := range m.Kind.Fields() {
		was, is := f.Get(last), f.Get(now)
		if slices.Equal(was, is) || f.Name == "ref" {
			continue
		}
		ancestor := theirs.Ancestor(f, m.originOf(f), last, now)
		base := f.Get(ancestor)
		// Work that was finished elsewhere is not reopened by a version that never knew.
		neverClosed := !last.State.Open() && now.State.Open() && (ancestor.State == "" || ancestor.State.Open())
		switch {
		case slices.Equal(base, is), f.Name == stateField && neverClosed, f.Name == "note" && news.State != now.State:
			f.Set(&news, was)
		case f.IsList() && !slices.Equal(base, was):
			f.Set(&news, mergeLists(base, was, is))
		}
	}
	return news
}

// originOf says where a field was last read. Of an import that did not say, only
// the time at which the tracker closed the item is known.
func (m *Result) originOf(f ledger.Field) ledger.Origin {
	_, event := m.lastImported(f, true)
	if event == nil {
		// The field was empty when the record was first read.
		if _, event = m.lastImported(ledger.Fields()[0], true); event == nil {
			return ledger.Origin{}
		}
	}
	origin, known := event.Origin()
	if !known && m.ClosedAt.Before(event.At) && m.closedBySource() {
		origin.At = m.ClosedAt
	}
	return origin
}

// closedBySource reports whether the record is closed because its source says so.
func (c Copy) closedBySource() bool {
	_, change := lastChange(c.History, stateField)
	return change != nil && change.FromSource && !c.State.Open() && slices.Equal(change.After, ledger.Value{string(c.State)})
}

// lastImported is the value that the source last gave a field, and the event that says so.
// If it never gave one, it is the value that the record started with, as far as the
// source can know it.
func (c Copy) lastImported(f ledger.Field, fromTracker bool) (value ledger.Value, source *ledger.Event) {
	knowsTypedValue := !fromTracker || f.Name == stateField
	value, first := f.Get(&c.Record), true
	for event, change := range changesOf(c.History, f.Name) {
		typedFirst := event.Action == ledger.Creation && knowsTypedValue
		importedFirst := event.Action == ledger.Import && event == &c.History[0]
		switch {
		case change.FromSource && event.Action == ledger.Import:
			value, source = change.After, event
		case change.FromSource:
			value, source = change.After, cmp.Or(c.importOf(f.Name, change.After), source)
		case first && (typedFirst || importedFirst):
			value = change.After
		case first:
			value = change.Before
		}
		first = false
	}
	return value, source
}

// importOf returns the last import that gave a field this value, or nil.
func (c Copy) importOf(name string, value ledger.Value) (found *ledger.Event) {
	for event, change := range changesOf(c.History, name) {
		if event.Action == ledger.Import && slices.Equal(change.After, value) {
			found = event
		}
	}
	return found
}

// threeWay merges two values of a field that both come from a known base.
func (m *Result) threeWay(f ledger.Field, base, ours, theirs ledger.Value, prefer Side) {
	switch side := m.sideToFollow(f); {
	case slices.Equal(ours, theirs):
	case slices.Equal(ours, base) && side != Ours:
		f.Set(&m.Record, theirs)
	case side != Neither:
		m.choose(f, ours, theirs, side)
	case f.IsList():
		f.Set(&m.Record, mergeLists(base, ours, theirs))
	default:
		m.conflict(f, ours, theirs, prefer)
	}
}

func mergeLists(base, ours, theirs ledger.Value) ledger.Value {
	return without(interleave(theirs, ours), slices.Concat(without(base, ours), without(base, theirs)))
}

// MovedBySource reports whether an import made the last change of a record's ref, after giving it another.
func MovedBySource(history []ledger.Event) bool {
	SortHistory(history)
	event, change := lastChange(history, "ref")
	return event != nil && (event.Action == ledger.Import || change.FromSource) && len(change.Before) > 0
}

// Differences lists the fields that both the ledger and the record's source changed,
// and in which the ledger's value was kept and not touched since.
func Differences(c Copy) (open []Conflict) {
	c = c.clone()
	for _, f := range c.Kind.Fields() {
		if c.differs(f) {
			theirs, _ := c.lastImported(f, true)
			open = append(open, Conflict{ID: c.ID, Field: f.Name, Ours: f.Get(&c.Record), Theirs: theirs})
		}
	}
	return open
}

func (c Copy) differs(f ledger.Field) bool {
	event, change := lastChange(c.History, f.Name)
	if event == nil || event.Action != ledger.Merge || change.FromSource {
		return false
	}
	theirs, source := c.lastImported(f, true)
	return source != nil && slices.Equal(change.Before, theirs) && !slices.Equal(f.Get(&c.Record), theirs)
}

func lastChange(history []ledger.Event, name string) (lastEvent *ledger.Event, last *ledger.Change) {
	for event, change := range changesOf(history, name) {
		lastEvent, last = event, change
	}
	return lastEvent, last
}
