package answer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"assync/internal/agent/evidence"
	"assync/internal/agent/grounding"
	"assync/internal/agent/toolschema"
)

// filterNames are the filters of our own lists.
func filterNames() []string {
	return []string{"state", "assignee", "priority", "label", "parent", "ready", "since", "until", "text", "about", "limit"}
}

// during is since and until in one, since small models forget the second.
const during = "during"

// spellings are the names that servers and models give to one of our filters.
func spellings(name string) []string {
	switch name {
	case "state":
		return []string{name, "status", "states"}
	case "label":
		return []string{name, "labels", "tag", "tags"}
	case "parent":
		return []string{name, "parent_id"}
	case "text":
		return []string{name, "query", "search", "q"}
	case toolschema.Project:
		return []string{name, "project"}
	default:
		return []string{name}
	}
}

// ourFilterName returns our name for a filter, or the given one if we have no such filter.
func ourFilterName(given string) string {
	for _, name := range append(filterNames(), toolschema.Project) {
		if evidence.IsOneOf(given, spellings(name)...) {
			return name
		}
	}
	return given
}

func isSearch(name string) bool { return name == "text" || name == "about" }

func isDate(name string) bool { return name == "since" || name == "until" }

// condition is a filter in our own terms.
type condition struct {
	name     string
	values   []string        // a record has all of the labels, and one of any other values
	argument string          // the tool's own name for it; empty if it is applied here
	byModel  bool            // its words are the model's own, and must not print
	parent   evidence.Record // the record that a filter by parent names
}

// condition reads a filter. It has no values if it would not narrow the list.
func (t *Teller) condition(filter Filter, kind evidence.Kind, tool toolschema.Tool) (c condition, err error) {
	c.name = ourFilterName(filter.Name)
	if kind != evidence.Mission && evidence.IsOneOf(c.name, "mission", "mission_id") {
		c.name = "parent"
	}
	c.argument = tool.Argument(c.spellings(kind)...)
	switch c.name {
	case "state":
		c.values, err = t.states(filter.Value, kind, tool, c.argument)
	case "since", "until":
		day, last, ok := period(filter.Value, t.Now)
		if c.name == "until" {
			day = last
		}
		c.values = []string{day.Format(time.DateOnly)}
		if !ok {
			err = fmt.Errorf("%q is no date; give one such as %s, 7d, Monday or July", filter.Value, t.Now.Format(time.DateOnly))
		}
	case "ready":
		if slices.Contains([]string{"true", "yes", "1"}, strings.ToLower(filter.Value)) {
			c.values = []string{"true"}
		}
	case "text", "about":
		c.values, c.byModel = []string{filter.Value}, !t.isVouched(filter.Value)
	default:
		for value := range strings.SplitSeq(filter.Value, ",") {
			if !isFiller(value) {
				c.values = append(c.values, strings.TrimSpace(value))
			}
		}
		if c.argument == "" && !slices.Contains(filterNames(), c.name) && !t.isVouched(c.name) {
			err = fmt.Errorf("there is no filter %q", c.name)
		}
	}
	// A server that takes "me" for a name would find nothing, which is no "none".
	if word := c.pronoun(); word != "" {
		c.values[0] = word
		if !tool.Names(c.argument, word) {
			c.argument = ""
		}
	}
	return c, err
}

// spellings are the names that a server may give to the condition. The parent of a
// handoff or a decision is its mission.
func (c condition) spellings(kind evidence.Kind) []string {
	if c.name == "parent" && kind != evidence.Mission {
		return append(spellings(c.name), "mission_id", "mission")
	}
	return spellings(c.name)
}

// isFiller reports whether a value stands for no filter. A server may ignore it,
// so the sentence must not name it.
func isFiller(value string) bool {
	return slices.Contains([]string{"", "all", "any", "null", "undefined"}, strings.Join(words(value), " "))
}

// pronoun returns "me" or "none" if the condition's assignee is no name.
func (c condition) pronoun() string {
	if c.name != "assignee" || len(c.values) != 1 {
		return ""
	}
	switch strings.ToLower(c.values[0]) {
	case "me":
		return "me"
	case "none", "nobody", "unassigned":
		return "none"
	}
	return ""
}

// checkValues refuses a value that the model has made up. A label or a name that
// nobody has mentioned yet is the ledger's own if some record has it.
func (l *listing) checkValues(ctx context.Context, c condition) error {
	isCheckedElsewhere := slices.Contains([]string{"state", "parent", "since", "until", "text", "about"}, c.name)
	if isCheckedElsewhere || c.pronoun() != "" {
		return nil
	}
	ours := []string{"true", "false", "0", "1", "2", "3", "4", "critical", "urgent", "high", "medium", "low", "backlog"}
	for _, value := range c.values {
		if !slices.Contains(ours, strings.ToLower(value)) && !l.isVouched(value) && !l.someRecordHas(ctx, c, value) {
			return fmt.Errorf("neither the question nor the ledger has the %s %q", c.name, value)
		}
	}
	return nil
}

// someRecordHas asks the server for one record with this label or assignee.
func (l *listing) someRecordHas(ctx context.Context, c condition, value string) bool {
	if c.argument == "" || c.name != "label" && c.name != "assignee" {
		return false
	}
	c.values = []string{value}
	list, _ := l.readPage(ctx, []condition{c}, 1)
	return len(list.Records) > 0
}

// states reads "planned,active", "done" or "open" as states of this kind.
func (t *Teller) states(value string, kind evidence.Kind, tool toolschema.Tool, argument string) ([]string, error) {
	var states []string
	for word := range strings.FieldsFuncSeq(strings.ToLower(value), func(r rune) bool { return r == ',' || r == '|' }) {
		word = strings.TrimSpace(word)
		isInUse := slices.ContainsFunc(t.Ledger.Evidence().Records, func(r evidence.Record) bool { return r.Kind == kind && r.State == word })
		switch state := grounding.State(word, kind); {
		case word == "all" || word == "any":
			return nil, nil
		case isInUse:
			states = append(states, word)
		case state == "closed":
			states = append(states, slices.DeleteFunc(kind.States(), func(s string) bool { return !evidence.Closed(s) })...)
		case state != "":
			states = append(states, state)
		case tool.Enumerates(word) && argument != "":
			states = append(states, word)
		default:
			return nil, fmt.Errorf("a %s cannot be %q; its states are %s", kind, word, strings.Join(kind.States(), ", "))
		}
	}
	return states, nil
}

// canApply reports whether the records hold what is needed to apply a condition here.
func (c condition) canApply(records []evidence.Record) bool {
	switch c.name {
	case "state":
		return !slices.ContainsFunc(records, func(record evidence.Record) bool { return record.State == "" })
	case "text", "about":
		return true
	default:
		hasField := func(record evidence.Record) bool { return c.fieldOf(record).Exists() }
		return len(records) == 0 || slices.ContainsFunc(records, hasField) && c.pronoun() == ""
	}
}

func (c condition) fieldOf(record evidence.Record) (value gjson.Result) {
	for _, name := range c.spellings(record.Kind) {
		if value = record.Field(name); value.Exists() {
			break
		}
	}
	return value
}

func (c condition) matches(record evidence.Record) bool {
	switch c.name {
	case "state":
		ours := cmp.Or(grounding.State(record.State, record.Kind), record.State)
		isOpen := ours != "closed" && !evidence.Closed(ours)
		isNamed := slices.Contains(c.values, record.State) || slices.Contains(c.values, ours)
		return isNamed || isOpen && slices.Contains(c.values, "open")
	case "text", "about":
		title := strings.ToLower(record.Title)
		return !slices.ContainsFunc(words(c.values[0]), func(word string) bool { return !strings.Contains(title, word) })
	default:
		lacking := slices.DeleteFunc(slices.Clone(c.values), func(value string) bool {
			return slices.ContainsFunc(c.fieldOf(record).Array(), func(held gjson.Result) bool { return strings.EqualFold(value, held.String()) })
		})
		return len(lacking) == 0 || c.name != "label" && len(lacking) < len(c.values)
	}
}
