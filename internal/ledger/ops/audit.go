package ops

import (
	"context"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/query"
	"assync/internal/shared/fault"
)

// StepOf shortens an event.
func StepOf(e ledger.Event) query.Step {
	return query.Step{At: e.At, Actor: ledger.Brief(e.Actor), Via: string(e.Via), Action: ledger.Brief(e.Action), Change: e.Describe()}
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
	err = s.read(ctx, s.project(projectID, recordID), func(tx store.Tx) error {
		if recordID != "" {
			if recordID, err = s.auditedID(tx, recordID); err != nil {
				return err
			}
			if log.Events, err = tx.History(recordID, limit+1); err == nil && len(log.Events) == 0 {
				return fault.New(ledger.NotFound, "no event is about %s", ledger.Brief(recordID))
			}
			return err
		}
		project, _, err := s.Choose(tx, projectID)
		if err == nil {
			log.Events, err = tx.Audit(store.AuditQuery{Filter: store.Filter{ProjectID: project.ID}, Limit: limit + 1})
		}
		return err
	})
	if log.More = len(log.Events) > limit; log.More {
		log.Events = log.Events[:limit]
	}
	return log, err
}

// auditedID is the id of the project or the record that a name stands for.
func (s Service) auditedID(tx store.Tx, name string) (string, error) {
	if id := strings.ToLower(strings.TrimSpace(name)); ledger.KindOf(id) == "project" {
		return id, nil
	}
	record, _, err := s.find(tx, name, ledger.Kinds()...)
	if err != nil {
		return "", err
	}
	return record.ID, nil
}
