package store

import (
	"time"

	"assync/internal/ledger"
)

// Project is a project, and when its records last changed.
type Project struct {
	ledger.Project
	ChangedAt   time.Time
	ChangedHead string
}

// Projects lists all projects by id.
func (t *Tx) Projects() ([]Project, error) {
	return all(t, func(p *Project) []any {
		return []any{&p.ID, &p.Name, &p.Path, asTime{&p.ChangedAt}, &p.ChangedHead}
	}, "SELECT id, name, path, changed_at, changed_head FROM projects ORDER BY id")
}

// Project returns the project with this id, or nil.
func (t *Tx) Project(id string) (*ledger.Project, error) {
	return first(t, func(p *ledger.Project) []any { return []any{&p.ID, &p.Name, &p.Path} },
		"SELECT id, name, path FROM projects WHERE id = ?", id)
}

// PutProject adds or replaces a project.
func (t *Tx) PutProject(p ledger.Project) error {
	return t.exec(`INSERT INTO projects (id, name, path) VALUES (?, ?, ?)
		ON CONFLICT DO UPDATE SET name = excluded.name, path = excluded.path`, p.ID, p.Name, p.Path)
}

// RemoveProject removes a project that has no records.
func (t *Tx) RemoveProject(id string) error { return t.exec("DELETE FROM projects WHERE id = ?", id) }

// MarkHead notes the commit at which a project's records last changed.
func (t *Tx) MarkHead(projectID, head string) error {
	return t.exec("UPDATE projects SET changed_head = ? WHERE id = ?", head, projectID)
}

// Counts holds the number of records of each kind in each of its states.
type Counts map[ledger.Kind]map[ledger.State]int

// Counts returns a project's exact totals, zeros included.
func (t *Tx) Counts(projectID string) (Counts, error) {
	counts := Counts{}
	for _, kind := range ledger.Kinds() {
		counts[kind] = map[ledger.State]int{}
		for _, state := range kind.States() {
			counts[kind][state] = 0
		}
	}
	type row struct {
		kind  ledger.Kind
		state ledger.State
		total int
	}
	err := each(t, func(r *row) []any { return []any{&r.kind, &r.state, &r.total} }, func(r row) error {
		counts[r.kind][r.state] = r.total
		return nil
	}, "SELECT kind, state, total FROM counts WHERE project_id = ?", projectID)
	return counts, err
}

// Total is the number of all records.
func (c Counts) Total() (total int) {
	for _, states := range c {
		for _, count := range states {
			total += count
		}
	}
	return total
}
