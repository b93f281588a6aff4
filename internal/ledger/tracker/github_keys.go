package tracker

import (
	"slices"
	"strings"

	"assync/internal/ledger"
)

// githubKeys holds the folded keys of a list of issues. gh prints each key that it
// was asked for, even an empty one. So a missing key is no empty value, and what an
// earlier import read from that key must stay.
type githubKeys map[string]bool

// issueTypeLine names the line at the end of a goal that gives the issue's type.
const issueTypeLine = "issueType"

func (has githubKeys) anyOf(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return has[key] })
}

// fill gives an issue what the last import read from the keys that this list lacks.
func (has githubKeys) fill(now, last *ledger.Record) {
	// The labels come before the goal, which says which of them is a type.
	now.Labels = has.labels(now, last)
	now.Goal = has.goal(now.Goal, last.Goal)
	if !has.knowsState(now.State, last.State) {
		now.State, now.Note = last.State, last.Note
	}
	for name, keys := range map[string][]string{
		"title":               {"title"},
		"acceptance_criteria": {"body"},
		"criteria_met":        {"body"},
		"assignee":            {"assignees", "assignee"},
		"priority":            {"labels", "priority"},
		"depends_on":          {"blockedby"},
		"parent_id":           {"parent"},
	} {
		if f, _ := now.Kind.Field(name); !has.anyOf(keys...) {
			f.Set(now, f.Get(last))
		}
	}
}

// knowsState reports whether the list has the keys to tell one state from another.
func (has githubKeys) knowsState(now, last ledger.State) bool {
	switch {
	case !has.anyOf("state", "closed", "closedat"):
		return false
	case now == ledger.Completed && last == ledger.Cancelled:
		return has["statereason"]
	case now == ledger.Planned && last == ledger.Blocked:
		return has["blockedby"]
	}
	return true
}

// labels takes each label from this list if it has the label's key, and else from the last.
func (has githubKeys) labels(now, last *ledger.Record) []string {
	_, lastLines := cutFieldLines(last.Goal)
	labels := slices.DeleteFunc(slices.Clone(last.Labels), func(label string) bool {
		key := "labels"
		if strings.HasPrefix(label, milestoneLabel) {
			key = "milestone"
		} else if slices.Contains(lastLines, issueTypeLine+": "+label) {
			key = "issuetype"
		}
		return has[key] && !slices.Contains(now.Labels, label)
	})
	for _, label := range now.Labels {
		if !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	return labels
}

// goal does the same for the body, and for each of the lines that follow it.
func (has githubKeys) goal(now, last string) string {
	body, lines := cutFieldLines(now)
	lastBody, lastLines := cutFieldLines(last)
	if !has["body"] {
		body = lastBody
	}
	for _, line := range lastLines {
		if !has[keyOfLine(line)] && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	slices.Sort(lines)
	if goal := paragraphs(body, strings.Join(lines, "\n")); len(goal) <= ledger.MaxText {
		return goal
	}
	return body
}

// cutFieldLines splits a goal into the issue's body and the sorted lines, such as
// "author: codex", that an import has put after it.
func cutFieldLines(goal string) (body string, lines []string) {
	end := max(0, strings.LastIndex(goal, "\n\n"))
	lines = strings.Split(strings.TrimPrefix(goal[end:], "\n\n"), "\n")
	isProse := func(line string) bool { return keyOfLine(line) == "" }
	if slices.ContainsFunc(lines, isProse) || !slices.IsSorted(lines) {
		return goal, nil
	}
	return goal[:end], lines
}

// keyOfLine returns the key that such a line comes from, or "" for any other line.
func keyOfLine(line string) string {
	switch name, _, _ := strings.Cut(line, ": "); name {
	case "author", "url", "isPinned", "projectCards", "projectItems", issueTypeLine:
		return fold(name)
	case string(dependsOn):
		return "blockedby"
	case string(childOf):
		return "parent"
	case "blocks":
		return "blocking"
	case "sub-issue":
		return "subissues"
	case "closed by":
		return "closedbypullrequestsreferences"
	}
	return ""
}
