package postgres

import (
	"slices"

	"github.com/jackc/pgx/v5"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/ledger/store/sqlrow"
)

// selectProjects fills t.projects. A HEAD that this machine marked says nothing
// once another machine has made a later change.
func (t *tx) selectProjects() statement {
	s := all(&t.projects, func(p *store.Project) []any {
		return []any{sqlrow.JSON(&p.Project), &p.Path, sqlrow.Time(&p.ChangedAt), &p.ChangedHead}
	}, `SELECT p.body, coalesce(f.path, ''), p.changed_at, CASE WHEN f.head_at = p.changed_at THEN f.head ELSE '' END
		FROM assync.projects p LEFT JOIN assync.folders f ON f.machine = $1 AND f.project_id = p.id ORDER BY p.id`, t.machine)
	scan := s.scan
	s.scan = func(rows pgx.Rows) error {
		t.projects = []store.Project{}
		return scan(rows)
	}
	return s
}

func (t *tx) Projects() ([]store.Project, error) {
	err := t.flushTotals()
	switch {
	case err != nil, t.projects != nil:
	case t.isReader():
		err = t.send() // The readers' opening selects them.
	default:
		err = t.send(t.selectProjects())
	}
	return slices.Clone(t.projects), err
}

func (t *tx) Project(id string) (*ledger.Project, error) {
	projects, err := t.Projects()
	for _, project := range projects {
		if project.ID == id {
			return &project.Project, err
		}
	}
	return nil, err
}

// changeProjects queues statements that outdate t.projects.
func (t *tx) changeProjects(statements ...statement) error {
	err := t.flushTotals()
	t.projects = nil
	t.queue(statements...)
	return err
}

func (t *tx) PutProject(p ledger.Project) error {
	shared := p
	shared.Path = ""
	return t.changeProjects(
		command("INSERT INTO assync.projects (id, body) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET body = excluded.body", p.ID, encode(shared)),
		command(`INSERT INTO assync.folders (machine, project_id, path) VALUES ($1, $2, $3)
			ON CONFLICT (machine, project_id) DO UPDATE SET path = excluded.path`, t.machine, p.ID, p.Path))
}

func (t *tx) RemoveProject(id string) error {
	return t.changeProjects(command("DELETE FROM assync.projects WHERE id = $1", id))
}

func (t *tx) MarkHead(projectID, head string) error {
	return t.changeProjects(command(`UPDATE assync.folders SET head = $3, head_at = (SELECT changed_at FROM assync.projects WHERE id = $2)
		WHERE machine = $1 AND project_id = $2`, t.machine, projectID, head))
}

func (t *tx) Counts(projectIDs ...string) ([]store.Counts, error) {
	counts, _, err := t.Overview(projectIDs, nil)
	return counts, err
}

func selectCounts(into store.Counts, projectID string, facet store.Facet) statement {
	return query(sqlrow.TallyFields[store.Class], sqlrow.Into(into),
		"SELECT class, total FROM assync.counts WHERE project_id = $1 AND facet = $2", projectID, string(facet))
}

// selectSettings fills t.settings, since every read asks for some.
func (t *tx) selectSettings() statement {
	type row struct {
		name  [2]string
		value *string
	}
	t.settings = map[[2]string]*string{}
	return query(func(r *row) []any { return []any{&r.name[0], &r.name[1], &r.value} }, func(r row) error {
		t.settings[r.name] = r.value
		return nil
	}, "SELECT project_id, key, CASE WHEN octet_length(value) <= 4096 THEN value END FROM assync.settings WHERE machine = $1", t.machine)
}

func (t *tx) Setting(projectID, key string) (text string, err error) {
	switch short, isSet := t.settings[[2]string{projectID, key}]; {
	case short != nil:
		return *short, t.failed
	case t.settings != nil && !isSet:
		return "", t.failed
	}
	err = t.send(value(&text, "SELECT value FROM assync.settings WHERE machine = $1 AND project_id = $2 AND key = $3", t.machine, projectID, key))
	return text, err
}

func (t *tx) SetSetting(projectID, key, text string) error {
	t.queue(command(`INSERT INTO assync.settings VALUES ($1, $2, $3, $4)
		ON CONFLICT (machine, project_id, key) DO UPDATE SET value = excluded.value`, t.machine, projectID, key, text))
	return nil
}
