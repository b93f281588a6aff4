package backlog

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

const (
	// No generated record changed in the last quietDays, so "this week" and "the
	// last seven days" are the same few stories on any day of the week.
	quietDays = 21
	oldestAge = 300 // under a year, so that a month's name means one month

	maxCommits = 400
)

// generator draws the records around the stories.
type generator struct {
	*rand.Rand
	taken    map[string]bool // ids, refs and titles
	missions []record        // of the first project
	commits  int
}

func generate(size int, seed uint64, stories []record) []record {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, seed)), taken: map[string]bool{}}
	for _, story := range stories {
		g.taken[story.ID], g.taken[story.Ref], g.taken[story.Title] = true, true, true
	}
	var records []record
	for i := 0; len(records) < size; i++ {
		mission := g.mission(i)
		records = append(records, mission)
		if mission.State == "completed" && g.IntN(5) == 0 {
			records = append(records, g.handoff(mission))
		}
		if mission.State == "completed" && g.IntN(9) == 0 {
			records = append(records, g.decisions(mission)...)
		}
	}
	return records
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) agent() string { return g.pick("codex", "claude-code", "cursor", "gemini") }

// id never repeats, and no story's short id is the start of another.
func (g *generator) id(kind string) string {
	for {
		id := fmt.Sprintf("%s_%08x", kind, g.Uint32())
		if !g.taken[id] && !strings.ContainsAny(id[len(kind)+1:][:1], "8e") {
			g.taken[id] = true
			return id
		}
	}
}

func (g *generator) mission(number int) record {
	area := areas[g.IntN(len(areas))]
	part, task := g.pick(area.parts...), tasks[g.IntN(len(tasks))]
	m := record{
		ID: g.id("mission"), ProjectID: Project, State: g.state(number), Age: quietDays + g.IntN(oldestAge-quietDays),
		Title: fmt.Sprintf(task.title, part), Goal: fmt.Sprintf(task.goal, part) + " " + g.pick(backgrounds...),
		Criteria: []string{g.pick(criteria...), "The " + part + " has a test for it"},
		Priority: new(2 + g.IntN(3)), Labels: []string{task.label, area.label},
	}
	if g.taken[m.Title] {
		m.Title += " " + g.pick(settings...)
	}
	g.taken[m.Title] = true
	if area.label == "site" {
		m.ProjectID = otherProject
	}
	if ref := fmt.Sprint(g.pick("BACK-", "BACK-", "gh#"), 100+number); !g.taken[ref] {
		m.Ref = ref
	}
	g.advance(&m)
	if m.ProjectID == Project {
		g.link(&m)
	}
	return m
}

// state puts a few missions in progress, however large the backlog is.
func (g *generator) state(number int) string {
	switch roll := g.IntN(100); {
	case number < 5:
		return "active"
	case roll < 14:
		return "planned"
	case roll < 22:
		return "cancelled"
	default:
		return "completed"
	}
}

// advance adds what a mission gathers on the way to its state.
func (g *generator) advance(m *record) {
	switch m.State {
	case "planned":
		return
	case "cancelled":
		m.Note = g.pick("Nobody has asked for it since", "A duplicate", "Made needless by a redesign")
		return
	case "completed":
		m.Priority = new(g.IntN(5))
		if m.ProjectID == Project && m.Ref != "" && g.IntN(3) == 0 && g.commits < maxCommits {
			g.commits++
			m.Commits = []string{m.Ref + ": " + m.Title}
		}
	}
	m.Assignee = g.agent()
	for range g.IntN(3) {
		m.Comments = append(m.Comments, comment{Author: g.pick(m.Assignee, maintainer), Text: g.pick(remarks...)})
	}
}

// link makes some missions wait for an earlier one, which cannot form a cycle.
func (g *generator) link(m *record) {
	if len(g.missions) > 0 && g.IntN(4) == 0 {
		if earlier := g.missions[g.IntN(len(g.missions))]; m.State == "planned" || earlier.State == "completed" {
			m.DependsOn = []string{earlier.ID}
		}
	}
	g.missions = append(g.missions, record{ID: m.ID, State: m.State})
}

func (g *generator) handoff(m record) record {
	from := g.agent()
	for from == m.Assignee {
		from = g.agent()
	}
	return record{
		ID: g.id("handoff"), ProjectID: m.ProjectID, MissionID: m.ID, State: "completed", Age: m.Age + 1,
		From: from, To: m.Assignee, Done: []string{g.pick(steps...)}, Remaining: []string{g.pick(steps...), m.Title},
	}
}

// decisions returns one decision, and at times the one that it superseded.
func (g *generator) decisions(m record) []record {
	choice := choices[g.IntN(len(choices))]
	current := record{
		ID: g.id("decision"), ProjectID: m.ProjectID, MissionID: m.ID, State: "resolved", Age: m.Age + 2,
		Question: fmt.Sprintf(choice.question, m.Title), Options: slices.Clone(choice.options),
		Outcome: g.pick(choice.options...), Rationale: g.pick(reasons...),
	}
	if g.IntN(6) > 0 {
		return []record{current}
	}
	former := current
	former.ID, former.State, former.SupersededBy, former.Age = g.id("decision"), "superseded", current.ID, current.Age+1
	former.Outcome = g.pick(choice.options...)
	return []record{current, former}
}
