package ops

import (
	"context"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/shared/fault"
)

// NewComment is a remark on any record.
type NewComment struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// Comment adds a comment. It changes no field, so it expires no request, and an
// agent may add one to a closed record.
func (s Service) Comment(ctx context.Context, in NewComment) (Written, error) {
	text := strings.TrimSpace(in.Text)
	if text == "" {
		return Written{}, fault.New(ledger.Invalid, "the comment is empty")
	}
	at, err := s.atRecord(ctx, in.ID, ledger.Kinds()...)
	if err != nil {
		return Written{}, err
	}
	return s.commit(ctx, at, func(w *Write) (*ledger.Record, error) {
		return w.edit(at.id, "comment", func(r *ledger.Record) error {
			comment := ledger.Comment{ID: ledger.NewID("comment", 8), Author: w.Actor.Name, At: w.Now, Text: text}
			repeats := func(c ledger.Comment) bool {
				return c.Author == comment.Author && c.Text == text && w.Now.Sub(c.At) < retryWindow
			}
			if w.byAgent() && slices.ContainsFunc(r.Comments, repeats) {
				w.notice = "You added this same comment moments ago, so no second one was made."
				return nil
			}
			// Comments are in the order of their times, and a reply must follow what it answers.
			if last := len(r.Comments) - 1; last >= 0 && !comment.At.After(r.Comments[last].At) {
				comment.At = r.Comments[last].At.Add(ledger.Tick)
			}
			r.Comments = append(r.Comments, comment)
			return nil
		})
	})
}
