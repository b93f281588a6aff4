package sqlite

import (
	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/ledger/store/sqlrow"
)

const projectColumns = "id, name, path, remote, root_commit, subfolder"

func projectFields(p *ledger.Project) []any {
	return []any{&p.ID, &p.Name, &p.Path, &p.Repository.Remote, &p.Repository.RootCommit, &p.Repository.Subfolder}
}

func (t *tx) Projects() ([]store.Project, error) {
	if err := t.flush(); err != nil {
		return nil, err
	}
	return all(t, func(p *store.Project) []any {
		return append(projectFields(&p.Project), sqlrow.Time(&p.ChangedAt), &p.ChangedHead)
	}, "SELECT "+projectColumns+", changed_at, changed_head FROM projects ORDER BY id")
}

func (t *tx) Project(id string) (*ledger.Project, error) {
	return first(t, projectFields, "SELECT "+projectColumns+" FROM projects WHERE id = ?", id)
}

func (t *tx) PutProject(p ledger.Project) error {
	return t.exec(`INSERT INTO projects (`+projectColumns+`) VALUES (?, ?, ?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET name = excluded.name, path = excluded.path,
			remote = excluded.remote, root_commit = excluded.root_commit, subfolder = excluded.subfolder`,
		p.ID, p.Name, p.Path, p.Repository.Remote, p.Repository.RootCommit, p.Repository.Subfolder)
}

func (t *tx) RemoveProject(id string) error { return t.exec("DELETE FROM projects WHERE id = ?", id) }

func (t *tx) Counts(projectIDs ...string) ([]store.Counts, error) {
	counts := make([]store.Counts, len(projectIDs))
	for i, id := range projectIDs {
		var err error
		if counts[i], err = t.counts(id, store.All); err != nil {
			return nil, err
		}
	}
	return counts, nil
}

func (t *tx) MarkHead(projectID, head string) error {
	if err := t.flush(); err != nil {
		return err
	}
	return t.exec("UPDATE projects SET changed_head = ? WHERE id = ?", head, projectID)
}

func (t *tx) Setting(projectID, key string) (string, error) {
	return value[string](t, "SELECT value FROM settings WHERE project_id = ? AND key = ?", projectID, key)
}

func (t *tx) SetSetting(projectID, key, text string) error {
	return t.exec("INSERT OR REPLACE INTO settings VALUES (?, ?, ?)", projectID, key, text)
}
