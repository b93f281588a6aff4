package answer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"assync/internal/agent/evidence"
	"assync/internal/agent/toolschema"
)

const (
	// largePage is asked for when a list must be whole to be filtered or counted here.
	largePage = 200
	// bestMatches is how many records of a ranking are worth a look.
	bestMatches = 5
)

// listing is a list or a count on its way to the server.
type listing struct {
	*Teller
	kind       evidence.Kind
	tool       toolschema.Tool
	project    string
	conditions []condition
	limit      int // of the records to print
	countOnly  bool
}

func (t *Teller) planList(ctx context.Context, fact Fact, view view) plan {
	name := strings.TrimPrefix(strings.TrimSuffix(strings.ToLower(fact.Kind), "s"), "execution_")
	l := &listing{Teller: t, kind: evidence.Kind(name), limit: view.records, countOnly: fact.Op == Count}
	if !slices.Contains(recordKinds(), l.kind) {
		return settled(unresolved("the kind %q is not mission, handoff or decision", fact.Kind))
	}
	l.tool, _ = t.Ledger.Tool(toolsOf(l.kind).list)
	var instead *Told
	if l.project, instead = t.projectOf(ctx, fact, view); instead != nil {
		return settled(*instead)
	}
	if err := l.narrow(fact.Filters); err != nil {
		return settled(unresolved("%v", err))
	}
	for _, c := range l.conditions {
		if err := l.checkValues(ctx, c); err != nil {
			return settled(unresolved("%v", err))
		}
	}
	if instead = l.findParent(ctx); instead != nil {
		return settled(*instead)
	}
	query, possible := l.query(ctx, l.conditions, l.limit)
	if !possible {
		return settled(untold(fmt.Sprintf("The server gives no list of %ss.", l.kind)))
	}
	return plan{[]Query{query}, func(ctx context.Context) Told { return l.tell(ctx, view) }}
}

// find returns the place of the condition with this name, or -1.
func (l *listing) find(name string) int {
	return slices.IndexFunc(l.conditions, func(c condition) bool { return c.name == name })
}

// narrow turns the model's filters into conditions and a limit.
func (l *listing) narrow(filters []Filter) error {
	if at := slices.IndexFunc(filters, func(f Filter) bool { return f.Name == during }); at >= 0 {
		filters = slices.Replace(slices.Clone(filters), at, at+1, bounds(filters[at].Value)...)
	}
	for _, filter := range filters {
		if filter.Name == "about" && l.countOnly {
			filter.Name = "text" // a ranking has no total
		}
		switch limit, _ := strconv.Atoi(filter.Value); {
		case filter.asksForAllProjects():
			return fmt.Errorf("only status takes the filter %q; a list is of one project", allProjects)
		case slices.Contains([]string{toolschema.Project, "cursor", allProjects}, ourFilterName(filter.Name)):
			// projectOf has read the project, and the others narrow nothing.
		case filter.Name == "limit":
			l.limit = min(cmp.Or(max(limit, 0), l.limit), largePage)
		default:
			c, err := l.condition(filter, l.kind, l.tool)
			if err = cmp.Or(err, l.add(c)); err != nil {
				return err
			}
		}
	}
	if l.isRanking() {
		l.limit = min(l.limit, bestMatches)
	}
	return nil
}

// add joins two filters of one name. It refuses several values where a server would
// take "codex,claude" for one name, and find nothing.
func (l *listing) add(c condition) error {
	at := l.find(c.name)
	switch {
	case len(c.values) == 0:
		return nil
	case at < 0:
		at = len(l.conditions)
		l.conditions = append(l.conditions, c)
	case isSearch(c.name) || isDate(c.name):
		l.conditions[at] = c // the sentence names the one that was used
	default:
		l.conditions[at].values = slices.Compact(append(l.conditions[at].values, c.values...))
	}
	const most = 10 // each label may cost a read
	switch count := len(l.conditions[at].values); {
	case count > 1 && !slices.Contains([]string{"state", "priority", "label"}, c.name):
		return fmt.Errorf("a list takes one %s; give a list for each", c.name)
	case count > most:
		return fmt.Errorf("a list takes at most %d values of %s", most, c.name)
	}
	return nil
}

// findParent reads the record that a filter by parent names, since an id never prints
// without its state and title. If there is none, it returns what to tell instead.
func (l *listing) findParent(ctx context.Context) (instead *Told) {
	at := l.find("parent")
	if at < 0 {
		return nil
	}
	c := &l.conditions[at]
	parent, failure := l.readRecord(ctx, c.values[0], l.project)
	if listed, known := l.Ledger.Evidence().Lookup(c.values[0]); failure != nil && known {
		parent, failure = listed, nil
	}
	if failure != nil {
		return new(l.missing(c.values[0], *failure))
	}
	c.parent, c.values[0] = parent, parent.ID
	return nil
}

// isRanking reports whether the server gives the best matches, of which there is no total.
func (l *listing) isRanking() bool {
	return slices.ContainsFunc(l.conditions, func(c condition) bool { return c.name == "about" && c.argument != "" })
}

func (l *listing) query(ctx context.Context, conditions []condition, limit int) (Query, bool) {
	arguments := "{}"
	for _, c := range conditions {
		if c.argument == "" {
			limit = largePage
		} else {
			arguments = l.tool.With(arguments, c.argument, c.values...)
		}
	}
	if name := l.tool.Argument("limit", "page_size"); name != "" {
		arguments = l.tool.With(arguments, name, strconv.Itoa(limit))
	}
	return l.Teller.query(ctx, l.tool, arguments, l.project)
}

func (l *listing) readPage(ctx context.Context, conditions []condition, limit int) (evidence.List, Output) {
	query, _ := l.query(ctx, conditions, limit)
	output := l.read(ctx, query)
	list := evidence.ReadList(output.Text, l.kind)
	output.Failed = output.Failed || list.Unreadable
	// A full page without a total may be the first of several.
	asked := gjson.Get(query.Arguments, "[limit,page_size,pageSize].0")
	isFull := asked.Exists() && len(list.Records) >= int(asked.Int())
	list.Partial = list.Partial || isFull && !list.Counted
	return list, output
}

// tell reads the list, and applies the conditions that the server cannot.
func (l *listing) tell(ctx context.Context, view view) Told {
	list, output := l.readPage(ctx, l.conditions, l.limit)
	if at := l.find("state"); at >= 0 && !l.understood(l.conditions[at], list, output) {
		l.conditions[at].argument = ""
		list, output = l.readPage(ctx, l.conditions, l.limit)
	}
	if list.Partial && !l.isRanking() && !view.forModel {
		list, output = l.readPage(ctx, l.conditions, largePage)
	}
	if output.Failed {
		return l.explain(ctx, output)
	}
	for _, c := range l.conditions {
		if c.argument != "" {
			continue
		}
		if isWhole := !list.Partial && list.Total == len(list.Records); !isWhole || !c.canApply(list.Records) {
			return untold(fmt.Sprintf("The server cannot filter %ss by %s, and its list does not tell enough to do that here.", l.kind, c.name))
		}
		list.Records = slices.DeleteFunc(list.Records, func(record evidence.Record) bool { return !c.matches(record) })
		list.Total = len(list.Records)
	}
	list.Records = list.Records[:min(len(list.Records), l.limit)]
	return Told{lines: l.write(ctx, list, view), list: &list}
}

// understood reports whether the server applied a filter by state. One that spells
// its states another way would give an empty list, which is no "none".
func (l *listing) understood(state condition, list evidence.List, output Output) bool {
	switch {
	case state.argument == "" || output.Rejected:
		return true
	case output.Failed || slices.ContainsFunc(list.Records, func(record evidence.Record) bool { return !state.matches(record) }):
		return false
	case len(list.Records) > 0 && len(state.values) == 1:
		return true
	}
	return !slices.ContainsFunc(state.values, func(value string) bool { return !l.tool.Names(state.argument, value) })
}

// explain blames the model for a failed list if the same list works without its filters.
func (l *listing) explain(ctx context.Context, failure Output) Told {
	if failure.Rejected {
		return untold(failure.cause())
	}
	if _, plain := l.readPage(ctx, nil, l.limit); plain.Failed {
		return untold(plain.cause())
	}
	return unresolved("the list of %ss was refused. %s", l.kind, failure.cause())
}
