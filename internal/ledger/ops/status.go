package ops

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"assync/internal/ledger"
	"assync/internal/ledger/gitstate"
	"assync/internal/ledger/store"
)

// waitingPerClass bounds the size of a status. The counts hold the totals.
const waitingPerClass = 5

// Status is where a project stands.
type Status struct {
	ProjectID string `json:"project_id"`
	Name      string `json:"name"`
	Path      string `json:"path,omitempty"`
	// Worktree is set when the live state is that of another of the repository's worktrees.
	Worktree string `json:"worktree,omitempty"`
	Branch   string `json:"branch,omitempty"`
	Head     string `json:"head,omitempty"`
	Detached bool   `json:"detached,omitempty"`
	Dirty    *bool  `json:"dirty,omitempty"`
	// GitError says why branch, head and dirty are absent.
	GitError      string           `json:"git_error,omitempty"`
	Counts        Counts           `json:"counts"`
	Waiting       []ledger.Summary `json:"waiting_for_a_person"`
	MoreWaiting   int              `json:"more_waiting,omitempty"`
	LastChange    time.Time        `json:"last_change,omitzero"`
	CommitsSince  *int             `json:"commits_since_last_change,omitempty"`
	OtherProjects []string         `json:"other_projects"`
}

// Counts holds the exact number of records in each state.
type Counts struct {
	Missions       map[ledger.State]int `json:"missions"`
	Handoffs       map[ledger.State]int `json:"handoffs"`
	Decisions      map[ledger.State]int `json:"decisions"`
	Authorizations map[ledger.State]int `json:"authorizations"`
}

// Of returns the counts of one kind.
func (c Counts) Of(kind ledger.Kind) map[ledger.State]int {
	return map[ledger.Kind]map[ledger.State]int{
		ledger.Mission: c.Missions, ledger.Handoff: c.Handoffs, ledger.Decision: c.Decisions, ledger.Authorization: c.Authorizations,
	}[kind]
}

// Class is the records of one kind in one state.
type Class struct {
	Kind  ledger.Kind
	State ledger.State
}

// String is the class's name in --fail-on, such as "pending-decisions".
func (c Class) String() string { return string(c.State) + "-" + string(c.Kind) + "s" }

// WaitingClasses lists the records that wait for a person, the most urgent first.
func WaitingClasses() []Class {
	return []Class{
		{ledger.Authorization, ledger.Requested},
		{ledger.Decision, ledger.Pending},
		{ledger.Mission, ledger.Blocked},
		{ledger.Handoff, ledger.Pending},
	}
}

// Status reports on one project.
func (s Service) Status(ctx context.Context, projectID string) (status Status, err error) {
	var project store.Project
	err = s.Store.View(ctx, func(tx *store.Tx) (err error) {
		if project, status.OtherProjects, err = s.Choose(tx, projectID); err != nil {
			return err
		}
		return status.readLedger(tx, project)
	})
	if err == nil {
		s.readGit(ctx, project, &status)
	}
	return status, err
}

// StatusOfAll reports on every project.
func (s Service) StatusOfAll(ctx context.Context) ([]Status, error) {
	list, err := s.Projects(ctx)
	if err != nil {
		return nil, err
	}
	statuses := make([]Status, len(list.Projects))
	var group errgroup.Group
	group.SetLimit(8)
	for i, project := range list.Projects {
		group.Go(func() (err error) {
			statuses[i], err = s.Status(ctx, project.ID)
			return err
		})
	}
	return statuses, group.Wait()
}

func (status *Status) readLedger(tx *store.Tx, project store.Project) error {
	counts, err := tx.Counts(project.ID)
	if err != nil {
		return err
	}
	status.ProjectID, status.Name, status.Path, status.LastChange = project.ID, project.Name, project.Path, project.ChangedAt
	status.Counts = Counts{counts[ledger.Mission], counts[ledger.Handoff], counts[ledger.Decision], counts[ledger.Authorization]}
	status.Waiting = []ledger.Summary{}
	for _, class := range WaitingClasses() {
		total := counts[class.Kind][class.State]
		if total == 0 {
			continue
		}
		rows, err := tx.List(store.Filter{ProjectID: project.ID, Kind: class.Kind, State: class.State}, store.Position{}, waitingPerClass)
		if err != nil {
			return err
		}
		for _, row := range rows {
			status.Waiting = append(status.Waiting, ledger.Summary{ID: row.ID, State: row.State, Title: row.Title, Outcome: row.Outcome})
		}
		status.MoreWaiting += total - len(rows)
	}
	return nil
}

// readGit adds the live state. A repository that cannot be read is part of the
// status, and no failure: the ledger's own facts still hold.
func (s Service) readGit(ctx context.Context, project store.Project, status *Status) {
	repo, err := s.checkout(project.Project)
	if err != nil {
		status.GitError = err.Error()
		return
	}
	if own, _ := gitstate.Find(project.Path); own.Root != repo.Root {
		status.Worktree = repo.Root
	}
	var counting sync.WaitGroup
	defer counting.Wait()
	if !project.ChangedAt.IsZero() {
		counting.Go(func() {
			if commits, err := repo.CommitsSince(ctx, project.ChangedAt, project.ChangedHead); err == nil {
				status.CommitsSince = &commits
			}
		})
	}
	state, err := s.Git.State(ctx, repo)
	if err != nil {
		status.GitError = err.Error()
		return
	}
	status.Branch, status.Head, status.Detached, status.Dirty = state.Branch, state.Head, state.Branch == "", &state.Dirty
}
