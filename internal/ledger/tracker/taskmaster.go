package tracker

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"strings"

	"github.com/tidwall/gjson"

	"assync/internal/ledger"
)

// readTaskMaster reads the tasks of every tag. A file from before tags holds those of "master".
func readTaskMaster(repo fs.FS, summary *Summary) (items []item) {
	text, err := readText(repo, taskMasterFile)
	file := gjson.Parse(text)
	if err == nil && (!file.IsObject() || !json.Valid([]byte(text))) {
		err = errNotObject
	}
	if err != nil {
		summary.skip(taskMasterFile, err)
		return nil
	}
	file.ForEach(func(key, value gjson.Result) bool {
		tag, tasks := key.String(), value.Get("tasks")
		if tag == "tasks" && value.IsArray() {
			tag, tasks = "master", value
		}
		for _, task := range tasks.Array() {
			parent, ok := taskMasterItem(task, tag+"/", tag+"/", summary)
			if !ok {
				continue
			}
			items = append(items, parent)
			for _, subtask := range task.Get("subtasks").Array() {
				if child, ok := taskMasterItem(subtask, tag+"/", parent.Ref+".", summary); ok {
					items = append(items, child.under(parent))
				}
			}
		}
		return true
	})
	return items
}

// taskMasterItem reads a task or a subtask. An id with no dot is counted among its siblings.
func taskMasterItem(task gjson.Result, tag, siblings string, summary *Summary) (it item, ok bool) {
	ref := func(id string) string {
		if strings.Contains(id, ".") {
			return tag + id
		}
		return siblings + id
	}
	f := jsonFields(task)
	id := f.text("id")
	if id == "" {
		summary.problem(taskMasterFile, "a task in %s has no id, and is left out", ledger.Brief(strings.TrimRight(siblings, "./")))
		return it, false
	}
	it = newMission(taskMasterFile, ref(id), f)
	it.Goal = paragraphs(f.text("description"), titled("Details", f.text("details")), titled("Test strategy", f.text("testStrategy")))
	it.setStatus(f.text("status"), summary)
	it.addCriteria(strings.Join(f.take("acceptanceCriteria"), "\n"))
	for _, other := range f.take("dependencies") {
		it.addLinks(dependsOn, ref(other))
	}
	f.take("subtasks", "parentTaskId", "parentId")
	summary.leaveOutFields(f, "expansionPrompt", "recommendedSubtasks")
	return it, true
}

// under makes a subtask of an item. Task Master offers none whose task must wait, or is closed.
func (it *item) under(parent item) item {
	it.Priority = cmp.Or(it.Priority, parent.Priority)
	it.addLinks(childOf, parent.Ref)
	switch {
	case !it.State.Open():
	case parent.State == ledger.Cancelled:
		it.State, it.Note = ledger.Cancelled, "Its task was cancelled."
	case parent.State == ledger.Completed:
		it.shelf = cmp.Or(it.shelf, "left-over")
	default:
		it.links = append(it.links, parent.links...)
	}
	return *it
}
