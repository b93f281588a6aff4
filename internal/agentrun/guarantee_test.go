package agentrun_test

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"assync/internal/agent/answer"
	"assync/internal/agentrun"
	"assync/internal/shared/fault"
	"assync/internal/testkit"
	fake "assync/internal/testkit/fakemodel"
)

const askedOfTheSample = "What about the Windows budget, zebras and mission_404?"

// witness asks with --facts, and knows which words may be printed.
type witness struct {
	agent   *agentrun.Agent
	reply   atomic.Pointer[string]
	allowed map[string]bool
}

// newWitness allows the user's words, the sample ledger's, and those in the
// source of the renderer and of the server, which are ours.
func newWitness(tb testing.TB) *witness {
	tb.Helper()
	w := &witness{allowed: map[string]bool{}}
	w.agent, _ = newAgentOn(tb, func(fake.Request) fake.Reply { return fake.Say(*w.reply.Load()) }, "assync", "--demo", "mcp")
	w.agent.Settings.Facts = true
	w.allow(askedOfTheSample)
	quoted := regexp.MustCompile("\"[^\"\n]*\"|`[^`\n]*`")
	for _, pattern := range []string{"agent/answer/*.go", "agent/evidence/ids.go", "ledger/*.go", "ledger/ops/*.go", "ledger/sample/*.jsonl"} {
		files, _ := filepath.Glob(filepath.Join(testkit.Root(), "internal", pattern))
		for _, file := range files {
			source, err := os.ReadFile(file)
			if err != nil {
				tb.Fatal(err)
			}
			if !strings.HasSuffix(file, "_test.go") {
				w.allow(strings.Join(quoted.FindAllString(string(source), -1), " "))
			}
		}
	}
	return w
}

func (w *witness) allow(text string) {
	for _, word := range wordsOf(text) {
		w.allowed[word] = true
	}
}

// wordsOf leaves out numbers, which code counts, and a plural's s.
func wordsOf(text string) []string {
	words := regexp.MustCompile(`\pL+`).FindAllString(strings.ToLower(text), -1)
	for i := range words {
		words[i] = strings.TrimSuffix(words[i], "s")
	}
	return words
}

// check returns whether there was an answer.
func (w *witness) check(t rapid.TB, reply string) bool {
	w.reply.Store(&reply)
	result, err := w.agent.Run(context.Background(), agentrun.Request{Question: askedOfTheSample})
	if err != nil && !fault.Is(err, fault.NotGrounded) && !fault.Is(err, fault.ModelEmpty) {
		t.Fatalf("%s: %v", reply, err)
	}
	// A failed call's text may repeat the model's arguments, so it allows nothing.
	fromTools := map[string]bool{}
	for _, call := range result.Calls {
		for _, word := range wordsOf(call.Output) {
			fromTools[word] = fromTools[word] || !call.Failed
		}
	}
	for _, word := range wordsOf(result.Answer) {
		if !w.allowed[word] && !fromTools[word] {
			t.Fatalf("the reply %s printed %q:\n%s", reply, word, result.Answer)
		}
	}
	return err == nil
}

func TestFactsPrintNoWordOfTheModels(t *testing.T) {
	w := newWitness(t)
	// Most values are real, so that most replies get as far as an answer.
	pick := func(sound ...string) *rapid.Generator[string] {
		invented := []string{"xyzzy", "xyzzy plugh", sound[0] + " xyzzy", sound[0] + ",xyzzy", "mission_xyzzy", "project_xyzzy", "虚構"}
		return rapid.OneOf(rapid.SampledFrom(sound), rapid.SampledFrom(sound), rapid.SampledFrom(invented))
	}
	filters := map[string]*rapid.Generator[string]{
		"state": pick("blocked", "open", "done"), "assignee": pick("codex", "me"), "label": pick("zebras"), "priority": pick("1"),
		"text": pick("windows", "zebras"), "about": pick("signing"), "since": pick("July", "7d"), "project_id": pick("project_assync"),
		"parent": pick("mission_a05be318"), "ready": pick("true"), "limit": pick("2"), "all": pick("true"), "to": pick("codex"), "xyzzy": pick("codex"),
	}
	filter := rapid.Custom(func(t *rapid.T) answer.Filter {
		name := rapid.SampledFrom(slices.Sorted(maps.Keys(filters))).Draw(t, "name")
		return answer.Filter{Name: name, Value: filters[name].Draw(t, "value")}
	})
	fact := rapid.Custom(func(t *rapid.T) answer.Fact {
		return answer.Fact{
			Op:      rapid.SampledFrom([]answer.Op{answer.List, answer.Count, answer.Show, answer.Status, answer.Change, answer.Unknown}).Draw(t, "op"),
			Kind:    pick("mission", "handoff", "decision").Draw(t, "kind"),
			ID:      pick("mission_a05be318", "handoff_9e07a35c", "decision_3a4e9d61", "mission_404", "a05b").Draw(t, "id"),
			Fields:  rapid.SliceOfN(pick("note", "budget", "outcome", "history", "waiting", "head"), 0, 2).Draw(t, "fields"),
			Filters: rapid.SliceOfN(filter, 0, 2).Draw(t, "filters"),
		}
	})
	answered := 0
	rapid.Check(t, func(t *rapid.T) {
		facts, err := json.Marshal(rapid.SliceOfN(fact, 1, 2).Draw(t, "facts"))
		if err != nil {
			t.Fatal(err)
		}
		if w.check(t, `{"facts":`+string(facts)+`,"words":"Xyzzy is done."}`) {
			answered++
		}
	})
	if answered == 0 {
		t.Error("no reply gave an answer, so nothing was tested")
	}
}

func FuzzFactsPrintNoWordOfTheModels(f *testing.F) {
	for _, seed := range []string{
		`{"facts":[{"op":"show","id":"mission_a05be318","fields":["note"]}],"words":"xyzzy"}`,
		`{"facts":[{"op":"list","kind":"mission","filters":[{"name":"text","value":"xyzzy"},{"name":"assignee","value":"codex"}]}]}`,
		`{"facts":[{"op":"count","kind":"handoff","filters":{"to":"codex","since":"July"}},{"op":"change","id":"mission_404"}]}`,
		"```json\n" + `{"op":"status","fields":["waiting"],"filters":[{"name":"project_id","value":"assync"}]}` + "\n```",
		"NOT_VERIFIED: xyzzy",
	} {
		f.Add(seed)
	}
	w := newWitness(f)
	f.Fuzz(func(t *testing.T, reply string) { w.check(t, reply) })
}
