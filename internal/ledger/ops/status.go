package ops

import (
	"cmp"
	"context"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"assync/internal/ledger"
	"assync/internal/ledger/gitstate"
	"assync/internal/ledger/store"
	"assync/internal/query"
	"assync/internal/shared/fault"
)

// statusItems bounds each list in a status. The counts hold the totals.
const statusItems = 5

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

// StatusOptions trade one part of a status for another.
type StatusOptions struct {
	// Quick leaves out what git must work for: whether the tree is dirty, and the commits since the last change.
	Quick bool `json:"quick,omitempty"`
	Names bool `json:"names,omitempty" jsonschema:"Add labels, people"`
}

// Status reports on one project.
func (s Service) Status(ctx context.Context, projectID string, options StatusOptions) (status query.Standing, err error) {
	at, err := s.in(projectID).read(ctx, topic{}, func(tx store.Tx, at site) error {
		status = s.readLedger(tx, at, options)
		return nil
	})
	if err == nil {
		s.readGit(ctx, at, options, &status)
	}
	return status, err
}

// AllStatuses is where every project stands.
type AllStatuses struct {
	Projects []query.Standing `json:"projects"`
}

// StatusOfAll reports on every project. It fails on an empty ledger, where a gate
// that passed would hide a failed import.
func (s Service) StatusOfAll(ctx context.Context, options StatusOptions) (AllStatuses, error) {
	list, err := s.Projects(ctx)
	if err == nil && len(list.Projects) == 0 {
		return AllStatuses{}, fault.New(fault.ProjectNotFound, "the ledger has no projects").WithHint(ledger.RegisterHint)
	}
	all := AllStatuses{make([]query.Standing, len(list.Projects))}
	var group errgroup.Group
	group.SetLimit(8)
	for i, project := range list.Projects {
		group.Go(func() (err error) {
			all.Projects[i], err = s.Status(ctx, project.ID, options)
			return err
		})
	}
	return all, cmp.Or(err, group.Wait())
}

// readLedger reads the counts, what is ready, what is in progress, and each class that waits.
func (s Service) readLedger(tx store.Tx, at site, options StatusOptions) query.Standing {
	project := at.project
	queries := []store.Query{{Filter: readyFilter(project.ID), Limit: statusItems, Count: true}}
	for _, class := range append([]Class{{ledger.Mission, ledger.Active}}, WaitingClasses()...) {
		filter := filterOf(project.ID, store.ClassesOf(class.Kind, class.State))
		queries = append(queries, store.Query{Filter: filter, Limit: statusItems, Count: true})
	}
	counts, lists := tx.Overview(project.ID, queries...)
	status := query.Standing{
		ProjectID: project.ID, Name: project.Name, Path: project.Path, LastChange: project.ChangedAt,
		User: s.user(), Unsynced: at.behind.Notice, OtherProjects: []string{},
		Counts: query.Counts{
			Missions: counts.Of(ledger.Mission), Handoffs: counts.Of(ledger.Handoff),
			Decisions: counts.Of(ledger.Decision), Authorizations: counts.Of(ledger.Authorization),
		},
	}
	status.Ready, status.MoreReady = statusList(lists[0])
	status.InProgress, status.MoreInProgress = statusList(lists[1])
	status.Waiting, status.MoreWaiting = statusList(lists[2:]...)
	for _, other := range at.projects {
		if other.ID != project.ID {
			status.OtherProjects = append(status.OtherProjects, other.ID)
		}
	}
	addRequests(tx, &status)
	addDifferences(tx, &status, at.behind)
	if ledger.Foreseen(status.LastChange) {
		status.LastChange = lastEvent(tx, project.ID)
	}
	if options.Names {
		const most = 500 // This keeps the status within the size of a tool's result.
		status.Labels, _ = cut(tx.Names(project.ID, store.Labels), most)
		status.People, _ = cut(tx.Names(project.ID, store.Assignees), most)
	}
	return status
}

// lastEvent stands for the last change, if a record is dated in the future.
func lastEvent(tx store.Tx, projectID string) time.Time {
	past := store.Filter{ProjectID: projectID, Until: ledger.Now().Add(ledger.Tick)}
	if events := tx.Audit(store.AuditQuery{Filter: past, Limit: 1}); len(events) > 0 {
		return events[0].At
	}
	return time.Time{}
}

// addRequests says what each of the waiting authorizations is for.
func addRequests(tx store.Tx, status *query.Standing) {
	for _, waiting := range status.Waiting {
		if waiting.State != ledger.Requested {
			continue
		}
		if request := tx.Find(waiting.ID); request != nil {
			status.Requests = append(status.Requests, query.Request{
				ID: request.ID, By: ledger.Brief(request.RequestedBy), Action: string(request.Action),
				Target: summariesByID(tx, request.TargetID)[request.TargetID],
				Reason: ledger.Brief(cmp.Or(request.Rationale, request.Note, request.Outcome)), Next: NextCommands(request, nil),
			})
		}
	}
}

// statusList keeps what names each record and who has it, and counts the rest.
func statusList(lists ...store.Result) (items []ledger.Summary, more int) {
	items = []ledger.Summary{}
	for _, list := range lists {
		for _, row := range list.Rows {
			item := row.Summary
			item.MissionID, item.From, item.Note = "", "", ""
			items = append(items, item)
		}
		more += list.Total - len(list.Rows)
	}
	return items, more
}

// readGit adds the live state. A repository that cannot be read is part of the
// status, and no failure: the ledger's own facts still hold.
func (s Service) readGit(ctx context.Context, at site, options StatusOptions, status *query.Standing) {
	repo, err := s.checkout(ctx, at)
	if err != nil {
		status.GitError = err.Error()
		return
	}
	if own, _ := gitstate.Find(at.project.Path); !own.SameTree(repo) {
		status.Worktree = repo.Root
	}
	if options.Quick {
		status.Branch, status.Head = repo.Position(ctx)
		status.Detached = status.Branch == "" && status.Head != ""
		return
	}
	var counting sync.WaitGroup
	defer counting.Wait()
	if !status.LastChange.IsZero() {
		counting.Go(func() {
			if commits, err := repo.CommitsSince(ctx, status.LastChange, at.project.ChangedHead); err == nil {
				status.CommitsSince = &commits
			}
		})
	}
	state, err := repo.State(ctx)
	if err != nil {
		status.GitError = err.Error()
		return
	}
	status.Branch, status.Head, status.Detached = state.Branch, state.Head, state.Branch == ""
	if status.GitError = state.Doubt; state.Doubt == "" {
		status.Dirty = &state.Dirty
	}
}
