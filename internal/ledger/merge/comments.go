package merge

import (
	"cmp"
	"slices"
	"strings"

	"assync/internal/ledger"
)

// addComments adds the comments that the result lacks. It returns those that it has with another text.
func (m *Result) addComments(theirs []ledger.Comment) (edited []ledger.Comment) {
	index := make(map[string]int, len(m.Comments))
	for i, comment := range m.Comments {
		index[comment.ID] = i
	}
	for _, comment := range theirs {
		i, known := index[comment.ID]
		if !known {
			index[comment.ID] = len(m.Comments)
			m.Comments = append(m.Comments, comment)
			continue
		}
		// Two imports of one comment that had no date each gave it their own.
		own := &m.Comments[i]
		own.At = earliest(own.At, comment.At)
		if comment.Text == ledger.Redacted {
			own.Text = ledger.Redacted
		} else if own.Text != comment.Text && own.Text != ledger.Redacted {
			edited = append(edited, comment)
		}
	}
	slices.SortFunc(m.Comments, func(a, b ledger.Comment) int { return cmp.Or(a.At.Compare(b.At), strings.Compare(a.ID, b.ID)) })
	return edited
}

// unloggedComments lists, as changes, the comments that our copy lacks and that came
// with no event.
func (m *Result) unloggedComments(ours *ledger.Record) (changes []ledger.Change) {
	known := map[string]bool{}
	for _, comment := range ours.Comments {
		known[comment.ID] = true
	}
	for _, event := range m.History {
		for _, change := range event.Changes {
			known[change.Field] = true
		}
	}
	for _, comment := range m.Comments {
		if !known[comment.ID] {
			changes = append(changes, ledger.Change{Field: comment.ID})
		}
	}
	return changes
}

// commentConflict is for a comment whose text was edited in a file. No command does
// that, so no event says which text is the newer one.
func (m *Result) commentConflict(theirs ledger.Comment, prefer Side) {
	own := m.Comment(theirs.ID)
	m.Conflicts = append(m.Conflicts, Conflict{
		ID: m.ID, Field: own.ID, Ours: ledger.Value{own.Text}, Theirs: ledger.Value{theirs.Text}, Kept: prefer,
	})
	if prefer == Theirs {
		own.Text = theirs.Text
		m.Choices = append(m.Choices, ledger.Change{Field: own.ID})
	}
}
