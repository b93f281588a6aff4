package sqlite

import (
	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/ledger/store/sqlrow"
)

const selectEvents = "SELECT " + sqlrow.EventColumns + " FROM events "

func (t *tx) Append(events ...ledger.Event) error {
	for _, e := range events {
		if _, err := t.Log(e); err != nil {
			return err
		}
	}
	return nil
}

func (t *tx) Log(e ledger.Event) (bool, error) {
	result, err := t.run(`INSERT INTO events (id, project_id, record_id, at, actor, via, action, changes)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
		e.ID, e.ProjectID, e.RecordID, e.At.UnixMilli(), e.Actor, e.Via, e.Action, sqlrow.JSON(e.Changes))
	if err != nil {
		return false, err
	}
	count, err := result.RowsAffected()
	return count > 0, err
}

func (t *tx) RewriteChanges(e ledger.Event) error {
	return t.exec("UPDATE events SET changes = ? WHERE id = ?", sqlrow.JSON(e.Changes), e.ID)
}

func (t *tx) History(recordID string, limit int) ([]ledger.Event, error) {
	return all(t, sqlrow.EventFields, selectEvents+"WHERE record_id = ? ORDER BY at DESC, seq DESC LIMIT ?", recordID, limit)
}

func (t *tx) Audit(q store.AuditQuery) ([]ledger.Event, error) {
	low, high := q.Bounds()
	return all(t, sqlrow.EventFields, selectEvents+`WHERE project_id = ? AND at >= ? AND at < ?
		AND (? OR actor IN (SELECT value FROM json_each(?))) ORDER BY at DESC, seq DESC LIMIT ?`,
		q.ProjectID, low, high, q.Actors == nil, sqlrow.JSON(q.Actors), q.Limit)
}

func (t *tx) Actors(projectID string) ([]string, error) {
	return all(t, sqlrow.Plain[string], "SELECT DISTINCT actor FROM events WHERE project_id = ?", projectID)
}

func (t *tx) EventCount(projectID string) (int, error) {
	return value[int](t, "SELECT count(*) FROM events WHERE project_id = ?", projectID)
}

func (t *tx) EachEvent(visit func(ledger.Event) error) error {
	return each(t, sqlrow.EventFields, visit, selectEvents+"ORDER BY seq")
}

func (t *tx) Redactions() ([]ledger.Event, error) {
	return all(t, sqlrow.EventFields, selectEvents+"WHERE action = ?", ledger.Redaction)
}

func (t *tx) Holders(text string) ([]string, error) {
	return all(t, sqlrow.Plain[string], `SELECT id FROM records WHERE instr(body, ?1)
		UNION SELECT record_id FROM events WHERE instr(changes, ?1) LIMIT 20`, sqlrow.InJSON(text))
}
