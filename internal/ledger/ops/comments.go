package ops

import (
	"context"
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
	return s.change(ctx, named(anyKind, in.ID), "comment", func(w *Write, r *ledger.Record) error {
		comment := ledger.Comment{ID: ledger.NewID("comment", 8), Author: w.Actor.Name, At: w.Now, Text: text}
		for _, earlier := range r.Comments {
			if w.byAgent() && earlier.Author == comment.Author && earlier.Text == text && w.Now.Sub(earlier.At) < retryWindow {
				w.notice = "You added this same comment moments ago, so no second one was made."
				return nil
			}
			// Comments are in the order of their times, and a reply must follow what it answers.
			comment.At = w.timeAfter(earlier.At)
		}
		r.Comments = append(r.Comments, comment)
		return nil
	})
}
