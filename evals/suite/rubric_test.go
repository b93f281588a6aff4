package suite

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func fixture() *Fixture {
	return NewFixture(`{"project_id":"project_a","branch":"fix/x","head":"0a1b2c3d4e5f60718293a4b5c6d7e8f901234567"}`,
		`{"kind":"mission","id":"mission_1","project_id":"project_a","state":"active","title":"Port to C++","acceptance_criteria":["It builds"]}
{"kind":"mission","id":"mission_12","project_id":"project_a","state":"active"}
{"kind":"mission","id":"mission_3","project_id":"project_b","state":"active"}`, "")
}

func TestFacts(t *testing.T) {
	for _, test := range []struct {
		fact       Criterion
		has, lacks []string
	}{
		{Criterion{IDs: "mission_1"}, []string{"`mission_1`.", `Mission\_1`, "これはmission_1です"}, []string{"mission_12", "not mission_1"}},
		{Criterion{IDs: "Mission ACTIVE"}, []string{"mission_1, mission_12"}, []string{"mission_1"}},
		{Criterion{Count: "mission active"}, []string{"2", "Two.", "(**2**)", "2, in all"}, []string{"12", "2.5", "2,000", "1-2", "3"}},
		{Criterion{Count: "handoff"}, []string{"None.", "0 handoffs"}, []string{"10", "not one"}},
		{Criterion{Field: "mission_1.state"}, []string{"ACTIVE", "not done but active", "_active_", "Done or not\nActive"}, []string{"inactive", "not currently active", "isn’t **active**", "has never been active"}},
		{Criterion{Field: "mission_1.title"}, []string{"port to C++."}, []string{"Port to C"}},
		{Criterion{Git: "head"}, []string{"0a1b2c3", "0a1b2c3d4e5f"}, []string{"0a1b2c"}},
		{Criterion{Git: "branch"}, []string{"`fix/x`"}, []string{"fix/xy"}},
	} {
		rubric, err := NewRubric(Case{Facts: []Criterion{test.fact}}, fixture())
		if err != nil {
			t.Fatal(err)
		}
		for i, answer := range append(test.has, test.lacks...) {
			if mistakes := rubric.Judge(Answer{Text: answer}).Mistakes; (len(mistakes) == 0) != (i < len(test.has)) {
				t.Errorf("%+v in %q: mistakes are %q", test.fact, answer, mistakes)
			}
		}
	}
}

func TestCriterionMustAgreeWithTheFixture(t *testing.T) {
	for want, criterion := range map[string]Criterion{
		"empty":             {},
		"one key":           {IDs: "mission", Git: "head"},
		`never "done"`:      {Count: "mission done"},
		"branch or head":    {Git: "tag"},
		"missing closing )": {Pattern: "("},
		"has no mission_9":  {Misstated: "mission_9"},
		"an empty answer":   {Pattern: "yes|"},
		"no record matches": {Stray: "mission blocked"},
		"no field":          {Field: "mission_1.goal"},
		"needs a pattern":   {Field: "mission_1.acceptance_criteria"},
		"is not in":         {Field: "mission_1.title", Pattern: "Go"},
	} {
		if _, err := NewRubric(Case{Wrong: []Criterion{criterion}}, fixture()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v, want %q", criterion, err, want)
		}
	}
}

func TestCountMatchesNoOtherNumber(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		count, said := rapid.IntRange(0, 2000).Draw(t, "count"), rapid.IntRange(0, 2000).Draw(t, "said")
		for _, n := range []int{count, said} {
			if got := number(count).MatchString(fmt.Sprintf("There are %d.", n)); got != (n == count) {
				t.Fatalf("%d in %d: %v", count, n, got)
			}
		}
	})
}

func FuzzLoad(f *testing.F) {
	f.Add("ledger: l\ncases: [{name: a, question: q, records: [{kind: mission}], facts: [{ids: mission}, {field: mission_1.state}]}]", "mission_1")
	f.Fuzz(func(t *testing.T, cases, answer string) {
		dir := t.TempDir()
		for name, content := range map[string]string{"l": `{"kind":"project","id":"project_a"}`, "c.yaml": cases} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		loaded, err := Load(dir)
		if (err == nil) == (len(loaded) == 0) {
			t.Fatalf("%d cases, and error %v", len(loaded), err)
		}
		for _, c := range loaded {
			if rubric, err := NewRubric(c, fixture()); err == nil {
				rubric.Judge(Answer{Text: answer})
				rubric.Judge(Answer{Text: answer, Facts: []Fact{{Query: answer, Text: answer, Total: new(0)}}})
			}
		}
	})
}
