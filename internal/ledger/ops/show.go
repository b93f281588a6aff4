package ops

import (
	"context"
	"slices"
	"strings"
	"time"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/shared/fault"
)

const (
	relatedShown = 15
	historyShown = 10
)

// Detail is a whole record, with what surrounds it.
type Detail struct {
	ledger.Record
	// CommitsSinceBase is how far a handoff's branch has moved, if git knows both.
	CommitsSinceBase *int `json:"commits_since_base,omitempty"`
	// Related holds the handoffs, decisions and authorizations that belong to the record.
	Related     []ledger.Summary `json:"related,omitempty"`
	MoreRelated bool             `json:"more_related,omitempty"`
	History     []Step           `json:"history"`
	// Next holds the commands that a person could run now.
	Next []string `json:"next"`
}

// Step is an audit event in brief.
type Step struct {
	At     time.Time      `json:"at"`
	Actor  string         `json:"actor"`
	Via    ledger.Channel `json:"via"`
	Action string         `json:"action"`
	Change string         `json:"change,omitempty"`
}

// StepOf shortens an event.
func StepOf(e ledger.Event) Step {
	return Step{e.At, ledger.Brief(e.Actor), e.Via, ledger.Brief(e.Action), e.Describe()}
}

// Show returns the record with exactly this id.
func (s Service) Show(ctx context.Context, kind ledger.Kind, id string) (detail Detail, err error) {
	var project *ledger.Project
	err = s.Store.View(ctx, func(tx *store.Tx) error {
		record, err := tx.Get(kind, id)
		if err != nil {
			return err
		}
		detail.Record = *record
		if detail.Related, err = tx.Children(id, relatedShown+1); err != nil {
			return err
		}
		if project, err = tx.Project(record.ProjectID); err != nil {
			return err
		}
		events, err := tx.History(id, historyShown)
		detail.History = make([]Step, len(events))
		for i, event := range events {
			detail.History[i] = StepOf(event)
		}
		return err
	})
	if err != nil {
		return detail, err
	}
	detail.Revisions = nil
	if detail.MoreRelated = len(detail.Related) > relatedShown; detail.MoreRelated {
		detail.Related = detail.Related[:relatedShown]
	}
	detail.Next = NextCommands(&detail.Record, detail.Related)
	if detail.BaseCommit != "" && detail.Branch != "" {
		repo, _ := s.checkout(*project)
		if commits, err := repo.CommitsOn(ctx, detail.Branch, detail.BaseCommit); err == nil {
			detail.CommitsSinceBase = &commits
		}
	}
	return detail, nil
}

// NextCommands lists what a person could run to move a record on, or to answer
// the requests among its related records.
func NextCommands(r *ledger.Record, related []ledger.Summary) []string {
	commands := []string{}
	for _, other := range related {
		if other.State == ledger.Requested {
			commands = append(commands, NextCommands(&ledger.Record{Kind: ledger.Authorization, ID: other.ID, State: other.State}, nil)...)
		}
	}
	for _, to := range r.Kind.Next(r.State) {
		command := map[ledger.State]string{
			ledger.Accepted: "accept ID", ledger.Rejected: "reject ID", ledger.Completed: "complete ID",
			ledger.Resolved: `resolve ID "OUTCOME"`, ledger.Superseded: "supersede ID",
			ledger.Granted: "grant ID", ledger.Denied: "deny ID",
		}[to]
		if r.Kind == ledger.Mission {
			command = "transition ID " + string(to)
		}
		if command != "" {
			commands = append(commands, "assync "+string(r.Kind)+" "+strings.Replace(command, "ID", r.ID, 1))
		}
	}
	return commands
}

// Expand turns what a person typed into a whole id: any unique start of one,
// with or without its prefix, in any letter case.
func (s Service) Expand(ctx context.Context, typed string, kinds ...ledger.Kind) (id string, err error) {
	typed = strings.ToLower(strings.TrimSpace(typed))
	var matches []string
	err = s.Store.View(ctx, func(tx *store.Tx) error {
		for _, kind := range kinds {
			suffix := strings.TrimPrefix(typed, string(kind)+"_")
			if suffix == "" {
				continue
			}
			ids, err := tx.IDsWithPrefix(string(kind) + "_" + suffix)
			if err != nil {
				return err
			}
			if slices.Contains(ids, string(kind)+"_"+suffix) {
				ids = ids[:1]
			}
			matches = append(matches, ids...)
		}
		return nil
	})
	switch {
	case err != nil:
		return "", err
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		return "", fault.New(ledger.Invalid, "%q starts several ids, among them %s", typed, ledger.Join(matches)).WithHint("Type more of the id.")
	case len(kinds) == 1:
		return "", fault.New(ledger.NotFound, "no %s has the id %q", kinds[0], ledger.Brief(typed)).WithHint("See `assync %s list`.", kinds[0])
	default:
		return "", fault.New(ledger.NotFound, "no record has the id %q", ledger.Brief(typed))
	}
}

// AuditLog is the newest part of the audit log, newest first.
type AuditLog struct {
	Events []ledger.Event `json:"events"`
	More   bool           `json:"more,omitempty"`
}

// Audit lists the events of one record or, if recordID is empty, of a project.
func (s Service) Audit(ctx context.Context, projectID, recordID string, limit int) (log AuditLog, err error) {
	if limit < 1 {
		return log, fault.New(ledger.Invalid, "the limit must be at least 1")
	}
	err = s.Store.View(ctx, func(tx *store.Tx) error {
		if recordID != "" {
			if log.Events, err = tx.History(recordID, limit+1); err == nil && len(log.Events) == 0 {
				return fault.New(ledger.NotFound, "no event is about %s", ledger.Brief(recordID))
			}
			return err
		}
		project, _, err := s.Choose(tx, projectID)
		if err == nil {
			log.Events, err = tx.Audit(project.ID, limit+1)
		}
		return err
	})
	if log.More = len(log.Events) > limit; log.More {
		log.Events = log.Events[:limit]
	}
	return log, err
}
