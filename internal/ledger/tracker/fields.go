package tracker

import (
	"slices"
	"strings"
	"time"
	"unicode"
)

// fields holds the named values of an item. A reader takes out those that it
// has a place for, and the rest are kept as text, so a field that a tracker
// adds tomorrow is not lost.
type fields struct {
	list []field
	// unreadDates are the values of date fields that are no dates.
	unreadDates []string
}

type field struct {
	name string
	// key is the folded name.
	key    string
	values []string
}

// fold keeps only the letters and digits of a name, in lower case, so that
// createdAt matches created_at, and "Won't Do" matches wont-do.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// add keeps the values that are not blank.
func (f *fields) add(name string, values ...string) {
	var kept []string
	for _, value := range values {
		if value = cleanText(value); value != "" {
			kept = append(kept, value)
		}
	}
	if len(kept) > 0 {
		f.list = append(f.list, field{name: name, key: fold(name), values: kept})
	}
}

// take removes the fields with any of these names, and returns their values.
func (f *fields) take(names ...string) (values []string) {
	for _, name := range names {
		key := fold(name)
		f.list = slices.DeleteFunc(f.list, func(field field) bool {
			if field.key == key {
				values = append(values, field.values...)
			}
			return field.key == key
		})
	}
	return values
}

func (f *fields) has(name string) bool {
	return slices.ContainsFunc(f.list, func(field field) bool { return field.key == fold(name) })
}

func (f *fields) text(names ...string) string { return strings.Join(f.take(names...), ", ") }

// date takes the first of these fields that holds a date.
func (f *fields) date(names ...string) time.Time {
	for _, name := range names {
		text := f.text(name)
		if at, ok := parseDate(text); ok {
			return at
		} else if text != "" {
			f.unreadDates = append(f.unreadDates, text)
			f.add(name, text)
		}
	}
	return time.Time{}
}

// String lists the fields one to a line, sorted so that their order in the
// source is not a change.
func (f *fields) String() string {
	lines := make([]string, len(f.list))
	for i, field := range f.list {
		lines[i] = field.name + ": " + strings.Join(field.values, ", ")
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

// parseDate reads the dates that can mean only one day. A time with no zone is
// UTC, as Backlog.md writes it. A day with no time is its noon, so that it is
// still that day in the user's own time zone.
func parseDate(text string) (time.Time, bool) {
	if text == "" {
		return time.Time{}, false
	}
	withT := strings.Replace(text, " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04", "2006-01-02T15:04:05", "2006-01-02T15:04:05Z0700"} {
		if at, err := time.Parse(layout, withT); err == nil {
			return storable(at)
		}
	}
	text = dayEnding().ReplaceAllString(text, "$1")
	dayFirst, dayErr := time.Parse("2/1/2006", text)
	monthFirst, monthErr := time.Parse("1/2/2006", text)
	if dayErr == nil && monthErr == nil && !dayFirst.Equal(monthFirst) {
		return time.Time{}, false
	}
	for _, layout := range []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "2006年1月2日", "20060102", "2.1.2006", "2/1/2006", "1/2/2006",
		"2 January 2006", "2 Jan 2006", "2-January-2006", "2-Jan-2006", "January 2 2006", "Jan 2 2006",
	} {
		if day, err := time.Parse(layout, strings.ReplaceAll(text, ",", "")); err == nil {
			return storable(day.Add(12 * time.Hour))
		}
	}
	return time.Time{}, false
}

// storable also accepts the zero time, which Go programs write for "never".
func storable(at time.Time) (time.Time, bool) {
	at = at.UTC().Truncate(time.Millisecond)
	if at.IsZero() || at.Year() > 1970 && at.Year() < 9999 {
		return at, true
	}
	return time.Time{}, false
}
