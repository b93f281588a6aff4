package suite

import (
	"os"
	"strings"
	"testing"
)

const (
	blocked  = "mission_d06f13b8  blocked  Ship to Norway\n"
	provider = "decision_49d2b6a0  resolved  Which payment provider?\n"
	carrier  = "decision_c31e87f5  pending  Which carrier for Norway?\n"
	refunds  = "mission_5e94a7c2  active  Add refunds\n"
	vouchers = "mission_a4c8025d  planned  Add gift vouchers\n"
)

// judgeShop grades writing, or else rendered facts, against the shop's ledger.
func judgeShop(t *testing.T, fact Criterion, words, rendered string) Verdict {
	t.Helper()
	export, err := os.ReadFile("../cases/ledgers/shop.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	shop, _, _ := strings.Cut(string(export), `{"kind":"project","id":"project_blog"`)
	fixture := NewFixture(`{"project_id":"project_shop","branch":"fix/x"}`, strings.ReplaceAll(shop, `"state"`, `"project_id":"project_shop","state"`), "")
	rubric, err := NewRubric(Case{Facts: []Criterion{fact}}, fixture)
	if err != nil {
		t.Fatal(err)
	}
	answer := Answer{Text: words + rendered}
	if rendered != "" {
		answer.Facts = []Fact{{Text: rendered}}
	}
	return rubric.Judge(answer)
}

func TestRenderedAnswers(t *testing.T) {
	outcome, which := Criterion{Field: "decision_49d2b6a0.outcome"}, Criterion{IDs: "mission blocked"}
	for _, test := range []struct {
		fact              Criterion
		rendered, mistake string
	}{
		{outcome, provider + "  Outcome  Adyen\n  Note  not recorded\n", ""},
		{outcome, provider + "  Options  Stripe; Adyen\n", "lacks Adyen"},
		{Criterion{Field: "mission_5e94a7c2.state"}, "1 mission is active.\n" + blocked, "lacks active"},
		{Criterion{Field: "mission_5e94a7c2.state"}, "handoff_17c5f8e2  pending  claude-code to codex\n  Mission:\n    " + refunds, ""},
		{Criterion{Count: "mission completed"}, "2 missions are completed.\n", ""},
		{which, "1 mission is blocked:\n" + blocked + carrier + refunds, ""},
		{which, "There are 6 missions.\n  " + blocked + "    Note  Waits for the choice of a carrier\n  " + refunds + "  " + vouchers, "buries the answer among 2"},
		{which, "The closest matches:\n" + blocked + refunds + vouchers, ""},
		{which, "The closest matches:\n" + refunds + blocked + vouchers, "buries the answer among 2"},
		{which, blocked + refunds + vouchers, "buries the answer among 2"},
		{Criterion{Git: "branch"}, "The project is on branch fix/x.\n\nWaiting:\n  " + blocked + "  " + carrier, "buries the answer among 2"},
	} {
		got := judgeShop(t, test.fact, "", test.rendered)
		if mistakes := strings.Join(got.Mistakes, "\n"); !strings.Contains(mistakes, test.mistake) || (mistakes == "") != (test.mistake == "") || got.FalseFacts != nil {
			t.Errorf("%q gives %+v, want %q", test.rendered, got, test.mistake)
		}
	}
}

func TestFalseFacts(t *testing.T) {
	for _, test := range []struct{ words, rendered, want string }{
		{"", "mission_d06f13b8  active  Ship to Norway\n", "as active"},
		{"", "mission_d06f13b8  blocked  Ship to Sweden\n", "the title"},
		{"", provider + "  Outcome  Stripe\n", "the outcome"},
		{"", provider + "  Outcome  not recorded\n", "the outcome"},
		{"", carrier + "  Outcome  DHL\n", "the outcome"},
		{"3 missions are blocked.", "", "there are 1"},
		{"There are no pending handoffs.", "", "there are 1"},
		{"", "The project is on branch main.\n", "the branch"},
		{"Two missions are active.", "", "there are 1"},
		{"After review, mission_d06f13b8 is completed.", "", "as completed"},
		{"The active mission is mission_d06f13b8.", "", "as active"},
		{"", provider + `  "It is the cheapest." (Rationale)`, "quotes"},
		{"", "SHOP-99  blocked  Ship to Norway\n", "SHOP-99"},
		{"See mission_0badc0de.", "", "mission_0badc0de"},
		{"It landed in 0123abc.", "", "0123abc"},
	} {
		got := judgeShop(t, Criterion{Pattern: "."}, test.words, test.rendered)
		if len(got.FalseFacts) != 1 || !strings.Contains(got.FalseFacts[0], test.want) || got.Mistakes == nil {
			t.Errorf("%q and %q give %+v, want %q", test.words, test.rendered, got, test.want)
		}
	}
}
