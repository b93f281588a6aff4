package evidence_test

import (
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"assync/internal/agent/evidence"
)

const listBudget = 8 << 10

// list joins count missions in one of the shapes that servers use.
func list(shape string, count, noteLength int) string {
	items := make([]string, count)
	for i := range items {
		id, note := fmt.Sprintf("mission_%06d", i), strings.Repeat("é ", noteLength/3)
		switch shape {
		case "keyed":
			items[i] = fmt.Sprintf(`%q: {"status": "ACTIVE", "note": %q}`, id, note)
		case "text":
			items[i] = fmt.Sprintf("%s\n  Note: %s\n  Status: active", id, note)
		default:
			items[i] = fmt.Sprintf(`{"id": %q, "tags": ["a", "b", "c"], "note": %q, "state": "active"}`, id, note)
		}
	}
	switch all := strings.Join(items, ",\n"); shape {
	case "bare":
		return "[" + all + "]"
	case "wrapped":
		return `{"data": {"missions": [` + all + `]}, "project_id": "project_p"}`
	case "keyed":
		return "{" + all + "}"
	}
	return strings.Join(items, "\n")
}

func shapes() []string { return []string{"bare", "wrapped", "keyed", "lines", "text"} }

func TestCutKeepsTheFirstRecordsAndTheTotal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		shape := rapid.SampledFrom(shapes()).Draw(t, "shape")
		count := rapid.IntRange(1, 300).Draw(t, "count")
		budget := rapid.IntRange(2<<10, 32<<10).Draw(t, "budget")
		result := list(shape, count, rapid.IntRange(0, 600).Draw(t, "note"))

		cut := evidence.Cut(result, budget)
		if len(cut) > budget || shape != "text" && !json.Valid([]byte(cut)) {
			t.Fatalf("got %d bytes: %s", len(cut), cut)
		}
		all, got := evidence.ReadList(result, evidence.Mission), evidence.ReadList(cut, evidence.Mission)
		shown := len(got.Records)
		if got.Total != count || shown == 0 || !slices.Equal(withoutFields(got.Records), withoutFields(all.Records[:shown])) {
			t.Fatalf("got %+v from %s", got, cut)
		}
		if shown < count && (!strings.Contains(cut, fmt.Sprintf("only %d ", shown)) || len(cut) < budget-2<<10) {
			t.Fatalf("%d bytes with %d records: %s", len(cut), shown, cut)
		}
	})
}

func TestCutOnlyCompactsWhatFits(t *testing.T) {
	for result, want := range map[string]string{
		"{\n \"a\": [1.50, \"x y\", {}, []],\n \"next_cursor\": \"c\"\n}": `{"a":[1.50,"x y",{},[]],"next_cursor":"c"}`,
		"{\"a\": 1}\n{\"a\": 2}": `[{"a":1},{"a":2}]`,
		"One:\n{\"a\": 1}":       `{"text":"One:","result":{"a":1}}`,
		"[1] no {JSON} here":     "[1] no {JSON} here",
		"":                       "",
	} {
		if got := evidence.Cut(result, len(want)); got != want {
			t.Errorf("Cut(%q) = %q, want %q", result, got, want)
		}
	}
}

func TestCutDropsACursorThatWouldSkipRecords(t *testing.T) {
	page := `{"missions":` + list("bare", 200, 90) + `,"page":{"nextCursor":"SKIP","has_more":true}`
	for result, want := range map[string]string{page + "}": "of at least 200 records", page + `,"total":900}`: "of all 900 records"} {
		if cut := evidence.Cut(result, listBudget); strings.Contains(cut, "SKIP") || !strings.Contains(cut, want) {
			t.Errorf("want %q and no cursor, got %s", want, cut)
		}
	}
	whole := `{"missions":` + list("bare", 2, 9000) + `,"next_cursor":"KEEP"}`
	if cut := evidence.Cut(whole, listBudget); !strings.Contains(cut, "KEEP") || strings.Contains(cut, "_cut") {
		t.Errorf("no record was dropped, so the cursor should stay: %s", cut)
	}
}

func TestCutNeverLetsAPartPassForTheWhole(t *testing.T) {
	records := list("bare", 200, 90)
	ids := `["mission_a"` + strings.Repeat(`,"mission_0123456789"`, 999) + "]"
	mixed := `[{"id":"handoff_1","state":"pending"},` + records[1:]
	for result, want := range map[string]string{
		`{"missions":` + ids + `,"cursor":"SKIP"}`:                 "of at least 1000 records",
		`{"items":` + mixed + `,"has_more":false}`:                 "of all 201 records",
		`{"missions":` + records + `,"next":{"after":"SKIP"}}`:     "of at least 200 records",
		`{"missions":` + records + `,"page":{"last_id":"SKIP"}}`:   "of all 200 records",
		"The first page of many:\n" + records:                      "of at least 200 records",
		"Total: 900\n" + records:                                   "of all 900 records",
		list("text", 200, 90) + "\nFor more, pass the cursor SKIP": "Total: 200 or more",
	} {
		cut := evidence.Cut(result, listBudget)
		if !strings.Contains(cut, want) || strings.Contains(cut, "SKIP") || strings.Contains(cut, "has_more") {
			t.Errorf("want %q and no paging, got %.200s … %s", want, cut, cut[len(cut)-200:])
		}
	}
}

func TestCutShortensStringsWithinOneRecord(t *testing.T) {
	goal := strings.Repeat("日本語mission_7f3a91c2 ", 4000)
	record := fmt.Sprintf(`{"id":"mission_1","goal":%q,"criteria":["a","b"],"state":"blocked"}`, goal)
	for budget := 2000; budget < 2030; budget++ {
		cut := evidence.Cut(record, budget)
		if len(cut) < budget-50 || !strings.HasSuffix(cut, ` more bytes]","criteria":["a","b"],"state":"blocked"}`) {
			t.Fatalf("got %d bytes: %s", len(cut), cut)
		}
		if ids := evidence.IDs(cut); len(ids) != 2 {
			t.Fatalf("the cut split an id: %q", ids)
		}
	}
}

func TestCutNeedsLittleMemory(t *testing.T) {
	for name, result := range map[string]string{
		"wrapped": list("wrapped", 60_003, 180),
		"lines":   list("lines", 60_003, 180),
		"deep":    strings.Repeat("[", 15<<20),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		cut := evidence.Cut(result, listBudget)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; used > 3*uint64(len(result)) || len(cut) > listBudget {
			t.Errorf("%s: allocated %d bytes to cut %d to %d", name, used, len(result), len(cut))
		}
		if name != "deep" && !strings.Contains(cut, `"total":60003`) {
			t.Errorf("%s: no total in %.200s", name, cut)
		}
	}
}

func FuzzResult(f *testing.F) {
	for _, shape := range shapes() {
		f.Add(list(shape, 12, 30), uint16(700))
	}
	f.Add(`{"project":{"id":"project_p"},"branch":"main","x":"\ud800"}`+"\n[", uint16(9))
	f.Fuzz(func(t *testing.T, result string, budget uint16) {
		cut := evidence.Cut(result, int(budget))
		if len(cut) > int(budget) || utf8.ValidString(result) && !utf8.ValidString(cut) {
			t.Fatalf("Cut gave %d bytes: %q", len(cut), cut)
		}
		if got := evidence.ReadList(result, evidence.Mission); got.Total < len(got.Records) {
			t.Fatalf("got %+v", got)
		}
		new(evidence.Set).Add(evidence.Result{Tool: statusTool, Output: result})
	})
}

func BenchmarkCut(b *testing.B) {
	for _, shape := range shapes() {
		for _, count := range []int{20, 6000, 60_003} {
			result := list(shape, count, 180)
			b.Run(fmt.Sprint(shape, "/", count), func(b *testing.B) {
				b.SetBytes(int64(len(result)))
				b.ReportAllocs()
				for b.Loop() {
					evidence.Cut(result, listBudget)
				}
			})
		}
	}
}
