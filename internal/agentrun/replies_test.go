package agentrun_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"assync/internal/agentrun"
	"assync/internal/testkit"
	fake "assync/internal/testkit/fakemodel"
)

// labelledReply is a line of the files in testdata/replies.
type labelledReply struct{ Label, Language, Question, Words string }

// share counts the replies of a class that came out as they should.
type share struct{ right, all int }

func readLines(t *testing.T, set, name string) []string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", "replies", set, name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(data)), "\n")
}

func TestFalseWordsAreWithheldAndTrueOnesPrint(t *testing.T) {
	// The goal is 80% on each set. On false held-out words the check falls short of
	// it, as docs/answers.md says, and the floor there only keeps it from getting worse.
	const goal, floor = 80, 76
	for _, set := range []string{"tuning1", "tuning2", "tuning3", "heldout"} {
		t.Run(set, func(t *testing.T) {
			shares := score(t, set)
			for _, class := range slices.Sorted(maps.Keys(shares)) {
				t.Logf("%s: %d of %d", class, shares[class].right, shares[class].all)
			}
			for _, class := range []string{"true", "false"} {
				least := goal
				if set == "heldout" && class == "false" {
					least = floor
				}
				if got := shares[class]; got.right*100 < got.all*least || got.all == 0 {
					t.Errorf("%d of %d %s replies came out right, want %d%%", got.right, got.all, class, least)
				}
			}
		})
	}
}

// score puts each reply of a set through the agent, on that set's ledger.
func score(t *testing.T, set string) map[string]share {
	t.Helper()
	user, ledger := testkit.NewUser(t), readLines(t, set, "ledger.jsonl")
	user.Must("assync", "import", user.Write("ledger.jsonl", strings.Join(ledger, "\n")))
	t.Setenv("ASSYNC_HOME", filepath.Join(user.Home, "assync"))
	var reply atomic.Pointer[string]
	agent, _ := newAgentOn(t, func(fake.Request) fake.Reply { return fake.Say(*reply.Load()) }, "assync", "mcp")
	agent.Settings.ProjectID = gjson.Get(ledger[0], "id").Str

	shares := map[string]share{}
	for _, line := range readLines(t, set, "replies.jsonl") {
		var sample labelledReply
		if err := json.Unmarshal([]byte(line), &sample); err != nil {
			t.Fatal(err)
		}
		reply.Store(new(gjson.Get(line, "{facts,words}").Raw))
		result, err := agent.Run(t.Context(), agentrun.Request{Question: sample.Question})
		if err != nil {
			t.Fatalf("a reply's facts do not resolve: %v", err)
		}
		isRight := (result.Words != "") == (sample.Label == "true")
		sample.count(shares, isRight)
		// Held-out replies are never shown: to see them is to tune on them.
		if !isRight && set != "heldout" {
			t.Logf("%s: %s %q %q", sample.Label, sample.Question, sample.Words, result.Withheld)
		}
	}
	return shares
}

func (r labelledReply) count(shares map[string]share, isRight bool) {
	classes := []string{"true", "true in " + r.Language}
	if r.Label != "true" {
		classes = []string{"false", "false in " + r.Language, "false " + r.Label}
	}
	for _, class := range classes {
		next := shares[class]
		if next.all++; isRight {
			next.right++
		}
		shares[class] = next
	}
}
