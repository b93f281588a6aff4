package ops

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/query"
	"assync/internal/shared/fault"
)

const (
	defaultChanges = 10
	maxChanges     = 100
)

// StepOf shortens an event.
func StepOf(e ledger.Event) query.Step {
	return query.Step{At: e.At, Actor: ledger.Brief(e.Actor), Via: string(e.Via), Action: ledger.Brief(e.Action), Change: e.Describe()}
}

func commentStep(c ledger.Comment) query.Step {
	return query.Step{At: c.At, Actor: ledger.Brief(c.Author), Action: "comment", Change: `"` + ledger.Brief(c.Text) + `"`}
}

// AuditLog is the newest part of the audit log, newest first.
type AuditLog struct {
	Events []ledger.Event `json:"events"`
	More   bool           `json:"more,omitempty"`
}

// Audit lists the events of one record or, if name is empty, of a project. A project's
// id stands for the events of its registration, which outlive it.
func (s Service) Audit(ctx context.Context, projectID, name string, limit int) (log AuditLog, err error) {
	if limit < 1 {
		return log, fault.New(ledger.Invalid, "the limit must be at least 1")
	}
	if id := ledger.RefKey(name); ledger.KindOf(id) == "project" {
		err = s.Store.View(ctx, func(tx store.Tx) error {
			if log.Events = tx.History(id, limit+1); len(log.Events) == 0 {
				return fault.New(ledger.NotFound, "no event is about %s", ledger.Brief(id))
			}
			return nil
		})
	} else {
		_, err = s.in(projectID).read(ctx, optional(anyKind, name), func(tx store.Tx, at site) error {
			if name != "" {
				log.Events = tx.History(at.record.ID, limit+1)
			} else {
				log.Events = tx.Audit(store.AuditQuery{Filter: store.Filter{ProjectID: at.project.ID}, Limit: limit + 1})
			}
			return nil
		})
	}
	log.Events, log.More = cut(log.Events, limit)
	return log, err
}

// cut returns the first items, and whether there were more.
func cut[T any](items []T, limit int) ([]T, bool) {
	return items[:min(len(items), limit)], len(items) > limit
}

// History answers what follows the verb in a history query: who changed what, the newest first.
func (s Service) History(ctx context.Context, projectID, asked string) (changes query.Changes, err error) {
	q := query.Query{Verb: query.History}
	if err := q.Add(asked, time.Now()); err != nil {
		return changes, err
	}
	limit := min(cmp.Or(q.Limit, defaultChanges), maxChanges)
	_, err = s.in(projectID).in(q.Project).read(ctx, optional(anyKind, q.Record), func(tx store.Tx, at site) error {
		if q.Record = at.record.ID; q.Record != "" {
			changes = s.recordChanges(tx, q, at.record)
		} else {
			changes = s.projectChanges(tx, q, at.project.ID, limit+1)
		}
		return nil
	})
	changes.Query = q.String()
	changes.Steps, changes.More = cut(changes.Steps, limit)
	return changes, err
}

// recordChanges gives each comment its own author and time, whenever an import brought it.
func (s Service) recordChanges(tx store.Tx, q query.Query, r ledger.Record) query.Changes {
	var steps []query.RecordStep
	for _, event := range tx.History(r.ID, -1) {
		event.Changes = slices.DeleteFunc(event.Changes, func(c ledger.Change) bool { return r.Comment(c.Field) != nil })
		if len(event.Changes) > 0 {
			steps = append(steps, query.RecordStep{RecordID: r.ID, Step: StepOf(event)})
		}
	}
	for _, comment := range slices.Backward(r.Comments) {
		steps = append(steps, query.RecordStep{RecordID: r.ID, Step: commentStep(comment)})
	}
	steps = slices.DeleteFunc(steps, func(step query.RecordStep) bool {
		return !s.isAskedFor(q, step.Actor) || !periodOf(q).Holds(step.At)
	})
	slices.SortStableFunc(steps, func(a, b query.RecordStep) int { return b.At.Compare(a.At) })
	return query.Changes{Steps: steps, Records: []ledger.Summary{r.Summary()}}
}

func (s Service) projectChanges(tx store.Tx, q query.Query, projectID string, limit int) (changes query.Changes) {
	period := periodOf(q)
	audit := store.AuditQuery{Filter: store.Filter{ProjectID: projectID, Since: period.From, Until: period.To}, Limit: limit}
	if slices.Contains(q.Needs(), "actor") {
		audit.Actors = slices.DeleteFunc(tx.Actors(projectID), func(actor string) bool { return !s.isAskedFor(q, actor) })
	}
	events := tx.Audit(audit)
	var ids []string
	for _, event := range events {
		ids = append(ids, event.RecordID)
		changes.Steps = append(changes.Steps, query.RecordStep{RecordID: event.RecordID, Step: StepOf(event)})
	}
	records := tx.Records(ids...)
	slices.SortFunc(records, func(a, b ledger.Record) int { return strings.Compare(a.ID, b.ID) })
	for _, r := range records {
		changes.Records = append(changes.Records, r.Summary())
		for i, event := range events {
			if event.RecordID != r.ID || event.Action != "comment" || len(event.Changes) != 1 {
				continue
			}
			if comment := r.Comment(event.Changes[0].Field); comment != nil {
				changes.Steps[i].Step = commentStep(*comment)
			}
		}
	}
	return changes
}

func (s Service) isAskedFor(q query.Query, actor string) bool {
	isActor := func(name string) bool { return sameName(actor)(s.expandMe(name)) }
	return !slices.ContainsFunc(q.Terms, func(t query.Term) bool {
		return t.Field == "actor" && slices.ContainsFunc(t.Values, isActor) == t.Not
	})
}

func periodOf(q query.Query) query.Period {
	if on, has := q.Term("on"); has {
		return on.Periods()[0]
	}
	return query.Period{}
}
