package ops

import (
	"testing"
	"time"
)

func TestSpans(t *testing.T) {
	wednesday := time.Date(2026, 7, 15, 9, 30, 0, 0, time.FixedZone("", 2*3600))
	for text, want := range map[string]string{
		"2026-07-01":           "07-01 00:00 to 07-02 00:00",
		"2026-02":              "02-01 00:00 to 03-01 00:00",
		"2026-07-01t10:00:00z": "07-01 12:00 to 07-01 12:00",
		" 7D ":                 "07-08 09:30 to 07-08 09:30", //nolint:gocritic // the spaces are the case
		"12h":                  "07-14 21:30 to 07-14 21:30",
		"2w":                   "07-01 09:30 to 07-01 09:30",
		"Monday":               "07-13 00:00 to 07-14 00:00",
		"wednesday":            "07-15 00:00 to 07-16 00:00",
		"yesterday":            "07-14 00:00 to 07-15 00:00",
	} {
		when, err := parseSpan(text, wednesday)
		const layout = "01-02 15:04"
		if have := when.start.In(wednesday.Location()).Format(layout) + " to " + when.end.In(wednesday.Location()).Format(layout); err != nil || have != want {
			t.Errorf("%q gives %s, want %s: %v", text, have, want, err)
		}
	}
}

func FuzzSpan(f *testing.F) {
	for _, seed := range []string{"d", "-1d", "8191w", "99999999w", "2026-13", "é"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if when, err := parseSpan(text, time.Now()); err == nil && when.end.Before(when.start) {
			t.Errorf("%q ends before it starts", text)
		}
	})
}
