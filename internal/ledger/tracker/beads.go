package tracker

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"assync/internal/ledger"
)

// beadsItem reads one line of a beads issues.jsonl.
func beadsItem(o object, summary *Summary) (it item, ok bool) {
	f := jsonFields(o.Result)
	if kind := o.Get("_type").String(); kind != "" && kind != "issue" {
		summary.leaveOut("lines that are not issues")
		return it, false
	}
	f.take("_type") // This also takes a field named type, which beads does not have.
	id := f.text("id")
	if id == "" {
		summary.skip(o.place, errors.New("it has no id"))
		return it, false
	}
	it = newMission(o.place, id, f)
	it.hasOwnID = true
	it.Goal = paragraphs(f.text("description"), titled("Design", f.text("design")), titled("Notes", f.text("notes")))
	it.Note = f.text("close_reason")
	if status := f.text("status"); fold(status) == "tombstone" {
		it.State = ledger.Cancelled
		it.Note = paragraphs("Deleted in beads.", f.text("delete_reason"), it.Note)
		it.ClosedAt = cmp.Or(it.ClosedAt, f.date("deleted_at"))
	} else {
		it.setStatus(status, summary)
	}
	it.shelf = cmp.Or(it.shelf, beadsShelf(o.Result))
	it.addCriteria(f.text("acceptance_criteria"))
	f.take("comments", "dependencies")
	for _, comment := range o.Get("comments").Array() {
		at, _ := parseDate(comment.Get("created_at").String())
		it.addComment(comment.Get("author").String(), at, comment.Get("text").String())
	}
	for _, dependency := range o.Get("dependencies").Array() {
		it.addBeadsLink(dependency)
	}
	summary.leaveOutFields(f, "content_hash", "source_repo", "compaction_level", "original_size",
		"dependency_count", "dependent_count", "comment_count")
	return it, true
}

// beadsShelf says why `bd ready` would pass over an open issue, if it would.
func beadsShelf(issue gjson.Result) string {
	if until, _ := parseDate(issue.Get("defer_until").String()); until.After(time.Now()) {
		return "deferred"
	}
	for _, flag := range []string{"pinned", "ephemeral"} {
		if issue.Get(flag).Bool() {
			return flag
		}
	}
	switch kind := strings.ToLower(issue.Get("issue_type").String()); kind {
	case "gate", "molecule", "message", "merge-request", "agent", "role", "rig":
		return kind
	}
	return ""
}

// addBeadsLink makes a dependency of the kinds of link that `bd ready` waits
// for. The other kinds, such as discovered-from, stay as text.
func (it *item) addBeadsLink(dependency gjson.Result) {
	target := dependency.Get("depends_on_id").String()
	if target = strings.TrimSpace(cmp.Or(target, dependency.Str)); target == "" {
		it.fields.add("dependencies", jsonText(dependency))
		return
	}
	switch kind := dependency.Get("type").String(); fold(kind) {
	case "", "blocks", "conditionalblocks":
		it.addLinks(dependsOn, target)
	case "waitsfor":
		wait := waitsForAll
		if gjson.Get(dependency.Get("metadata").String(), "gate").Str == "any-children" {
			wait = waitsForAny
		}
		it.addLinks(wait, target)
	case "parentchild":
		it.addLinks(childOf, target)
	default:
		it.fields.add(kind, target)
		if fold(kind) == "duplicates" && it.State == ledger.Completed {
			it.State = ledger.Cancelled
		}
	}
}
