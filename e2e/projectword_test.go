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
		"its status":            {"Where does project_atlantis stand?", `{"op":"status"}`},
		"a search in it":        {"Any work on hats in project_atlantis?", listOf("mission", "text=hats")},
		"the start of a known":  {"What is planned in project_sho?", listOf("mission")},
		"a phrase of a record":  {"What is planned in project_site?", listOf("mission")},
		"a ref in it":           {"What is SHOP-7 in project_atlantis?", `{"op":"show","id":"SHOP-7"}`},
		"a search for its name": {"Any hats in project_hats?", listOf("mission", "text=hats")},
	}, func(t *testing.T, c want) {
		s := newShop(t, chooses(c.facts, ""))
		s.Must("assync", "mission", "create", "Sell hats on the project site", "--ref", "SHOP-7")
		got := s.ask(c.question)
		got.prints(notHeld)
		lacks(t, got.Stdout+s.lastLedger(), "Sell hats")
	})
}

func TestAProjectThatARecordMentionsIsStillUnknown(t *testing.T) {
	for _, facts := range []string{listOf("mission"), `{"op":"status"}`} {
		s := newShop(t, chooses(facts, ""))
		s.plan("Wait for project_atlantis")
		got := s.ask("What is planned in project_atlantis?")
		got.prints(notHeld)
		lacks(t, got.Stdout, "Wait for")
	}
}

func TestASearchFindsANameFromTheCode(t *testing.T) {
	s := newShop(t, chooses(listOf("mission", "text=project_cache"), ""))
	s.plan("Mend the leak in project_cache")
	s.ask("Who has the leak in project_cache?").prints("Mend the leak")
}

func TestAChangeInAnUnknownProjectNamesNoOtherRecord(t *testing.T) {
	s := newShop(t, chooses(`{"op":"change","id":"SHOP-7"}`, ""))
	s.Must("assync", "mission", "create", "Sell hats", "--ref", "SHOP-7")
	got := s.ask("Close SHOP-7 in project_atlantis.")
	got.prints("nothing was changed")
	lacks(t, got.Stdout, "mission_")
}

func TestAStatusIsNeverAboutANameFromTheCode(t *testing.T) {
	s := newShop(t, chooses(`{"op":"status"}`, ""))
	s.ask("Is project_atlantis functional?").prints(notHeld)
}
