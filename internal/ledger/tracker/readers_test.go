package tracker

import (
	"strings"
	"testing"

	"assync/internal/ledger"
)

type states = map[string]ledger.State

// checkout is the mission that each fixture describes in its own way.
func checkout(ref string, priority ledger.Priority) ledger.Record {
	return ledger.Record{
		Kind: ledger.Mission, Ref: ref, State: ledger.Active, Title: "Add a checkout page", Priority: &priority,
		AcceptanceCriteria: []string{"Takes cards", "Sends a receipt"}, CriteriaMet: []string{"Takes cards"},
		CreatedAt: at("2026-07-01 09:00"), UpdatedAt: at("2026-07-03 09:00"),
		Comments: []ledger.Comment{{Author: "claude", At: at("2026-07-02 09:00"), Text: "Mind the tax."}},
	}
}

func TestBeads(t *testing.T) {
	got := readFile(t, fixture(t, "beads.jsonl"))

	want := checkout("shop-a1", 0)
	want.Goal = "Take payment.\n\n## Design\n\nOne form.\n\n## Notes\n\nCards first.\n\n" +
		"created_by: planner\ndiscovered-from: shop-d4\nestimated_minutes: 90"
	want.Assignee, want.Labels = "codex", []string{"web", "feature"}
	want.DependsOn, want.ParentID = []string{"shop-b2"}, "shop-c3"
	equal(t, "shop-a1", got.record(t, "shop-a1"), want)

	equal(t, "states", got.states(), states{
		"shop-a1": "active", "shop-b2": "completed", "shop-c3": "planned", "shop-d4": "planned", "shop-e5": "cancelled",
	})
	closed := got.record(t, "shop-b2")
	equal(t, "closed at", closed.ClosedAt, at("2026-06-05 09:00"))
	equal(t, "close reason", closed.Note, "Signed up.")
	equal(t, "deferred", got.record(t, "shop-d4").Labels, []string{"shelved", "deferred"})
	equal(t, "dangling link", got.record(t, "shop-c3").Goal, "depends on: shop-zz")
	equal(t, "left out", got.LeftOut, map[string]int{"content_hash fields": 1, "lines that are not issues": 1})
	equal(t, "problems", got.Problems, []string{"line 3: shop-c3 depends on shop-zz, which is not in the source; the link is kept as text"})
}

func TestGitHub(t *testing.T) {
	got := readFile(t, fixture(t, "github.json"))

	want := checkout("gh#12", 1)
	want.State, want.Goal = ledger.Planned, "Take payment.\n\nauthor: reporter\nissueType: Feature\nurl: https://github.com/acme/shop/issues/12"
	want.Assignee, want.Labels = "codex, claude", []string{"web", "priority: high", "Feature", "milestone:Launch"}
	want.DependsOn, want.ParentID = []string{"gh#9"}, "gh#10"
	equal(t, "gh#12", got.record(t, "gh#12"), want)

	equal(t, "states", got.states(), states{"gh#12": "planned", "gh#11": "blocked", "gh#10": "cancelled", "gh#9": "completed"})
	equal(t, "another repository's issue", got.record(t, "gh#11").Note, "Depends on https://github.com/acme/bank/issues/9, which was not imported.")
}

func TestGitHubListsOfOtherShapes(t *testing.T) {
	for text, want := range map[string]states{
		"[]\n":                         {},
		`[{"number":1,"title":"A"}]`:   {"gh#1": "planned"},
		`{"number":1,"closed":true}`:   {"gh#1": "completed"},
		`[{"number":1}][{"number":2}]`: {"gh#1": "planned", "gh#2": "planned"},
		`[{"number":1,"closedAt":"2026-06-05T09:00:00Z"}]`:             {"gh#1": "completed"},
		`[{"number":1,"closedAt":"0001-01-01T00:00:00Z"}]`:             {"gh#1": "planned"},
		`[{"number":1,"state":"CLOSED","stateReason":"DUPLICATE"}, 7]`: {"gh#1": "cancelled"},
	} {
		equal(t, text, readFile(t, text).states(), want)
	}
}

func TestPriorityLabels(t *testing.T) {
	for label, want := range map[string]string{
		"P0": "0", "priority/P3": "3", "Priority: High": "1", "low-priority": "3",
		"high": "", "backlog": "", "2": "", "p9": "", "priority": "",
	} {
		got := ""
		if priority := readFile(t, `[{"number":1,"labels":[{"name":"`+label+`"}]}]`).records[0].Priority; priority != nil {
			got = priority.String()
		}
		equal(t, label, got, want)
	}
}

func TestBacklog(t *testing.T) {
	got := readFolder(t, writeFolder(t, fixture(t, "backlog.txtar")))

	want := checkout("SHOP-4.10", 1)
	want.Title, want.Note, want.CreatedAt = "Checkout: add a page", "Status: In Arbeit", at("2026-07-01 12:00")
	want.Goal = "Take payment.\n\n## Final Summary\n\nThis heading is part of the description.\n\n" +
		"## Implementation Notes\n\n```md\n## Acceptance Criteria\n- [ ] An example, not a criterion\n```\n\nreporter: @planner"
	want.Assignee, want.Labels = "codex, claude", []string{"web", "feature", "milestone:Launch"}
	want.DependsOn, want.ParentID = []string{"SHOP-4.1"}, "SHOP-4"
	equal(t, "SHOP-4.10", got.record(t, "SHOP-4.10"), want)

	equal(t, "states", got.states(), states{
		"SHOP-4.10": "active", "SHOP-4": "planned", "SHOP-4.1": "completed", "SHOP-5": "planned", "SHOP-6": "completed",
		"DRAFT-1": "planned", "SHOP-5~5379": "cancelled", "decision-1": "pending",
	})
	equal(t, "a draft", got.record(t, "DRAFT-1").Labels, []string{"shelved", "draft"})
	equal(t, "a lost dependency", got.record(t, "SHOP-5").Labels, []string{"shelved", "missing-dependency"})
	done := got.record(t, "SHOP-4.1")
	equal(t, "closed at", done.ClosedAt, at("2026-06-05 09:00"))
	equal(t, "final summary", done.Note, "Signed up.")
	equal(t, "text on the closing line", got.record(t, "SHOP-4").Goal, "Before the summer.")
	equal(t, "unread date", got.record(t, "SHOP-6").Goal, "created_date: 01/02/2026")
	equal(t, "left out", got.LeftOut, map[string]int{
		"README, index and template files": 1, "documents": 1, "milestone descriptions": 1, "ordinal fields": 1,
	})
	var places []string
	for _, problem := range got.Problems {
		place, _, _ := strings.Cut(problem, ": ")
		places = append(places, place)
	}
	equal(t, "files named", places, []string{
		"tasks/shop-7 - broken.md", "tasks/notes.md", "tasks/shop-5 - refunds.md", "tasks/shop-6 - logo.md", "archive/tasks/shop-5 - old.md",
	})
}

func TestDecisionRecords(t *testing.T) {
	got := readFolder(t, writeFolder(t, fixture(t, "adr.txtar")))

	day := at("2026-01-05 12:00")
	equal(t, "Nygard", got.record(t, "ADR-0001"), ledger.Record{
		Kind: ledger.Decision, Ref: "ADR-0001", State: ledger.Superseded, SupersededBy: "ADR-0002",
		Question: "Keep orders in files", Outcome: "We will use files.",
		Rationale: "## Context\n\nWe have few orders.\n\n## Consequences\n\nNo queries.",
		Note:      "Status: Accepted\n\nSuperseded by [2. Keep orders in SQLite](0002-use-sqlite.md)",
		CreatedAt: day, UpdatedAt: day, ClosedAt: day,
	})
	day = at("2026-03-01 12:00")
	equal(t, "MADR", got.record(t, "ADR-0002"), ledger.Record{
		Kind: ledger.Decision, Ref: "ADR-0002", State: ledger.Resolved,
		Question: "Keep orders in SQLite", Options: []string{"SQLite", "PostgreSQL"}, Outcome: "SQLite",
		Rationale: "## Decision Outcome\n\nChosen option: \"SQLite\", because it needs no server.\n\ndecision-makers: architect, codex",
		CreatedAt: day, UpdatedAt: day, ClosedAt: day,
	})
	equal(t, "states", got.states(), states{
		"ADR-0001": "superseded", "ADR-0002": "resolved", "ADR-0002-use-tabs": "resolved",
		"ADR-0003": "pending", "ADR-0004": "superseded", "ADR-20260401-logs": "resolved",
	})
	rejected := got.record(t, "ADR-0002-use-tabs")
	equal(t, "a rejected proposal", []string{rejected.Question, rejected.Outcome}, []string{"Indent with tabs", "Rejected"})
	equal(t, "a proposal's outcome", got.record(t, "ADR-0003").Outcome, "")
	equal(t, "a successor by number", got.record(t, "ADR-0004").SupersededBy, "ADR-0003")
	equal(t, "a date in the name", got.record(t, "ADR-20260401-logs").CreatedAt, at("2026-04-01 12:00"))
	equal(t, "left out", got.LeftOut, map[string]int{"README, index and template files": 2, "files that are not Markdown": 1})
}

func TestDecisionRefs(t *testing.T) {
	for stem, want := range map[string]string{
		"0007-use-2-servers": "ADR-0007", "adr-007-x": "ADR-007", "ADR007": "ADR007", "shop-adr-ui-0007-x": "shop-ADR-ui-0007",
		"2026-04-01-logs": "ADR-2026-04-01-logs", "use postgres": "ADR-use-postgres", "2fa-for-all": "ADR-2fa-for-all",
	} {
		equal(t, stem, decisionRef(stem), want)
	}
}

func TestHeadings(t *testing.T) {
	dir := writeFolder(t, "-- 0001-a.md --\n#\u00a0Use tabs\r##\tDecision\rYes.\r## Reviewed by codex\r##hash")
	got := readFolder(t, dir).records[0]
	equal(t, "text", []string{got.Question, got.Outcome, got.Rationale}, []string{"Use tabs", "Yes.", "## Reviewed by codex\n\n##hash"})
	equal(t, "a heading with no text", readFile(t, `[{"number":1,"body":"## Waits for legal"}]`).records[0].Goal, "## Waits for legal")
}

func TestUnderlinedHeadings(t *testing.T) {
	const code = "```\n\nNot a heading\n---\n```\n\n- Nor this\n---"
	read := func(text string) ledger.Record {
		return readFolder(t, writeFolder(t, "-- 0001-a.md --\n"+text)).records[0]
	}
	want := read("# 1. Use tabs\n\n## Status\n\nAccepted\n\n## Context\n\n" + code + "\n\n## Decision\n\nYes.")
	equal(t, "with hashes", []string{want.Question, want.Outcome, want.Rationale}, []string{"Use tabs", "Yes.", "## Context\n\n" + code})
	for _, text := range []string{
		"1. Use tabs\n===\nStatus\n---\nAccepted\n\nContext\n-------\n" + code + "\n\nDecision\n--------\n\nYes.",
		"# Use tabs\n\nStatus\n======\nAccepted\n\n## Context\n" + code + "\n\nDecision\n--------\nYes.",
	} {
		equal(t, text, read(text), want)
	}
	equal(t, "a rule", read("# Use tabs\n\n## Status\n\nProposed\n---\n\n## Decision\n\nYes.").State, ledger.Pending)
}

func TestDates(t *testing.T) {
	for _, text := range []string{
		"2026-07-01", "2026/7/1", "01.07.2026", "Jul 1st, 2026", "2026年7月1日", "July 1, 2026", "01-Jul-2026", "2026-07-01 12:00", "2026-07-01 14:00:00+02:00", "2026-07-01T04:00:00-0800",
	} {
		got, _ := parseDate(text)
		equal(t, text, got, at("2026-07-01 12:00"))
	}
	for _, text := range []string{"20/11/2018", "11/20/2018"} {
		got, _ := parseDate(text)
		equal(t, text, got, at("2018-11-20 12:00"))
	}
	for _, text := range []string{"01/07/2026", "July 2026", "1969-07-20", "soon"} {
		if got, ok := parseDate(text); ok {
			t.Errorf("%q was read as %v", text, got)
		}
	}
}
