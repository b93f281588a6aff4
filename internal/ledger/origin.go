package ledger

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Origin is the version of a tracker's item that an import read. The id of the import's
// event holds it, so it reaches every copy of the ledger.
type Origin struct {
	// At is the item's own time, or zero.
	At time.Time
	// Commit is the one that was read. It is empty for a source outside git.
	Commit string
	// Edited says that the item's file was not as that commit has it.
	Edited bool
}

// EventID returns a new id, which [Event.Origin] reads back.
func (o Origin) EventID() string {
	id := fmt.Sprintf("%s-%d-%.16s", NewID("event", 8), max(o.At.Unix(), 0), o.Commit)
	if o.Edited {
		id += "-edited"
	}
	return id
}

// Origin returns what an import read, if the event says.
func (e Event) Origin() (o Origin, known bool) {
	parts := strings.Split(e.ID, "-")
	if len(parts) < 3 || parts[2] != "" && !isCommit(parts[2]) {
		return o, false
	}
	if seconds, _ := strconv.ParseInt(parts[1], 10, 64); seconds > 0 {
		o.At = time.Unix(seconds, 0)
	}
	o.Commit, o.Edited = parts[2], len(parts) > 3
	return o, true
}

// Foreseen reports whether a time is further ahead than time zones can explain.
func Foreseen(at time.Time) bool { return time.Until(at) > 24*time.Hour }
