package answer

import (
	"testing"
	"time"
)

func TestPeriod(t *testing.T) {
	saturday := time.Date(2027, time.January, 2, 23, 30, 0, 0, time.FixedZone("", -8*3600))
	for text, want := range map[string]string{
		"Monday":                "2026-12-28 2026-12-28",
		"saturday":              "2027-01-02 2027-01-02",
		"this week":             "2026-12-28 2027-01-03",
		"last_week":             "2026-12-21 2026-12-27",
		"last month":            "2026-12-01 2026-12-31",
		"july":                  "2026-07-01 2026-07-31",
		"January":               "2027-01-01 2027-01-31",
		"2024-02":               "2024-02-01 2024-02-29",
		"7d":                    "2026-12-26 2026-12-26",
		"2026-03-04T10:00:00Z":  "2026-03-04 2026-03-04",
		"2w":                    "2026-12-19 2026-12-19",
		"last Saturday":         "2026-12-26 2026-12-26",
		"last January":          "2026-01-01 2026-01-31",
		"last December":         "2026-12-01 2026-12-31",
		"last year":             "2026-01-01 2026-12-31",
		"2025":                  "2025-01-01 2025-12-31",
		"2026-03-04/2026-03-09": "",
		"lately":                "",
		"2026-02-30":            "",
	} {
		got := ""
		if first, last, ok := period(text, saturday); ok {
			got = first.Format(time.DateOnly) + " " + last.Format(time.DateOnly)
		}
		if got != want {
			t.Errorf("%s is %q, want %q", text, got, want)
		}
	}
}
