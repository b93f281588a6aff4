package exchange

import (
	"slices"

	"assync/internal/ledger"
	"assync/internal/ledger/merge"
	"assync/internal/shared/secret"
)

// hideSecrets blanks the credentials in a record and its history, and returns the
// names of the fields that held one. Every ledger blanks them alike, so this is
// no change that needs an event. It leaves the lists that c shares as they are.
func hideSecrets(c *merge.Copy) (names []string) {
	for _, f := range ledger.Fields() {
		if value, found := hide(f.Get(&c.Record)); found {
			f.Set(&c.Record, value)
			names = append(names, f.Name)
		}
	}
	c.Comments = slices.Clone(c.Comments)
	for i, comment := range c.Comments {
		if value, found := hide(ledger.Value{comment.Text, comment.Author}); found {
			c.Comments[i].Text, c.Comments[i].Author = value[0], value[1]
			names = append(names, comment.ID)
		}
	}
	c.History = slices.Clone(c.History)
	for i := range c.History {
		names = append(names, hideInEvent(&c.History[i])...)
	}
	return names
}

func hideInEvent(event *ledger.Event) (names []string) {
	event.Actor = secret.Hide(event.Actor)
	for i, change := range event.Changes {
		before, inBefore := hide(change.Before)
		after, inAfter := hide(change.After)
		if inBefore || inAfter {
			event.Changes = slices.Clone(event.Changes)
			event.Changes[i].Before, event.Changes[i].After = before, after
			names = append(names, change.Field)
		}
	}
	return names
}

func hide(value ledger.Value) (hidden ledger.Value, found bool) {
	hidden = slices.Clone(value)
	for i, item := range value {
		hidden[i] = secret.Hide(item)
	}
	return hidden, !slices.Equal(hidden, value)
}
