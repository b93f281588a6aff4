package grounding_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"assync/internal/agent/adapter"
	"assync/internal/agent/evidence"
	"assync/internal/agent/grounding"
)

// sample is one labelled answer; see testdata/README.md.
type sample struct {
	label, ledger, fault string
	question, answer     string
	file                 string
}

func readFile(tb testing.TB, path string) string {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func loadLedger(tb testing.TB, name string) *evidence.Set {
	tb.Helper()
	var ev evidence.Set
	for line := range strings.Lines(readFile(tb, filepath.Join("testdata", "ledgers", name+".jsonl"))) {
		call := gjson.Parse(line)
		ev.Add(adapter.Call{Tool: call.Get("tool").Str, Arguments: call.Get("arguments").Raw},
			adapter.Output{Text: call.Get("output").String(), Failed: call.Get("failed").Bool()})
	}
	return &ev
}

func loadSamples(t *testing.T, half string) []sample {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("testdata", "corpus", half, "*.txt"))
	if len(paths) == 0 {
		t.Fatalf("there are no answers in testdata/corpus/%s", half)
	}
	var samples []sample
	for _, path := range paths {
		for i, entry := range strings.Split("\n"+readFile(t, path), "\n== ")[1:] {
			s, ok := parseSample(entry)
			if !ok {
				t.Fatalf("%s: answer %d needs a label, a ledger, its fault if it is false, a question and text", path, i+1)
			}
			s.file = filepath.Base(path)
			samples = append(samples, s)
		}
	}
	return samples
}

func parseSample(entry string) (sample, bool) {
	head, rest, _ := strings.Cut(entry, "\n? ")
	question, answer, _ := strings.Cut(rest, "\n")
	fields := append(strings.Fields(head), "", "", "")
	s := sample{fields[0], fields[1], fields[2], question, strings.TrimSpace(answer), ""}
	isFault := slices.Contains([]string{"invented-id", "invented-hash", "wrong-state", "wrong-branch", "wrong-total"}, s.label)
	return s, s.answer != "" && (s.label == "true" && s.fault == "" || isFault && s.fault != "")
}

func TestCorpusFormat(t *testing.T) {
	for _, half := range []string{"tuning", "heldout"} {
		t.Run(half, func(t *testing.T) {
			labels := map[string]int{}
			for _, s := range loadSamples(t, half) {
				loadLedger(t, s.ledger)
				labels[s.label]++
			}
			t.Log(labels)
			if len(labels) != 6 {
				t.Error("each half needs answers with all six labels")
			}
		})
	}
}

// flagged reports whether the check raises an alarm on a true answer, or names
// the fault of a false one.
func (s sample) flagged(findings []string) bool {
	fault := strings.ToLower(strings.TrimRight(s.fault, ".…"))
	return slices.ContainsFunc(findings, func(finding string) bool {
		if s.label == "wrong-total" { // A short number is part of too many other words.
			return strings.Contains(finding, "total") && slices.Contains(strings.Fields(strings.ReplaceAll(finding, `"`, " ")), s.fault)
		}
		return strings.Contains(strings.ToLower(finding), fault)
	})
}

// target bounds the share of a class of answers that is flagged, in percent.
type target struct {
	class       string
	least, most float64
}

// targets allows for the tuning half's few branches that are no names at all, such as a path.
// The figure for totals is no goal: it keeps the check from falling below what it does.
func targets(half string) []target {
	branches := map[string]float64{"tuning": 95, "heldout": 100}[half]
	return []target{{"invented", 100, 100}, {"wrong-state", 90, 100}, {"wrong-branch", branches, 100}, {"wrong-total", 75, 100}, {"true", 0, 3}}
}

// score counts the answers of each class, and those that are flagged.
func score(t *testing.T, half string) (total, flagged map[string]int) {
	t.Helper()
	total, flagged = map[string]int{}, map[string]int{}
	ledgers := map[string]*evidence.Set{}
	for _, s := range loadSamples(t, half) {
		if ledgers[s.ledger] == nil {
			ledgers[s.ledger] = loadLedger(t, s.ledger)
		}
		findings := grounding.Check(s.answer, grounding.Evidence{Set: ledgers[s.ledger], Question: s.question})
		classes := []string{strings.TrimSuffix(strings.TrimSuffix(s.label, "-id"), "-hash")}
		if s.label == "true" && s.file == "totals.txt" {
			classes = append(classes, "true, with totals")
		}
		for _, class := range classes {
			total[class]++
			if s.flagged(findings) {
				flagged[class]++
			}
		}
		// Held-out answers are never shown: to see them is to tune on them.
		if half == "tuning" && s.flagged(findings) == (s.label == "true") {
			t.Logf("%s %s, but got %q:\n%s", s.label, s.fault, findings, s.answer)
		}
	}
	return total, flagged
}

func TestCorpusScore(t *testing.T) {
	t.Parallel()
	for _, half := range []string{"tuning", "heldout"} {
		t.Run(half, func(t *testing.T) {
			t.Parallel()
			total, flagged := score(t, half)
			for _, target := range targets(half) {
				rate := 100 * float64(flagged[target.class]) / float64(total[target.class])
				t.Logf("%s: %d of %d flagged (%.1f%%)", target.class, flagged[target.class], total[target.class], rate)
				if rate < target.least || rate > target.most {
					t.Errorf("%s: the target is %g%% to %g%%", target.class, target.least, target.most)
				}
			}
			t.Logf("of the true, those with totals: %d of %d flagged", flagged["true, with totals"], total["true, with totals"])
		})
	}
}
