package store

import (
	"encoding/json"

	"assync/internal/ledger"
)

const selectEvents = "SELECT id, project_id, record_id, at, actor, via, action, changes FROM events "

func eventColumns(e *ledger.Event) []any {
	return []any{&e.ID, &e.ProjectID, &e.RecordID, asTime{&e.At}, &e.Actor, &e.Via, &e.Action, asJSON{&e.Changes}}
}

// Log appends an event to the audit log.
func (t *Tx) Log(e ledger.Event) error {
	_, err := t.RestoreEvent(e)
	return err
}

// RestoreEvent appends an event, and reports false if the log already had it.
func (t *Tx) RestoreEvent(e ledger.Event) (bool, error) {
	return t.change(`INSERT INTO events (id, project_id, record_id, at, actor, via, action, changes)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
		e.ID, e.ProjectID, e.RecordID, e.At.UnixMilli(), e.Actor, e.Via, e.Action, asJSON{e.Changes})
}

// RewriteChanges replaces the values that an event holds. It is for redaction alone.
func (t *Tx) RewriteChanges(e ledger.Event) error {
	return t.exec("UPDATE events SET changes = ? WHERE id = ?", asJSON{e.Changes}, e.ID)
}

// History lists a record's events, newest first. A negative limit means all.
func (t *Tx) History(recordID string, limit int) ([]ledger.Event, error) {
	return all(t, eventColumns, selectEvents+"WHERE record_id = ? ORDER BY seq DESC LIMIT ?", recordID, limit)
}

// Audit lists a project's events, newest first. A negative limit means all.
func (t *Tx) Audit(projectID string, limit int) ([]ledger.Event, error) {
	return all(t, eventColumns, selectEvents+"WHERE project_id = ? ORDER BY seq DESC LIMIT ?", projectID, limit)
}

// EachEvent visits the whole audit log, oldest first.
func (t *Tx) EachEvent(visit func(ledger.Event) error) error {
	return each(t, eventColumns, visit, selectEvents+"ORDER BY seq")
}

// Redactions lists the events that blanked a field.
func (t *Tx) Redactions() ([]ledger.Event, error) {
	return all(t, eventColumns, selectEvents+"WHERE action = ?", ledger.Redaction)
}

// Holders lists a few records whose content or history contains text.
func (t *Tx) Holders(text string) ([]string, error) {
	quoted, err := json.Marshal(text)
	if err != nil {
		return nil, err
	}
	return all(t, plainColumn[string], `SELECT id FROM records WHERE instr(body, ?1)
		UNION SELECT record_id FROM events WHERE instr(changes, ?1) LIMIT 20`, string(quoted[1:len(quoted)-1]))
}
