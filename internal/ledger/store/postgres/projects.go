package postgres

import (
	"slices"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/ledger/store/stmt"
)

// selectProjects fills t.projects. A HEAD that this machine marked says nothing
// once another machine has made a later change.
func (t *tx) selectProjects() stmt.Statement {
	t.projects = []store.Project{}
	return stmt.All(&t.projects, func(p *store.Project) []any {
		return []any{stmt.JSON(&p.Project), &p.Path, stmt.Time(&p.ChangedAt), &p.ChangedHead}
	}, `SELECT p.body, coalesce(f.path, ''), p.changed_at, CASE WHEN f.head_at = p.changed_at THEN f.head ELSE '' END
		FROM projects p LEFT JOIN folders f ON f.machine = $1 AND f.project_id = p.id ORDER BY p.id`, t.machine)
}

func (t *tx) Projects() []store.Project {
	switch {
	case t.projects != nil:
	case t.isReader():
		t.Read(stmt.Command("SELECT")) // The readers' opening, which goes with any statement, selects them.
	default:
		t.QueueTotals()
		t.Read(t.selectProjects())
	}
	return slices.Clone(t.projects)
}

// changeProjects queues statements that outdate t.projects.
func (t *tx) changeProjects(statements ...stmt.Statement) {
	t.QueueTotals()
	t.projects = nil
	t.Queue(statements...)
}

func (t *tx) PutProject(p ledger.Project) {
	shared := p
	shared.Path = ""
	t.changeProjects(
		stmt.Command("INSERT INTO projects VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET body = $2", p.ID, stmt.Encode(shared)),
		stmt.Command("INSERT INTO folders VALUES ($1, $2, $3) ON CONFLICT (machine, project_id) DO UPDATE SET path = $3",
			t.machine, p.ID, p.Path))
}

func (t *tx) RemoveProject(id string) {
	t.changeProjects(stmt.Command("DELETE FROM projects WHERE id = $1", id))
}

func (t *tx) MarkHead(projectID, head string) {
	t.changeProjects(stmt.Command(`UPDATE folders SET head = $3, head_at = (SELECT changed_at FROM projects WHERE id = $2)
		WHERE machine = $1 AND project_id = $2`, t.machine, projectID, head))
}

// selectSettings fills t.settings, since every read asks for some.
func (t *tx) selectSettings() stmt.Statement {
	t.settings = map[string]*string{}
	return stmt.Map(t.settings, `SELECT project_id || ' ' || key, CASE WHEN octet_length(value) <= 4096 THEN value END
		FROM settings WHERE machine = $1`, t.machine)
}

func (t *tx) Setting(projectID, key string) string {
	switch short, isSet := t.settings[projectID+" "+key]; {
	case short != nil:
		return *short
	case t.settings != nil && !isSet:
		return ""
	}
	return stmt.FetchValue[string](t, "SELECT value FROM settings WHERE machine = $1 AND project_id = $2 AND key = $3",
		t.machine, projectID, key)
}

func (t *tx) SetSetting(projectID, key, text string) {
	t.Queue(stmt.Command(`INSERT INTO settings VALUES ($1, $2, $3, $4)
		ON CONFLICT (machine, project_id, key) DO UPDATE SET value = $4`, t.machine, projectID, key, text))
}
