package merge

import (
	"cmp"
	"slices"
	"strings"

	"assync/internal/ledger"
)

// mergeComments is the union of two sets of comments, oldest first.
func mergeComments(ours, theirs []ledger.Comment) []ledger.Comment {
	merged := slices.Clone(ours)
	index := make(map[string]int, len(ours))
	for i, comment := range ours {
		index[comment.ID] = i
	}
	for _, comment := range theirs {
		i, known := index[comment.ID]
		if !known {
			index[comment.ID] = len(merged)
			merged = append(merged, comment)
			continue
		}
		// Two imports of one comment that had no date each gave it their own.
		merged[i].At = earliest(merged[i].At, comment.At)
		if comment.Text == ledger.Redacted {
			merged[i].Text = ledger.Redacted
		}
	}
	slices.SortFunc(merged, func(a, b ledger.Comment) int { return cmp.Or(a.At.Compare(b.At), strings.Compare(a.ID, b.ID)) })
	return merged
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

// settleEditedComments makes a conflict of each comment whose text was edited in
// a file. No command does that, so no event says which text is the newer one.
func (m *Result) settleEditedComments(theirs []ledger.Comment, prefer Side) {
	theirText := make(map[string]string, len(theirs))
	for _, comment := range theirs {
		theirText[comment.ID] = comment.Text
	}
	for i, comment := range m.Comments {
		text, shared := theirText[comment.ID]
		if !shared || text == comment.Text || comment.Text == ledger.Redacted {
			continue
		}
		m.Conflicts = append(m.Conflicts, Conflict{
			ID: m.ID, Field: comment.ID, Ours: ledger.Value{comment.Text}, Theirs: ledger.Value{text}, Kept: prefer,
		})
		if prefer == Theirs {
			m.Comments[i].Text = text
			m.Choices = append(m.Choices, ledger.Change{Field: comment.ID})
		}
	}
}
