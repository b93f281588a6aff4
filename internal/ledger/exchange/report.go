package exchange

import (
	"fmt"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/merge"
	"assync/internal/shared/fault"
	"assync/internal/shared/secret"
	"assync/internal/shared/termtext"
)

// These bound the lists of a report, so that they do not grow with the file.
const (
	changesListed  = 20
	problemsListed = 1000
)

// Report says what an import did, or with DryRun what it would do.
type Report struct {
	DryRun bool `json:"dry_run,omitempty"`
	// Added, Updated and Skipped count projects and records.
	Added   int `json:"added"`
	Updated int `json:"updated"`
	Skipped int `json:"skipped"`
	// Events counts the audit events that came in, and From counts them by author.
	Events int            `json:"events,omitempty"`
	From   map[string]int `json:"from,omitempty"`
	// Changed lists the first records that were added or updated.
	Changed     []Changed        `json:"changed,omitempty"`
	NewProjects []ledger.Project `json:"new_projects,omitempty"`
	// Conflicts lists those that the preferred side has won.
	Conflicts []merge.Conflict `json:"conflicts,omitempty"`
	// Astray is that of each [merge.Result].
	Astray []merge.Conflict `json:"-"`
	// Redacted lists the fields that were redacted elsewhere, and now are here too.
	Redacted []Field `json:"redacted,omitempty"`
	// Lost holds what was written to them here in the meantime.
	Lost []merge.Lost `json:"lost,omitempty"`
	// StillIn lists the records in which another field holds that text.
	StillIn []string `json:"still_in,omitempty"`
	// Secrets lists the fields in which a credential was blanked.
	Secrets []Field `json:"secrets,omitempty"`
	// Expired lists the requests whose records have changed since they were made.
	Expired []string `json:"expired,omitempty"`
	// Problems names broken links, and the records of a tracker that were left out.
	Problems []string `json:"problems,omitempty"`
	// Unlisted counts the conflicts, secrets and problems that the lists had no room for.
	Unlisted int `json:"unlisted,omitempty"`
}

// Changed is one record that an import added or updated.
type Changed struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Fields is empty for a new record.
	Fields []string `json:"fields,omitempty"`
	By     []string `json:"by,omitempty"`
}

// Field names one field of one record.
type Field struct {
	ID   string `json:"id"`
	Name string `json:"field"`
}

// addToList adds entries to one of the report's lists, as far as it has room.
func addToList[T any](r *Report, to *[]T, entries ...T) {
	room := min(len(entries), problemsListed-len(*to))
	*to = append(*to, entries[:room]...)
	r.Unlisted += len(entries) - room
}

// listFields adds some fields of a record to one of the report's lists, each only once.
func (r *Report) listFields(to *[]Field, id string, names ...string) {
	for _, name := range names {
		if field := (Field{id, name}); !slices.Contains(*to, field) {
			addToList(r, to, field)
		}
	}
}

func (r *Report) countEvent(event ledger.Event) {
	if r.From == nil {
		r.From = map[string]int{}
	}
	r.Events++
	r.From[event.Actor]++
}

// count notes what became of one record.
func (r *Report) count(u update) {
	changed := Changed{ID: u.ID, Title: ledger.Brief(u.Headline())}
	for _, event := range u.arrived {
		r.countEvent(event)
		changed.By = append(changed.By, event.Actor)
	}
	switch changed.Fields = u.changedFields(); {
	case u.before == nil:
		r.Added++
	case len(changed.Fields) > 0:
		r.Updated++
	default:
		r.Skipped++
		return
	}
	if len(r.Changed) < changesListed {
		slices.Sort(changed.By)
		changed.By = slices.Compact(changed.By)
		r.Changed = append(r.Changed, changed)
	}
}

// DescribeConflict names a conflict's record, its field and both values.
func DescribeConflict(c merge.Conflict) string {
	switch {
	case c.Item && len(c.Ours) > 0:
		return fmt.Sprintf("%s %s: ours added %s, theirs removed it", c.ID, c.Field, quote(c.Ours, nil))
	case c.Item:
		return fmt.Sprintf("%s %s: ours removed %s, theirs added it", c.ID, c.Field, quote(c.Theirs, nil))
	}
	return fmt.Sprintf("%s %s: ours is %s, theirs is %s", c.ID, c.Field, quote(c.Ours, c.Theirs), quote(c.Theirs, c.Ours))
}

// quote shortens a value, starting shortly before it differs from the other.
func quote(value, other ledger.Value) string {
	const lead, width = 30, 120
	if len(value) == 0 {
		return "empty"
	}
	oneLine := func(v ledger.Value) []rune { return []rune(termtext.Line(secret.Hide(strings.Join(v, "; ")))) }
	text, rival := oneLine(value), oneLine(other)
	same := 0
	for same < min(len(text), len(rival)) && text[same] == rival[same] {
		same++
	}
	if same > width-lead {
		text = append([]rune("..."), text[same-lead:]...)
	}
	return `"` + termtext.Shorten(string(text), width) + `"`
}

func conflictError(conflicts []merge.Conflict, total int) error {
	var lines strings.Builder
	for _, conflict := range conflicts[:min(len(conflicts), changesListed)] {
		lines.WriteString("\n  " + DescribeConflict(conflict))
	}
	if total > changesListed {
		fmt.Fprintf(&lines, "\n  and %d more", total-changesListed)
	}
	return fault.New(ledger.Conflict, "%s changed on both sides:%s", termtext.Count(total, "field"), lines.String()).
		WithHint("Nothing was changed. Run again with --ours or --theirs, which decides only these fields.")
}
