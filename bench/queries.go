package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"assync/evals/replies"
)

const batchSize = 20

// verb is one query in the form that each interface takes, and what every answer to it holds.
// Only the agent has those that lack a tool. A command's last argument may hold spaces.
type verb struct{ question, query, want, tool, command, last string }

func verbs(head string) []verb {
	filtered := func(question, name, filter, want string) verb {
		return verb{question, name + " " + filter, want, fmt.Sprintf(`mission_list {"filter":%q}`, filter), "mission list --filter", filter}
	}
	return []verb{
		{statusQuestion, "status", head, "status_show {}", "status", ""},
		{"What is BACK-468?", "show BACK-468", "discards", `mission_show {"id":"BACK-468"}`, "mission show", "BACK-468"},
		{"Is BACK-468 done?", "is BACK-468 state:completed", "discards", `mission_list {"filter":"id:BACK-468 state:completed"}`, "mission list --filter", "id:BACK-468 state:completed"},
		{question: "Why did we drop gh#915?", query: "quote gh#915", want: "print dialog"},
		filtered("Which urgent bugs are open, the oldest first?", "list", "state:open label:bug priority:urgent sort:oldest", "time out"),
		filtered("Who has completed the most bugs?", "count", "state:completed label:bug by:assignee", "codex"),
		{"Which one was about working with no network?", "find offline connection", "Offline mode", `mission_list {"about":"offline connection"}`, "mission list --about", "offline connection"},
		{"Who changed BACK-503?", "history BACK-503", "import", `status_show {"history":"BACK-503"}`, "audit", "BACK-503"},
		{question: "Cancel BACK-590", query: "change BACK-590 state:cancelled", want: "read-only"},
		{question: "How much revenue did we make?", query: "unknown", want: "NOT_VERIFIED"},
	}
}

// jobs asks for the verb alone, in a batch and in chat, of a model that takes no time, and then runs its command.
func (v verb) jobs(l *lab, p place, batch int) []job {
	book := replies.Book{v.question: {Query: v.query}}
	ask := func(stdin string, times int, program string, args ...string) job {
		return job{name: v.query, place: p, args: append([]string{l.binary(program)}, args...), stdin: stdin, book: book, want: v.want, times: times}
	}
	jobs := []job{
		ask("", 1, agentName, v.question),
		ask(strings.Repeat(v.question+"\n", batch), batch, agentName, "--batch", "-"),
		ask(v.question+"\n", 1, "assync", "chat"),
	}
	if v.command != "" {
		jobs = append(jobs, ask("", 1, "assync", slices.DeleteFunc(append(strings.Fields(v.command), v.last), func(arg string) bool { return arg == "" })...))
	}
	return jobs
}

// queries times each verb through each interface, on each store.
func (l *lab) queries(o options) (string, error) {
	return l.onEachStore(o, func(columns []column) (figures string, err error) {
		for _, c := range columns {
			t := newTable(c.heading, "Agent", "Batch, per question", "Chat, one piped turn", "CLI", "MCP, on a running server")
			for _, v := range verbs(c.place.head) {
				cells, err := l.timeVerb(o.rounds, c.place, v)
				if err != nil {
					return "", fmt.Errorf("%s: %w", c.heading, err)
				}
				t.add(cells...)
			}
			figures += t.String()
		}
		return figures, nil
	})
}

func (l *lab) timeVerb(rounds int, p place, v verb) ([]string, error) {
	got, err := l.measure(rounds, v.jobs(l, p, batchSize)...)
	if err != nil {
		return nil, err
	}
	cells := []string{"`" + v.query + "`", duration(got[0].wall), duration(got[1].wall / batchSize), duration(got[2].wall)}
	if v.tool == "" {
		return append(cells, "", ""), nil
	}
	session, err := l.connect(p)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	var took []time.Duration
	if took, err = l.timeSteps(session, rounds, []step{{line: v.tool, want: v.want}}, newVariables()); err != nil {
		return nil, err
	}
	return append(cells, duration(got[3].wall), duration(took[0])), nil
}
