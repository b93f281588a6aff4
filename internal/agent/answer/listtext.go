package answer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assync/internal/agent/evidence"
	"assync/internal/shared/termtext"
)

// write lays out a list: the sentence with its total, and then its records.
func (l *listing) write(ctx context.Context, list evidence.List, view view) []line {
	w := writer{Teller: l.Teller, view: view}
	w.lines = []line{l.sentence(list)}
	if l.countOnly {
		return w.lines
	}
	beside := []string{"assignee", "priority", "from", "to"}
	if l.find("since") >= 0 || l.find("until") >= 0 {
		beside = append(beside, "date")
	}
	if view.forModel {
		beside = []string{"from", "to"}
	}
	for _, record := range list.Records {
		w.record(1, record, beside...)
		// A note says why work waits or was dropped. How it was finished would bury a long list.
		wantsNote := !view.forModel && (record.State != "completed" || len(list.Records) <= bestMatches)
		below := []string{"outcome"}
		if wantsNote {
			below = append(below, "note")
		}
		if !l.titleMatches(record) {
			below = append(below, "snippet")
		}
		for _, f := range fieldsNamed(record, below...) {
			w.field(ctx, 2, f)
		}
	}
	return w.lines
}

// titleMatches reports whether a record's line shows why a search found it. If it
// does not, the snippet must.
func (l *listing) titleMatches(record evidence.Record) bool {
	const stem = 4
	for _, c := range l.conditions {
		if !isSearch(c.name) {
			continue
		}
		shown := strings.ToLower(record.Title + " " + record.Ref + " " + record.Field("outcome").Str)
		for _, word := range words(c.values[0]) {
			if strings.Contains(shown, word[:min(len(word), stem)]) {
				return true
			}
		}
	}
	return false
}

// sentence gives the filter and the total, and says so if fewer records follow.
func (l *listing) sentence(list evidence.List) line {
	states, phrases := l.describe()
	what := func(number int) string {
		noun := string(l.kind) + "s"
		if number == 1 {
			noun = string(l.kind)
		}
		return strings.Join(strings.Fields(join(states, "or")+" "+noun+" "+phrases+l.inProject()), " ")
	}
	switch {
	case list.Total == 0 && l.isRanking():
		return line{text: "The search found no " + what(0) + "."}
	case list.Total == 0 && !list.Partial:
		return line{text: "There are no " + what(0) + ".", isNone: true}
	case l.isRanking():
		return line{text: "These are the closest " + what(0) + ":", tallied: states}
	}
	verb := "are"
	if list.Total == 1 {
		verb = "is"
	}
	text := fmt.Sprintf("There %s %d %s.", verb, list.Total, what(list.Total))
	if list.Partial {
		text = fmt.Sprintf("There %s at least %d %s; the server gives no total.", verb, list.Total, what(list.Total))
	}
	switch shown := len(list.Records); {
	case l.countOnly, shown >= list.Total:
	case shown == 1:
		text += " Here is the first."
	default:
		text += fmt.Sprintf(" Here are the first %d.", shown)
	}
	return line{text: text, tallied: states}
}

// describe returns the states that go before "missions", and the words that go after.
func (l *listing) describe() (states []string, phrases string) {
	if at := l.find("state"); at >= 0 {
		states = l.conditions[at].values
	}
	event := "changed"
	if len(states) > 0 && !slices.ContainsFunc(states, func(state string) bool { return !evidence.Closed(state) }) {
		event = "closed"
	}
	var all []string
	for _, c := range l.conditions {
		if c.name != "state" && !isDate(c.name) {
			all = append(all, c.phrase())
		}
	}
	switch since, until := l.day("since"), l.day("until"); {
	case since == "" && until == "":
	case since == until:
		all = append(all, event+" on "+since)
	case until == "":
		all = append(all, event+" on or after "+since)
	case since == "":
		all = append(all, event+" on or before "+until)
	default:
		all = append(all, event+" from "+since+" to "+until)
	}
	return states, join(all, "and")
}

// day returns the date of the condition "since" or "until", or "".
func (l *listing) day(name string) string {
	if at := l.find(name); at >= 0 {
		return l.conditions[at].values[0]
	}
	return ""
}

// inProject names the project if the question or the model chose it.
func (l *listing) inProject() string {
	if l.project == l.Project {
		return ""
	}
	return " in " + l.project
}

// phrase is the condition as it follows "There are 3 missions".
func (c condition) phrase() string {
	value := termtext.Line(join(c.values, "or"))
	switch {
	case isSearch(c.name) && c.byModel:
		return "matching the search"
	case isSearch(c.name) && c.argument == "":
		return `with "` + value + `" in the title`
	case isSearch(c.name):
		return `matching "` + value + `"`
	case c.pronoun() == "me":
		return "assigned to you"
	case c.pronoun() == "none":
		return "with no assignee"
	case c.name == "label" && len(c.values) > 1:
		return "with the labels " + termtext.Line(join(c.values, "and"))
	case c.name == "parent":
		return termtext.Line(fmt.Sprintf("under %s (%s: %s)", c.parent.ID, c.parent.State, shorten(c.parent.Title, 80)))
	case c.name == "assignee":
		return "assigned to " + value
	case c.name == "ready":
		return "ready to start"
	default:
		return "with " + inWords(c.name) + " " + value
	}
}

// join writes "planned, active or blocked".
func join(values []string, conjunction string) string {
	if last := len(values) - 1; last > 0 {
		return strings.Join(values[:last], ", ") + " " + conjunction + " " + values[last]
	}
	return strings.Join(values, "")
}
