package grounding_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"assync/internal/agent/adapter"
	"assync/internal/agent/evidence"
	"assync/internal/agent/grounding"
)

func shop() grounding.Evidence {
	var read evidence.Set
	read.Add(adapter.Call{Tool: "assync_status_show"}, adapter.Output{Text: `{"project_id":"project_shop","branch":"main","head":"9fceb02d0ae598e95dc9"}`})
	read.Add(adapter.Call{Tool: "assync_mission_list"}, adapter.Output{Text: `[
		{"id":"mission_7f3a91c2","ref":"SHOP-63","state":"active","title":"Add refunds","assignee":"codex","updated_at":"2026-11-13T10:00:00Z"},
		{"id":"mission_a05be318","state":"blocked","title":"Show completed orders","note":"Waits for Adyen"}]`})
	return grounding.Evidence{Set: &read, Question: "Is mission_404 or mission_7f3a91c2 completed?"}
}

func TestWhatCanBeLookedUpMustHaveBeenRead(t *testing.T) {
	t.Parallel()
	for words, fault := range map[string]string{
		"mission_7f3a… is in progress at 9fceb02, on main, since 13 November.": "",
		"SHOP-63 is active, not completed; mission_404 was not found.":         "",
		`mission_a05be318 ("Show completed orders") waits for Adyen.`:          "",
		"Run `assync mission transition mission_a05be318 active`.":             "",
		"Blocked:\n- mission_a05be318":                                         "",
		"## Bug Fixes and Known Issues\nFiles are in UTF-8.":                   "",
		"I cannot accept it.": "",

		"See mission_7f3a91c3.":                        "mission_7f3a91c3",
		"See SHOP-634.":                                "SHOP-634",
		"HEAD is 9fceb03.":                             "9fceb03",
		"We are on develop.":                           "develop",
		"It made $60.":                                 "60",
		"It began on 14 November.":                     "November",
		`The note says "waits for the lawyers".`:       "lawyers",
		"It waits for Stripe.":                         "Stripe",
		"Ask cursor.":                                  "cursor",
		"Priya owns it.":                               "Priya",
		"Thanks, @priya!":                              "priya",
		"It was made on feat/vouchers.":                "feat/vouchers",
		"See shop-7a.":                                 "shop-7a",
		"After review, mission_a05be318 is completed.": "completed",
		"SHOP-63 ist abgeschlossen.":                   "abgeschlossen",
		"Blocked:\n- mission_7f3a91c2":                 "Blocked",
		"mission_404 is completed.":                    "mission_404",
		"mission_a05be318: Add refunds":                "Add refunds",
		"I've accepted it.":                            "accepted",
	} {
		found := strings.Join(grounding.Check(words, shop()), "; ")
		if (found == "") != (fault == "") || !strings.Contains(found, fault) {
			t.Errorf("%q gave %q, want the fault %q", words, found, fault)
		}
	}
}

func TestAnObjectWithAnIDIsHeldToItsRecord(t *testing.T) {
	t.Parallel()
	for value, fault := range map[string]string{
		`{"id":"mission_7f3a91c2","state":"active","title":"Add refunds","assignee":"Codex","effort":400}`: "",
		`{"blocked":["mission_a05be318"],"branch":"main"}`:                                                 "",
		`{"id":"mission_7f3a91c2","status":"done"}`:                                                        "completed",
		`[{"id":"mission_7f3a91c2","title":"Add vouchers"}]`:                                               "vouchers",
		`{"id":"mission_7f3a91c2","assignee":"cursor"}`:                                                    "cursor",
		`{"blocked":["mission_7f3a91c2"]}`:                                                                 "blocked",
		`{"next":"SHOP-64"}`:                                                                               "SHOP-64",
		`{"active_missions":2}`:                                                                            "2",
		`{"branch":"develop"}`:                                                                             "develop",
	} {
		found := strings.Join(grounding.CheckJSON(gjson.Parse(value), shop()), "; ")
		if (found == "") != (fault == "") || !strings.Contains(found, fault) {
			t.Errorf("%s gave %q, want the fault %q", value, found, fault)
		}
	}
}

func TestATotalMustHaveBeenRead(t *testing.T) {
	t.Parallel()
	// One mission is blocked. In March one was created, and four changed.
	ev := grounding.Evidence{Set: loadLedger(t, "clinic-march"), Question: "Are there 3 blocked missions?"}
	for words, isTrue := range map[string]bool{
		"There is 1 blocked mission, and none is cancelled.":           true,
		"One was created in March, and four changed.":                  true,
		"12 of the 23 missions are open.":                              true,
		"Two missions can be tried:\n- CL-3\n- CL-4":                   true,
		"CL-5: alerts resolved.":                                       true,
		"Yesterday I completed CL-5.":                                  true,
		"Phase 2 is done, and #4 is open.":                             true,
		"Three blocked payments went through.":                         true,
		"There are no blocked missions.":                               false,
		"There are 3 blocked missions.":                                false,
		"Four were created.":                                           false,
		"Five missions are planned.":                                   false, // The status shows five of the nine.
		"Two missions are blocked:\n- Video visits\n- Rotate the keys": false,
		"Thirty missions need a review.":                               false,
	} {
		if found := grounding.Check(words, ev); (len(found) == 0) != isTrue {
			t.Errorf("%q gave %q", words, found)
		}
	}
}

func TestAnEarlierAnswerVouchesForItsTotalsAndStates(t *testing.T) {
	t.Parallel()
	ev := grounding.Evidence{Set: loadLedger(t, "clinic"), Question: "Put that in a mail, and say if CL-99 is done."}
	ev.Texts = append(ev.Texts, "There are 4 completed missions with the label bug.\n  CL-3  completed  Fix double bookings")
	for words, isTrue := range map[string]bool{
		"Four bugs are done.": true, "CL-3 is done.": true,
		"Five bugs are done.": false, "CL-3 is blocked.": false, "CL-99 is done.": false,
	} {
		if found := grounding.Check(words, ev); (len(found) == 0) != isTrue {
			t.Errorf("%q gave %q", words, found)
		}
	}
}

func FuzzAnInventedIDFailsInAnyText(f *testing.F) {
	f.Add("## Blocked\n| mission_a05be318 | \"a | `b` | 完了 | on 3 Nov, 6,000 …")
	f.Add("```json\n{\"id\":\"SHOP-63\",\"state\":\"\"}\n``` Yes, I have")
	f.Fuzz(func(t *testing.T, text string) {
		ev := shop()
		if words := "mission_0badf00d\n" + text; !strings.Contains(strings.Join(grounding.Check(words, ev), ""), "mission_0badf00d") {
			t.Errorf("%q passed", words)
		}
	})
}

func BenchmarkCheck(b *testing.B) {
	ev := shop()
	for b.Loop() {
		grounding.Check("No. SHOP-63 is still active, and mission_a05be318 has been blocked since 13 November because it waits for Adyen.", ev)
	}
}
