package answer

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"assync/internal/agent/adapter"
	"assync/internal/query"
	"assync/internal/query/layout"
)

func (w *telling) history(ctx context.Context) error {
	q := w.q
	if err := w.vouch(w.freeValues()...); err != nil {
		return err
	}
	if q.Record != "" {
		r, err := w.record(ctx, false)
		if err != nil {
			return err
		}
		q.Record, q.ByTopic = r.ID, false
	}
	changes, err := w.Server.History(ctx, q)
	if err != nil {
		return err
	}
	which := strings.TrimSpace("changes " + query.Phrases(q.Terms, nil))
	switch {
	case len(changes.Steps) == 0:
		w.Line("There are no %s.", which)
	case changes.More:
		w.Line("The latest %d of the %s:", len(changes.Steps), which)
	case len(q.Terms) > 0:
		w.Line("The %s:", which)
	}
	newest := func(r query.Summary) int {
		return slices.IndexFunc(changes.Steps, func(step query.RecordStep) bool { return step.RecordID == r.ID })
	}
	slices.SortStableFunc(changes.Records, func(a, b query.Summary) int { return newest(a) - newest(b) })
	for _, r := range changes.Records {
		if newest(r) < 0 && q.Record == "" {
			continue
		}
		w.records([]query.Summary{r})
		w.Indented(func() {
			for _, step := range changes.Steps {
				if step.RecordID == r.ID {
					w.Row(layout.Time(step.At), step.Actor, step.Action+" "+step.Change)
				}
			}
		})
	}
	return nil
}

// change refuses a change, and gives the commands with which a person could make it.
func (w *telling) change(ctx context.Context) error {
	if err := w.vouch(w.freeValues()...); err != nil {
		return err
	}
	w.Row("This client is read-only, so nothing was changed.")
	r := adapter.Shown{Record: adapter.Record{Kind: query.Mission}}
	if w.q.Record != "" {
		var err error
		if r, err = w.record(ctx, false); err != nil {
			return err
		}
		w.heading(r)
	}
	commands := commandsFor(r, w.q)
	if len(commands) == 0 || r.ID != "" && r.Next == nil { // Only our own ledger has these commands.
		commands = r.Next
	}
	if len(commands) > 0 {
		w.Row("A person can run:")
		w.Indented(func() { w.Command(strings.Join(commands, "\n")) })
	}
	return nil
}

// commandsFor returns the commands that give a record the values of a change, or create a mission with them.
func commandsFor(r adapter.Shown, q query.Query) (commands []string) {
	var flags strings.Builder
	for _, term := range q.Terms {
		value := strings.Join(term.Values, ",")
		priority, err := query.ParsePriority(value)
		switch {
		case term.Field == "state":
			commands = append(commands, commandsTo(r, value, q)...)
		case term.Field == "comment" && r.ID != "":
			commands = append(commands, "assync comment "+r.ID+" -- "+quoted(value))
		case term.Field == "priority" && err == nil:
			flags.WriteString(" --priority=" + priority.Name())
		case term.Field == "assignee" && value == query.None:
			flags.WriteString(" --clear=assignee")
		case term.Not:
			flags.WriteString(" --remove=" + quoted(value))
		case !slices.Contains([]string{"priority", "comment", "outcome"}, term.Field) && (term.Field != "title" || r.ID != ""):
			flags.WriteString(" --" + term.Field + "=" + quoted(value))
		}
	}
	if title, has := q.Term("title"); r.ID == "" && has {
		return []string{"assync mission create" + flags.String() + " -- " + quoted(strings.Join(title.Values, ","))}
	}
	if flags.Len() > 0 && r.ID != "" && r.Kind == query.Mission {
		commands = slices.Insert(commands, 0, "assync mission edit "+r.ID+flags.String())
	}
	return commands
}

// commandsTo picks, from the commands that the server says could run now, the one that leads to a state.
func commandsTo(r adapter.Shown, word string, q query.Query) (commands []string) {
	state := r.Kind.State(strings.NewReplacer(query.Closed, "done", query.Open, "todo").Replace(strings.ToLower(word)))
	verb := map[query.State]string{
		query.Planned: "reopen", query.Accepted: "accept", query.Rejected: "reject", query.Completed: "complete", query.Resolved: "resolve", query.Superseded: "supersede",
	}[state]
	for _, command := range r.Next {
		if outcome, has := q.Term("outcome"); has {
			command = strings.Replace(command, `"OUTCOME"`, "-- "+quoted(strings.Join(outcome.Values, ",")), 1)
		}
		if state != "" && (strings.HasSuffix(command, r.ID+" "+string(state)) || strings.Contains(command, " "+cmp.Or(verb, "?")+" "+r.ID)) {
			commands = append(commands, command)
		}
	}
	return commands
}

// quoted makes a value one word of a shell's command.
func quoted(value string) string {
	word, _ := syntax.Quote(query.Brief(value), syntax.LangPOSIX) // Only a control character fails, and Brief leaves none.
	return word
}
