package sqlite

import (
	"encoding/json"

	"assync/internal/ledger"
)

const selectEvents = "SELECT id, project_id, record_id, at, actor, via, action, changes FROM events "

func eventColumns(e *ledger.Event) []any {
	return []any{&e.ID, &e.ProjectID, &e.RecordID, asTime{&e.At}, &e.Actor, &e.Via, &e.Action, asJSON{&e.Changes}}
}

func (t *tx) Log(e ledger.Event) (bool, error) {
	result, err := t.run(`INSERT INTO events (id, project_id, record_id, at, actor, via, action, changes)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
		e.ID, e.ProjectID, e.RecordID, e.At.UnixMilli(), e.Actor, e.Via, e.Action, asJSON{e.Changes})
	if err != nil {
		return false, err
	}
	count, err := result.RowsAffected()
	return count > 0, err
}

func (t *tx) RewriteChanges(e ledger.Event) error {
	return t.exec("UPDATE events SET changes = ? WHERE id = ?", asJSON{e.Changes}, e.ID)
}

func (t *tx) History(recordID string, limit int) ([]ledger.Event, error) {
	return all(t, eventColumns, selectEvents+"WHERE record_id = ? ORDER BY at DESC, seq DESC LIMIT ?", recordID, limit)
}

func (t *tx) Audit(projectID string, limit int) ([]ledger.Event, error) {
	return all(t, eventColumns, selectEvents+"WHERE project_id = ? ORDER BY at DESC, seq DESC LIMIT ?", projectID, limit)
}

func (t *tx) EventCount(projectID string) (int, error) {
	return value[int](t, "SELECT count(*) FROM events WHERE project_id = ?", projectID)
}

func (t *tx) EachEvent(visit func(ledger.Event) error) error {
	return each(t, eventColumns, visit, selectEvents+"ORDER BY seq")
}

func (t *tx) Redactions() ([]ledger.Event, error) {
	return all(t, eventColumns, selectEvents+"WHERE action = ?", ledger.Redaction)
}

func (t *tx) Holders(text string) ([]string, error) {
	quoted, err := json.Marshal(text)
	if err != nil {
		return nil, err
	}
	return all(t, plainColumn[string], `SELECT id FROM records WHERE instr(body, ?1)
		UNION SELECT record_id FROM events WHERE instr(changes, ?1) LIMIT 20`, string(quoted[1:len(quoted)-1]))
}
