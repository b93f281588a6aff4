package ledger

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"assync/internal/shared/secret"
)

// Comment returns the record's comment with this id, or nil.
func (r *Record) Comment(id string) *Comment {
	if at := slices.IndexFunc(r.Comments, func(c Comment) bool { return c.ID == id }); at >= 0 {
		return &r.Comments[at]
	}
	return nil
}

// CommentID is the id that every ledger gives to the nth copy of an imported comment.
func (r *Record) CommentID(c Comment, n int) string {
	return DerivedID("comment", r.ID, c.Author, c.At.Format(time.RFC3339Nano), c.Text, strconv.Itoa(n))
}

// Continuation starts the comment that holds what an import could not fit in a field.
func Continuation(field string) string {
	return "The " + strings.Replace(field, "acceptance_criteria", "list of criteria", 1) + " continues:\n\n"
}

// PlaceOf names a comment's author and second, which the versions of an edited comment
// share, as do the pieces of a long one. hashed says that its id derives from its text.
func (r *Record) PlaceOf(c Comment) (place string, hashed bool) {
	undated := Comment{Author: c.Author, Text: c.Text}
	if r.Comment(r.CommentID(undated, 1)) != nil {
		c = undated // Each ledger has given it a time of its own.
	}
	return DerivedID("comment", r.ID, c.Author, strconv.FormatInt(c.At.Unix(), 10)), r.Comment(r.CommentID(c, 1)) != nil
}

// ClosePlaces blanks the comments with these ids, and each imported one that is in the place
// of a redacted comment, or of the continuation of a field with one of these names. It returns
// them as they were. A hashed id would confirm a guess at the text, so the place takes over
// from it, in the history too.
func (r *Record) ClosePlaces(names []string, history []Event) (removed []Comment) {
	closed := map[string]bool{}
	for _, c := range r.Comments {
		if c.Text == Redacted || slices.ContainsFunc(names, func(name string) bool { return c.ID == name || strings.HasPrefix(c.Text, Continuation(name)) }) {
			place, _ := r.PlaceOf(c)
			closed[place], closed[c.ID] = true, true
		}
	}
	if len(closed) == 0 {
		return nil
	}
	var kept []Comment
	for _, c := range r.Comments {
		// An import blanks a credential only after it has derived the id.
		place, hashed := r.PlaceOf(c)
		if imported := hashed || strings.Contains(c.Text, secret.Mark); c.Text != Redacted && (slices.Contains(names, c.ID) || imported && closed[place]) {
			removed, c.Text = append(removed, c), Redacted
			if hashed {
				renameField(history, c.ID, place)
				c.ID = place
			}
		}
		if !slices.ContainsFunc(kept, func(other Comment) bool { return other.ID == c.ID }) {
			kept = append(kept, c)
		}
	}
	r.Comments = kept
	r.Tidy()
	return removed
}

func renameField(history []Event, from, to string) {
	for _, event := range history {
		for i, change := range event.Changes {
			if change.Field == from {
				event.Changes[i].Field = to
			}
		}
	}
}
