package query

import (
	"cmp"
	"slices"
	"time"
)

// Summary is a record as lists show it. Its size is bounded.
type Summary struct {
	ID    string `json:"id"`
	State State  `json:"state"`
	Title string `json:"title"`
	Ref   string `json:"ref,omitempty"`
	// Date is a day in the reader's time zone, so the list that shows it sets it.
	Date string `json:"date,omitempty"`
	// Days is how long it was open, in a list that is sorted by that.
	Days      *int      `json:"days,omitempty"`
	Assignee  string    `json:"assignee,omitempty"`
	Priority  *Priority `json:"priority,omitempty"`
	MissionID string    `json:"mission_id,omitempty"`
	From      string    `json:"from,omitempty"`
	To        string    `json:"to,omitempty"`
	Outcome   string    `json:"outcome,omitempty"`
	Note      string    `json:"note,omitempty"`
	// Snippet is the passage that matched a search.
	Snippet string `json:"snippet,omitempty"`
}

// Name is what a record goes by: its ref, or its id if it has none.
func (s Summary) Name() string {
	if s.Ref == "[redacted]" {
		return s.ID
	}
	return cmp.Or(s.Ref, s.ID)
}

// Dated adds to a record's summary the value that the query sorts or filters it by.
func (q Query) Dated(s Summary, it *Item) Summary {
	if s.Date = Day(q.Date(it)); q.Sort == "slowest" && it.Took() >= 0 {
		s.Days = new(int(it.Took().Hours() / 24))
	}
	return s
}

// Page is part of a list.
type Page struct {
	ProjectID string `json:"project_id"`
	// Query is the one that was run, with its records named by their ids.
	Query string `json:"query"`
	// Total counts every match, on this page or not. A ranking by a question has none.
	Total      *int      `json:"total,omitempty"`
	Items      []Summary `json:"items"`
	NextCursor string    `json:"next_cursor,omitempty"`
	// Groups stands in the place of Items in a breakdown. MoreGroups counts those past the limit.
	Groups     []Group `json:"groups,omitempty"`
	MoreGroups int     `json:"more_groups,omitempty"`
	// Undated counts the records that a period could not judge, since they have no such date.
	Undated int `json:"undated,omitempty"`
	// Named holds the records that the query names.
	Named []Summary `json:"named,omitempty"`
	// Unknown holds the labels and people that the query names and no record has.
	Unknown []UnknownName `json:"unknown,omitempty"`
}

// SetGroups keeps the first groups of a breakdown, and counts the rest. Those who lack
// the field come last whatever their number, so their group is always kept.
func (p *Page) SetGroups(groups []Group, limit int) {
	if p.Groups = groups[:min(len(groups), limit)]; len(groups) > limit && groups[len(groups)-1].Name == "" {
		p.Groups = append(slices.Clip(p.Groups), groups[len(groups)-1])
	}
	p.MoreGroups = len(groups) - len(p.Groups)
}

// Group is one total of a breakdown. Its name is empty for the records that lack the field.
type Group struct {
	Name  string `json:"name"`
	Total int    `json:"total"`
}

// UnknownName is a value of label: or assignee: that no record has.
type UnknownName struct {
	Field   string `json:"field"`
	Value   string `json:"value"`
	Nearest string `json:"nearest,omitempty"`
}

// Comment is a remark on a record.
type Comment struct {
	ID     string    `json:"id"`
	Author string    `json:"author"`
	At     time.Time `json:"at"`
	Text   string    `json:"text"`
}

// Surroundings is what is shown beside a whole record.
type Surroundings struct {
	// Ready is set for a planned mission, and says whether it can start.
	Ready *bool `json:"ready,omitempty"`
	// WaitsFor holds the ids of an open mission's dependencies that are not closed.
	WaitsFor []string  `json:"waits_for,omitempty"`
	Children *Progress `json:"children,omitempty"`
	// Differences holds the fields in which the ledger has kept its value, and not taken that of the record's tracker.
	Differences []Difference `json:"differs_from_tracker,omitempty"`
	// CommitsSinceBase is how far a handoff's branch has moved, if git knows both.
	CommitsSinceBase *int `json:"commits_since_base,omitempty"`
	// Related holds the records that this one names, then the first of those that name it.
	Related     []Related `json:"related,omitempty"`
	MoreRelated bool      `json:"more_related,omitempty"`
	// Commits holds the newest commits whose messages name the record.
	Commits     []Commit `json:"commits,omitempty"`
	MoreCommits int      `json:"more_commits,omitempty"`
	// CommitsSearched is set if the history was too long to search whole.
	CommitsSearched int `json:"commits_searched,omitempty"`
	// History holds the newest events, the newest first.
	History     []Step `json:"history"`
	MoreHistory bool   `json:"more_history,omitempty"`
	// Next holds the commands that a person could run now.
	Next []string `json:"next"`
}

// Difference is a field in which the ledger has kept its own value.
type Difference struct {
	Field   string `json:"field"`
	Here    string `json:"here"`
	Tracker string `json:"tracker"`
}

// Progress counts a mission's children.
type Progress struct {
	Total     int `json:"total"`
	Completed int `json:"completed"`
	Cancelled int `json:"cancelled"`
}

// Related is a record, and what it is to the one shown.
type Related struct {
	Summary
	Relation string `json:"relation"`
}

// Commit is a commit whose message names a record.
type Commit struct {
	Hash    string `json:"hash"`
	Date    string `json:"date"`
	Subject string `json:"subject"`
}

// Step is an audit event in brief.
type Step struct {
	At     time.Time `json:"at"`
	Actor  string    `json:"actor"`
	Via    string    `json:"via"`
	Action string    `json:"action"`
	Change string    `json:"change,omitempty"`
}

// Changes is the answer to a history: the newest changes, each with its record.
type Changes struct {
	// Query is the one that was run, with its record named by its id.
	Query   string       `json:"query"`
	Steps   []RecordStep `json:"steps,omitempty"`
	More    bool         `json:"more,omitempty"`
	Records []Summary    `json:"records,omitempty"`
}

// RecordStep is a change, and the record that it was made to.
type RecordStep struct {
	RecordID string `json:"record_id"`
	Step
}

// Standing is where a project stands.
type Standing struct {
	ProjectID string `json:"project_id"`
	Name      string `json:"name"`
	Path      string `json:"path,omitempty"`
	// User is whom "me" stands for.
	User string `json:"user"`
	// Worktree is set when the live state is that of another worktree or clone.
	Worktree string `json:"worktree,omitempty"`
	Branch   string `json:"branch,omitempty"`
	Head     string `json:"head,omitempty"`
	Detached bool   `json:"detached,omitempty"`
	Dirty    *bool  `json:"dirty,omitempty"`
	// GitError says why dirty is absent, and branch and head if they are too.
	GitError string `json:"git_error,omitempty"`
	// Differing counts the records that have [Surroundings.Differences].
	Differing int `json:"differ_from_tracker,omitempty"`
	// Unsynced says that the project's shared file or its backlog holds changes which these facts lack.
	Unsynced       string    `json:"unsynced,omitempty"`
	Counts         Counts    `json:"counts"`
	Waiting        []Summary `json:"waiting_for_a_person"`
	MoreWaiting    int       `json:"more_waiting,omitempty"`
	Requests       []Request `json:"requests,omitempty"`
	Ready          []Summary `json:"ready"`
	MoreReady      int       `json:"more_ready,omitempty"`
	InProgress     []Summary `json:"in_progress"`
	MoreInProgress int       `json:"more_in_progress,omitempty"`
	LastChange     time.Time `json:"last_change,omitzero"`
	CommitsSince   *int      `json:"commits_since_last_change,omitempty"`
	OtherProjects  []string  `json:"other_projects"`
	// Labels and People are those in use, the most used first. They come only on request.
	Labels []string `json:"labels,omitempty"`
	People []string `json:"people,omitempty"`
}

// Request says what one of the waiting authorizations asks of a person.
type Request struct {
	ID     string  `json:"id"`
	By     string  `json:"requested_by"`
	Action string  `json:"action"`
	Target Summary `json:"target"`
	Reason string  `json:"reason,omitempty"`
	// Next holds the commands that grant and deny it.
	Next []string `json:"next"`
}

// Counts holds the exact number of records in each state.
type Counts struct {
	Missions       map[State]int `json:"missions"`
	Handoffs       map[State]int `json:"handoffs"`
	Decisions      map[State]int `json:"decisions"`
	Authorizations map[State]int `json:"authorizations"`
}

// Of returns the counts of one kind.
func (c Counts) Of(kind Kind) map[State]int {
	return map[Kind]map[State]int{Mission: c.Missions, Handoff: c.Handoffs, Decision: c.Decisions, Authorization: c.Authorizations}[kind]
}
