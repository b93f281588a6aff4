package query

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"assync/internal/shared/fault"
)

// Period is a stretch of time that holds From and ends just before To. A zero time is no bound.
type Period struct{ From, To time.Time }

// Holds reports whether a time lies in the period.
func (p Period) Holds(at time.Time) bool {
	return !at.IsZero() && !at.Before(p.From) && (p.To.IsZero() || at.Before(p.To))
}

// ParsePeriod reads a time as people give one, or a range of two, in the time zone
// of now. A range holds the whole of its last day or month. A moment on its own,
// such as 7d, stands for all the time since.
func ParsePeriod(text string, now time.Time) (Period, error) {
	first, last, isRange := strings.Cut(text, "..")
	from, err := parseSpan(first, now)
	if err != nil {
		return Period{}, err
	}
	to, err := parseSpan(last, now)
	switch {
	case err != nil:
		return Period{}, err
	case from == Period{} && to == Period{}:
		return Period{}, errNoTime(text)
	case !isRange && from.To.After(from.From):
		return from, nil
	case !to.To.IsZero() && !to.To.After(from.From):
		return Period{}, fault.New(Invalid, "the period %q ends before it begins", Brief(text))
	}
	return Period{from.From, to.To}, nil
}

func errNoTime(text string) error {
	return fault.New(Invalid, "%q is no time", Brief(text)).
		WithHint("Give one such as 2026, 2026-07, 2026-07-01, july, monday, last-week or 7d, or a range such as 2026-07-01..2026-07-15.")
}

// parseSpan reads one end of a range. A day or a month has a length, and a moment has none.
func parseSpan(text string, now time.Time) (Period, error) {
	if text = strings.TrimSpace(text); text == "" {
		return Period{}, nil
	}
	for _, parse := range []func(string, time.Time) (Period, bool){parseDate, parseAge, parseRecent} {
		if span, ok := parse(strings.ToLower(text), now); ok && span.From.Year() > 1 && span.To.Year() <= 9999 {
			return span, nil
		}
	}
	return Period{}, errNoTime(text)
}

func span(start time.Time, months, days int) Period {
	return Period{start, start.AddDate(0, months, days)}
}

func parseDate(text string, now time.Time) (Period, bool) {
	var year, quarter int
	if _, err := fmt.Sscanf(text+".", "%4d-q%1d.", &year, &quarter); err == nil && quarter >= 1 && quarter <= 4 {
		return span(time.Date(year, time.Month(3*quarter-2), 1, 0, 0, 0, 0, now.Location()), 3, 0), true
	}
	for _, form := range []struct {
		layout       string
		months, days int
	}{
		{time.DateOnly, 0, 1},
		{"2006-01", 1, 0},
		{"January-2006", 1, 0},
		{"January 2006", 1, 0},
		{"2006", 12, 0},
		{time.RFC3339, 0, 0},
		{"2006-01-02T15:04:05", 0, 0},
		{time.DateTime, 0, 0},
		{"2006-01-02 15:04", 0, 0},
	} {
		if start, err := time.ParseInLocation(form.layout, strings.ToUpper(text), now.Location()); err == nil {
			return span(start.In(now.Location()), form.months, form.days), true
		}
	}
	return Period{}, false
}

// parseAge reads 12h, 7d or 2w as the moment that long ago.
func parseAge(text string, now time.Time) (Period, bool) {
	hours := map[string]time.Duration{"h": 1, "d": 24, "w": 7 * 24}[text[len(text)-1:]]
	// A count of 13 bits is at most 157 years in weeks, which does not overflow a Duration.
	count, err := strconv.ParseUint(text[:len(text)-1], 10, 13)
	return span(now.Truncate(time.Second).Add(-time.Duration(count)*hours*time.Hour), 0, 0), err == nil && hours > 0
}

// parseRecent takes a weekday or a month for the latest one, which may be this one. A week starts on Monday.
func parseRecent(text string, now time.Time) (Period, bool) {
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
	monday, first := today.AddDate(0, 0, -(int(today.Weekday())+6)%7), today.AddDate(0, 0, 1-today.Day())
	named := map[string]Period{"today": span(today, 0, 1), "yesterday": span(today.AddDate(0, 0, -1), 0, 1)}
	for back, which := range []string{"this-", "last-"} {
		named[which+"week"] = span(monday.AddDate(0, 0, -7*back), 0, 7)
		named[which+"month"] = span(first.AddDate(0, -back, 0), 1, 0)
		named[which+"quarter"] = span(first.AddDate(0, -3*back-(int(first.Month())-1)%3, 0), 3, 0)
		named[which+"year"] = span(first.AddDate(-back, 1-int(first.Month()), 0), 12, 0)
	}
	for back := 11; back >= 0; back-- {
		day, month := today.AddDate(0, 0, -back), first.AddDate(0, -back, 0)
		named[strings.ToLower(day.Weekday().String())] = span(day, 0, 1)
		named[strings.ToLower(month.Month().String())] = span(month, 1, 0)
		named[strings.ToLower(month.Format("Jan"))] = span(month, 1, 0)
	}
	period, ok := named[strings.NewReplacer(" ", "-", "_", "-").Replace(text)]
	return period, ok
}

// String is the period as a query holds it. It means the same on any later day.
func (p Period) String() string {
	if unit, _ := p.unit(); unit != "" {
		return unit
	}
	from, to := p.ends(time.RFC3339Nano)
	return from + ".." + to
}

// Phrase is the period as it follows a verb, such as "closed".
func (p Period) Phrase() string {
	if _, phrase := p.unit(); phrase != "" {
		return phrase
	}
	switch from, to := p.ends("2006-01-02 15:04"); {
	case to == "":
		return "since " + from
	case from == "":
		return "up to " + to
	default:
		return "from " + from + " to " + to
	}
}

// unit writes a period that is one whole day, month or year.
func (p Period) unit() (text, phrase string) {
	switch from := p.From; {
	case !isMidnight(from):
	case p.To.Equal(from.AddDate(0, 0, 1)):
		return from.Format(time.DateOnly), from.Format("on 2006-01-02")
	case from.Day() == 1 && p.To.Equal(from.AddDate(0, 1, 0)):
		return from.Format("2006-01"), from.Format("in January 2006")
	case from.YearDay() == 1 && p.To.Equal(from.AddDate(1, 0, 0)):
		return from.Format("2006"), from.Format("in 2006")
	}
	return "", ""
}

// ends writes the first and the last day, or else each moment in this layout.
func (p Period) ends(layout string) (from, to string) {
	end := func(at time.Time, days int) string {
		switch {
		case at.IsZero():
			return ""
		case isMidnight(at):
			return at.AddDate(0, 0, days).Format(time.DateOnly)
		}
		return at.Format(layout)
	}
	return end(p.From, 0), end(p.To, -1)
}

func isMidnight(at time.Time) bool {
	return !at.IsZero() && at.Equal(time.Date(at.Year(), at.Month(), at.Day(), 0, 0, 0, 0, at.Location()))
}

// Day is the date of a time where the reader is, or "" if the time is unknown.
func Day(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.Local().Format(time.DateOnly)
}
