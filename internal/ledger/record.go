// Package ledger defines the records that people and their coding agents keep
// about a project, and the rules that those records follow. It knows nothing
// of databases, git, MCP or the command line.
package ledger

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"assync/internal/query"
)

// Project is a body of work, bound to the folder that holds it.
type Project struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Path is the project's folder on this machine. It is empty for a project
	// that nobody has registered here.
	Path string `json:"path,omitempty"`
	// Repository is the same on every machine, as Path is not.
	Repository Repository `json:"repository,omitzero"`
}

// DefaultName is the name of a project that was given none.
func (p Project) DefaultName() string { return strings.TrimPrefix(p.ID, "project_") }

// Record is a mission, a handoff, a decision or an authorization. It fills only
// the fields of its own kind. A new field needs a line here and one in [Fields].
type Record struct {
	Kind      Kind   `json:"kind"`
	ID        string `json:"id"`
	ProjectID string `json:"project_id"`
	State     State  `json:"state"`
	MissionID string `json:"mission_id,omitempty"`

	Title              string   `json:"title,omitempty"`
	Goal               string   `json:"goal,omitempty"`
	AcceptanceCriteria []string `json:"acceptance_criteria,omitempty"`
	// CriteriaMet holds the texts of the acceptance criteria that are met.
	CriteriaMet []string `json:"criteria_met,omitempty"`
	// Assignee is one name, or several with commas between them.
	Assignee  string    `json:"assignee,omitempty"`
	Priority  *Priority `json:"priority,omitempty"`
	Labels    []string  `json:"labels,omitempty"`
	DependsOn []string  `json:"depends_on,omitempty"`
	ParentID  string    `json:"parent_id,omitempty"`

	From       string   `json:"from,omitempty"`
	To         string   `json:"to,omitempty"`
	Done       []string `json:"done,omitempty"`
	Remaining  []string `json:"remaining,omitempty"`
	Uncertain  []string `json:"uncertain,omitempty"`
	Branch     string   `json:"branch,omitempty"`
	BaseCommit string   `json:"base_commit,omitempty"`

	Action   Action `json:"action,omitempty"`
	TargetID string `json:"target_id,omitempty"`
	// TargetVersion is the target's [Record.Fingerprint] when the request was made.
	TargetVersion string `json:"target_version,omitempty"`
	RequestedBy   string `json:"requested_by,omitempty"`

	Question     string   `json:"question,omitempty"`
	Options      []string `json:"options,omitempty"`
	Outcome      string   `json:"outcome,omitempty"`
	Rationale    string   `json:"rationale,omitempty"`
	SupersededBy string   `json:"superseded_by,omitempty"`

	// Note says why the record is in its present state.
	Note string `json:"note,omitempty"`
	// Ref names the record in another tracker, such as "gh#12".
	Ref string `json:"ref,omitempty"`
	// Comments only grow, and are kept oldest first.
	Comments  []Comment `json:"comments,omitempty"`
	CreatedAt time.Time `json:"created_at,omitzero"`
	UpdatedAt time.Time `json:"updated_at,omitzero"`
	// ClosedAt is when the record entered its present state, if that is a closed one.
	ClosedAt time.Time `json:"closed_at,omitzero"`
	// Revisions is the lineage that format 1 kept. No write changes it.
	Revisions []string `json:"revisions,omitempty"`
}

// Comment is a remark on a record.
type Comment = query.Comment

// Priority is how urgent a mission is.
type Priority = query.Priority

// Summary is a record as a list shows it.
type Summary = query.Summary

// OwnerID is the record that a handoff, a decision or a request is about, if any.
func (r *Record) OwnerID() string { return cmp.Or(r.TargetID, r.MissionID) }

// Date is when a closed record was closed, and when an open one last changed. Like
// each of the record's times, it is zero if a tracker did not say.
func (r *Record) Date() time.Time {
	if r.State.Open() {
		return r.UpdatedAt
	}
	return r.ClosedAt
}

// Assignees lists who has the record. A handoff is with its recipient.
func (r *Record) Assignees() []string { return SplitList(cmp.Or(r.Assignee, r.To)) }

// ClashesWith reports whether r may not have its ref because holder has it already.
// Format 1 told refs apart by letter case, so two records from that format may
// keep refs that differ only in case.
func (r *Record) ClashesWith(holder *Record) bool {
	if holder == nil || holder.ID == r.ID {
		return false
	}
	bothOfFormat1 := len(r.Revisions) > 0 && len(holder.Revisions) > 0
	return !bothOfFormat1 || holder.Ref == r.Ref
}

// IsMet reports whether an acceptance criterion is met. A redacted list may have
// held several criteria, so it never counts as met.
func (r *Record) IsMet(criterion string) bool {
	return criterion != Redacted && slices.Contains(r.CriteriaMet, criterion)
}

// Shelved is the label of a mission that is set aside, as a draft is. It is not ready.
const Shelved = "shelved"

// IsShelved reports whether the record has that label.
func (r *Record) IsShelved() bool {
	return slices.ContainsFunc(r.Labels, func(label string) bool { return query.NameKey(label) == Shelved })
}

// SplitList reads names with commas between them.
func SplitList(text string) []string { return tidyList(strings.Split(text, ",")) }

// Summary shortens the record for a list.
func (r *Record) Summary() Summary {
	return Summary{
		ID: r.ID, State: r.State, Title: Brief(r.Headline()), Ref: Brief(r.Ref), Assignee: Brief(r.Assignee), Priority: r.Priority,
		MissionID: r.MissionID, From: Brief(r.From), To: Brief(r.To), Outcome: Brief(r.Outcome), Note: Brief(r.Note),
	}
}

// Headline is what stands as the title of a record of any kind.
func (r *Record) Headline() string {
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

// Brief is text as a list or a message holds it.
func Brief(text string) string { return query.Brief(text) }

// Clone returns a copy that shares nothing with r.
func (r Record) Clone() Record {
	for _, f := range Fields() {
		f.Set(&r, slices.Clone(f.Get(&r)))
	}
	r.Comments, r.Revisions = slices.Clone(r.Comments), slices.Clone(r.Revisions)
	return r
}
