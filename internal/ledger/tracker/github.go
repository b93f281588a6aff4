package tracker

import (
	"errors"
	"path"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// issue reads one issue of `gh issue list --json`, and notes its keys.
func (has githubKeys) issue(o object, summary *Summary) (it item, ok bool) {
	f := jsonFields(o.Result)
	number, err := strconv.ParseUint(f.text("number"), 10, 64)
	if err != nil {
		summary.skip(o.place, errors.New("it has no number"))
		return it, false
	}
	if o.Get("pull_request").Exists() {
		summary.leaveOut("pull requests")
		return it, false
	}
	it = newMission(o.place, "gh#"+strconv.FormatUint(number, 10), f)
	for key := range o.ForEach {
		has[fold(key.String())] = true
	}
	if kind := jsonText(o.Get("issueType")); kind != "" {
		f.add(issueTypeLine, kind) // A later list without types can then tell which label this is.
	}
	it.setStatus(githubStatus(f, !it.ClosedAt.IsZero()), summary)
	it.Goal = it.takeCriteria(splitSections(f.text("body")))
	for _, label := range it.Labels {
		if it.Priority == nil {
			it.setPriorityFromLabel(label)
		}
	}
	if milestone := f.text("milestone"); milestone != "" {
		it.addLabels(milestoneLabel + milestone)
	}
	if comments := o.Get("comments"); comments.IsArray() {
		f.take("comments")
		for _, comment := range comments.Array() {
			at, _ := parseDate(comment.Get("createdAt").String())
			it.addComment(comment.Get("author.login").String(), at, comment.Get("body").String())
		}
	}
	it.addGitHubLinks(o.Result)
	summary.leaveOutFields(f, "id", "reactionGroups", "subIssuesSummary")
	return it, true
}

// githubStatus is the reason why an issue was closed, or else its state. A list
// that was asked for neither is taken to be gh's default, the open issues.
func githubStatus(f *fields, hasClosedAt bool) string {
	state, reason, closed := f.text("state"), f.text("stateReason"), f.text("closed")
	if state == "" && (closed == "true" || hasClosedAt) {
		state = "closed"
	}
	if meaning, _ := missionState(reason); !meaning.Open() && fold(state) != "open" {
		state = reason
	}
	return strings.ToLower(strings.ReplaceAll(state, "_", " "))
}

// setPriorityFromLabel reads labels such as "P1", "priority: high" and
// "priority/P2". GitHub has no field for it.
func (it *item) setPriorityFromLabel(label string) {
	key := fold(label)
	level := strings.TrimSuffix(strings.TrimPrefix(key, "priority"), "priority")
	if digit, numbered := strings.CutPrefix(level, "p"); numbered && len(digit) == 1 {
		it.setPriority(digit)
	} else if level != key {
		it.setPriority(level)
	}
}

func (it *item) addGitHubLinks(issue gjson.Result) {
	it.fields.take("parent", "blockedBy", "blocking", "subIssues", "closedByPullRequestsReferences")
	if parent := issue.Get("parent"); parent.IsObject() {
		it.addLinks(childOf, linkedRef(issue, parent))
	}
	for _, blocker := range issue.Get("blockedBy.nodes").Array() {
		open := fold(blocker.Get("state").String()) == "open"
		it.links = append(it.links, link{relation: dependsOn, ref: linkedRef(issue, blocker), holdsIfMissing: open})
	}
	for name, list := range map[string]string{"blocks": "blocking.nodes", "sub-issue": "subIssues.nodes", "closed by": "closedByPullRequestsReferences"} {
		for _, other := range issue.Get(list).Array() {
			it.fields.add(name, linkedRef(issue, other))
		}
	}
}

// linkedRef names a linked issue of the same repository by its ref, and any
// other by its address, since its number means something else here.
func linkedRef(issue, other gjson.Result) string {
	here, there := issue.Get("url").String(), other.Get("url").String()
	if here != "" && there != "" && path.Dir(here) != path.Dir(there) {
		return there
	}
	return "gh#" + other.Get("number").String()
}
