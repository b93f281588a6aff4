// Package backlog generates a lifelike ledger, and the commits that go with it.
// A few written stories give the questions something to ask about, and generated
// records surround them with look-alikes.
package backlog

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"os/user"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

const (
	// Project owns the repository, and most of the records.
	Project      = "project_board"
	otherProject = "project_site"
	maintainer   = "maintainer" // stands for the user who asks, so that "me" has records
)

//go:embed stories.yaml
var storiesYAML string

//go:embed untidy.yaml
var untidyYAML string

// Backlog is a ledger and its repository's history.
type Backlog struct {
	Lines   string // for `assync import`
	Commits []Commit
}

// Commit is one commit's message and time.
type Commit struct {
	Subject string
	At      time.Time
}

// record is one line of the ledger. The stories give ages in place of dates.
type record struct {
	Kind      string `json:"kind" yaml:"-"`
	ID        string `json:"id"`
	ProjectID string `json:"project_id,omitempty" yaml:"project"`
	Name      string `json:"name,omitempty" yaml:"-"`
	Ref       string `json:"ref,omitempty"`
	State     string `json:"state,omitempty"`
	MissionID string `json:"mission_id,omitempty" yaml:"mission"`
	Note      string `json:"note,omitempty"`

	Title     string   `json:"title,omitempty"`
	Goal      string   `json:"goal,omitempty"`
	Criteria  []string `json:"acceptance_criteria,omitempty"`
	Assignee  string   `json:"assignee,omitempty"`
	Priority  *int     `json:"priority,omitempty"`
	Labels    []string `json:"labels,omitempty"`
	DependsOn []string `json:"depends_on,omitempty" yaml:"after"`
	ParentID  string   `json:"parent_id,omitempty" yaml:"parent"`

	From      string   `json:"from,omitempty"`
	To        string   `json:"to,omitempty"`
	Done      []string `json:"done,omitempty"`
	Remaining []string `json:"remaining,omitempty"`
	Uncertain []string `json:"uncertain,omitempty"`

	Question     string   `json:"question,omitempty"`
	Options      []string `json:"options,omitempty"`
	Outcome      string   `json:"outcome,omitempty"`
	Rationale    string   `json:"rationale,omitempty"`
	SupersededBy string   `json:"superseded_by,omitempty" yaml:"superseded_by"`

	Comments  []comment `json:"comments,omitempty"`
	History   []event   `json:"history,omitempty"`
	CreatedAt time.Time `json:"created_at,omitzero" yaml:"-"`
	UpdatedAt time.Time `json:"updated_at,omitzero" yaml:"-"`
	ClosedAt  time.Time `json:"closed_at,omitzero" yaml:"-"`

	Age     int      `json:"-"` // days since the last change; 0 is today, and 1 is this week's Monday
	Took    int      `json:"-"` // days from its creation to then
	Commits []string `json:"-"`
}

type comment struct {
	ID     string    `json:"id" yaml:"-"`
	Author string    `json:"author"`
	At     time.Time `json:"at" yaml:"-"`
	Text   string    `json:"text"`
}

type event struct {
	ID      string              `json:"id" yaml:"-"`
	At      time.Time           `json:"at" yaml:"-"`
	Actor   string              `json:"actor"`
	Via     string              `json:"via" yaml:"-"`
	Action  string              `json:"action"`
	Changes []map[string]string `json:"changes"`
}

// Shape says which backlog to make.
type Shape struct {
	Size   int
	Seed   uint64
	Untidy bool
}

// New returns a backlog of about so many records, whose dates end at now. The
// same arguments give the same backlog, and its ids do not depend on the date.
func New(shape Shape, now time.Time) (Backlog, error) {
	var stories []record
	written := storiesYAML
	if shape.Untidy {
		written += untidyYAML
	}
	decoder := yaml.NewDecoder(strings.NewReader(written))
	decoder.KnownFields(true)
	if err := decoder.Decode(&stories); err != nil {
		return Backlog{}, fmt.Errorf("the stories: %w", err)
	}
	me, err := user.Current()
	if err != nil {
		return Backlog{}, err
	}
	var lines strings.Builder
	var commits []Commit
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	projects := []record{{ID: Project, Name: "Board"}, {ID: otherProject, Name: "Marketing site"}}
	generated := generate(shape.Size-len(stories), shape.Seed, stories)
	if shape.Untidy {
		spoil(generated, shape.Seed)
	}
	for _, r := range slices.Concat(projects, generated, stories) {
		if r.Kind, _, _ = strings.Cut(r.ID, "_"); r.Kind != "project" {
			r.fillIn(now)
			r.rename(maintainer, me.Username)
		}
		for _, subject := range r.Commits {
			commits = append(commits, Commit{subject, r.UpdatedAt})
		}
		if err := encoder.Encode(r); err != nil {
			return Backlog{}, err
		}
	}
	slices.SortStableFunc(commits, func(a, b Commit) int { return a.At.Compare(b.At) })
	return Backlog{lines.String(), commits}, nil
}

// fillIn gives a record its project and its dates. Its comments are a day apart, and the last is its last change.
func (r *record) fillIn(now time.Time) {
	if r.ProjectID == "" {
		r.ProjectID = Project
	}
	r.UpdatedAt = daysAgo(r.Age, now)
	r.CreatedAt = r.UpdatedAt.AddDate(0, 0, -cmp.Or(r.Took, quietDays))
	if slices.Contains([]string{"completed", "cancelled", "rejected", "resolved", "superseded"}, r.State) {
		r.ClosedAt = r.UpdatedAt
	}
	for i := range r.Comments {
		r.Comments[i].ID = fmt.Sprintf("comment_%s-%d", r.ID[len(r.Kind)+1:], i)
		r.Comments[i].At = r.UpdatedAt.AddDate(0, 0, i+1-len(r.Comments))
	}
	for i := range r.History {
		e := &r.History[i]
		e.ID, e.At, e.Via = fmt.Sprintf("event_%s%d", r.ID[len(r.Kind)+1:], i), r.UpdatedAt.AddDate(0, 0, i+1-len(r.History)), "cli"
	}
}

func (r *record) rename(from, to string) {
	names := []*string{&r.Assignee, &r.To}
	for i := range r.Comments {
		names = append(names, &r.Comments[i].Author)
	}
	for _, name := range names {
		if *name == from {
			*name = to
		}
	}
}

// daysAgo is near noon, so that a day is the same in most time zones, and is never after now.
func daysAgo(age int, now time.Time) time.Time {
	day := midnight(now, age)
	if age == 1 {
		day = Monday(now)
	}
	return day.Add(min(12*time.Hour, now.Sub(day))).Truncate(time.Second).UTC()
}

// Monday is the start of now's week.
func Monday(now time.Time) time.Time { return midnight(now, (int(now.Weekday())+6)%7) }

func midnight(now time.Time, daysBack int) time.Time {
	return time.Date(now.Year(), now.Month(), now.Day()-daysBack, 0, 0, 0, 0, now.Location())
}
