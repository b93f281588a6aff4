package ops

import (
	"strconv"
	"strings"
	"time"

	"assync/internal/ledger"
	"assync/internal/shared/fault"
)

// span is a stretch of time. A day or a month has a length, and a moment has none.
type span struct{ start, end time.Time }

// parseSpan reads a time as people give one, in the time zone of now. A blank
// text gives the zero span.
func parseSpan(text string, now time.Time) (span, error) {
	if text = strings.TrimSpace(text); text == "" {
		return span{}, nil
	}
	for _, parse := range []func(string, time.Time) (span, bool){parseDate, parseAge, parseDayName} {
		if when, ok := parse(text, now); ok {
			return when, nil
		}
	}
	return span{}, fault.New(ledger.Invalid, "%q is no time", ledger.Brief(text)).
		WithHint("Give a date (2026-07-01), a month (2026-07), an age (7d, 12h, 2w), today, yesterday or a weekday.")
}

func parseDate(text string, now time.Time) (span, bool) {
	forms := []struct {
		layout string
		// months and days are the length of the span.
		months, days int
	}{
		{layout: time.DateOnly, days: 1},
		{layout: "2006-01", months: 1},
		{layout: time.RFC3339},
		{layout: "2006-01-02T15:04:05"},
		{layout: time.DateTime},
		{layout: "2006-01-02 15:04"},
	}
	for _, form := range forms {
		if start, err := time.ParseInLocation(form.layout, strings.ToUpper(text), now.Location()); err == nil {
			return span{start, start.AddDate(0, form.months, form.days)}, true
		}
	}
	return span{}, false
}

// parseAge reads 12h, 7d or 2w as the moment that long ago.
func parseAge(text string, now time.Time) (span, bool) {
	hours := map[string]time.Duration{"h": 1, "d": 24, "w": 7 * 24}[strings.ToLower(text[len(text)-1:])]
	// A count of 13 bits is at most 157 years in weeks, which does not overflow a Duration.
	count, err := strconv.ParseUint(text[:len(text)-1], 10, 13)
	at := now.Add(-time.Duration(count) * hours * time.Hour)
	return span{at, at}, err == nil && hours > 0
}

// parseDayName takes a weekday for the latest such day, which may be today.
func parseDayName(text string, now time.Time) (span, bool) {
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
	for back := range 7 {
		day := today.AddDate(0, 0, -back)
		if strings.EqualFold(text, day.Weekday().String()) || strings.EqualFold(text, map[int]string{0: "today", 1: "yesterday"}[back]) {
			return span{day, day.AddDate(0, 0, 1)}, true
		}
	}
	return span{}, false
}

// day is the date of a time where the reader is.
func day(at time.Time) string { return at.Local().Format(time.DateOnly) }
