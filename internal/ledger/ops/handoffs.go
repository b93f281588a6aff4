package ops

import (
	"context"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/gitstate"
	"assync/internal/query"
	"assync/internal/shared/fault"
)

// NewHandoff passes a mission's work on.
type NewHandoff struct {
	MissionID string   `json:"mission_id"`
	From      string   `json:"from,omitempty" jsonschema:"By default, you"`
	To        string   `json:"to" jsonschema:"Agent, role or person"`
	Done      []string `json:"done,omitempty"`
	Remaining []string `json:"remaining,omitempty"`
	Uncertain []string `json:"uncertain,omitempty"`
	Worktree  string   `json:"worktree,omitempty" jsonschema:"Your folder, if you moved"`
}

// CreateHandoff adds a pending handoff, at the caller's present branch and commit.
func (s Service) CreateHandoff(ctx context.Context, in NewHandoff) (Written, error) {
	at, err := s.prepare(ctx, named(ledger.Mission, in.MissionID))
	if err != nil {
		return Written{}, err
	}
	tree, err := s.workingTree(ctx, at, in.Worktree)
	if err != nil {
		return Written{}, err
	}
	branch, base := tree.Position(ctx)
	// Here "me" is the actor and not the user, since an agent hands on its own work.
	from := strings.TrimSpace(in.From)
	if from == "" || query.NameKey(from) == "me" {
		from = s.Actor.Name
	}
	return s.commit(ctx, at, func(w *Write, at site) (*ledger.Record, error) {
		if err := w.refuseCancelled(at.record.ID); err != nil {
			return nil, err
		}
		return w.create(&ledger.Record{
			Kind: ledger.Handoff, ProjectID: at.project.ID, MissionID: at.record.ID,
			From: from, To: s.expandMe(in.To), Done: in.Done, Remaining: in.Remaining, Uncertain: in.Uncertain,
			Branch: branch, BaseCommit: base,
		})
	})
}

// workingTree is where the caller does a project's work, which may be a repository nested
// in the project, such as a submodule. Outside git, a handoff simply has no branch.
func (s Service) workingTree(ctx context.Context, at site, folder string) (tree gitstate.Repo, err error) {
	if folder != "" {
		if s.Dir, err = s.folder(folder); err != nil {
			return tree, err
		}
	}
	here, _ := gitstate.Find(s.Dir)
	inProject := gitstate.Holds(at.project.Path, s.Dir)
	for outer := here; !inProject && outer.Root != ""; outer = outer.Enclosing() {
		inProject = at.owns(ctx, outer)
	}
	switch {
	case inProject:
		return here, nil
	case folder != "":
		return tree, fault.New(ledger.Invalid, "%s is not a worktree or a clone of %s", ledger.Brief(folder), at.project.ID).
			WithHint("Give the folder that you work in, or leave it out.")
	}
	tree, _ = gitstate.Find(at.project.Path)
	return tree, nil
}

// refuseCancelled keeps the work of a cancelled mission from being handed on or taken over.
func (w *Write) refuseCancelled(missionID string) error {
	mission, err := w.Get(missionID)
	if err != nil || mission.State != ledger.Cancelled {
		return err
	}
	return fault.New(ledger.IllegalTransition, "%s is cancelled, so it has no work to hand on", mission.ID).
		WithHint("Reject any handoff of it that is pending. A person can reopen it: `assync mission reopen %s`.", mission.ID)
}
