package tracker

import (
	"os"
	"strings"
	"testing"
)

// decided is a record's state and outcome, and whether it came with a warning.
func decided(t *testing.T, text string) string {
	t.Helper()
	got := readRepo(t, "-- docs/adr/0001-a.md --\n# Use tabs\n\n"+text+"\n")
	return strings.TrimSpace(string(got.records[0].State)+" "+got.records[0].Outcome) + strings.Repeat("!", len(got.Problems))
}

func TestAStatusIsFoundInAnyForm(t *testing.T) {
	t.Parallel()
	const decision = "## Decision\n\nYes."
	for _, form := range []string{
		"### Status\n\nX", "**Status**\n\nX", "**Status**\nX", "## 1. Status\nX", "## Decision Status\n\n**X** on 3 May", "## Status: X",
		"> Status: X", "State: X", "## Metadata\n\n- Author: codex\n- Status: X", "**Status** X", "Status - X", "## ✅ Status\n\n- X",
		"| Date | Status | By |\n|---|---|---|\n| 2026-07-01 | X | codex |", "| Status | X |\n|---|---|\n| By | codex |\n| For | web |",
		"| | |\n|-|-|\n| **Status** | X |", "**By:** codex · **Status:** X", "<table><tr>\n<td>Status</td>\n<td>X</td></tr></table>",
		"## Status\n\n<!-- proposed, accepted\nor superseded -->\nX", "## Status\n\n<!-- one word --> X", "## Status\n\n2026-07-01 X",
		"## Status\n\n- [ ] Deprecated\n- [x] X\n- [ ] Superseded by ADR-0002", "Status:\n- [ ] Deprecated\n- [x] X", "Status: ~~Accepted~~ X",
		"Status: Draft → X", "## Status\n\n**Status:** X", "## Status\n\nX\n\nReplaced the old way, which was\nsuperseded by ADR-0002 in 2025.",
		"```\nStatus: Deprecated\n```\n\n## Options\n\n### A\n\nStatus: Deprecated\n\n## Status\n\nX",
		"| Option | Status |\n|-|-|\n| A | Deprecated |\n| B | Accepted |\n\n## Status\n\nX",
		"## Status\n\n- 2026-06-01 draft\n- 2026-07-01 X",
	} {
		for status, want := range map[string]string{"Accepted": "resolved Yes.", "Rejected": "resolved Rejected", "Proposed": "pending"} {
			text := strings.ReplaceAll(form, "X", status)
			equal(t, text, decided(t, text+"\n\n"+decision), want)
		}
	}
	for text, want := range map[string]string{
		decision: "resolved Yes.",
		"| Status | Simmering |\n|-|-|\n| By | codex |\n| For | web |\n\n" + decision: "pending!",
		decision + "\n\n**Status:** Proposed":                                         "pending",
		"## Status\n\n" + decision:                                                    "pending!",
		"Status: Not accepted\n\n" + decision:                                         "pending!",
		"## Status\n\n[ ] Accepted\n\n" + decision:                                    "pending!",
		"## État\nAccepté\n## Décision\nOui.":                                         "resolved Oui.",
		"## Estado\nRechazado\n## Decisión\nSí.":                                      "resolved Rejected",
		"## Status\nAbgelehnt\n## Entscheidung\nJa.":                                  "resolved Rejected",
		"## Situação\nProposta\n## Decisão\nSim.":                                     "pending",
		"## Статус\nПринято\n## Решение\nДа.":                                         "resolved Да.",
		"## ステータス\n承認済み（2026年）\n## 決定\nはい。":                                           "resolved はい。",
		"状态：已废弃\n## 决策\n是。":                                                           "superseded 是。",
		"## ステータス\n承認待ち\n## 決定\nはい。":                                                  "pending!",
	} {
		equal(t, text, decided(t, text), want)
	}
}

func TestASuccessorIsFound(t *testing.T) {
	t.Parallel()
	for _, status := range []string{
		"## Status\n~~Accepted~~ Superseded by ADR-0002", "## Statut\nRemplacé par ADR-0002", "Status: Accepted\nSuperseded by: [2](0002-b.md)",
		"| Status | Approved |\n|-|-|\n| Superseded by | ADR-2 |",
	} {
		got := readRepo(t, "-- adr/0001-a.md --\n"+status+"\n-- adr/0002-b.md --\n"+decisionFile).records[0]
		equal(t, status, string(got.State)+" "+got.SupersededBy, "superseded ADR-0002")
	}
}

func TestATaskWithADecisionIsNoRecord(t *testing.T) {
	t.Parallel()
	for _, front := range []string{"status: todo", "status: completed\ntype: feature"} {
		repo := os.DirFS(writeFolder(t, "-- .beans/a.md --\n---\n"+front+"\n---\n"+decisionFile))
		if source, err := Open(repo, ".beans"); source != nil || err != nil {
			t.Errorf("%q gave the source %v and the error %v", front, source, err)
		}
	}
}
