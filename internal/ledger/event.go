package ledger

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"assync/internal/query"
	"assync/internal/shared/termtext"
)

// Channel is the interface through which a change was made.
type Channel string

// A change through the CLI counts as a person's, and one through MCP as an agent's.
const (
	CLI Channel = "cli"
	MCP Channel = "mcp"
)

// Actor is whoever makes a change.
type Actor struct {
	Name string
	Via  Channel
}

// Event is one entry of the audit log.
type Event struct {
	ID        string    `json:"id"`
	ProjectID string    `json:"project_id"`
	RecordID  string    `json:"record_id"`
	At        time.Time `json:"at"`
	Actor     string    `json:"actor"`
	Via       Channel   `json:"via"`
	Action    string    `json:"action"`
	Changes   []Change  `json:"changes,omitempty"`
}

// Change is one field before and after an event.
type Change struct {
	Field  string `json:"field"`
	Before Value  `json:"before,omitempty"`
	After  Value  `json:"after,omitempty"`
	// FromSource says that Before and After are what a tracker said, the last time
	// and this time. The next import from it starts from After.
	FromSource bool `json:"from_source,omitempty"`
	// Revision was set by a redaction in format 1. A copy of the record that
	// lacks this revision may still hold the field's text. On the other changes
	// of that time it is [Unshared].
	Revision string `json:"revision,omitempty"`
}

// Unshared marks a change from format 1, whose exports held no history.
const Unshared = "unshared"

// The actions that mean something to a merge.
const (
	// Creation made a record.
	Creation = "create"
	// Import copied changes from a source that has no history of its own.
	Import = "import"
	// Merge chose between the values of two copies.
	Merge = "merge"
	// Redaction blanked a field.
	Redaction = "redact"
)

// NewEvent records what the actor did to a record or a project.
func (a Actor) NewEvent(at time.Time, action, projectID, recordID string, changes []Change) Event {
	return Event{
		ID: NewID("event", 8), ProjectID: projectID, RecordID: recordID,
		At: at, Actor: a.Name, Via: a.Via, Action: action, Changes: changes,
	}
}

// Describe says on one line what changed, and from which value to which.
func (e Event) Describe() string {
	var parts []string
	for i, change := range e.Changes {
		before, after := change.brief(change.Before), change.brief(change.After)
		name := strings.ReplaceAll(Brief(change.Field), "_", " ")
		switch {
		case change.Field == "state" && before == "":
			return "as " + after
		case change.Field == "state":
			parts = append(parts, before+" to "+after)
		case change.Field == "note" && i > 0:
			// A note that comes with another change gives the reason for it.
			if after != "" {
				parts = append(parts, "note: "+after)
			}
		case KindOf(change.Field) == "comment":
			parts = append(parts, Brief(change.Field))
		case before == after:
			parts = append(parts, name)
		default:
			parts = append(parts, name+" from "+cmp.Or(before, "none")+" to "+cmp.Or(after, "none"))
		}
	}
	return strings.Join(parts, ", ")
}

// brief writes one of the change's values. A priority is a word, and a sentence is in quotes.
func (c Change) brief(value Value) string {
	text := Brief(strings.Join(value, ", "))
	if priority, err := query.ParsePriority(text); err == nil && c.Field == "priority" {
		return priority.Name()
	}
	if c.Field != "note" && strings.Contains(text, " ") {
		return `"` + termtext.Shorten(text, 60) + `"`
	}
	return text
}

// Tick is the smallest step between two times in the ledger.
const Tick = time.Millisecond

// Now is the present time, as finely as the ledger stores it.
func Now() time.Time { return time.Now().UTC().Truncate(Tick) }

// Diff lists the fields in which two copies of a record differ, the state first.
// Comments and times are not fields.
func Diff(before, after *Record) (changes []Change) {
	for _, f := range fields {
		if was, now := f.Get(before), f.Get(after); !slices.Equal(was, now) {
			changes = append(changes, Change{Field: f.Name, Before: was, After: now})
		}
	}
	return changes
}

// Changed describes the change of one text, or returns nothing if there is none.
func Changed(name, before, after string) []Change {
	if before == after {
		return nil
	}
	return []Change{{Field: name, Before: textValue(before), After: textValue(after)}}
}

// Diff lists the fields in which p differs from an earlier copy.
func (p Project) Diff(before Project) []Change {
	return slices.Concat(Changed("name", before.Name, p.Name), Changed("path", before.Path, p.Path))
}
