package tracker

import (
	"strings"
	"time"
	"unicode/utf8"

	"assync/internal/ledger"
)

// commentCost is an upper bound on what a comment's id, author and time take of [ledger.MaxComments].
const commentCost = 200

// fit moves the text that is over a field's limit into comments by this author.
func (it *item) fit(author string, summary *Summary) {
	move := func(name, text string) {
		it.addComment(author, it.CreatedAt, ledger.Continuation(name)+text)
		summary.problem(it.place, "the %s of %s is longer than %d KiB, and continues in comments", name, it.Ref, ledger.MaxText>>10)
	}
	if criteria := strings.Join(it.AcceptanceCriteria, "\n"); len(criteria) > ledger.MaxText {
		it.AcceptanceCriteria, it.CriteriaMet = nil, nil
		move("acceptance_criteria", criteria)
	}
	for _, f := range ledger.Fields() {
		if value := f.Get(&it.Record); f.Role == ledger.Words && len(value) == 1 && len(value[0]) > ledger.MaxText {
			head, rest := cutAtLimit(value[0])
			f.Set(&it.Record, ledger.Value{head})
			move(f.Name, rest)
		}
	}
	if lost := it.fitComments(); lost > 0 {
		summary.problem(it.place, "the comments of %s pass the limit of %d MiB, and their last %d bytes are left out", it.Ref, ledger.MaxComments>>20, lost)
	}
}

// fitComments splits each long comment, and returns how many bytes found no room.
func (it *item) fitComments() (lost int) {
	var fitted []ledger.Comment
	room := ledger.MaxComments
	for _, comment := range it.Comments {
		for rest := comment.Text; rest != ""; {
			comment.Text, rest = cutAtLimit(rest)
			if room -= len(comment.Text) + commentCost; room < 0 {
				lost += len(comment.Text)
				continue
			}
			fitted = append(fitted, comment)
			if !comment.At.IsZero() {
				comment.At = comment.At.Add(time.Millisecond) // Comments are sorted by time.
			}
		}
	}
	it.Comments = fitted
	return lost
}

// cutAtLimit cuts after the last line that fits in a field, or else after the
// last word or character.
func cutAtLimit(text string) (head, rest string) {
	if len(text) <= ledger.MaxText {
		return text, ""
	}
	end := strings.LastIndexByte(text[:ledger.MaxText], '\n')
	if end < ledger.MaxText/2 {
		end = strings.LastIndexByte(text[:ledger.MaxText], ' ')
	}
	if end < ledger.MaxText/2 {
		for end = ledger.MaxText; !utf8.RuneStart(text[end]); {
			end--
		}
	}
	return strings.TrimSpace(text[:end]), strings.TrimSpace(text[end:])
}
