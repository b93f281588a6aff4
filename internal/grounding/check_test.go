package grounding_test

import (
	"regexp"
	"strings"
	"testing"

	"assync/internal/evidence"
	"assync/internal/grounding"
)

const question = "What about mission_ghost? Is HEAD abc1234?"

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
