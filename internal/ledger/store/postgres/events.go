package postgres

import (
	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/ledger/store/sqlrow"
)

const (
	selectEvents = "SELECT " + sqlrow.EventColumns + " FROM assync.events "
	insertEvents = "INSERT INTO assync.events (" + sqlrow.EventColumns + `)
		SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::bigint[], $5::text[], $6::text[], $7::text[], $8::text[])
		ON CONFLICT (id) DO NOTHING`
	// A limit of NULL is none.
	newestFirst = " ORDER BY at DESC, seq DESC LIMIT CASE WHEN $2::bigint >= 0 THEN $2 END"
)

func (t *tx) Append(events ...ledger.Event) error {
	bytes := 0
	for _, e := range events {
		changes := encode(e.Changes)
		t.pending.events.add(e.ID, e.ProjectID, e.RecordID, e.At.UnixMilli(), e.Actor, e.Via, e.Action, changes)
		bytes += len(changes)
		delete(t.known.histories, e.RecordID)
		t.known.logged[e.ID] = true
	}
	return t.grow(bytes)
}

func (t *tx) Log(e ledger.Event) (bool, error) {
	logged, asked := t.known.logged[e.ID]
	if !asked {
		if err := t.read(value(&logged, "SELECT true FROM assync.events WHERE id = $1", e.ID)); err != nil {
			return false, err
		}
	}
	if logged {
		return false, nil
	}
	return true, t.Append(e)
}

func (t *tx) RewriteChanges(e ledger.Event) error {
	delete(t.known.histories, e.RecordID)
	return t.read(command("UPDATE assync.events SET changes = $1 WHERE id = $2", encode(e.Changes), e.ID))
}

func selectHistory(into *[]ledger.Event, recordID string, limit int) statement {
	return all(into, sqlrow.EventFields, selectEvents+"WHERE record_id = $1"+newestFirst, recordID, limit)
}

func (t *tx) History(recordID string, limit int) ([]ledger.Event, error) {
	if events, asked := t.known.histories[recordID]; asked && limit < 0 {
		delete(t.known.histories, recordID)
		return events, t.failed
	}
	events := []ledger.Event{}
	err := t.read(selectHistory(&events, recordID, limit))
	return events, err
}

func (t *tx) Audit(q store.AuditQuery) ([]ledger.Event, error) {
	low, high := q.Bounds()
	return fetch(t, sqlrow.EventFields, selectEvents+"WHERE project_id = $1 AND at >= $3 AND at < $4 AND ($5 OR actor = ANY ($6))"+newestFirst,
		q.ProjectID, q.Limit, low, high, q.Actors == nil, q.Actors)
}

func (t *tx) Actors(projectID string) ([]string, error) {
	return fetch(t, sqlrow.Plain[string], "SELECT DISTINCT actor FROM assync.events WHERE project_id = $1", projectID)
}

func (t *tx) EventCount(projectID string) (count int, err error) {
	err = t.read(value(&count, "SELECT count(*) FROM assync.events WHERE project_id = $1", projectID))
	return count, err
}

func (t *tx) EachEvent(visit func(ledger.Event) error) error {
	for seq := int64(0); ; {
		// Each row leaves its seq behind, so the last one's starts the next page.
		page, err := fetch(t, func(e *ledger.Event) []any { return append(sqlrow.EventFields(e), &seq) },
			"SELECT "+sqlrow.EventColumns+", seq FROM assync.events WHERE seq > $1 ORDER BY seq LIMIT $2", seq, pageSize)
		if err != nil {
			return err
		}
		for _, event := range page {
			if err := visit(event); err != nil {
				return err
			}
		}
		if len(page) < pageSize {
			return nil
		}
	}
}

func (t *tx) Redactions() ([]ledger.Event, error) {
	return fetch(t, sqlrow.EventFields, selectEvents+"WHERE action = $1 ORDER BY seq", ledger.Redaction)
}

func (t *tx) Holders(text string) (ids []string, err error) {
	t.flush()
	err = t.sendWithin(longTimeout, []statement{all(&ids, sqlrow.Plain[string], `SELECT id FROM assync.records WHERE strpos(body, $1) > 0
		UNION SELECT record_id FROM assync.events WHERE strpos(changes, $1) > 0 ORDER BY 1 LIMIT 20`, sqlrow.InJSON(text))})
	return ids, err
}
