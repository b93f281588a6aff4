package merge

import (
	"slices"
	"strings"

	"assync/internal/ledger"
)

// Two clones may each give one number to a new item. Their records then have one id.
// The older item keeps it, and every ledger gives the other the same new id.

// AreTwo reports whether two copies may be of different items: no title that a tracker gave
// one is one that it gave the other. isTitle says whether the tracker has an item with a title.
// If it has both, they are for certain.
func AreTwo(a, b Copy, isTitle func(string) bool) (may, are bool) {
	ofA, ofB := a.importedTitles(), b.importedTitles()
	may = len(ofA) > 0 && len(ofB) > 0 && len(without(ofA, ofB)) == len(ofA)
	return may, may && isTitle != nil && slices.ContainsFunc(ofA, isTitle) && slices.ContainsFunc(ofB, isTitle)
}

func (c Copy) importedTitles() (titles ledger.Value) {
	for _, name := range []string{"title", "question"} {
		for _, change := range changesOf(c.History, name) {
			if change.FromSource && !change.After.IsRedacted() {
				titles = append(titles, change.After...)
			}
		}
	}
	return titles
}

// firstImport is the event that brought the copy's item in.
func (c Copy) firstImport() ledger.Event {
	imports := slices.DeleteFunc(slices.Clone(c.History), func(e ledger.Event) bool { return e.Action != ledger.Import || len(e.Changes) == 0 })
	if len(imports) == 0 {
		return ledger.Event{}
	}
	return slices.MinFunc(imports, compareEvents)
}

// GivesWayTo reports whether c is the one of two items that takes a new id.
func (c Copy) GivesWayTo(other Copy) bool {
	return compareEvents(c.firstImport(), other.firstImport()) > 0
}

// Apart returns the copy under its new id, with a ref that has a suffix until an import
// gives it its item's.
func (c Copy) Apart(suffixMark string) Copy {
	c = c.clone()
	c.ID = ledger.DerivedID(c.Kind, c.ID, c.firstImport().ID)
	c.Ref += suffixMark + c.ID[len(c.ID)-4:]
	for i, event := range c.History {
		random, _, _ := strings.Cut(event.ID, "-")
		c.History[i].ID, c.History[i].RecordID = ledger.DerivedID("event", c.ID, event.ID)+event.ID[len(random):], c.ID
	}
	return c
}
