package store

import (
	"iter"

	"assync/internal/ledger"
	"assync/internal/ledger/store/stmt"
)

const (
	eventColumns = "id, project_id, record_id, at, actor, via, action, changes"
	selectEvents = "SELECT " + eventColumns + " FROM events "
	// Events are in the order of their times, and of their arrival where the times are equal.
	newestFirst = " ORDER BY at DESC, seq DESC"
)

func eventFields(e *ledger.Event) []any {
	return []any{&e.ID, &e.ProjectID, &e.RecordID, stmt.Time(&e.At), &e.Actor, &e.Via, &e.Action, stmt.JSON(&e.Changes)}
}

// Append adds events to the audit log, and skips those whose ids it has already.
func (t Tx) Append(events ...ledger.Event) {
	s, bytes := t.session, 0
	for _, e := range events {
		changes := stmt.Encode(e.Changes)
		s.Add("INSERT INTO events ("+eventColumns+") %s ON CONFLICT (id) DO NOTHING",
			e.ID, e.ProjectID, e.RecordID, e.At.UnixMilli(), e.Actor, e.Via, e.Action, changes)
		bytes += len(changes)
		delete(s.known.histories, e.RecordID)
		s.known.logged[e.ID] = true
	}
	s.grow(bytes)
}

// Log appends an event, and reports false if the log already had its id. The report can cost a round trip.
func (t Tx) Log(e ledger.Event) (added bool) {
	logged, asked := t.session.known.logged[e.ID]
	if !asked {
		logged = stmt.FetchValue[bool](t.session, "SELECT true FROM events WHERE id = $1", e.ID)
	}
	if !logged {
		t.Append(e)
	}
	return !logged
}

// RewriteChanges replaces the values that an event holds. It is for redaction alone.
func (t Tx) RewriteChanges(e ledger.Event) {
	delete(t.session.known.histories, e.RecordID)
	t.session.Read(stmt.Command("UPDATE events SET changes = $1 WHERE id = $2", stmt.Encode(e.Changes), e.ID))
}

// History lists a record's events, newest first. A negative limit means all.
func (t Tx) History(recordID string, limit int) []ledger.Event {
	s := t.session
	if events, asked := s.known.histories[recordID]; asked && limit < 0 {
		delete(s.known.histories, recordID)
		return events
	}
	events := []ledger.Event{}
	s.Read(selectHistory(&events, recordID, limit))
	return events
}

func selectHistory(into *[]ledger.Event, recordID string, limit int) stmt.Statement {
	return stmt.All(into, eventFields, selectEvents+"WHERE record_id = $1"+newestFirst+upTo(limit), recordID)
}

// AuditQuery asks for the events of a project that lie between the filter's times.
type AuditQuery struct {
	Filter
	// Actors, unless it is nil, holds those of whom one must have made the change.
	Actors []string
	// Limit is negative for all.
	Limit int
}

// Audit lists a project's events, newest first.
func (t Tx) Audit(q AuditQuery) []ledger.Event {
	p := stmt.Params{q.ProjectID}
	where := "WHERE project_id = $1" + q.between("at", &p)
	if q.Actors != nil {
		where += " AND actor" + t.session.dialect.in(p.Add(q.Actors))
	}
	return stmt.Fetch(t.session, eventFields, selectEvents+where+newestFirst+upTo(q.Limit), p...)
}

// Actors lists all who have changed a project.
func (t Tx) Actors(projectID string) []string {
	return stmt.Fetch(t.session, stmt.Plain[string], "SELECT DISTINCT actor FROM events WHERE project_id = $1", projectID)
}

// EventCount is the number of a project's events.
func (t Tx) EventCount(projectID string) int {
	return stmt.FetchValue[int](t.session, "SELECT count(*) FROM events WHERE project_id = $1", projectID)
}

// EventPages yields the whole log, in the order of arrival.
func (t Tx) EventPages() iter.Seq[[]ledger.Event] {
	var after int64
	return paged(t.session, func(page *[]ledger.Event) stmt.Statement {
		return stmt.All(page, func(e *ledger.Event) []any { return append(eventFields(e), &after) },
			"SELECT "+eventColumns+", seq FROM events WHERE seq > $1 ORDER BY seq", after)
	})
}

// Redactions lists the events that blanked a field.
func (t Tx) Redactions() []ledger.Event {
	return stmt.Fetch(t.session, eventFields, selectEvents+"WHERE action = $1 ORDER BY seq", ledger.Redaction)
}

// Holders lists up to 20 records whose content or history contains text.
func (t Tx) Holders(text string) (ids []string) {
	quoted := stmt.Encode(text) // The columns spell it as JSON does.
	query := stmt.All(&ids, stmt.Plain[string], `SELECT id FROM records WHERE replace(body, $1, '') <> body
		UNION SELECT record_id FROM events WHERE replace(changes, $1, '') <> changes ORDER BY 1 LIMIT 20`, quoted[1:len(quoted)-1])
	query.Slow = true
	t.session.Read(query)
	return ids
}
