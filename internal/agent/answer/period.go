package answer

import (
	"strconv"
	"strings"
	"time"
)

// period returns the first and last day of a date, a month, a weekday, "7d" or a
// phrase such as "last week". Models are poor at calendars, so they may leave
// them to code. A name means its latest occurrence.
func period(text string, now time.Time) (first, last time.Time, ok bool) {
	text = strings.ToLower(strings.NewReplacer("_", " ").Replace(strings.TrimSpace(text)))
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
	monday := latest(time.Monday, today)
	thisMonth, thisYear := today.AddDate(0, 0, 1-today.Day()), today.AddDate(0, 0, 1-today.YearDay())
	switch text {
	case "today", "now":
		return span(today, 0, 1)
	case "yesterday":
		return span(today.AddDate(0, 0, -1), 0, 1)
	case "this week":
		return span(monday, 0, 7)
	case "last week":
		return span(monday.AddDate(0, 0, -7), 0, 7)
	case "this month":
		return span(thisMonth, 1, 0)
	case "last month":
		return span(thisMonth.AddDate(0, -1, 0), 1, 0)
	case "this year":
		return span(thisYear, 12, 0)
	case "last year":
		return span(thisYear.AddDate(-1, 0, 0), 12, 0)
	}
	if days, isAge := age(text); isAge {
		return span(today.AddDate(0, 0, -days), 0, 1)
	}
	// "Last Monday" and "last July" are never the present one.
	name, isPast := strings.CutPrefix(text, "last ")
	if isPast {
		today, thisMonth = today.AddDate(0, 0, -1), thisMonth.AddDate(0, -1, 0)
	}
	for day := range time.Weekday(7) {
		if strings.EqualFold(name, day.String()) {
			return span(latest(day, today), 0, 1)
		}
	}
	if month, err := time.Parse("January", name); err == nil {
		monthsAgo := (12 + thisMonth.Month() - month.Month()) % 12
		return span(thisMonth.AddDate(0, -int(monthsAgo), 0), 1, 0)
	}
	for _, layout := range []string{"2006-01", "January 2006"} {
		if month, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return span(month, 1, 0)
		}
	}
	if year, err := time.ParseInLocation("2006", text, now.Location()); err == nil {
		return span(year, 12, 0)
	}
	date, _, _ := strings.Cut(text, "t") // a time of day may follow
	day, err := time.ParseInLocation(time.DateOnly, date, now.Location())
	return day, day, err == nil
}

// age reads "7d" or "2w" as a number of days.
func age(text string) (days int, ok bool) {
	for unit, length := range map[string]int{"d": 1, "w": 7} {
		number, hasUnit := strings.CutSuffix(strings.ToLower(text), unit)
		if count, err := strconv.ParseUint(number, 10, 14); hasUnit && err == nil {
			return int(count) * length, true
		}
	}
	return 0, false
}

// bounds turns the value of "during" into since and until. An age runs up to today.
func bounds(value string) []Filter {
	if _, isAge := age(value); isAge {
		return []Filter{{"since", value}}
	}
	first, last, isRange := strings.Cut(value, " to ")
	if !isRange {
		last = first
	}
	return []Filter{{"since", first}, {"until", last}}
}

func span(start time.Time, months, days int) (first, last time.Time, ok bool) {
	return start, start.AddDate(0, months, days-1), true
}

// latest is the last such weekday, which may be today.
func latest(day time.Weekday, today time.Time) time.Time {
	return today.AddDate(0, 0, -int(7+today.Weekday()-day)%7)
}
