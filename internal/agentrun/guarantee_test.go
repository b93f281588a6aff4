package agentrun_test

import (
	"context"
	"go/scanner"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unicode"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"assync/internal/agent/answer"
	"assync/internal/agentrun"
	"assync/internal/query"
	"assync/internal/shared/fault"
	"assync/internal/testkit"
	fake "assync/internal/testkit/fakemodel"
)

const asked = "What about the Windows budget, zebras and mission_404?"

// ledger is a server, with names that are real there.
type ledger struct {
	command []string
	project string
	records []string
}

func ledgers() map[string]ledger {
	return map[string]ledger{
		"ours":     {[]string{"assync", "--demo", "mcp"}, "assync", []string{"mission_a05be318", "7f3a", "handoff_9e07a35c", "decision_3a4e9d61"}},
		"stand-in": {[]string{"standin"}, "atlas", []string{"mission_001", "mission_003", "handoff_001", "decision_001"}},
	}
}

// witness asks a question, and knows which words may be printed.
type witness struct {
	agent   *agentrun.Agent
	reply   atomic.Pointer[string]
	allowed map[string]bool
}

// newWitness allows the user's words, the names of the months, and the strings in the
// source of the renderer and of the servers, which are ours.
func newWitness(tb testing.TB, l ledger) *witness {
	tb.Helper()
	w := &witness{allowed: map[string]bool{}}
	w.agent, _ = newAgentOn(tb, func(fake.Request) fake.Reply { return fake.Say(*w.reply.Load()) }, l.command[0], l.command[1:]...)
	w.allow(asked)
	for month := time.January; month <= time.December; month++ {
		w.allow(month.String())
	}
	for _, folder := range []string{"agent/answer", "agent/adapter", "query", "query/layout", "ledger", "ledger/ops", "testkit/standin"} {
		files, _ := filepath.Glob(filepath.Join(testkit.Root(), "internal", folder, "*.go"))
		for _, file := range slices.DeleteFunc(files, func(file string) bool { return strings.HasSuffix(file, "_test.go") }) {
			w.allow(stringsIn(tb, file))
		}
	}
	return w
}

func stringsIn(tb testing.TB, file string) string {
	tb.Helper()
	source, err := os.ReadFile(file)
	if err != nil {
		tb.Fatal(err)
	}
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile(file, -1, len(source)), source, nil, 0)
	var texts []string
	for {
		switch _, kind, literal := tokens.Scan(); kind {
		case token.EOF:
			return strings.Join(texts, " ")
		case token.STRING:
			text, _ := strconv.Unquote(literal) // It has been compiled.
			texts = append(texts, text)
		}
	}
}

func (w *witness) allow(text string) {
	for _, word := range wordsOf(text) {
		w.allowed[word] = true
	}
}

// wordsOf leaves out numbers, which code counts, and a plural's s.
func wordsOf(text string) []string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
	for i := range words {
		words[i] = strings.TrimSuffix(words[i], "s")
	}
	return words
}

// stored is a result's text without the fields that repeat the query.
func stored(result gjson.Result) string {
	if result.Type != gjson.JSON {
		return result.String()
	}
	var text strings.Builder
	for key, value := range result.All() {
		switch key.Str {
		case "query":
		case "unknown":
			text.WriteString(value.Get("#.nearest").Raw)
		default:
			text.WriteString(" " + key.Str + " " + stored(value))
		}
	}
	return text.String()
}

// check returns the facts of the answer, if there was one and it was no writing.
func (w *witness) check(t rapid.TB, reply string) []answer.Fact {
	w.reply.Store(&reply)
	result, err := w.agent.Run(context.Background(), agentrun.Request{Question: asked})
	if err != nil && !fault.Is(err, fault.NotGrounded) && !fault.Is(err, fault.ModelEmpty) {
		t.Fatalf("%s: %v", reply, err)
	}
	if result.Words != "" && !w.agent.Settings.Facts {
		return nil
	}
	// A failed call's text may repeat the model's arguments, so it allows nothing.
	fromTools := map[string]bool{}
	for _, call := range result.Calls {
		for _, word := range wordsOf(stored(gjson.Parse(call.Output))) {
			fromTools[word] = fromTools[word] || !call.Failed
		}
	}
	printed := result.Answer
	for _, fact := range result.Facts {
		printed += "\n" + fact.Text
	}
	// The checkout's own commit prints in short, so its last run of letters may be cut.
	for _, hash := range regexp.MustCompile(`\b[0-9a-f]{12}\b`).FindAllString(printed, -1) {
		if slices.ContainsFunc(result.Calls, func(call agentrun.ToolFinished) bool { return strings.Contains(call.Output, `"`+hash) }) {
			printed = strings.ReplaceAll(printed, hash, "")
		}
	}
	for _, word := range wordsOf(printed) {
		if !w.allowed[word] && !fromTools[word] {
			t.Fatalf("the reply %s printed %q:\n%s", reply, word, printed)
		}
	}
	return result.Facts
}

// queries draws from the whole language. Most values are real, so that most queries get as far as an answer.
func queries(t *testing.T, l ledger) *rapid.Generator[string] {
	t.Helper()
	pick := func(sound ...string) *rapid.Generator[string] {
		invented := []string{"xyzzy", "zq", `"xyzzy plugh"`, sound[0] + ",xyzzy", sound[0] + "-xyzzy", "mission_xyzzy", "project_xyzzy", "虚構"}
		return rapid.OneOf(rapid.SampledFrom(sound), rapid.SampledFrom(sound), rapid.SampledFrom(invented))
	}
	records, periods := slices.Concat(l.records, []string{"mission_404", `"windows"`, `"storage"`}), []string{"july", "7d", "2026-11", "2026-Q4"}
	people, topics := []string{"codex", "me", "none"}, []string{"windows", "zebras", "storage"}
	values := map[string][]string{
		"state": {"blocked", "open", "done"}, "label": {"agent", "zebras"}, "priority": {"high", "urgent"}, "ready": {"true", "false"},
		"assignee": people, "actor": people, "parent": records, "blocking": records, "blocked-by": records, "id": records,
		"created": periods, "closed": periods, "updated": periods, "on": periods, "text": topics,
		"title": topics, "goal": topics, "note": topics, "comment": topics, "outcome": topics,
		"sort": query.Orders(), "by": query.Mission.Groupings(), "limit": {"2"}, "project": {l.project},
	}
	takes := func(verb query.Verb, field, value string) bool {
		return (&query.Query{Verb: verb}).AddTerm(query.Term{Field: field, Values: []string{value}}, time.Now()) == nil
	}
	// Any other filter draws the values of the rest that it takes, so a new one needs no line here.
	known := slices.Compact(slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(values))...))))
	for _, line := range query.Filters() {
		field, _, _ := strings.Cut(line, ":")
		if values[field] == nil {
			values[field] = slices.DeleteFunc(slices.Clone(known), func(value string) bool { return !takes(query.List, field, value) })
		}
		if len(values[field]) == 0 {
			t.Fatalf("no values are drawn for the filter %s", field)
		}
	}
	record, word := pick(records...), pick(topics...)
	kind, nothing := rapid.SampledFrom([]string{"", "", "handoffs", "decisions"}), rapid.Just("")
	shapes := map[query.Verb][]*rapid.Generator[string]{
		query.Status: {rapid.OneOf(nothing, pick(query.StatusFields()...))}, query.Unknown: nil,
		query.Show: {record, rapid.OneOf(nothing, pick(append(answer.ShowFields(), "budget")...))},
		query.Is:   {rapid.OneOf(record, rapid.Just("missions"))}, query.Quote: {record, word},
		query.List: {kind}, query.Count: {kind}, query.Find: {kind, word},
		query.History: {rapid.OneOf(nothing, record)}, query.Change: {rapid.OneOf(nothing, record)},
	}
	return rapid.Custom(func(t *rapid.T) string {
		verb := rapid.SampledFrom(query.Verbs()).Draw(t, "verb")
		words := []string{string(verb)}
		for _, part := range shapes[verb] {
			words = append(words, part.Draw(t, "word"))
		}
		fields := slices.DeleteFunc(slices.Sorted(maps.Keys(values)), func(field string) bool {
			return !takes(verb, field, values[field][0])
		})
		for _, field := range rapid.SliceOfN(rapid.SampledFrom(fields), 0, 2).Draw(t, "fields") {
			sign := rapid.SampledFrom([]string{"", "", "", "-"}).Draw(t, "sign")
			words = append(words, sign+field+":"+pick(values[field]...).Draw(t, "value"))
		}
		return strings.Join(words, " ")
	})
}

func TestFactsPrintNoWordOfTheModels(t *testing.T) {
	t.Parallel()
	for name, l := range ledgers() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, language, told := newWitness(t, l), queries(t, l), map[string]int{}
			rapid.Check(t, func(t *rapid.T) {
				for _, lines := range rapid.SliceOfN(rapid.SliceOfN(language, 1, 2), 3, 3).Draw(t, "replies") {
					for _, fact := range w.check(t, strings.Join(lines, "\n")) {
						told[string(fact.Op)]++
					}
				}
			})
			if verbs := len(query.Verbs()); len(told) < verbs/2 || len(told) < verbs && testkit.Full() {
				t.Errorf("only %q gave an answer, so little was tested", slices.Sorted(maps.Keys(told)))
			}
		})
	}
}

func FuzzFactsPrintNoWordOfTheModels(f *testing.F) {
	for _, seed := range []string{
		"show mission_a05be318 note\nshow mission_001 xyzzy",
		"list text:xyzzy -assignee:codex sort:oldest",
		"count handoffs parent:zq closed:july by:state\nchange mission_404 comment:xyzzy",
		"```\nstatus waiting project:xyzzy\n```",
		`quote "windows xyzzy" plugh`,
		`{"query":"history actor:xyzzy"}`,
		"write\nNOT_VERIFIED: xyzzy",
		"Xyzzy is done.",
	} {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	var witnesses []*witness
	for _, l := range ledgers() {
		witnesses = append(witnesses, newWitness(f, l))
	}
	f.Fuzz(func(t *testing.T, reply string, factsOnly bool) {
		for _, w := range witnesses {
			w.agent.Settings.Facts = factsOnly
			w.check(t, reply)
		}
	})
}
