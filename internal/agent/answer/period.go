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
	thisMonth := today.AddDate(0, 0, 1-today.Day())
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
	}
	if days, err := strconv.ParseUint(strings.TrimSuffix(text, "d"), 10, 16); err == nil && strings.HasSuffix(text, "d") {
		return span(today.AddDate(0, 0, -int(days)), 0, 1)
	}
	for day := range time.Weekday(7) {
		if strings.EqualFold(strings.TrimPrefix(text, "last "), day.String()) {
			return span(latest(day, today), 0, 1)
		}
	}
	if month, err := time.Parse("January", strings.TrimPrefix(text, "last ")); err == nil {
		monthsAgo := (12 + today.Month() - month.Month()) % 12
		return span(thisMonth.AddDate(0, -int(monthsAgo), 0), 1, 0)
	}
	for _, layout := range []string{"2006-01", "January 2006"} {
		if month, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return span(month, 1, 0)
		}
	}
	day, err := time.ParseInLocation(time.DateOnly, text[:min(len(text), len(time.DateOnly))], now.Location())
	return day, day, err == nil
}

func span(start time.Time, months, days int) (first, last time.Time, ok bool) {
	return start, start.AddDate(0, months, days-1), true
}

// latest is the last such weekday, which may be today.
func latest(day time.Weekday, today time.Time) time.Time {
	return today.AddDate(0, 0, -int(7+today.Weekday()-day)%7)
}
