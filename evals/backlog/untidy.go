package backlog

import (
	"math/rand/v2"
	"strings"
)

// spoil makes generated missions as untidy as those of public backlogs.
func spoil(records []record, seed uint64) {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	for i := range records {
		m := &records[i]
		if m.Title == "" {
			continue
		}
		m.Took = quietDays + g.IntN(60)
		if g.IntN(3) == 0 {
			m.Priority = nil
		}
		switch g.IntN(12) {
		case 0:
			m.Labels, m.Goal, m.Criteria = nil, "", nil
		case 1, 2:
			m.Labels = append(m.Labels, g.pick("UI/UX", "good first issue", "needs:triage", "v2.0", "codex", "tech debt", "open-source"))
		case 3:
			m.Labels[0] = strings.ToUpper(m.Labels[0])
		case 4, 5:
			m.Goal = "## Description\n" + m.Goal + "\n\n## Plan\n- [ ] " + g.pick(steps...) + "\n\n## Notes\n" + g.pick(remarks...) + " " + g.pick(reasons...)
		}
		switch roll := g.IntN(10); {
		case m.State == "planned" && roll < 2:
			m.Labels = append(m.Labels, "draft", "shelved")
		case m.Assignee != "" && roll < 3:
			m.Assignee = g.pick("", "@"+m.Assignee, strings.ToUpper(m.Assignee), m.Assignee+", priya")
		}
	}
}
