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
)

const (
	defaultChanges = 10
	maxChanges     = 100
)

// History answers what follows the verb in a history query: who changed what, the newest first.
func (s Service) History(ctx context.Context, projectID, asked string) (changes query.Changes, err error) {
	q := query.Query{Verb: query.History}
	if err := q.Add(asked, time.Now()); err != nil {
		return changes, err
	}
	s.ProjectID = cmp.Or(q.Project, projectID, s.ProjectID)
	limit := min(cmp.Or(q.Limit, defaultChanges), maxChanges)
	err = s.read(ctx, s.project("", q.Record), func(tx store.Tx) error {
		var steps []query.RecordStep
		var records []ledger.Record
		if q.Record == "" {
			steps, records, err = s.projectSteps(tx, q, limit+1)
		} else {
			steps, records, err = s.recordSteps(tx, &q)
		}
		changes = query.Changes{Query: q.String(), Steps: steps[:min(len(steps), limit)], More: len(steps) > limit}
		for _, r := range records {
			changes.Records = append(changes.Records, r.Summary())
		}
		return err
	})
	return changes, err
}

// recordSteps gives each comment its own author and time, whenever an import brought it.
func (s Service) recordSteps(tx store.Tx, q *query.Query) (steps []query.RecordStep, records []ledger.Record, err error) {
	r, _, err := s.find(tx, q.Record, ledger.Kinds()...)
	if err != nil {
		return nil, nil, err
	}
	q.Record = r.ID
	events, err := tx.History(r.ID, -1)
	for _, event := range events {
		if event.Changes = slices.DeleteFunc(event.Changes, func(c ledger.Change) bool { return r.Comment(c.Field) != nil }); len(event.Changes) > 0 {
			steps = append(steps, query.RecordStep{RecordID: r.ID, Step: StepOf(event)})
		}
	}
	for _, comment := range slices.Backward(r.Comments) {
		steps = append(steps, query.RecordStep{RecordID: r.ID, Step: commentStep(comment)})
	}
	steps = slices.DeleteFunc(steps, func(step query.RecordStep) bool {
		return !s.isAskedFor(*q, step.Actor) || !periodOf(*q).Holds(step.At)
	})
	slices.SortStableFunc(steps, func(a, b query.RecordStep) int { return b.At.Compare(a.At) })
	return steps, []ledger.Record{*r}, err
}

func commentStep(c ledger.Comment) query.Step {
	return query.Step{At: c.At, Actor: ledger.Brief(c.Author), Action: "comment", Change: `"` + ledger.Brief(c.Text) + `"`}
}

func (s Service) projectSteps(tx store.Tx, q query.Query, limit int) (steps []query.RecordStep, records []ledger.Record, err error) {
	project, _, err := s.Choose(tx, "")
	if err != nil {
		return nil, nil, err
	}
	period := periodOf(q)
	audit := store.AuditQuery{Filter: store.Filter{ProjectID: project.ID, Since: period.From, Until: period.To}, Limit: limit}
	if slices.ContainsFunc(q.Terms, func(t query.Term) bool { return t.Field == "actor" }) {
		if audit.Actors, err = tx.Actors(project.ID); err != nil {
			return nil, nil, err
		}
		audit.Actors = slices.DeleteFunc(audit.Actors, func(actor string) bool { return !s.isAskedFor(q, actor) })
	}
	events, err := tx.Audit(audit)
	if err != nil {
		return nil, nil, err
	}
	var ids []string
	for _, event := range events {
		ids = append(ids, event.RecordID)
	}
	records, err = tx.Records(ids...)
	slices.SortFunc(records, func(a, b ledger.Record) int { return strings.Compare(a.ID, b.ID) })
	for _, event := range events {
		step := StepOf(event)
		if at := slices.IndexFunc(records, func(r ledger.Record) bool { return r.ID == event.RecordID }); at >= 0 && len(event.Changes) == 1 {
			if comment := records[at].Comment(event.Changes[0].Field); comment != nil && event.Action == "comment" {
				step = commentStep(*comment)
			}
		}
		steps = append(steps, query.RecordStep{RecordID: event.RecordID, Step: step})
	}
	return steps, records, err
}

func (s Service) isAskedFor(q query.Query, actor string) bool {
	return !slices.ContainsFunc(q.Terms, func(t query.Term) bool {
		return t.Field == "actor" && slices.ContainsFunc(t.Values, func(name string) bool { return sameName(actor)(s.expandMe(name)) }) == t.Not
	})
}

func periodOf(q query.Query) query.Period {
	if on, has := q.Term("on"); has {
		return on.Periods()[0]
	}
	return query.Period{}
}
