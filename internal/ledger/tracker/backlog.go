package tracker

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"assync/internal/ledger"
)

// milestoneLabel starts the label that stands for a milestone.
const milestoneLabel = "milestone:"

// backlog reads a Backlog.md folder.
type backlog struct {
	summary *Summary
	prefix  string
	// columns are the board's folded statuses, from left to right.
	columns []string
	// milestones holds titles by lower-case id.
	milestones map[string]string
}

// readBacklog reads the live folders first, so that a live task keeps an id that
// an archived one had before it. The settings may be at the top of repo.
func readBacklog(repo, folder fs.FS, summary *Summary) (items []item) {
	b := backlog{summary: summary, prefix: "task", milestones: map[string]string{}}
	if !b.readConfig(repo, backlogSettings) && !b.readConfig(folder, "config.yml") {
		b.readConfig(folder, "config.yaml")
	}
	for _, dir := range []string{"archive/milestones", "milestones"} {
		for _, doc := range readDocuments(folder, dir, summary) {
			b.milestones[strings.ToLower(doc.front.text("id"))] = doc.front.text("title")
			summary.leaveOut("milestone descriptions")
		}
	}
	for _, dir := range []string{"tasks", "completed", "drafts", "archive/tasks", "archive/drafts"} {
		for _, doc := range readDocuments(folder, dir, summary) {
			if it, ok := b.task(doc, dir); ok {
				items = append(items, it)
			}
		}
	}
	b.resolveLinks(items)
	eachFile(folder, "docs", summary, func(string) { summary.leaveOut("documents") })
	return append(items, readDecisions(readDocuments(folder, "decisions", summary), "", summary)...)
}

// readConfig reports whether the file has the backlog's settings.
func (b *backlog) readConfig(folder fs.FS, name string) bool {
	config, err := readYAML(folder, name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		b.summary.skip(name, err)
	}
	b.prefix = cmp.Or(config.text("task_prefix"), b.prefix)
	for _, status := range config.take("statuses") {
		b.columns = append(b.columns, fold(status))
	}
	return len(b.columns) > 0
}

// readYAML gives no fields if it fails.
func readYAML(folder fs.FS, name string) (*fields, error) {
	text, readErr := readText(folder, name)
	f, err := yamlFields(text)
	return f, cmp.Or(readErr, err)
}

func (b *backlog) task(doc document, dir string) (it item, ok bool) {
	f := doc.front
	id := f.text("id")
	if id == "" {
		b.summary.skip(doc.path, errors.New("it has no front matter with an id"))
		return it, false
	}
	it = newMission(doc.path, b.withPrefix(id), f)
	it.archived = strings.HasPrefix(dir, "archive/")
	b.setState(&it, f.text("status"), dir)
	it.readTaskText(splitSections(doc.body))
	if milestone := f.text("milestone"); milestone != "" {
		it.addLabels(milestoneLabel + cmp.Or(b.milestones[strings.ToLower(milestone)], milestone))
	}
	it.addLinks(dependsOn, f.take("dependencies")...)
	it.addLinks(childOf, f.take("parent_task_id")...)
	b.summary.leaveOutFields(f, "ordinal")
	return it, true
}

// setState reads the status, and then the folder, which overrules an open status.
func (b *backlog) setState(it *item, status, dir string) {
	_, known := missionState(status)
	switch column := slices.Index(b.columns, fold(status)); {
	case known || column < 0:
		it.setStatus(status, b.summary)
	case column == 0:
		it.setState(ledger.Planned, status)
	case slices.ContainsFunc(b.columns[:column], isDone) && !slices.Contains([]string{"deployed", "live", "published", "verified", "archived"}, fold(status)):
		it.State, it.shelf = ledger.Planned, strings.ToLower(status) // A column past Done is as often a shelf as a further step.
		b.summary.problem(it.place, "the column %q is unknown and comes after the one for finished work, so it is read as shelved", ledger.Brief(status))
	case column == len(b.columns)-1, slices.ContainsFunc(b.columns[:column], isDone):
		it.setState(ledger.Completed, status)
	default:
		it.setState(ledger.Active, status)
	}
	switch {
	case !it.State.Open():
	case dir == "completed":
		it.State = ledger.Completed
	case dir == "drafts":
		it.State, it.shelf = ledger.Planned, "draft"
	case it.archived:
		it.State, it.Note = ledger.Cancelled, "Archived with the status "+cmp.Or(status, "To Do")+"."
	}
}

func isDone(status string) bool {
	state, _ := missionState(status)
	return state == ledger.Completed
}

// readTaskText keeps the plan and the notes in the goal, and not as comments:
// Backlog.md rewrites them, and a comment cannot be rewritten.
func (it *item) readTaskText(sections []section) {
	for i, s := range sections {
		switch fold(s.heading) {
		case "description":
			sections[i].heading = ""
		case "finalsummary":
			it.Note, sections[i] = paragraphs(it.Note, s.text), section{}
		case "comments":
			sections[i].keepOnly(it.takeComments(s.text))
		}
	}
	it.Goal = it.takeCriteria(sections)
}

// takeComments reads comments of this form, and returns any other text:
//
//	author: @codex
//	created: 2026-07-09 22:13
//	---
//	The text.
//	---
func (it *item) takeComments(text string) (rest string) {
	parts := ruleLine().Split(text, -1)
	for ; len(parts) > 2; parts = parts[2:] {
		header := &fields{}
		for line := range strings.Lines(parts[0]) {
			name, value, _ := strings.Cut(line, ":")
			header.add(name, value)
		}
		author, at := header.text("author"), header.date("created")
		if author == "" && at.IsZero() && strings.TrimSpace(parts[0]) != "" {
			break
		}
		it.addComment(author, at, paragraphs(cleanText(parts[1]), header.String()))
	}
	return strings.TrimSpace(strings.Join(parts, "---"))
}

// resolveLinks spells each link as its task spells its id. Backlog.md ignores
// letter case and leading zeros, and a backlog whose prefix was changed still
// has links with the first one, "task".
func (b *backlog) resolveLinks(tasks []item) {
	refs := map[string]string{}
	for _, task := range slices.Backward(tasks) {
		refs[canonicalID(task.Ref)] = task.Ref
	}
	for t, task := range tasks {
		for i, l := range task.links {
			renamed := b.withPrefix(strings.TrimPrefix(strings.ToLower(l.ref), "task-"))
			ref := cmp.Or(refs[canonicalID(b.withPrefix(l.ref))], refs[canonicalID(renamed)])
			task.links[i].ref = cmp.Or(ref, l.ref)
			// Backlog.md does not call a task ready while a dependency cannot be found.
			if ref == "" && l.relation == dependsOn {
				tasks[t].shelf = cmp.Or(task.shelf, "missing-dependency")
			}
		}
	}
}

// withPrefix completes an id that is only a number.
func (b *backlog) withPrefix(id string) string {
	if strings.Trim(id, "0123456789.") == "" {
		return b.prefix + "-" + id
	}
	return id
}

func canonicalID(id string) string {
	return leadingZeros().ReplaceAllString(strings.ToLower(id), "$1")
}
