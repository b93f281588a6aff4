package ops

import (
	"slices"
	"strings"

	"assync/internal/ledger"
)

// Backlog.md gives a draft a new id when it becomes a task, and the reverse. The two
// are separate records, with one creation time and title, and share their redactions.

// birth is a mission's creation time, and whether it is a draft.
type birth struct {
	at    int64
	draft bool
}

func birthOf(r *ledger.Record) birth {
	return birth{r.CreatedAt.UnixMilli(), strings.HasPrefix(ledger.RefKey(r.Ref), "draft-")}
}

// redactTwins applies each redaction of a mission to its twin, and adds to the text
// that was removed, by record.
func (w *Write) redactTwins(removed map[string][]ledger.Value) error {
	projects := map[string]map[birth][]string{}
	for _, event := range w.Redactions() {
		origin := w.Find(event.RecordID)
		if origin == nil || origin.Kind != ledger.Mission || origin.Ref == "" {
			continue
		}
		if projects[origin.ProjectID] == nil {
			projects[origin.ProjectID] = w.byBirth(origin.ProjectID)
		}
		own := birthOf(origin)
		for _, id := range projects[origin.ProjectID][birth{own.at, !own.draft}] {
			if err := w.redactTwin(id, origin, event.Changes, removed); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *Write) byBirth(projectID string) map[birth][]string {
	ids := map[birth][]string{}
	for page := range w.RecordPages(projectID, ledger.Mission) {
		for _, r := range page {
			ids[birthOf(&r)] = append(ids[birthOf(&r)], r.ID)
		}
	}
	return ids
}

// redactTwin blanks only what the tracker said, and not what a person typed there.
func (w *Write) redactTwin(id string, origin *ledger.Record, redactions []ledger.Change, removed map[string][]ledger.Value) error {
	twin, err := w.Get(id)
	history := w.History(id, -1)
	if err != nil || !sharesTitle(w.History(origin.ID, -1), history) {
		return err
	}
	for _, redaction := range redactions {
		field, said := redaction.Field, imported(history, redaction.Field)
		for _, c := range twin.Comments {
			if gone := origin.Comment(redaction.Field); gone != nil && c.Author == gone.Author && c.At.Equal(gone.At) {
				field, said = c.ID, []string{c.Text}
			}
		}
		if len(said) == 0 {
			continue
		}
		text, err := w.blank(id, field, func(v ledger.Value) bool { return slices.Contains(said, strings.Join(v, "\n")) })
		if removed[id] = append(removed[id], text...); err != nil {
			return err
		}
	}
	return nil
}

// sharesTitle takes a redacted title to fit any record that came in with another import.
func sharesTitle(own, other []ledger.Event) bool {
	titles := imported(own, "title")
	return slices.ContainsFunc(imported(other, "title"), func(title string) bool {
		return slices.Contains(titles, title) || slices.Contains(titles, ledger.Redacted) && !cameTogether(own[len(own)-1], other[len(other)-1])
	})
}

// cameTogether compares what was read too, since an import is logged at its item's time, which twins share.
func cameTogether(a, b ledger.Event) bool {
	first, _ := a.Origin()
	second, _ := b.Origin()
	return a.At.Equal(b.At) && first.Commit == second.Commit && first.Edited == second.Edited
}

// imported lists the values that imports have given a field.
func imported(history []ledger.Event, field string) (values []string) {
	for _, event := range history {
		for _, change := range event.Changes {
			if change.Field == field && event.Action == ledger.Import {
				values = append(values, strings.Join(change.After, "\n"))
			}
		}
	}
	return values
}
