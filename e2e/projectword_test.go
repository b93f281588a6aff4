package e2e_test

import (
	"testing"

	"github.com/tidwall/gjson"
)

func TestANameFromTheCodeIsNoProject(t *testing.T) {
	each(t, map[string]string{
		"after a verb":  "Which mission refactors project_loader?",
		"in backticks":  "Who rewrote the `project_loader`?",
		"before a noun": "Is the project_loader module done?",
		"in a record":   "Who has project_cache?",
	}, func(t *testing.T, asked string) {
		s := newShop(t, chooses(listOf("mission"), ""))
		s.plan("Speed up project_cache")
		report := gjson.Parse(s.ask("--json", asked).Stdout)
		contains(t, report.Get("answer").Str, "There is 1 mission.", "Speed up project_cache")
		contains(t, report.Get("project_id").Str, "project_shop")
		contains(t, s.lastLedger(), "Speed up project_cache")
	})
}

func TestAnUnknownProjectIsNeverAnsweredFromAnother(t *testing.T) {
	type want struct{ question, facts string }
	each(t, map[string]want{
		"its status":           {"Where does project_atlantis stand?", `{"op":"status"}`},
		"a search in it":       {"Any work on hats in project_atlantis?", listOf("mission", "text=hats")},
		"the start of a known": {"What is planned in project_sho?", listOf("mission")},
		"a phrase of a record": {"What is planned in project_site?", listOf("mission")},
	}, func(t *testing.T, c want) {
		s := newShop(t, chooses(c.facts, ""))
		s.plan("Sell hats on the project site")
		got := s.ask(c.question)
		got.prints(notHeld)
		lacks(t, got.Stdout+s.lastLedger(), "Sell hats")
	})
}
