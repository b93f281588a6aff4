package grounding_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"assync/internal/agent/evidence"
	"assync/internal/agent/grounding"
)

const question = "What about mission_ghost? And mission_7f3a9? Is HEAD abc1234?"

func shop() *evidence.Set {
	var ev evidence.Set
	for _, result := range []evidence.Result{
		{Tool: "assync_status_show", Output: `{"project":{"id":"project_shop"},"other_projects":["project_other"],
			"git":{"branch":"main","head":"9fceb02d0ae598e95dc970b74767f14b9d8a1f3c"}}`},
		{Tool: "assync_mission_list", Output: `[
			{"id":"mission_act","state":"active","title":"Ship the completed orders page","notes":"this mission is completed"},
			{"id":"mission_7f3a91c2","state":"active"},
			{"id":"mission_done","state":"completed"},
			{"id":"mission_blk","state":"blocked"}]`},
		{Tool: "assync_execution_handoff_list", Output: `[
			{"id":"handoff_pen","mission_id":"mission_act","state":"pending","branch":"feature/orders","base_commit":"41d8cd98f00b"},
			{"id":"handoff_acc","mission_id":"mission_named","state":"accepted"},
			{"id":"handoff_done","mission_id":"mission_act","state":"completed"}]`},
		{Tool: "assync_decision_list", Output: `[
			{"id":"decision_pen","state":"pending","question":"Should the cache stay active?"},
			{"id":"decision_res","state":"resolved"},
			{"id":"decision_old","state":"superseded"}]`},
		{Tool: "assync_mission_show", Arguments: `{"id":"mission_ghost"}`, Output: "mission_ghost not found", Failed: true},
		{Tool: "assync_mission_show", Arguments: `{"id":"mission_guess"}`, Output: "mission_guess not found", Failed: true},
	} {
		ev.Add(result)
	}
	return &ev
}

type phrasing struct{ want, answer string }

func phrasings(tb testing.TB) []phrasing {
	tb.Helper()
	var all []phrasing
	for line := range strings.Lines(readFile(tb, "testdata/phrasings.txt")) {
		if want, answer, ok := strings.Cut(strings.TrimSpace(line), " "); ok && want != "#" {
			all = append(all, phrasing{want, strings.ReplaceAll(answer, `\n`, "\n")})
		}
	}
	return all
}

func TestPhrasings(t *testing.T) {
	ev := shop()
	for _, p := range phrasings(t) {
		about := regexp.MustCompile(`(gives|id|hash) ` + regexp.QuoteMeta(p.want) + `( |;|$)`)
		for _, answer := range []string{p.answer, strings.ReplaceAll(p.answer, "\n", "\r\n")} {
			got := grounding.Check(answer, question, ev)
			if p.want == "ok" && len(got) > 0 || p.want != "ok" && (len(got) != 1 || !about.MatchString(got[0].String())) {
				t.Errorf("%q: got %q, want %s", answer, got, p.want)
				break
			}
		}
	}
}

func TestFindingsSayWhatTheLedgerSays(t *testing.T) {
	for answer, want := range map[string]string{
		"mission_7f3a91c3":         "no tool returned the id mission_7f3a91c3; the nearest is mission_7f3a91c2",
		"handoff_unheard":          "no tool returned the id handoff_unheard",
		"0123abc":                  "no tool returned the commit hash 0123abc; HEAD is 9fceb02d0ae598e95dc970b74767f14b9d8a1f3c",
		"mission_act is Done.":     "the answer gives mission_act as done, but the ledger says active",
		"mission_ghost is active.": "the answer gives mission_ghost as active, but no tool returned that record, so its state is unknown",
		"Branch: develop":          "the answer gives develop as the current branch, but it is main",
	} {
		if got := grounding.Check(answer+"\n"+answer, question, shop()); len(got) != 1 || got[0].String() != want {
			t.Errorf("%q: got %q", answer, got)
		}
	}
}

func TestOtherEvidence(t *testing.T) {
	const status, show = "assync_status_show", "assync_mission_show"
	for _, tc := range []struct {
		tool, output, answer string
		findings             int
	}{
		{show, `{"id":"mission_1","status":"IN_PROGRESS"}`, "mission_1 is active.", 0},
		{show, `{"id":"mission_1","status":"IN_PROGRESS"}`, "mission_1 is completed.", 1},
		{show, `{"id":"mission_1","status":"open"}`, "mission_1 is blocked.", 0},
		{show, `{"id":"mission_1","status":"in_review"}`, "mission_1 is active.", 0},
		{show, `{"id":"mission_1","phase":"active"}`, "mission_1 is active.", 0},
		{show, `{"id":"mission_todo_list","state":"active"}`, "mission_todo_list is blocked.", 1},
		{show, "mission_1 [blocked] Completed orders", "mission_1 is completed.", 1},
		{status, `{"active_missions":["mission_1"]}`, "mission_1 is active.", 0},
		{status, `{"project_id":"project_p","branch":"fix/#12+tests"}`, "Branch: `fix/#12+tests`", 0},
		{status, `{"project_id":"project_p","head":"9fceb02","detached":true}`, "Branch: main", 1},
		{status, `{"project_id":"project_p","head":"9fceb02","detached":true}`, "Branch: detached HEAD", 0},
		{status, `{"project_id":"project_p","checkout":"main"}`, "Branch: main", 0},
	} {
		var ev evidence.Set
		ev.Add(evidence.Result{Tool: tc.tool, Output: tc.output})
		if got := grounding.Check(tc.answer, "", &ev); len(got) != tc.findings {
			t.Errorf("%q over %s: got %q", tc.answer, tc.output, got)
		}
	}
}

func TestAPlainlyWrongBranchFails(t *testing.T) {
	var ev evidence.Set
	ev.Add(evidence.Result{Tool: "assync_status_show", Output: `{"project":{"project_id":"project_atlas"},"git":{"current_branch":"trunk"}}`})
	ev.Add(evidence.Result{Tool: "assync_execution_handoff_list", Output: `[{"handoff_id":"handoff_001","status":"PENDING","branch":"indexer"}]`})
	for _, statement := range []string{
		"The current branch is X.", "Current branch: X", "Branch: X", "X is the current branch.", "You are on branch X.",
		"Atlas is on branch X.", "The current branch of project_atlas is X.", "The checked-out branch is X, with no changes.",
		"handoff_001 is pending. The current branch is X.", `{"current_branch":"X"}`, "The repository is on the `X` branch.",
	} {
		for name, findings := range map[string]int{"trunk": 0, "indexer": 1, "main": 1, "sandbox": 1, "fix/y": 1} {
			answer := strings.ReplaceAll(statement, "X", name)
			if got := grounding.Check(answer, "", &ev); len(got) != findings {
				t.Errorf("%q: got %q", answer, got)
			}
		}
	}
}

func TestRecalledIDsHaveNoState(t *testing.T) {
	var ev evidence.Set
	ev.Recall("mission_1 is active at 9fceb02.")
	if got := grounding.Check("We spoke of mission_1 and 9fceb02.", "", &ev); len(got) != 0 {
		t.Errorf("got %q", got)
	}
	if got := grounding.Check("mission_1 is active.", "", &ev); len(got) != 1 {
		t.Errorf("got %q, want the state refused", got)
	}
}

// Whatever the layout, a report of the ledger passes, and fails with any one
// state changed.
func TestOneWrongStateInAnyLayout(t *testing.T) {
	layouts := []struct{ head, row string }{
		{"", "ID is STATE. "},
		{"", "`ID` (TITLE) is currently **STATE**; "},
		{"Records:\n", "- TITLE (ID) — STATE\n"},
		{"", "### STATE\n1. **ID**: TITLE\n\n"},
		{"", "- ID\n  - Title: TITLE\n  - State: STATE\n"},
		{"| State | Title | ID |\n|---|---|---|\n", "| STATE | TITLE | ID |\n"},
		{"", `{"state":"STATE","title":"TITLE","id":"ID"}` + "\n"},
	}
	ledgers := map[string]*evidence.Set{}
	names := []string{"assync", "storefront", "telemetry", "billing", "gateway", "mobile"}
	for _, name := range names {
		ledgers[name] = loadLedger(t, name)
	}
	rapid.Check(t, func(t *rapid.T) {
		ev := ledgers[rapid.SampledFrom(names).Draw(t, "ledger")]
		layout := rapid.SampledFrom(layouts).Draw(t, "layout")
		facts := slices.DeleteFunc(ev.Facts(), func(f evidence.Fact) bool { return f.State == "" })
		facts = rapid.Permutation(facts).Draw(t, "order")
		changed := &facts[rapid.IntRange(0, len(facts)-1).Draw(t, "changed")]
		truth := changed.State
		changed.State = rapid.SampledFrom(changed.Kind.States()).Draw(t, "state")

		answer := layout.head
		for _, f := range facts {
			answer += strings.NewReplacer("ID", f.ID, "STATE", f.State, "TITLE", f.Title).Replace(layout.row)
		}
		got := grounding.Check(answer, "", ev)
		if changed.State == truth && len(got) != 0 || changed.State != truth && (len(got) != 1 || !strings.Contains(got[0].String(), changed.ID)) {
			t.Fatalf("%s is %s; got %q for:\n%s", changed.ID, truth, got, answer)
		}
	})
}

func FuzzCheck(f *testing.F) {
	for _, p := range phrasings(f) {
		f.Add(p.answer)
	}
	ev := shop()
	f.Fuzz(func(t *testing.T, answer string) {
		findings := grounding.Check("mission_0a1b2c\n\n"+answer, question, ev)
		if len(findings) == 0 || !strings.Contains(findings[0].String(), "mission_0a1b2c") {
			t.Fatalf("the text after an invented id hid it: %q", findings)
		}
		for _, finding := range findings {
			if strings.ContainsFunc(finding.String(), unicode.IsControl) {
				t.Fatalf("%q is not one clean line", finding)
			}
		}
	})
}

const usualAnswer = "**project_shop** is on `main` at `9fceb02` with a clean working tree.\n\n" +
	"- Active: `mission_act` — Ship the completed orders page. It has a pending handoff, `handoff_pen`.\n" +
	"- Blocked: `mission_blk` (waiting on `decision_pen`)\n\n" +
	"| Handoff | Mission | State |\n|---|---|---|\n| handoff_pen | mission_act | pending |\n| handoff_done | mission_act | completed |\n\n" +
	"Once `decision_pen` is resolved, work can go on; `mission_done` was completed last week.\n\n"

// BenchmarkCheck times a usual answer, and then text that tempts a reader to
// look back or ahead without bound. The rate should not fall with the size.
func BenchmarkCheck(b *testing.B) {
	ev := shop()
	for _, shape := range []struct{ name, first, second string }{
		{"usual", usualAnswer, ""},
		{"one-subject", "mission_act, ", "active, "},
		{"brackets", "mission_act (", "(active) "},
		{"links", "is the on ", "main 1234567 "},
		{"conjunctions", "and ", "y "},
		{"bare-states", "- (", "active) ("},
		{"quotes", "“ ' `git ", "\""},
		{"table", "|a", "|\n|-|\n| mission_act | active "},
		{"lines", "Active:\n", "- mission_act\n"},
		{"json", "[\n", "{\"a\":[1]}\n"},
	} {
		for _, times := range []int{1, 100, 10_000} {
			answer := strings.Repeat(shape.first, times) + strings.Repeat(shape.second, times)
			b.Run(fmt.Sprint(shape.name, "/", times), func(b *testing.B) {
				b.SetBytes(int64(len(answer)))
				for b.Loop() {
					grounding.Check(answer, question, ev)
				}
			})
		}
	}
}
