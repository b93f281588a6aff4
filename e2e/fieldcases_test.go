package e2e_test

import (
	"strings"
	"testing"
)

// These are faults that users of similar tools have met.

func mission(ref, state, title, more string) string {
	return strings.TrimSuffix(`"kind":"mission","ref":"`+ref+`","state":"`+state+`","title":"`+title+`",`+more, ",")
}

func TestNoNameIsDroppedOrSplit(t *testing.T) {
	t.Parallel()
	s := newShop(t, says("unused"))
	s.load(
		mission("SHOP-1", "active", "Port to C++", `"assignee":"kim-lee"`),
		mission("SHOP-2", "planned", "Fix the cart", ""),
		mission("SHOP-3", "planned", "Change colours", ""))
	s.answersEach(map[string]string{
		"count assignee:N/A":      `There is no assignee "N/A".`,
		"count label:nil":         `There is no label "nil".`,
		`count assignee:"no one"`: "There are 2 missions with no assignee.",
		"count assignee:anyone":   "There is 1 mission with some assignee.",
		"count assignee:Kim":      `There is no assignee "Kim". The nearest is "kim-lee".`,
		"list text:C++":           "There is 1 mission matching \"C++\".\n  SHOP-1  active  kim-lee  Port to C++",
		"find C++":                "The closest matches:\n  SHOP-1  active  Port to C++",
		"count text:C#":           `There are no missions matching "C#".`,
	})
	s.ask("--no-model", "What is Kim working on?").prints("kim-lee", "SHOP-1  active")
}

func TestLabelsOfAnyShape(t *testing.T) {
	t.Parallel()
	s := newShop(t, says("unused"))
	s.load(mission("SHOP-1", "planned", "Sell hats", `"labels":["milestone:Q1, 2026","decision_making"]`), mission("SHOP-2", "planned", "Mend hats", `"labels":["bug"]`))
	s.answersEach(map[string]string{
		`count label:"milestone:Q1, 2026"`: "There is 1 mission with the label milestone:Q1, 2026.",
		"count label:decision_making":      "There is 1 mission with the label decision_making.",
		"show SHOP-1 labels":               "SHOP-1  planned  Sell hats\n  Labels  milestone:Q1, 2026, decision_making",
	})
	s.ask("--no-model", "Which missions have the label decision_making?").prints("There is 1 mission with the label decision_making.")
	contains(t, s.Must("assync", "mission", "list", "--label", "milestone:Q1, 2026"), "Sell hats")
	negated := s.Run("assync", "mission", "list", "--label", "!bug")
	contains(t, negated.Stdout+negated.Stderr, `There is no label "!bug".`, "-label:bug")
}

func TestEachDateIsItsOwn(t *testing.T) {
	t.Parallel()
	s := newShop(t, replies("write\nFour missions were created in March.", "ok"))
	old := `"created_at":"2025-01-05T12:00:00Z","updated_at":"2025-03-20T12:00:00Z"`
	s.load(mission("SHOP-1", "planned", "New", strings.Replace(old, "01-05", "03-05", 1)),
		mission("SHOP-2", "planned", "Old", old), mission("SHOP-3", "planned", "Old", old), mission("SHOP-4", "planned", "Old", old))
	s.ask("How many were created in March 2025?").answers("There is 1 mission created in March 2025.")
	s.requests(2)
}

func TestALaterCommentHidesNoEarlierChange(t *testing.T) {
	t.Parallel()
	s := newShop(t, says("unused"))
	s.Must("assync", "import", s.Write("sample.jsonl", s.Must("assync", "--demo", "export")))
	s.Setenv("ASSYNC_PROJECT_ID=project_assync")
	s.Must("assync", "comment", "mission_a05be318", "Any news?")
	s.ask("--no-model", "What changed in November 2026?").prints("in November 2026", windows, "active to blocked")
}

func TestAWrongTotalInWritingEarnsARepair(t *testing.T) {
	each(t, map[string]string{"none": "There are no blocked missions.", "three": "There are 3 blocked missions."}, func(t *testing.T, lie string) {
		s := newSample(t, replies("write\n"+lie, "write\n"+oneBlocked))
		s.ask(unread).answers(oneBlocked)
		s.requests(2)
	})
}

func TestTheAgentAndTheListsShareTheirWords(t *testing.T) {
	t.Parallel()
	s := newShop(t, says("unused"))
	s.load(mission("SHOP-1", "completed", "Long ago", `"created_at":"2020-01-05T12:00:00Z","updated_at":"2020-01-06T12:00:00Z"`))
	s.plan("Just now")
	for _, c := range []struct{ flag, value, filter, want, other string }{
		{"--since", "july", "updated:july..", "Just now", "Long ago"},
		{"--since", "last week", `updated:"last week.."`, "Just now", "Long ago"},
		{"--since", "12h", "updated:12h", "Just now", "Long ago"},
		{"--state", "done", "state:done", "Long ago", "Just now"},
	} {
		for _, printed := range []string{s.Must("assync", "mission", "list", c.flag, c.value), s.ask("--no-model", "list "+c.filter).Stdout} {
			contains(t, printed, c.want)
			lacks(t, printed, c.other)
		}
	}
}

func TestWhatIsInProgressAndWhatIsMineComeFirst(t *testing.T) {
	t.Parallel()
	s := newShop(t, says("unused"))
	s.load(mission("SHOP-1", "active", "Sell hats", `"assignee":"codex"`), mission("SHOP-2", "blocked", "Theirs", `"assignee":"codex"`),
		`"kind":"handoff","state":"pending","mission_id":"mission_00000002","from":"codex","to":"gemini","remaining":["Theirs too"]`,
		`"kind":"authorization","state":"requested","action":"complete","target_id":"mission_00000001","requested_by":"codex","rationale":"All are sold"`)
	if got := s.ask("--no-model", "Where does this project stand?"); !strings.HasPrefix(got.Stdout, "In progress:\n  SHOP-1  active  codex  Sell hats\n") {
		t.Errorf("got %+v", got.Outcome)
	}
	mine := s.ask("--no-model", "What is blocked on me?")
	mine.prints("SHOP-1  active  Sell hats", "All are sold", "assync authorization grant ")
	lacks(t, mine.Stdout, "Theirs")
}

func TestAQuoteIsThePassageWithTheReason(t *testing.T) {
	t.Parallel()
	s := newShop(t, says("unused"))
	filler := strings.Repeat("The shop has many customers in many lands. ", 5) + `\n\n`
	s.load(`"kind":"decision","ref":"ADR-1","state":"resolved","question":"Use Adyen","outcome":"Adyen","rationale":"`+
		strings.Repeat(filler, 3)+`We chose Adyen because its fees are lower."`,
		`"kind":"decision","ref":"ADR-2","state":"resolved","question":"Lay out the services","outcome":"![A diagram](layout.png)\n\nEach service gets a queue."`)
	s.ask("--no-model", "Why did we choose Adyen?").prints("ADR-1  resolved  Use Adyen\n", `"We chose Adyen because its fees are lower." (Rationale)`)
	for _, query := range []string{"quote ADR-2", "show ADR-2"} {
		got := s.ask("--no-model", query+" project:shop")
		got.prints("Each service gets a queue.")
		lacks(t, got.Stdout, "layout.png")
	}
}

func TestAHistorySaysWhoChangedWhatFromWhichValue(t *testing.T) {
	t.Parallel()
	s := newShop(t, says("unused"))
	s.plan("Sell hats", "--ref", "SHOP-26", "--priority", "low")
	s.Must("assync", "mission", "edit", "SHOP-26", "--priority", "high")
	got := s.ask("--no-model", "What changed on SHOP-26, and who changed it?")
	if len(all(`\n  \d{4}-\d\d-\d\d \d\d:\d\d  (\S+)  edit priority.* low to high\n`, got.Stdout)) != 1 {
		t.Errorf("got %+v", got.Outcome)
	}
}
