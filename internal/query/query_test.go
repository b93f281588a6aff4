package query_test

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"assync/internal/query"
	"assync/internal/shared/fault"
)

func wednesday() time.Time { return time.Date(2026, 7, 15, 9, 30, 0, 0, time.Local) }

func TestPeriods(t *testing.T) {
	for text, want := range map[string]string{
		"2026-07-01":             "on 2026-07-01",
		"2026-02":                "in February 2026",
		"2026":                   "in 2026",
		"2026-Q2":                "from 2026-04-01 to 2026-06-30",
		"7D":                     "since 2026-07-08 09:30",
		"12h":                    "since 2026-07-14 21:30",
		"Monday":                 "on 2026-07-13",
		"wednesday":              "on 2026-07-15",
		"yesterday":              "on 2026-07-14",
		"july":                   "in July 2026",
		"august":                 "in August 2025",
		"last week":              "from 2026-07-06 to 2026-07-12",
		"2026-08-11..":           "since 2026-08-11",
		"..2026-03":              "up to 2026-03-31",
		"2026-07-01..2026-07-15": "from 2026-07-01 to 2026-07-15",
	} {
		if period, err := query.ParsePeriod(text, wednesday()); err != nil || period.Phrase() != want {
			t.Errorf("%q gives %q, want %q: %v", text, period.Phrase(), want, err)
		}
	}
}

func TestAQueryPrintsInItsPlainForm(t *testing.T) {
	for text, want := range map[string]string{
		"LIST State:Done closed:july":                    "list state:completed closed:2026-07",
		`list label:web,tui -label:"Q1, 2026" limit:3`:   `list label:web,tui -label:"Q1, 2026" limit:3`,
		`count assignee:"no one" priority:urgent`:        "count assignee:none priority:critical,high",
		"count assignee:anyone":                          "count -assignee:none",
		"count assignee:N/A label:nil,decision_making":   "count assignee:N/A label:nil,decision_making",
		"list decision state:accepted project:Shop":      "list decisions project:project_shop state:resolved",
		"quote “editor plugin” why dropped":              `quote "editor plugin" why dropped`,
		"show SHOP-1 goal,assignee":                      "show SHOP-1 goal assignee",
		"find error: timeout":                            `find "error:" timeout`,
		"history SHOP-1 actor:me on:yesterday":           "history SHOP-1 actor:me on:2026-07-14",
		"is SHOP-1 blocked_by:SHOP-2":                    "is SHOP-1 blocked-by:SHOP-2",
		`change SHOP-1 state:done comment:"it's \"ok\""`: `change SHOP-1 state:done comment:"it's \"ok\""`,
	} {
		if q, err := query.Parse(text, wednesday()); err != nil || q.String() != want {
			t.Errorf("%s gives %s, want %s: %v", text, q, want, err)
		}
	}
}

func TestABadQuerySaysWhichWordIsWrongAndWhatWouldDo(t *testing.T) {
	for text, want := range map[string]string{
		"select *":                  `"select" starts no query; use status, show`,
		"list open":                 `"open" is no field:value; list takes state:, label:`,
		"list owner:kim":            `"owner" is no field here; list takes state:, label:, assignee:`,
		"list decisions label:bug":  `"label" is no field here`,
		"list state:stuck":          `"stuck" is no mission state; use active, blocked`,
		"list state: open":          "state: needs a value",
		"list sort:best":            `"best" is no order; use oldest, newest`,
		"count by:team":             `"team" is no breakdown of missions; use state, assignee`,
		"count by:label by:state":   "by: can be given only once",
		"list limit:0":              `"0" is no limit`,
		"list closed:soon":          `"soon" is no time`,
		"list closed:2026-08..2025": "ends before it begins",
		`list label:"bug`:           "lacks its closing quotation mark",
		"is SHOP-1":                 "is needs a filter",
		"show":                      "show needs a record",
	} {
		if _, err := query.Parse(text, wednesday()); !fault.Is(err, query.Invalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", text, err, want)
		}
	}
}

// roundTrip checks that a query which parses means the same once it is printed, on any later day.
func roundTrip(fatalf func(string, ...any), text string) {
	q, err := query.Parse(text, wednesday())
	if err != nil || len(q.String()) > query.MaxLength {
		return
	}
	if again, err := query.Parse(q.String(), wednesday().AddDate(1, 1, 1)); err != nil || !reflect.DeepEqual(q, again) {
		fatalf("%q parses as %#v, and %q as %#v: %v", text, q, q.String(), again, err)
	}
}

func TestParseAndPrintRoundTrip(t *testing.T) {
	name := rapid.StringOfN(rapid.SampledFrom([]rune(`ab :,"'\-“é`)), 1, 5, -1)
	quoted := rapid.Map(name, func(s string) string { return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(s) + `"` })
	term := rapid.Custom(func(t *rapid.T) string {
		return rapid.SampledFrom([]string{"label:", "-assignee:", "text:", "parent:", "actor:", "project:", "label:a,"}).Draw(t, "field") + quoted.Draw(t, "value")
	})
	word := rapid.OneOf(name, quoted, term, term, rapid.SampledFrom(strings.Fields(
		"decisions SHOP-1 state:open,done -state:active closed:7d created:july updated:..2026-Q1 on:monday sort:oldest by:month limit:2 ready:yes priority:P1 all")))
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(word, 0, 3).Draw(t, "words")
		for _, verb := range query.Verbs() {
			roundTrip(t.Fatalf, string(verb)+" "+strings.Join(words, " "))
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{`list state:open label:a,"b c" -closed:7d sort:oldest`, `quote "a" b:c`, "count closed:99999999w", "history on:2026-13..", "status all"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { roundTrip(t.Fatalf, text) })
}

func TestABreakdownThatIsCutKeepsThoseWhoLackTheField(t *testing.T) {
	var page query.Page
	page.SetGroups([]query.Group{{Name: "a", Total: 3}, {Name: "b", Total: 2}, {Total: 9}}, 1)
	if want := []query.Group{{Name: "a", Total: 3}, {Total: 9}}; !reflect.DeepEqual(page.Groups, want) || page.MoreGroups != 1 {
		t.Errorf("got %+v, want %v and one more", page, want)
	}
}
