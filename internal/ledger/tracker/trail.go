package tracker

import (
	"slices"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/query/search"
)

// trail is a record, with what its history tells of its item.
type trail struct {
	ledger.Record
	// list is the series of its item's ref.
	list string
	// titles lists those that it has had, since a person may have changed the source's.
	titles []string
	// isTyped says that a person made it, and isRenamed that one changed its ref.
	isTyped, isRenamed, isRedacted bool
}

func (t trail) hasList(e *entry) bool  { return t.list == seriesOf(e.ref) }
func (t trail) hasTitle(e *entry) bool { return slices.ContainsFunc(t.titles, e.isTitled) }
func (t trail) hasDate(e *entry) bool  { return !e.created.IsZero() && e.created.Equal(t.CreatedAt) }

// hasWords reports whether an item's title is one of the record's, reworded: more than half
// the words of the shorter are in the other.
func (t trail) hasWords(e *entry) bool {
	count := func(text string) int { return len(slices.Compact(slices.Sorted(slices.Values(search.Terms(text))))) }
	return slices.ContainsFunc(t.titles, func(title string) bool {
		before, now, together := count(title), count(e.title), count(title+"\n"+e.title)
		return title != ledger.Redacted && 2*(before+now-together) > min(before, now)
	})
}

func (t *trail) readHistory(tx store.Tx, git *past) {
	var titled ledger.Event
	ref := t.Ref // It goes back in time with the events, until the last import of a title.
	for _, event := range tx.History(t.ID, -1) {
		t.isTyped = t.isTyped || event.Action == ledger.Creation
		t.isRedacted = t.isRedacted || event.Action == ledger.Redaction
		for _, change := range event.Changes {
			if change.Field == "title" {
				if t.titles = slices.Concat(t.titles, change.After, change.Before); titled.ID == "" && event.Action == ledger.Import {
					titled = event
				}
			} else if change.Field == "ref" && event.Action != ledger.Redaction {
				t.isRenamed = t.isRenamed || event.Action != ledger.Import && !change.FromSource
				if titled.ID == "" && len(change.Before) > 0 {
					ref = change.Before[0]
				}
			}
		}
	}
	if git.source.place != "" && (ref == ledger.Redacted || slices.Contains(t.titles, ledger.Redacted)) {
		t.recoverItem(git, titled, ref)
	}
}

// recoverItem asks git for the item that an import read under a ref, since the ledger keeps
// no trace of a redacted title or ref.
func (t *trail) recoverItem(git *past, imported ledger.Event, ref string) {
	read, _ := imported.Origin()
	if read.Commit == "" {
		return
	}
	if read.Edited { // The next commit is the one that took the edit in.
		if later := git.changesOf(git.source.fileOf(&t.Record), "^"+read.Commit, git.Commit); len(later) > 0 {
			read.Commit = later[len(later)-1]
		}
	}
	for _, it := range git.itemsOf(read.Commit) {
		if it.Ref == ref || ref == ledger.Redacted && ledger.RefID(t.Kind, t.ProjectID, it.Ref) == t.ID {
			t.list, t.titles = seriesOf(it.Ref), append(t.titles, it.Title)
			return
		}
	}
}
