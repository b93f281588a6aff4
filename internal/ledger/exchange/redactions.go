package exchange

import (
	"slices"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
)

// redactions holds the fields that this ledger has blanked, by record. Other
// copies of those records still hold the text, and must not bring it back.
type redactions map[string][]ledger.Change

func readRedactions(tx store.Tx) (redactions, error) {
	events, err := tx.Redactions()
	byRecord := redactions{}
	for _, event := range events {
		byRecord[event.RecordID] = append(byRecord[event.RecordID], event.Changes...)
	}
	return byRecord, err
}

// guardRecord gives the file's copy this ledger's value of each field whose
// redaction that copy has not been through.
func (r redactions) guardRecord(ours, theirs *ledger.Record) {
	for _, redaction := range r[ours.ID] {
		if value, err := ours.Text(redaction.Field); err == nil && !slices.Contains(theirs.Revisions, redaction.Revision) {
			theirs.SetText(redaction.Field, value)
		}
	}
}

// guardEvent blanks an event's values of redacted fields. An event has no
// lineage, so nothing tells a harmless value from the secret.
func (r redactions) guardEvent(event ledger.Event) {
	for _, redaction := range r[event.RecordID] {
		for i := range event.Changes {
			if change := &event.Changes[i]; change.Field == redaction.Field {
				change.Before.Redact()
				change.After.Redact()
			}
		}
	}
}
