package tracker

import (
	"os"
	"testing"
)

// Each case imports two versions of a source, and gives the title that each record had in
// the first and the one that it has after the second.
func TestARecordKeepsItsItem(t *testing.T) {
	t.Parallel()
	task := func(name, title string) string {
		return "-- backlog/tasks/" + name + ".md --\n---\nid: task-1\ntitle: " + title + "\n---\n"
	}
	decision := func(name, title string) string {
		return "-- adr/" + name + ".md --\n# " + title + "\n## Decision\nYes.\n"
	}
	for name, c := range map[string]struct {
		path, first, second string
		want                map[string]string
	}{
		"an undated twin is retitled": {
			"backlog", task("a", "Hats") + task("b", "Caps"), task("a", "Hats") + task("b", "Red caps"),
			map[string]string{"Hats": "Hats", "Caps": "Red caps"},
		},
		"a decision inherits the number of one that was deleted": {
			"adr", decision("0002-a", "IE11") + decision("0002-b", "Redis"), decision("0002-b", "Redis"),
			map[string]string{"IE11": "IE11", "Redis": "Redis"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			service, was, got := newProject(t), map[string]string{}, map[string]string{}
			defer service.Store.Close()
			for _, r := range importAll(t, service, os.DirFS(writeFolder(t, c.first)), c.path) {
				was[r.ID] = r.Headline()
			}
			for _, r := range importAll(t, service, os.DirFS(writeFolder(t, c.second)), c.path) {
				got[was[r.ID]] = r.Headline()
			}
			equal(t, "titles", got, c.want)
		})
	}
}
