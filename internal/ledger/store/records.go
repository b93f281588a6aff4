package store

import (
	"math"

	"assync/internal/ledger"
	"assync/internal/shared/fault"
)

// Find returns the record with this id, or nil.
func (t *Tx) Find(id string) (*ledger.Record, error) {
	return first(t, jsonColumn[ledger.Record], "SELECT body FROM records WHERE id = ?", id)
}

// Get returns the record with this id, which must be of this kind.
func (t *Tx) Get(kind ledger.Kind, id string) (*ledger.Record, error) {
	record, err := t.Find(id)
	if err == nil && (record == nil || record.Kind != kind) {
		return nil, fault.New(ledger.NotFound, "no %s has the id %q", kind, ledger.Brief(id)).
			WithHint("Give the whole id, as a list shows it.")
	}
	return record, err
}

// ProjectOf returns the project that holds a record, or "" if there is no such record.
func (t *Tx) ProjectOf(id string) (string, error) {
	project, err := first(t, plainColumn[string], "SELECT project_id FROM records WHERE id = ?", id)
	if project == nil {
		return "", err
	}
	return *project, nil
}

// FindRef returns the record that stands for an item of another tracker, or nil.
func (t *Tx) FindRef(projectID string, kind ledger.Kind, ref string) (*ledger.Record, error) {
	return first(t, jsonColumn[ledger.Record],
		"SELECT body FROM records WHERE project_id = ? AND kind = ? AND ref = ?", projectID, kind, ref)
}

// IDsWithPrefix lists, in order, the first few ids that start with prefix.
func (t *Tx) IDsWithPrefix(prefix string) ([]string, error) {
	// Every character of an id sorts before the tilde.
	return all(t, plainColumn[string], "SELECT id FROM records WHERE id >= ?1 AND id < ?1 || '~' ORDER BY id LIMIT 6", prefix)
}

// Put adds or replaces a record.
func (t *Tx) Put(r *ledger.Record) error {
	return t.exec(`INSERT INTO records (id, project_id, kind, state, open, parent_id, ref, updated_at, summary, search, body)
		VALUES (?, ?, ?, ?, ?, nullif(?, ''), nullif(nullif(?, ''), ?), ?, ?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET state = excluded.state, open = excluded.open, parent_id = excluded.parent_id,
			ref = excluded.ref, updated_at = excluded.updated_at, summary = excluded.summary,
			search = excluded.search, body = excluded.body`,
		r.ID, r.ProjectID, r.Kind, r.State, r.State.Open(), r.ParentID(), r.Ref, ledger.Redacted,
		r.UpdatedAt.UnixMilli(), asJSON{r.Summary()}, r.SearchText(), asJSON{r})
}

// Position is a record's place among those in its state, which are listed
// newest first. The zero Position comes before them all.
type Position struct {
	UpdatedAt int64
	ID        string
}

// Listed is one row of a list.
type Listed struct {
	ledger.Summary
	Position Position
}

// Filter selects records of one state. Text, if any, is in lower case.
type Filter struct {
	ProjectID string
	Kind      ledger.Kind
	State     ledger.State
	Text      string
}

const matching = "FROM records WHERE project_id = ?1 AND kind = ?2 AND state = ?3 AND (?4 = '' OR instr(search, ?4))"

// List returns up to limit matching records that come after a position.
func (t *Tx) List(f Filter, after Position, limit int) ([]Listed, error) {
	if after == (Position{}) {
		after.UpdatedAt = math.MaxInt64
	}
	return all(t, func(l *Listed) []any { return []any{asJSON{&l.Summary}, &l.Position.UpdatedAt, &l.Position.ID} },
		"SELECT summary, updated_at, id "+matching+" AND (updated_at, id) < (?5, ?6) ORDER BY updated_at DESC, id DESC LIMIT ?7",
		f.ProjectID, f.Kind, f.State, f.Text, after.UpdatedAt, after.ID, limit)
}

// Count reads every record of the state. Without text, use [Tx.Counts].
func (t *Tx) Count(f Filter) (int, error) {
	total, err := first(t, plainColumn[int], "SELECT count(*) "+matching, f.ProjectID, f.Kind, f.State, f.Text)
	if err != nil {
		return 0, err
	}
	return *total, nil
}

// Children lists the records that belong to one, open and newest first.
func (t *Tx) Children(id string, limit int) ([]ledger.Summary, error) {
	return all(t, jsonColumn[ledger.Summary],
		"SELECT summary FROM records WHERE parent_id = ? ORDER BY open DESC, updated_at DESC, id DESC LIMIT ?", id, limit)
}

// Authorizations lists the requests for actions on a record, open or closed.
func (t *Tx) Authorizations(targetID string, open bool) ([]ledger.Record, error) {
	return all(t, jsonColumn[ledger.Record],
		"SELECT body FROM records WHERE parent_id = ? AND open = ? AND kind = ? ORDER BY updated_at, id", targetID, open, ledger.Authorization)
}

// OpenRequests lists the ids of the requests about a record that await an answer.
func (t *Tx) OpenRequests(targetID string) ([]string, error) {
	return all(t, plainColumn[string],
		"SELECT id FROM records WHERE parent_id = ? AND open = 1 AND kind = ? ORDER BY updated_at, id", targetID, ledger.Authorization)
}

// EachRecord visits a project's records of one kind, by id.
func (t *Tx) EachRecord(projectID string, kind ledger.Kind, visit func(ledger.Record) error) error {
	return each(t, jsonColumn[ledger.Record], visit, "SELECT body FROM records WHERE project_id = ? AND kind = ? ORDER BY id", projectID, kind)
}
