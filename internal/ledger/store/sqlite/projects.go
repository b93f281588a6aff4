package sqlite

import (
	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/ledger/store/stmt"
)

const projectColumns = "id, name, path, remote, root_commit, subfolder"

func (t *tx) Projects() []store.Project {
	t.QueueTotals()
	return stmt.Fetch(t, func(p *store.Project) []any {
		repo := &p.Repository
		return []any{&p.ID, &p.Name, &p.Path, &repo.Remote, &repo.RootCommit, &repo.Subfolder, stmt.Time(&p.ChangedAt), &p.ChangedHead}
	}, "SELECT "+projectColumns+", changed_at, changed_head FROM projects ORDER BY id")
}

func (t *tx) PutProject(p ledger.Project) {
	t.Read(stmt.Command(`INSERT INTO projects (`+projectColumns+`) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT DO UPDATE SET name = $2, path = $3, remote = $4, root_commit = $5, subfolder = $6`,
		p.ID, p.Name, p.Path, p.Repository.Remote, p.Repository.RootCommit, p.Repository.Subfolder))
}

func (t *tx) RemoveProject(id string) {
	t.Read(stmt.Command("DELETE FROM projects WHERE id = $1", id))
}

func (t *tx) MarkHead(projectID, head string) {
	t.QueueTotals()
	t.Read(stmt.Command("UPDATE projects SET changed_head = $1 WHERE id = $2", head, projectID))
}

func (t *tx) Setting(projectID, key string) string {
	return stmt.FetchValue[string](t, "SELECT value FROM settings WHERE project_id = $1 AND key = $2", projectID, key)
}

func (t *tx) SetSetting(projectID, key, text string) {
	t.Read(stmt.Command("INSERT OR REPLACE INTO settings VALUES ($1, $2, $3)", projectID, key, text))
}
