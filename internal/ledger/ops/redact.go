package ops

import (
	"context"
	"slices"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
)

// Redaction reports what was blanked.
type Redaction struct {
	ID    string `json:"id"`
	Field string `json:"field"`
	// Blanked is false if the field had no text left to remove, present or past.
	Blanked bool `json:"blanked"`
	// StillIn lists records in which some other field, present or past, holds the same text.
	StillIn []string `json:"still_in"`
}

// Redact blanks a field, every value that it ever had, and the copies that a
// grant made of those. Then it rebuilds the file, so that no free page keeps them.
func (s Service) Redact(ctx context.Context, id, field string) (Redaction, error) {
	report := Redaction{ID: id, Field: field, StillIn: []string{}}
	at, err := s.atRecord(ctx, id, ledger.Kinds()...)
	if err != nil {
		return report, err
	}
	_, err = s.commit(ctx, at, func(w *Write) (*ledger.Record, error) {
		record, err := w.Get(at.id)
		if err != nil {
			return nil, err
		}
		secrets, err := w.blank(record, field, func(ledger.Value) bool { return true })
		if err != nil {
			return nil, err
		}
		if err := w.blankCopies(record, secrets); err != nil {
			return nil, err
		}
		report.Blanked = len(secrets) > 0
		report.StillIn, err = holders(w.Tx, secrets)
		return record, err
	})
	if err != nil {
		return report, err
	}
	if err := s.Store.Scrub(ctx); err != nil {
		failure := ledger.Fault(err)
		failure.Message = "the field is blank, but its old text may still be in the file: " + failure.Message
		return report, failure
	}
	return report, nil
}

// blank redacts the values of one field that match, in a record and in its
// history, and returns them. If there were any, it logs an event with no values.
func (w *Write) blank(r *ledger.Record, field string, matches func(ledger.Value) bool) (removed []ledger.Value, err error) {
	remove := func(value *ledger.Value) bool {
		text := *value
		if !matches(text) || !value.Redact() {
			return false
		}
		removed = append(removed, text)
		return true
	}
	current, err := r.Text(field)
	if err != nil {
		return nil, err
	}
	if remove(&current) {
		before := r.Clone()
		r.SetText(field, current)
		r.UpdatedAt = w.Now
		if err := w.Carry(&before, r); err != nil {
			return nil, err
		}
	}
	events, err := w.History(r.ID, -1)
	if err != nil {
		return nil, err
	}
	for _, event := range events {
		at := slices.IndexFunc(event.Changes, func(c ledger.Change) bool { return c.Field == field })
		if at < 0 {
			continue
		}
		if before, after := remove(&event.Changes[at].Before), remove(&event.Changes[at].After); before || after {
			if err := w.RewriteChanges(event); err != nil {
				return nil, err
			}
		}
	}
	if len(removed) == 0 {
		return nil, nil
	}
	_, err = w.Log(w.Actor.NewEvent(w.Now, ledger.Redaction, r.ProjectID, r.ID, []ledger.Change{{Field: field}}))
	return removed, err
}

// blankCopies follows a grant, which copies a request's words to its target.
func (w *Write) blankCopies(r *ledger.Record, secrets []ledger.Value) error {
	linked, err := w.Requests(r, ledger.Granted, ledger.Denied, ledger.Expired)
	if err != nil {
		return err
	}
	if r.TargetID != "" {
		target, err := w.Get(r.TargetID)
		if err != nil {
			return err
		}
		linked = append(linked, target)
	}
	isCopy := func(value ledger.Value) bool {
		return slices.ContainsFunc(secrets, func(secret ledger.Value) bool { return slices.Equal(secret, value) })
	}
	for _, other := range linked {
		for _, field := range []string{"outcome", "rationale", "note"} {
			if !other.Kind.Has(field) {
				continue
			}
			if _, err := w.blank(other, field, isCopy); err != nil {
				return err
			}
		}
	}
	return nil
}

func holders(tx store.Tx, secrets []ledger.Value) ([]string, error) {
	// Shorter text is no secret, and would match all over the ledger.
	const shortestSecret = 8
	ids := []string{}
	for _, text := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(secrets...)))) {
		if len(text) < shortestSecret {
			continue
		}
		found, err := tx.Holders(text)
		if err != nil {
			return nil, err
		}
		ids = append(ids, found...)
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}
