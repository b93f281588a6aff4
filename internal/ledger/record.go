// Package ledger defines the records that people and their coding agents keep
// about a project, and the rules that those records follow. It knows nothing
// of SQLite, git, MCP or the command line.
package ledger

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"assync/internal/shared/termtext"
)

// Project is a body of work, bound to the folder that holds it.
type Project struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Path is empty for an imported project that nobody has registered here.
	Path string `json:"path,omitempty"`
}

// DefaultName is the name of a project that was given none.
func (p Project) DefaultName() string { return strings.TrimPrefix(p.ID, "project_") }

// Record is a mission, a handoff, a decision or an authorization. It fills only
// the fields of its own kind; see [Kind.Has].
type Record struct {
	Kind      Kind   `json:"kind"`
	ID        string `json:"id"`
	ProjectID string `json:"project_id"`
	State     State  `json:"state"`
	MissionID string `json:"mission_id,omitempty"`

	Title              string   `json:"title,omitempty"`
	Goal               string   `json:"goal,omitempty"`
	AcceptanceCriteria []string `json:"acceptance_criteria,omitempty"`

	From       string   `json:"from,omitempty"`
	To         string   `json:"to,omitempty"`
	Done       []string `json:"done,omitempty"`
	Remaining  []string `json:"remaining,omitempty"`
	Uncertain  []string `json:"uncertain,omitempty"`
	Branch     string   `json:"branch,omitempty"`
	BaseCommit string   `json:"base_commit,omitempty"`

	Action      Action `json:"action,omitempty"`
	TargetID    string `json:"target_id,omitempty"`
	RequestedBy string `json:"requested_by,omitempty"`

	Question     string   `json:"question,omitempty"`
	Options      []string `json:"options,omitempty"`
	Outcome      string   `json:"outcome,omitempty"`
	Rationale    string   `json:"rationale,omitempty"`
	SupersededBy string   `json:"superseded_by,omitempty"`

	// Note says why the record is in its present state.
	Note string `json:"note,omitempty"`
	// Ref names the record in another tracker, such as "gh#12".
	Ref       string    `json:"ref,omitempty"`
	CreatedAt time.Time `json:"created_at,omitzero"`
	UpdatedAt time.Time `json:"updated_at,omitzero"`
	// Revisions is the record's lineage; see [Record.Seal].
	Revisions []string `json:"revisions,omitempty"`
}

// ParentID is the record that this one belongs to, if any.
func (r *Record) ParentID() string { return cmp.Or(r.TargetID, r.MissionID) }

// Summary is a record as lists show it. Its size is bounded.
type Summary struct {
	ID        string `json:"id"`
	State     State  `json:"state"`
	Title     string `json:"title"`
	MissionID string `json:"mission_id,omitempty"`
	From      string `json:"from,omitempty"`
	To        string `json:"to,omitempty"`
	Outcome   string `json:"outcome,omitempty"`
	Note      string `json:"note,omitempty"`
}

// Summary shortens the record for a list.
func (r *Record) Summary() Summary {
	return Summary{
		ID: r.ID, State: r.State, Title: Brief(r.headline()), MissionID: r.MissionID,
		From: Brief(r.From), To: Brief(r.To), Outcome: Brief(r.Outcome), Note: Brief(r.Note),
	}
}

func (r *Record) headline() string {
	switch r.Kind {
	case Handoff:
		if len(r.Remaining) > 0 {
			return strings.Join(r.Remaining, "; ")
		}
		if len(r.Done) > 0 {
			return "Done: " + strings.Join(r.Done, "; ")
		}
		return "Handoff to " + r.To
	case Authorization:
		return r.RequestedBy + " asks to " + string(r.Action) + " " + r.TargetID
	default:
		return cmp.Or(r.Title, r.Question)
	}
}

// Brief is text on one line of at most 120 characters.
func Brief(text string) string { return termtext.Shorten(termtext.Line(text), 120) }

// SearchText is the lower-case text that a search looks through.
func (r *Record) SearchText() string {
	parts := []string{r.ID}
	for _, f := range r.fields() {
		parts = append(parts, f.value()...)
	}
	return strings.ToLower(strings.Join(parts, "\n"))
}

// Clone returns a copy that shares no list with r.
func (r Record) Clone() Record {
	for _, f := range r.fields() {
		if f.list != nil {
			*f.list = slices.Clone(*f.list)
		}
	}
	r.Revisions = slices.Clone(r.Revisions)
	return r
}
